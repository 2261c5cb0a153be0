"""The plan-conditioned generator: it knows how likely the words between the markers are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import torch

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.encoding import (
    generator_frame,
    generator_input,
    generator_prefix,
    generator_target,
)
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame


class Engine(Protocol):
    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]: ...

    def scores(self, sources: list[list[str]], targets: list[list[str]]) -> list[float]: ...


class Generator:
    def __init__(self, tokenizer: Any, engine: Engine) -> None:
        self._tokenizer, self.engine = tokenizer, engine

    @classmethod
    def load(cls, folder: Path) -> "Generator":
        """On torch in bf16 with CUDA, else on CTranslate2 in int8."""
        manifest = Manifest.read(folder, "generator")
        tokenizer = adapters.shared_tokenizer(manifest.base, manifest.revision)
        if (device := adapters.pick_device()).type == "cuda":
            return cls(tokenizer, Seq2Seq.load(folder).to(device, torch.bfloat16))
        from nlg_plugin.models.generator.cpu_engine import CpuEngine

        return cls(tokenizer, CpuEngine(folder))

    def scores(self, content: Content, frames: Sequence[Frame]) -> list[float]:
        """Each wording's mean log-probability for a token, given its own plan."""
        sources = [generator_input(self._tokenizer, content, frame.plan) for frame in frames]
        targets = [generator_target(self._tokenizer, frame) for frame in frames]
        totals = self.engine.scores(sources, targets)
        return [total / len(target) for total, target in zip(totals, targets, strict=True)]

    def frames(self, content: Content, plan: Plan, count: int) -> list[Frame]:
        """What it would write by itself, likeliest first. This is measured, and never served."""
        source = generator_input(self._tokenizer, content, plan)
        outputs = self.engine.decode(source, generator_prefix(content), count)
        return [generator_frame(tokens, plan) for tokens in outputs]
