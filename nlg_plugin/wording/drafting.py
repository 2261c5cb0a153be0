"""Gets checked wordings from the models: plan, draw candidates, drop those that fail."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.attachment import misused_label
from nlg_plugin.wording.caution import risk
from nlg_plugin.wording.plain import plain_frame, plain_plan
from nlg_plugin.wording.screen import refusal

CANDIDATES = 8
PLANS_TRIED = 3
LEAST_SCORE = 0.02  # below which plain wording is the better bet
GOOD_SCORE = 0.45  # at which no further plan is tried
RANK_PENALTY = 0.07  # off the judge's score for each place down the beam
MOST_FACTS = 5  # the longest sentences that the generator and the judge learn from


class Planner(Protocol):
    max_facts: int

    def plans(self, content: Content, required: Collection[int], count: int) -> list[Plan]: ...


class Generator(Protocol):
    def frames(self, content: Content, plan: Plan, count: int) -> list[Frame]: ...


class Judge(Protocol):
    def review(self, content: Content, frames: Sequence[Frame]) -> list[tuple[float, str | None]]:
        """For each frame, a score, about 1 at best, and the reason to refuse it, if any."""


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    frame: Frame
    refusal: str | None
    score: float = 0.0


@dataclass(frozen=True)
class Draft:
    """`frames` are the wordings to serve, best first. `candidates` are all, in the order drawn."""

    frames: tuple[Frame, ...]
    candidates: tuple[Candidate, ...]


class Drafter:
    def __init__(self, planner: Planner, generator: Generator, judge: Judge) -> None:
        self.planner, self.generator, self.judge = planner, generator, judge
        self._lock = threading.Lock()
        self.draft = lru_cache(maxsize=4096)(self._draft)

    def plans(self, content: Content, required: Collection[int], count: int) -> list[Plan]:
        if len(content.facts) > self.planner.max_facts:
            return []
        with self._lock:
            return self.planner.plans(content, required, count)

    def _draft(self, content: Content, fixed: Plan | None, variety: int) -> Draft:
        """One wording for each of the best `variety` plans that have one, then runners-up."""
        everything = range(len(content.facts))
        if len(fixed or everything) > MOST_FACTS:
            return Draft((), ())
        plans = [fixed] if fixed else self.plans(content, everything, PLANS_TRIED + variety - 1)
        drawn: list[Candidate] = []
        best: list[Candidate] = []
        others: list[Candidate] = []
        plain = plain_frame(content, fixed or plain_plan(content))
        for plan in plans:
            candidates = self._candidates(content, plan, plain)
            drawn += candidates
            passed = _ranked([candidate for candidate in candidates if not candidate.refusal])
            best += passed[:1]
            others += passed[1:]
            if sum(candidate.score >= GOOD_SCORE for candidate in best) >= variety:
                break
        chosen = [*_ranked(best), *_ranked(others)][:variety]
        return Draft(tuple(candidate.frame for candidate in chosen), tuple(drawn))

    def _candidates(self, content: Content, plan: Plan, plain: Frame) -> list[Candidate]:
        frames = list(dict.fromkeys(self.generator.frames(content, plan, CANDIDATES)))
        refusals = {f: refusal(f, content, plan) or misused_label(f, content) for f in frames}
        screened = [frame for frame in frames if not refusals[frame]]
        reviews = dict(zip(screened, self.judge.review(content, screened), strict=True))
        candidates = []
        for rank, frame in enumerate(frames):
            score, reason = reviews.get(frame, (0.0, refusals[frame]))
            if not reason:
                score -= rank * RANK_PENALTY + risk(frame, plain, content)
                reason = f"scores too low ({score:.2f})" if score < LEAST_SCORE else None
            candidates.append(Candidate(plan, frame, reason, score))
        return candidates


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)
