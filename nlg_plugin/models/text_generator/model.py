"""A free-text generator as it serves and is scored: int8 on the CPU, torch on CUDA."""

import threading
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoTokenizer

from nlg_plugin.english.accents import reaccented
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.cpu_engine import CpuEngine
from nlg_plugin.models.text_generator.delexicalize import delexicalize
from nlg_plugin.models.text_generator.encoding import MAX_TEXT_TOKENS, text_input, text_target
from nlg_plugin.models.text_generator.network import TextNetwork
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame


class TextGenerator:
    def __init__(self, folder: Path) -> None:
        manifest, device = Manifest.read(folder, "generator"), adapters.pick_device()
        self._form, self._lock = manifest.input or "", threading.Lock()
        self._tokenizer = adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision)
        self._engine: TextNetwork | CpuEngine
        if device.type == "cuda":
            self._engine = TextNetwork.load(folder).to(device, torch.bfloat16)
        else:
            self._engine = CpuEngine(folder)
        self.batch_size = 256 if device.type == "cuda" else 8

    def texts(self, inputs: Sequence[tuple[Content, Plan]], beam: int) -> list[list[str]]:
        """For each input, `beam` unchecked texts, likeliest first."""
        with self._lock:
            sources = [text_input(self._tokenizer, self._form, *pair) for pair in inputs]
            decoded = self._tokenizer.batch_decode(
                self._search(sources, beam), skip_special_tokens=True
            )
        found = []
        for at, (content, _) in enumerate(inputs):
            names = [text for fact in content.facts for text in (fact.about, fact.value)]
            texts = decoded[at * beam : (at + 1) * beam]
            found.append([reaccented(" ".join(text.split()), names) for text in texts])
        return found

    def scores(self, content: Content, frames: Sequence[Frame]) -> list[float]:
        """Each wording's mean log-probability for a token, with the sample's values in it."""
        tokens = self._tokenizer.convert_ids_to_tokens
        with self._lock:
            sources = [text_input(self._tokenizer, self._form, content, f.plan) for f in frames]
            targets = [text_target(self._tokenizer, f.fill(content.facts)) for f in frames]
            totals = self._engine.scores([*map(tokens, sources)], [*map(tokens, targets)])
        return [total / len(target) for total, target in zip(totals, targets, strict=True)]

    def frames(self, content: Content, plan: Plan, count: int) -> list[Frame]:
        """What it would write for a row, with the values taken out again."""
        values = [fact.value if at in plan else "" for at, fact in enumerate(content.facts)]
        return [delexicalize(text, values) for text in self.texts([(content, plan)], count)[0]]

    def _search(self, sources: list[list[int]], beam: int) -> list[list[int]]:
        if isinstance(self._engine, TextNetwork):
            return self._engine.search(sources, beam, beam)
        results = self._engine.translator.translate_batch(
            list(map(self._tokenizer.convert_ids_to_tokens, sources)),
            beam_size=beam,
            num_hypotheses=beam,
            max_decoding_length=MAX_TEXT_TOKENS,
            disable_unk=True,
        )
        # A search may end with fewer hypotheses than were asked for.
        padded = ((result.hypotheses + result.hypotheses[:1] * beam)[:beam] for result in results)
        return [self._tokenizer.convert_tokens_to_ids(one) for some in padded for one in some]
