"""Teaches the shipped models a user's style from a few sentences.

The generator alone would not do: the judge and the lexicon would refuse its new words.
"""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.encoding import generator_target
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.generator.shortlist import extend_outputs
from nlg_plugin.models.judge.lexicon import Lexicon
from nlg_plugin.models.judge.model import Judged, Scorer
from nlg_plugin.models.planner.model import Planner
from nlg_plugin.profile.facts import Content, Position
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.checkpoint import CHECKPOINT
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.corruption import Corrupter
from nlg_plugin.training.schedule import Schedule
from nlg_plugin.training.taught import refilled
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.screen import closes_with_value, opens_with_value

KINDS = ("generator", "judge", "planner")

_RATES = {"generator": 1e-3, "judge": 3e-4, "planner": 1e-3}
_BATCH = 8
_MOST_REHEARSED = 12


@dataclass(frozen=True, kw_only=True)
class _Adapting(Schedule):
    examples: str  # a digest, so that a stopped run does not go on with other sentences

    def manifest(self) -> Manifest:
        assert self.start
        return replace(Manifest.read(self.start, self.model), training=self.settings())


def adapt(
    examples: list[Example], teacher: Drafter, starts: dict[str, Path], steps: int, out: Path
) -> None:
    """`starts` are the folders of the `teacher`'s models. Run it again to resume."""
    manifest = Manifest.read(starts["generator"], "generator")
    if manifest.input:
        raise NlgError("only a generator with markers adapts; for this one, use `train --start`")
    rehearsed, corrupter = list(_rehearsed(examples, teacher)), Corrupter(examples)
    digest = hashlib.sha256(ascii(examples).encode()).hexdigest()[:16]

    def own(rng: random.Random) -> list[Example]:
        drawn = (refilled(example, examples, rng) for example in examples * 4)
        return [
            e if e[0].pin and rng.random() < 0.8 else corpus.with_focus(_unpinned(e), rng)
            for e in drawn
        ]

    def judged(rng: random.Random) -> Iterator[Judged]:
        for content, frame in [*own(rng), *rehearsed]:
            yield Judged(content, frame, True, True)
            if false := corrupter.corrupt(content, frame, rng):
                yield Judged(content, false, False)

    epochs: dict[str, tuple[Any, Callable[[random.Random], list[Any]]]] = {
        "generator": (Seq2Seq, lambda rng: own(rng) + rehearsed),
        "judge": (Scorer, lambda rng: list(judged(rng))),
        "planner": (Planner, lambda rng: [(content, frame.plan) for content, frame in own(rng)]),
    }
    for kind, (build, epoch) in epochs.items():
        recipe = _Adapting(
            model=kind,
            steps=steps,
            batch_size=_BATCH,
            learning_rate=_RATES[kind],
            save_every=10,
            start=starts[kind],
            examples=digest,
        )
        loop.train(build, loop.batches(epoch, lambda _: 0, recipe), recipe, out / kind)
    tokenizer = adapters.pretrained(AutoTokenizer, manifest.base)
    tokens = [token for _, frame in examples for token in generator_target(tokenizer, frame)]
    extend_outputs(starts["generator"], tokens, out / "generator")
    Lexicon.read(starts["judge"]).taught(examples).write(out / "judge")
    for kind in KINDS:
        (out / kind / CHECKPOINT).unlink()


def _unpinned(example: Example) -> Example:
    content, frame = example
    return replace(content, focus=None, answer=None), frame


def _rehearsed(examples: Sequence[Example], teacher: Drafter) -> Iterator[Example]:
    """The old wording for an answer position that the user's sentences hardly show.

    Without it, a style that opens with "Sure, ..." could no longer put an answer first.
    """
    shown: dict[Position, int] = {
        "first": sum(opens_with_value(frame) for _, frame in examples),
        "last": sum(closes_with_value(f, c.facts[f.plan[-1]]) for c, f in examples),
    }
    for answer in (answer for answer, count in shown.items() if count < len(examples) / 5):
        for at, (content, frame) in enumerate(examples[:_MOST_REHEARSED]):
            asked: Content = replace(content, focus=frame.plan[at % len(frame.plan)], answer=answer)
            yield from ((asked, old) for old in teacher.draft(asked, None, 1).frames * 2)
