"""The keyword model as it serves: a network, its vocabulary and a language model."""

from collections.abc import Sequence
from pathlib import Path

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import SHIPPED, Manifest
from nlg_plugin.models.keywords.composition import Fluency
from nlg_plugin.models.keywords.fluency import LanguageModel
from nlg_plugin.models.keywords.network import KeywordNetwork
from nlg_plugin.models.keywords.search import search
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.vocabulary import Vocabulary

_BATCH = 64


class KeywordModel:
    def __init__(self, network: KeywordNetwork, fluency: Fluency, *, is_shipped: bool) -> None:
        self.network, self.vocabulary, self.fluency = network, network.vocabulary, fluency
        self.is_shipped = is_shipped

    @classmethod
    def load(cls, folder: Path) -> "KeywordModel":
        Manifest.read(folder, "keywords")
        network = KeywordNetwork(Vocabulary.read(folder))
        adapters.load_weights(network, folder)
        network.to(adapters.pick_device()).eval()
        is_shipped = folder.resolve() == (SHIPPED / "keywords").resolve()
        return cls(network, LanguageModel(), is_shipped=is_shipped)

    def sentences(self, requests: Sequence[Request], beam: int) -> list[list[Sentence]]:
        batches = (requests[at : at + _BATCH] for at in range(0, len(requests), _BATCH))
        return [found for batch in batches for found in search(self.network, batch, beam)]
