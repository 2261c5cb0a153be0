"""Refuses the sentences that give a value a wrong role, and finds the rivals of the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.attachment import misplaced_label
from nlg_plugin.wording.keywords import roles
from nlg_plugin.wording.keywords.candidates import Candidates
from nlg_plugin.wording.keywords.claims import is_faithful
from nlg_plugin.wording.keywords.inputs import Inputs
from nlg_plugin.wording.request import Candidate

_ALIKE_MARGIN = 3.0  # in log-probability
_ROLE_MARGIN = 0.25  # by which the judge must prefer a wording to another reading


class RoleJudge(Protocol):
    threshold: float

    def beliefs(self, content: Content, frames: Sequence[Frame]) -> list[float]: ...


@dataclass(frozen=True)
class Outcome:
    """A template's sentences of the best reading, best first, and the `rivals` that are as good."""

    sentences: list[Sentence]
    rivals: list[Sentence]


class Judging:
    """`weighed` gathers every sentence that it was shown, with the reason for a refusal."""

    def __init__(
        self, inputs: Inputs, candidates: Candidates, load_judge: Callable[[], RoleJudge]
    ) -> None:
        self._inputs, self._candidates, self._load_judge = inputs, candidates, load_judge
        self._content, self._kinds = inputs.content, inputs.kinds
        self.weighed: list[Candidate] = []

    def accepted(self, sentences: list[Sentence]) -> list[Sentence]:
        accepted = []
        for sentence in sentences:
            frame = self._inputs.frame(sentence)
            refusal = misplaced_label(frame, self._content) or self._doubt(sentence)
            self.weighed.append(Candidate(frame, refusal, sentence.score))
            accepted += [] if refusal else [sentence]
        return accepted

    def outcome(self, sentences: list[Sentence], template: PosTemplate | None) -> Outcome:
        best, *others = sentences
        has_example = bool(template and template.example)
        rivals = [] if self._content.table else self._open_swaps(best, template)
        rivals += roles.rivals(best, others, self._kinds, has_example=has_example)
        if rivals and self._content.table:
            own, *beliefs = self._beliefs([best, *rivals])
            pairs = zip(rivals, beliefs, strict=True)
            rivals = [one for one, belief in pairs if not self._is_sure(own, belief)]
        same = [one for one in others if roles.is_near(best, one) and _agree(best, one)]
        return Outcome([best, *same], rivals)

    def _open_swaps(self, sentence: Sentence, template: PosTemplate | None) -> list[Sentence]:
        """Only their names tell two values apart, and those of one kind must do so clearly."""
        margins = {
            swapped: _ALIKE_MARGIN if is_alike else roles.MARGIN
            for swapped, is_alike in roles.swaps(sentence, self._kinds)
            if is_faithful(swapped, template, self._inputs)
            and not misplaced_label(self._inputs.frame(swapped), self._content)
        }
        scored = zip(self._candidates.rescored([*margins], template), margins.values(), strict=True)
        return [swapped for swapped, margin in scored if sentence.score - swapped.score < margin]

    def _doubt(self, sentence: Sentence) -> str | None:
        """Of a table's columns, the judge knows which does what."""
        if not self._content.table:
            return None
        for swapped, is_alike in roles.swaps(sentence, self._kinds):
            if self._value_tags(swapped) != self._value_tags(sentence):
                continue
            own, other = self._beliefs([sentence, swapped])
            if other > own + _ROLE_MARGIN or (is_alike and not self._is_sure(own, other)):
                return f"the judge cannot tell that each value has its own role ({own:.2f})"
        return None

    def _beliefs(self, sentences: list[Sentence]) -> list[float]:
        return self._load_judge().beliefs(self._content, [*map(self._inputs.frame, sentences)])

    def _is_sure(self, belief: float, other: float) -> bool:
        return belief >= max(self._load_judge().threshold, other + _ROLE_MARGIN)

    def _value_tags(self, sentence: Sentence) -> list[str]:
        said = (word.keyword for word in sentence.words)
        return [self._kinds[index].tag for index in said if index in self._kinds]


def _agree(one: Sentence, other: Sentence) -> bool:
    """A second wording has the same keywords in the same order, form and roles."""
    said = ([w.text for w in s.words if w.keyword is not None] for s in (one, other))
    return next(said) == next(said) and not roles.differ(one, other)
