"""Chooses a rule's wording among its templates' sentences, or gives the readings left open."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from nlg_plugin.models.keywords.composition import Model
from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.profile.facts import Content
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording.keywords import roles
from nlg_plugin.wording.keywords.candidates import Candidates, Replies
from nlg_plugin.wording.keywords.inputs import Inputs
from nlg_plugin.wording.keywords.judging import Judging, Outcome, RoleJudge
from nlg_plugin.wording.keywords.places import Likeness
from nlg_plugin.wording.request import Draft

_MOST_JUDGED = 10  # of the bank's templates


class KeywordDrafter:
    """`load_judge` is called only for a rule with a table."""

    def __init__(
        self,
        model: Model,
        replies: Replies,
        likeness: Likeness,
        load_judge: Callable[[], RoleJudge],
    ) -> None:
        self.model, self.replies, self.load_judge = model, replies, load_judge
        self.likeness = lru_cache(maxsize=4096)(likeness)
        self._lock = threading.Lock()
        self._kept = lru_cache(maxsize=1024)(self._draft)

    def draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        return self._kept(brief, content, variety)

    def _draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        with self._lock:
            return _Drafting(self, brief, content).draft(variety)


class _Drafting:
    """The work on one rule's sentence."""

    def __init__(self, drafter: KeywordDrafter, brief: Brief, content: Content) -> None:
        self._content, self._is_own = content, bool(brief.templates)
        self._inputs = Inputs(brief, content, drafter.model.vocabulary)
        self._candidates = Candidates(
            self._inputs, drafter.model, drafter.replies, drafter.likeness
        )
        self._judging = Judging(self._inputs, self._candidates, drafter.load_judge)

    def draft(self, variety: int) -> Draft:
        """A template that cannot put the answer in its place is the second choice."""
        if self._content.table and not self._is_own:
            outcomes = self._of_bank()
        else:
            found = [(self._candidates.of(one), one) for one in self._inputs.templates or [None]]
            accepted = ((self._judging.accepted(some), template) for some, template in found)
            outcomes = [self._judging.outcome(*pair) for pair in accepted if pair[0]]
        outcomes.sort(
            key=lambda one: (not self._keeps_pin(one.sentences[0]), -one.sentences[0].score)
        )
        # The developer's templates all say one thing, but the bank's do not.
        usable = outcomes if self._is_own else outcomes[:1]
        if settled := [outcome for outcome in usable if not outcome.rivals]:
            fitting = [one for one in settled if self._keeps_pin(one.sentences[0])] or settled
            firsts = [outcome.sentences[0] for outcome in fitting]
            others = [one for outcome in fitting for one in outcome.sentences[1:]]
            frames = dict.fromkeys(map(self._inputs.frame, [*firsts, *others]))
            return Draft(tuple(frames)[:variety], tuple(self._judging.weighed))
        readings = [usable[0].sentences[0], *usable[0].rivals] if usable else []
        frames = dict.fromkeys(map(self._inputs.frame, readings))
        weighed = (
            replace(one, refusal="leaves the roles open") if one.frame in frames else one
            for one in self._judging.weighed
        )
        return Draft((), tuple(weighed), readings=tuple(frames))

    def _of_bank(self) -> list[Outcome]:
        """One for each of its templates that gives a sentence."""
        found = self._candidates.of_bank()
        if not found:
            return []
        # The answer's place is no reason to turn "has 40 rooms" into "the room is 40".
        best, *others = sorted((some[0] for some in found), key=lambda one: -one.score)
        recounted = [one for one in others if roles.plurals(one) != roles.plurals(best)]
        near = [one for one in recounted if roles.is_near(best, one)]
        if near and len(readings := self._judging.accepted([best, near[0]])) > 1:
            return [Outcome(readings[:1], readings[1:])]
        found = [some for some in found if some[0] not in recounted]
        found.sort(key=lambda some: (not any(map(self._keeps_pin, some)), -some[0].score))
        accepted = map(self._judging.accepted, found[:_MOST_JUDGED])
        return [self._judging.outcome(some, None) for some in accepted if some]

    def _keeps_pin(self, sentence: Sentence) -> bool:
        """What a number counts is part of the answer: "40 rooms"."""
        frame, pin = self._inputs.frame(sentence), self._content.pin
        beyond = frame.words[0 if pin == "first" else -1]
        ends_counted = [word.tag for word in sentence.words[-3:]] == ["CD", "NNS", "."]
        is_outermost = len(beyond) < 2 or (pin == "last" and ends_counted)
        return pin is None or (self._content.keeps_pin(frame.plan) and is_outermost)
