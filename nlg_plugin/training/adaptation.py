"""Teaches the shipped models a user's style from a few sentences.

The sentences are kept, as whole wordings and as phrases. The generator learns to prefer them, and
the planner their order.
"""

import hashlib
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.planner.model import Planner
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.checkpoint import CHECKPOINT
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.schedule import Schedule
from nlg_plugin.training.taught import refilled
from nlg_plugin.wording.stock import Stock, read_taught

KINDS = ("generator", "planner")

_RATE = 1e-3
_BATCH = 8


@dataclass(frozen=True, kw_only=True)
class _Adapting(Schedule):
    examples: str  # a digest, so that a stopped run does not go on with other sentences

    def manifest(self) -> Manifest:
        assert self.start
        return replace(Manifest.read(self.start, self.model), training=self.settings())


def adapt(examples: list[Example], starts: dict[str, Path], steps: int, out: Path) -> None:
    """`starts` are the folders of the models to begin with. Run it again to resume."""
    manifest = Manifest.read(starts["generator"], "generator")
    if manifest.input:
        raise NlgError("only a generator with markers adapts; for this one, use `train --start`")
    digest = hashlib.sha256(ascii(examples).encode()).hexdigest()[:16]

    def own(rng: random.Random) -> list[Example]:
        drawn = (refilled(example, examples, rng) for example in examples * 4)
        return [
            e if e[0].pin and rng.random() < 0.8 else corpus.with_focus(_unpinned(e), rng)
            for e in drawn
        ]

    epochs: dict[str, tuple[Any, Callable[[random.Random], list[Any]]]] = {
        "generator": (Seq2Seq, own),
        "planner": (Planner, lambda rng: [(content, frame.plan) for content, frame in own(rng)]),
    }
    for kind, (build, epoch) in epochs.items():
        recipe = _Adapting(
            model=kind,
            steps=steps,
            batch_size=_BATCH,
            learning_rate=_RATE,
            save_every=10,
            start=starts[kind],
            examples=digest,
        )
        loop.train(build, loop.batches(epoch, lambda _: 0, recipe), recipe, out / kind)
    earlier = read_taught(starts["generator"], starts["judge"]).sentences
    Stock(tuple(dict.fromkeys([*earlier, *Stock.of(examples).sentences]))).write(out / "generator")
    for kind in KINDS:
        (out / kind / CHECKPOINT).unlink()


def _unpinned(example: Example) -> Example:
    content, frame = example
    return replace(content, focus=None, answer=None), frame
