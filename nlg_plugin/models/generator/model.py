"""The plan-conditioned generator: it writes the words between the markers."""

from pathlib import Path
from typing import Any, Protocol

import torch
from transformers import AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.batching import BatchingEngine
from nlg_plugin.models.generator.encoding import generator_frame, generator_input, generator_prefix
from nlg_plugin.models.generator.graphed_decoder import GraphedDecoder
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame


class Engine(Protocol):
    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]: ...


class Generator:
    def __init__(self, tokenizer: Any, engine: Engine) -> None:
        self._tokenizer, self.engine = tokenizer, engine

    @classmethod
    def load(cls, folder: Path) -> "Generator":
        """On torch in bf16 with CUDA, else on CTranslate2 in int8."""
        tokenizer = adapters.pretrained(AutoTokenizer, Manifest.read(folder, "generator").base)
        if (device := adapters.pick_device()).type == "cuda":
            network = Seq2Seq.load(folder).to(device, torch.bfloat16)
            return cls(tokenizer, BatchingEngine(GraphedDecoder(network)))
        from nlg_plugin.models.generator.cpu_engine import CpuEngine

        return cls(tokenizer, CpuEngine(folder))

    def frames(self, content: Content, plan: Plan, count: int) -> list[Frame]:
        """Unchecked wordings, likeliest first."""
        source = generator_input(self._tokenizer, content, plan)
        outputs = self.engine.decode(source, generator_prefix(content), count)
        return [generator_frame(tokens, plan) for tokens in outputs]
