"""The keyword model as it serves: a network, its vocabulary and its bank of templates."""

from collections.abc import Sequence
from pathlib import Path

import torch

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.keywords.bank import Entry, read_bank
from nlg_plugin.models.keywords.network import Example, KeywordNetwork
from nlg_plugin.models.keywords.search import search
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.vocabulary import Keyword, Vocabulary

_BATCH = 64


class KeywordModel:
    def __init__(self, network: KeywordNetwork, bank: list[Entry]) -> None:
        self.network, self.vocabulary, self.bank = network, network.vocabulary, bank

    @classmethod
    def load(cls, folder: Path) -> "KeywordModel":
        Manifest.read(folder, "keywords")
        network = KeywordNetwork(Vocabulary.read(folder))
        adapters.load_weights(network, folder)
        return cls(network.to(adapters.pick_device()).eval(), read_bank(folder))

    def sentences(self, requests: Sequence[Request], beam: int) -> list[list[Sentence]]:
        batches = (requests[at : at + _BATCH] for at in range(0, len(requests), _BATCH))
        return [found for batch in batches for found in search(self.network, batch, beam)]

    @torch.inference_mode()
    def likelihoods(
        self, keywords: Sequence[Keyword], sentences: Sequence[Sentence]
    ) -> list[float]:
        """Each sentence's log-probability given the keywords alone, to compare across templates."""
        ids, written = self.vocabulary.ids, self.network.written
        examples = [
            Example(
                keywords,
                [word.tag for word in sentence.words],
                [ids[w.text] if w.keyword is None else written + w.keyword for w in sentence.words],
                with_template=False,
            )
            for sentence in sentences
        ]
        batches = (examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH))
        scored = map(self.network.surprisal, batches)
        return [p for words, tags in scored for p in (-(words + tags).sum(1)).tolist()]
