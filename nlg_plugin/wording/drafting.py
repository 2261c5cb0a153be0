"""Gets a wording from the models: phrases, a plan, and the generator's pick of the grammar's."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.words import NO_WORDS, Words
from nlg_plugin.wording import describing
from nlg_plugin.wording.composing import compose
from nlg_plugin.wording.request import Candidate, Draft, SentenceRequest
from nlg_plugin.wording.stock import Stock, relations

_MOST_SCORED = 3
_RANK_PENALTY = 0.4  # off a wording's score for each place down the grammar's list


class Planner(Protocol):
    max_facts: int

    def plans(self, content: Content, required: Collection[int], count: int) -> list[Plan]: ...

    def described(self, content: Content, among: Collection[int], count: int) -> Plan: ...


class Generator(Protocol):
    def scores(self, content: Content, frames: Sequence[Frame]) -> list[float]: ...

    def frames(self, content: Content, plan: Plan, count: int) -> list[Frame]: ...


class Phrases(Protocol):
    def words(self, sheet: Sheet) -> Words: ...


class Drafter:
    """`describer` picks what to tell of a row. With no generator, the grammar's first wins."""

    def __init__(
        self,
        planner: Planner,
        generator: Generator | None,
        phrases: Phrases,
        taught: Stock | None = None,
        describer: Planner | None = None,
    ) -> None:
        self.planner, self.generator, self.phrases = planner, generator, phrases
        self._taught, self._describer = taught or Stock(), describer or planner
        self._lock = threading.Lock()
        self._drafts = lru_cache(maxsize=4096)(self._draft)

    def plans(self, content: Content, required: Collection[int], count: int) -> list[Plan]:
        if len(content.facts) > self.planner.max_facts:
            return []
        with self._lock:
            return self.planner.plans(content, required, count)

    def draft(self, request: SentenceRequest) -> Draft:
        return self._drafts(
            request.sample, request.plan, request.variety, request.words, request.sheet
        )

    def words(self, content: Content, own: Words, sheet: Sheet | None) -> Words:
        drafted = self.phrases.words(sheet) if sheet else NO_WORDS
        return own.over(self._taught.words(content)).over(drafted)

    def stock(self, content: Content, said: Plan, is_fixed: bool) -> list[Frame]:
        taught = self._taught.frames(content, said, is_fixed=is_fixed)
        return taught or self._styled(content, relations().frames(content, said, is_fixed=is_fixed))

    def _draft(
        self, content: Content, fixed: Plan | None, variety: int, own: Words, sheet: Sheet | None
    ) -> Draft:
        words = self.words(content, own, sheet)
        said = fixed or self._planned(content, words, sheet)
        composition = compose(content, words, said, bool(fixed))
        stock = [] if own.phrases or own.name else self.stock(content, said, bool(fixed))
        frames = stock or self._styled(content, composition.frames)
        candidates = self._scored(content, words, frames[:_MOST_SCORED])
        ranked = [c.frame for c in sorted(candidates, key=lambda c: -c.score)]
        served = tuple(dict.fromkeys([*ranked, *frames, *composition.frames]))[:variety]
        return Draft(served, tuple(candidates), not stock and not composition.phrased)

    def _planned(self, content: Content, words: Words, sheet: Sheet | None) -> Plan:
        everything = tuple(range(len(content.facts)))
        if content.optional:
            kept = describing.required(content, words)
            free = {*content.optional} - {*kept}
            telling = {at for at in free if describing.is_telling(content.facts[at], sheet)}
            with self._lock:
                among = telling if len(telling) > 1 else free
                return (*kept, *self._describer.described(content, among, describing.TOLD))
        free = {*everything} - {content.subject, content.focus, *content.given}
        return next(iter(self.plans(content, everything, 1) if len(free) > 1 else ()), everything)

    def _styled(self, content: Content, frames: Sequence[Frame]) -> list[Frame]:
        """The first also with the opening words that `adapt` was taught."""
        if not frames or content.pin == "first" or not (opener := self._taught.opener()):
            return list(frames)
        first, *rest = frames[0].words
        first = first[:1].lower() + first[1:] if opener.endswith(", ") else first
        return [replace(frames[0], words=(opener + first, *rest)), *frames]

    def _scored(self, content: Content, words: Words, frames: Sequence[Frame]) -> list[Candidate]:
        scores = [0.0] * len(frames)
        if self.generator and len(frames) > 1:
            facts = (replace(f, label=words.labels.get(f.key, f.label)) for f in content.facts)
            with self._lock:
                spoken = [frame.spoken() for frame in frames]
                scores = self.generator.scores(content.with_facts(tuple(facts)), spoken)
        return [
            Candidate(frame, None, score - rank * _RANK_PENALTY)
            for rank, (frame, score) in enumerate(zip(frames, scores, strict=True))
        ]
