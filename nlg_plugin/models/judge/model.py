"""The meaning check for keyword sentences: does each value have its own role?"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.judge.encoding import judge_input
from nlg_plugin.models.shared_bert import SharedBert, load_network
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Judged:
    """A training example. `natural` is None where nobody has said."""

    content: Content
    frame: Frame
    true: bool
    natural: bool | None = None


class Scorer(torch.nn.Module):
    """A cross-encoder with two outputs, true and natural."""

    def __init__(self, manifest: Manifest, encoder: SharedBert | None = None) -> None:
        super().__init__()
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision)
        self.encoder: Any = encoder or adapters.adapted_encoder(manifest)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 2)

    def logits(self, pairs: Sequence[tuple[Content, Frame]]) -> torch.Tensor:
        """Shape `(pairs, 2)`."""
        tables, sentences = zip(*(judge_input(*pair) for pair in pairs), strict=True)
        batch = self.tokenizer(
            list(tables), list(sentences), padding=True, truncation=True, return_tensors="pt"
        ).to(self.head.weight.device)
        mask = batch["attention_mask"][..., None]
        states = self.encoder(**batch).last_hidden_state
        logits: torch.Tensor = self.head((states * mask).sum(1) / mask.sum(1))
        return logits

    def loss(self, batch: Sequence[Judged]) -> torch.Tensor:
        logits = self.logits([(item.content, item.frame) for item in batch])
        targets = logits.new_tensor([[item.true, bool(item.natural)] for item in batch])
        known = logits.new_tensor([[True, item.natural is not None] for item in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, known)


class Judge:
    def __init__(self, scorer: Scorer, threshold: float) -> None:
        self.scorer, self.threshold = scorer, threshold
        self._lock = threading.Lock()  # a tokenizer that pads is not thread-safe

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        manifest = Manifest.read(folder, "judge")
        threshold = DEFAULT_THRESHOLD if manifest.threshold is None else manifest.threshold
        return cls(load_network(Scorer, manifest, folder), threshold)

    @torch.inference_mode()
    def beliefs(self, content: Content, frames: Sequence[Frame]) -> list[float]:
        """How likely each is to be true."""
        with self._lock:
            logits = self.scorer.logits([(content, frame) for frame in frames])
        return logits[:, 0].sigmoid().tolist()
