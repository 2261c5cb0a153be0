"""Gets a checked wording from the keyword model. Values go through it as placeholders."""

import itertools
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

from nlg_plugin.models.keywords.composition import Model, in_order, reranked
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.values import ValueKind, kind_by_name
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording import keyword_roles as roles
from nlg_plugin.wording.attachment import misplaced_label
from nlg_plugin.wording.keyword_places import PARTICLES, Likeness, PlaceFinder, is_in_plural
from nlg_plugin.wording.keyword_templates import (
    Needs,
    bank,
    neighbours,
    variants,
    with_modifiers,
    with_values_joined,
)
from nlg_plugin.wording.request import Candidate, Draft

_BEAM, _BANK_BEAM = 32, 8
_MOST_RERANKED, _MOST_OF_BANK = 16, 4  # for each template
_MOST_JUDGED = 10  # of the bank's templates
_FLUENCY_WEIGHT = 1.0
_SETTING = "The support agent told the customer:"  # which the language model reads first
_CUE_BONUS = 5.0  # in log-probability
_COUNTING_COST = 7.5  # the models like "has 40 capacities" better than they should
_ROLE_MARGIN = 0.25  # by which the judge must prefer a wording to another reading

_WITH_UNITS = (ValueKind.MEASURE, ValueKind.DURATION, ValueKind.MONEY)
_KINDS = {
    Kind.DATE: ValueKind.DAY,
    Kind.YEAR: ValueKind.YEAR,
    Kind.TIME: ValueKind.TIME,
    Kind.ONE: ValueKind.COUNT,
    Kind.NUMBER: ValueKind.COUNT,
    Kind.AMOUNT: ValueKind.MEASURE,
}


class RoleJudge(Protocol):
    threshold: float

    def beliefs(self, content: Content, frames: Sequence[Frame]) -> list[float]: ...


class KeywordDrafter:
    """`load_judge` is called only for a rule with a table."""

    def __init__(
        self, model: Model, likeness: Likeness, load_judge: Callable[[], RoleJudge]
    ) -> None:
        self.model, self.likeness, self.load_judge = model, likeness, load_judge
        self._lock = threading.Lock()
        self._kept = lru_cache(maxsize=1024)(self._draft)

    def draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        return self._kept(brief, content, variety)

    def _draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        with self._lock:
            return _Drafting(self, brief, content).draft(variety)


@dataclass(frozen=True)
class _Outcome:
    """A template's sentences of the best reading, best first, and the `rivals` that are as good."""

    sentences: list[Sentence]
    rivals: list[Sentence]


class _Drafting:
    """The work on one rule's sentence."""

    def __init__(self, drafter: KeywordDrafter, brief: Brief, content: Content) -> None:
        self._drafter, self._model = drafter, drafter.model
        self._brief, self._content, self._is_own = brief, content, bool(brief.templates)
        placeholders = [_kind(fact).placeholder(fact.key) for fact in content.facts]
        vocabulary, parted = self._model.vocabulary, [*map(_parts, brief.words)]
        words = itertools.chain(*parted)
        self._keywords = in_order([*map(vocabulary.keyword, words), *placeholders])
        self._facts = {self._keywords.index(one): at for at, one in enumerate(placeholders)}
        self._values = {
            index: roles.Value(content.facts[at].label, _kind(content.facts[at]))
            for index, at in self._facts.items()
        }
        kinds = {index: value.kind for index, value in self._values.items()}
        self._finder = PlaceFinder(self._keywords, kinds, vocabulary, drafter.likeness)
        self._phrasals = [
            [self._keywords.index(vocabulary.keyword(part)) for part in parts]
            for parts in parted
            if len(parts) == 2
        ]
        self._needs = Needs(
            plural=any(map(is_in_plural, self._keywords)),
            particle=bool(self._phrasals),
            unit=self._is_own and any(kind in _WITH_UNITS for kind in kinds.values()),
        )
        self._weighed: list[Candidate] = []

    def draft(self, variety: int) -> Draft:
        """A template that cannot put the answer in its place is the second choice."""
        if own := [*map(with_values_joined, self._brief.templates)]:
            outcomes = self._outcomes([[one] for one in own])
            outcomes = outcomes or self._outcomes([neighbours(one) for one in own])
        else:
            outcomes = self._outcomes([[one, *with_modifiers(one)] for one in bank()])
        outcomes.sort(
            key=lambda one: (not self._keeps_pin(one.sentences[0]), -one.sentences[0].score)
        )
        # The developer's templates all say one thing, but the bank's do not.
        usable = outcomes if self._is_own else self._best_of_bank(outcomes)
        if settled := [outcome for outcome in usable if not outcome.rivals]:
            fitting = [one for one in settled if self._keeps_pin(one.sentences[0])] or settled
            firsts = [outcome.sentences[0] for outcome in fitting]
            others = [one for outcome in fitting for one in outcome.sentences[1:]]
            frames = dict.fromkeys(map(self._frame, [*firsts, *others]))
            return Draft(tuple(frames)[:variety], tuple(self._weighed))
        readings = [usable[0].sentences[0], *usable[0].rivals] if usable else []
        frames = dict.fromkeys(map(self._frame, readings))
        weighed = (
            replace(one, refusal="leaves the roles open") if one.frame in frames else one
            for one in self._weighed
        )
        return Draft((), tuple(weighed), readings=tuple(frames))

    def _best_of_bank(self, outcomes: list[_Outcome]) -> list[_Outcome]:
        """Without a table, another template may make another statement of the same keywords."""
        if self._content.table or not outcomes:
            return outcomes[:1]
        best, *others = (outcome.sentences[0] for outcome in outcomes)
        recast = [one for one in others if roles.is_near(best, one) and roles.recasts(best, one)]
        return [replace(outcomes[0], rivals=[*outcomes[0].rivals, *recast])]

    def _outcomes(self, families: list[list[PosTemplate]]) -> list[_Outcome]:
        """One for each family of templates that gives a sentence."""
        found = [sentences for family in families if (sentences := self._sentences(family))]
        if found and self._content.table and not self._is_own:
            # The answer's place is no reason to turn "has 40 rooms" into "the room is 40".
            best, *others = sorted((some[0] for some in found), key=lambda one: -one.score)
            recounted = [one for one in others if roles.plurals(one) != roles.plurals(best)]
            near = [one for one in recounted if roles.is_near(best, one)]
            if near and len(readings := self._accepted([best, near[0]])) > 1:
                return [_Outcome(readings[:1], readings[1:])]
            found = [some for some in found if some[0] not in recounted]
        if not self._is_own:
            found.sort(key=lambda some: (not any(map(self._keeps_pin, some)), -some[0].score))
            del found[_MOST_JUDGED:]
        return [self._outcome(accepted) for accepted in map(self._accepted, found) if accepted]

    def _sentences(self, family: list[PosTemplate]) -> list[Sentence]:
        """Those that say every keyword, best first."""
        costs = {t: cost for one in family for t, cost in variants(one, self._needs).items()}
        places = {one: self._finder.places(one, is_own=self._is_own) for one in costs}
        usable = {one: found for one, found in places.items() if found}
        requests = [Request(self._keywords, *pair) for pair in usable.items()]
        beams = self._model.sentences(requests, _BEAM if self._is_own else _BANK_BEAM)
        whole = [
            replace(one, score=one.score + self._bonus(one) - costs[shape])
            for shape, beam in zip(usable, beams, strict=True)
            for one in beam
            if self._is_whole(one) and not roles.acts_on_itself(one)
        ]
        whole.sort(key=lambda sentence: -sentence.score)
        # Some of each reading, so that no likely one is crowded out by another's variants.
        firsts: list[Sentence] = []
        for sentence in whole:
            if all(roles.differ(sentence, first) for first in firsts):
                firsts.append(sentence)
        most = _MOST_RERANKED if self._is_own else _MOST_OF_BANK
        kept = list(dict.fromkeys([*whole[: most // 2], *firsts[: most // 2]]))
        return reranked(self._model, kept, list(map(self._with_samples, kept)), _FLUENCY_WEIGHT)

    def _bonus(self, sentence: Sentence) -> float:
        """A column's number may count a singular keyword, or measure it. The bank has both."""
        plurals = (self._keywords[index] for index in roles.plurals(sentence))
        is_open = bool(self._content.table) and not self._is_own
        counts = is_open and not all(map(is_in_plural, plurals))
        return _CUE_BONUS * roles.cues(sentence, self._values) - _COUNTING_COST * counts

    def _is_whole(self, sentence: Sentence) -> bool:
        """It says every keyword, and a particle after its verb."""
        if len(sentence.said()) < len(self._keywords):
            return False
        places = {word.keyword: at for at, word in enumerate(sentence.words)}
        tags = {word.keyword: word.tag for word in sentence.words}
        return all(
            places[verb] < places[particle] and "NN" not in (tags[verb][:2], tags[particle][:2])
            for verb, particle in self._phrasals
        )

    def _accepted(self, sentences: list[Sentence]) -> list[Sentence]:
        accepted = []
        for sentence in sentences:
            frame = self._frame(sentence)
            refusal = misplaced_label(frame, self._content) or self._doubt(sentence)
            self._weighed.append(Candidate(frame, refusal, sentence.score))
            accepted += [] if refusal else [sentence]
        return accepted

    def _outcome(self, sentences: list[Sentence]) -> _Outcome:
        best, *others = sentences
        rivals = [] if self._content.table else self._open_swaps(best)
        has_example = any(template.example for template in self._brief.templates)
        rivals += roles.rivals(best, others, self._values, has_example=has_example)
        if rivals and self._content.table:
            own, *beliefs = self._beliefs([best, *rivals])
            pairs = zip(rivals, beliefs, strict=True)
            rivals = [one for one, belief in pairs if not self._is_sure(own, belief)]
        same = [one for one in others if not roles.differ(one, best)]
        return _Outcome([best, *(one for one in same if roles.is_near(best, one))], rivals)

    def _open_swaps(self, sentence: Sentence) -> list[Sentence]:
        """The models cannot tell two names apart, so only the rule's own words can."""
        shown = {word for template in self._brief.templates for word in template.example}
        own = roles.cues(sentence, self._values)
        return [
            swapped
            for swapped, is_alike in roles.swaps(sentence, self._values)
            if is_alike
            and roles.cues(swapped, self._values) >= own
            and not misplaced_label(self._frame(swapped), self._content)
            and not any(
                a != b and a.text.lower() in shown
                for a, b in zip(sentence.words, swapped.words, strict=True)
            )
        ]

    def _doubt(self, sentence: Sentence) -> str | None:
        """Of a table's columns, the judge knows which does what."""
        if not self._content.table:
            return None
        for swapped, is_alike in roles.swaps(sentence, self._values):
            if self._value_tags(swapped) != self._value_tags(sentence):
                continue
            own, other = self._beliefs([sentence, swapped])
            if other > own + _ROLE_MARGIN or (is_alike and not self._is_sure(own, other)):
                return f"the judge cannot tell that each value has its own role ({own:.2f})"
        return None

    def _beliefs(self, sentences: list[Sentence]) -> list[float]:
        return self._drafter.load_judge().beliefs(self._content, [*map(self._frame, sentences)])

    def _is_sure(self, belief: float, other: float) -> bool:
        return belief >= max(self._drafter.load_judge().threshold, other + _ROLE_MARGIN)

    def _value_tags(self, sentence: Sentence) -> list[str]:
        said = (word.keyword for word in sentence.words)
        return [self._values[index].kind.tag for index in said if index in self._values]

    def _keeps_pin(self, sentence: Sentence) -> bool:
        """What a number counts is part of the answer: "40 rooms"."""
        frame, pin = self._frame(sentence), self._content.pin
        beyond = frame.words[0 if pin == "first" else -1]
        ends_counted = [word.tag for word in sentence.words[-3:]] == ["CD", "NNS", "."]
        is_outermost = len(beyond) < 2 or (pin == "last" and ends_counted)
        return pin is None or (self._content.keeps_pin(frame.plan) and is_outermost)

    def _with_samples(self, sentence: Sentence) -> str:
        """Values of one kind get their samples by position, so that no order is favoured."""
        seen, words = Counter[tuple[str, str]](), list(sentence.words)
        for at, word in enumerate(words):
            if word.keyword in self._values:
                kind = self._values[word.keyword].kind
                is_number = kind is ValueKind.UNKNOWN and word.tag == "CD"
                samples = (ValueKind.COUNT if is_number else kind).samples
                words[at] = replace(word, text=samples[seen[samples] % len(samples)])
                seen[samples] += 1
        return f'{_SETTING} "{replace(sentence, words=tuple(words))}"'

    def _frame(self, sentence: Sentence) -> Frame:
        words, plan = [""], []
        for word, piece in zip(sentence.words, sentence.pieces(), strict=True):
            if word.keyword in self._facts:
                words[-1] += piece.removesuffix(word.text)
                words.append("")
                plan.append(self._facts[word.keyword])
            else:
                words[-1] += piece
        return Frame(tuple(words), tuple(plan))


def _parts(keyword: str) -> list[str]:
    """ "Log out" is a verb and its particle, which take a place each."""
    verb, _, particle = keyword.partition(" ")
    return [verb, particle] if particle in PARTICLES and "V" in lemmas(verb) else [keyword]


def _kind(fact: Fact) -> ValueKind:
    named = kind_by_name(fact.label)
    is_size = fact.kind in (Kind.ONE, Kind.NUMBER, Kind.AMOUNT)
    return named if is_size and named.tag == "CD" else _KINDS.get(fact.kind, named)
