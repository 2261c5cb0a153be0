"""Gets a checked wording from the keyword model. Values go through it as placeholders."""

import itertools
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from nlg_plugin.english.grammar import words_of
from nlg_plugin.models.keywords.composition import Model, Pin, compose, request_for
from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.models.keywords.vocabulary import Keyword
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording.attachment import misplaced_label
from nlg_plugin.wording.keyword_screen import NEGATIONS, UNWANTED_PRONOUNS, keyword_refusal
from nlg_plugin.wording.request import Candidate, Draft

_BEAM = 8
_MOST_CANDIDATES = 60
_ROLE_MARGIN = 0.25  # by which the judge must prefer a wording to the same with values swapped

# The word that the model sees in place of a value, so that it picks the right preposition.
_STAND_INS = {
    Kind.DATE: ("monday", "NNP"),
    Kind.YEAR: ("2013", "CD"),
    Kind.TIME: ("2:30", "CD"),
    Kind.ONE: ("one", "CD"),
    Kind.NUMBER: ("", "CD"),
    Kind.AMOUNT: ("", "CD"),
}
_BY_LABEL = {
    "monday": {"day", "date", "weekday"},
    "october": {"month"},
    "boston": {"city", "town", "country", "location", "place", "origin", "destination", "region"},
}


class RoleJudge(Protocol):
    threshold: float

    def beliefs(self, content: Content, frames: Sequence[Frame]) -> list[float]: ...


class KeywordDrafter:
    def __init__(self, model: Model, judge: RoleJudge) -> None:
        self.model, self.judge = model, judge
        self._lock = threading.Lock()
        self.draft = lru_cache(maxsize=1024)(self._draft)

    def _draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        """A listed template that cannot put the answer in its place is the second choice."""
        values = {_placeholder(fact): index for index, fact in enumerate(content.facts)}
        request = request_for([*map(self.model.vocabulary.keyword, brief.words), *values])
        facts = {at: values[k] for at, k in enumerate(request.keywords) if k in values}
        negations = {at for at, k in enumerate(request.keywords) if k.text in NEGATIONS}
        shown = {word for template in brief.templates for word in template.example}
        # With no template from the rule, nobody has said that anything goes anywhere.
        banned = UNWANTED_PRONOUNS - shown | (set() if brief.templates else {"to", "from"})
        request = replace(request, required=request.required | negations, banned=banned)
        pins = [Pin(at, content.pin) for at in facts if facts[at] == content.focus and content.pin]
        drawn: list[Candidate] = []
        with self._lock:
            for pin in [*pins, None] if brief.templates or not pins else pins:
                sentences = compose(self.model, request, brief.templates, pin, _BEAM)
                for sentence in sentences[:_MOST_CANDIDATES]:
                    frame = _frame(sentence, facts)
                    refusal = (
                        keyword_refusal(sentence, request, shown, self.model.vocabulary)
                        or misplaced_label(frame, content)
                        or self._doubt(frame, content, from_bank=not brief.templates)
                    )
                    drawn.append(Candidate(frame, refusal, sentence.score))
                    if len({c.frame for c in drawn if not c.refusal}) == variety:
                        break
                if frames := tuple(dict.fromkeys(c.frame for c in drawn if not c.refusal)):
                    return Draft(frames, tuple(drawn))
        return Draft((), tuple(drawn))

    def _doubt(self, frame: Frame, content: Content, *, from_bank: bool) -> str | None:
        """The model cannot tell two names apart, so it cannot know who did what to whom."""
        tags = [_placeholder(content.facts[index]).tag for index in frame.plan]
        rivals = []
        for a, b in itertools.combinations(range(len(tags)), 2):
            if tags[a] == tags[b] and not (b == a + 1 and frame.words[b] == " and "):
                plan = list(frame.plan)
                plan[a], plan[b] = plan[b], plan[a]
                rivals.append(Frame(frame.words, tuple(plan)))
        if not rivals and not (from_bank and len(tags) > 1):  # nobody chose a bank's template
            return None
        own, *others = self.judge.beliefs(content, [frame, *rivals])
        if own < self.judge.threshold or own < max(others, default=0) + _ROLE_MARGIN:
            return f"the judge cannot tell that each value has its own role ({own:.2f})"
        return None


def _placeholder(fact: Fact) -> Keyword:
    label = set(words_of(fact.label)[-1:])
    by_label = next((word for word, labels in _BY_LABEL.items() if labels & label), "")
    lemma, tag = _STAND_INS.get(fact.kind, (by_label, "NNP"))
    return Keyword(lemma, tag, f"{{{fact.key}}}", verbatim=True)


def _frame(sentence: Sentence, facts: Mapping[int, int]) -> Frame:
    words, plan = [""], []
    for word, piece in zip(sentence.words, sentence.pieces(), strict=True):
        if word.keyword is not None and word.keyword in facts:
            words[-1] += piece.removesuffix(word.text)
            words.append("")
            plan.append(facts[word.keyword])
        else:
            words[-1] += piece
    return Frame(tuple(words), tuple(plan))
