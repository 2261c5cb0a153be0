"""Gathers a rule's sentences, from the keyword network and the reply model, and ranks them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from nlg_plugin.models.keywords.composition import Model
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.values import ValueKind
from nlg_plugin.wording.keywords import parties, roles
from nlg_plugin.wording.keywords.claims import is_faithful
from nlg_plugin.wording.keywords.drafts import read_draft
from nlg_plugin.wording.keywords.inputs import Inputs
from nlg_plugin.wording.keywords.places import Likeness, PlaceFinder, is_in_plural
from nlg_plugin.wording.keywords.templates import bank, with_modifiers, with_values_joined
from nlg_plugin.wording.keywords.usage import is_misused

_DRAFTS = 10
_BEAM, _BANK_BEAM = 32, 8
_MOST_RANKED, _MOST_OF_BANK = 12, 4  # of the network's sentences, for each template
_SETTING = "The support agent told the customer:"  # which the language model reads first

# The reply model's log-probability has a weight of 1. These were chosen on development cases.
_FLUENCY_WEIGHT, _NETWORK_WEIGHT = 0.4, 0.2
_MOST_BEHIND = 15.0  # the network's best, as is any sentence that the network did not write
_LEAST_LIKELY = -12.0  # to the reply model; below it, a sentence is taken for garbled
_CONTENDING = 7.0  # how far behind the reply model's best a sentence is still weighed
_COUNTING_COST, _GUESS_COST = 7.5, 2.5

_DATES = {ValueKind.DAY, ValueKind.TIME}
_TENSES = {"has", "have", "'ve", "will", "'ll"}


class Replies(Protocol):
    def drafts(self, source: str, count: int) -> dict[str, float]: ...

    def scores(self, source: str, texts: Sequence[str]) -> list[float]: ...


class Candidates:
    """Each list is best first. A template of None stands for the bank."""

    def __init__(self, inputs: Inputs, model: Model, replies: Replies, likeness: Likeness) -> None:
        self._inputs, self._model, self._replies = inputs, model, replies
        self._finder = PlaceFinder(inputs, likeness)
        self._written: dict[PosTemplate | None, dict[str, float]] = {}  # the network's scores

    def of(self, template: PosTemplate | None) -> list[Sentence]:
        """A developer's own network is not passed over for the reply model's drafts."""
        if template:
            found = self._searched([with_values_joined(template)], template)
        else:
            found = [] if self._model.is_shipped else _best_first(itertools.chain(*self._of_bank()))
        likely = _likely(self._scored(_varied(found, _MOST_RANKED), template))
        if (template or self._inputs.has_words) and (self._model.is_shipped or not likely):
            likely = _likely([*likely, *self._drafted(template)])
        return _best_first(self._weighed(likely, template))

    def of_bank(self) -> list[list[Sentence]]:
        """For each template that the keywords can fill. A draft might give a row's deed to "I"."""
        found = [self._scored(_varied(some, _MOST_OF_BANK), None) for some in self._of_bank()]
        return [_best_first(self._weighed(some, None)) for some in found if some]

    def rescored(self, sentences: list[Sentence], template: PosTemplate | None) -> list[Sentence]:
        """In the order given."""
        return self._weighed(self._scored(sentences, template), template)

    def _of_bank(self) -> list[list[Sentence]]:
        return [self._searched([one, *with_modifiers(one)], None) for one in bank()]

    def _searched(self, shapes: list[PosTemplate], own: PosTemplate | None) -> list[Sentence]:
        places = {shape: self._finder.places(shape, is_own=bool(own)) for shape in shapes}
        requests = [Request(self._inputs.keywords, one, at) for one, at in places.items() if at]
        beams = self._model.sentences(requests, _BEAM if own else _BANK_BEAM)
        found = _best_first(one for beam in beams for one in beam if self._is_sound(one))
        found = [one for one in found if not own or is_faithful(one, own, self._inputs)]
        self._written.setdefault(own, {}).update({str(one): one.score for one in found})
        return found

    def _drafted(self, template: PosTemplate | None) -> list[Sentence]:
        inputs, tags = self._inputs, None if not template or template.example else template
        drafts = self._replies.drafts(inputs.source(template), _DRAFTS)
        read = (read_draft(text, score, inputs, tags) for text, score in drafts.items())
        sound = (one for one in read if one and self._is_sound(one))
        return [one for one in sound if is_faithful(one, template, inputs)]

    def _scored(self, sentences: list[Sentence], template: PosTemplate | None) -> list[Sentence]:
        """By the reply model alone."""
        texts = [*map(self._inputs.for_model, sentences)]
        scores = self._replies.scores(self._inputs.source(template), texts) if texts else []
        return [replace(one, score=score) for one, score in zip(sentences, scores, strict=True)]

    def _weighed(self, sentences: list[Sentence], template: PosTemplate | None) -> list[Sentence]:
        """With the say of the language model and of the network."""
        texts = [f'{_SETTING} "{self._inputs.with_samples(one)}"' for one in sentences]
        fluencies = self._model.fluency.log_probabilities(texts) if texts else []
        written = self._written.get(template, {})
        best, weighed = max(written.values(), default=0.0), []
        for one, fluency in zip(sentences, fluencies, strict=True):
            behind = min(_MOST_BEHIND, best - written.get(str(one), -float("inf")))
            more = _FLUENCY_WEIGHT * fluency - _NETWORK_WEIGHT * behind
            more -= 0.0 if template else self._presumption(one)
            if not (template and template.example):
                more += parties.bonus(one, self._inputs.keywords)
            weighed.append(replace(one, score=one.score + more))
        return weighed

    def _presumption(self, sentence: Sentence) -> float:
        """The cost of what no template settles: that a number counts, a date's tense, a party."""
        inputs = self._inputs
        if inputs.content.table:
            counted = (inputs.keywords[index] for index in roles.plurals(sentence))
            return _COUNTING_COST * (not all(map(is_in_plural, counted)))
        free = {word.text for word in sentence.words if word.keyword is None}
        has_tense = free & _TENSES or any(word.tag == "VBD" for word in sentence.words)
        is_dated = has_tense and _DATES & {*inputs.kinds.values()}
        return _GUESS_COST * (bool(is_dated) + bool(roles.PARTIES.keys() & free))

    def _is_sound(self, sentence: Sentence) -> bool:
        """It says every keyword, each as it is used, and a particle after its verb."""
        places = {word.keyword: at for at, word in enumerate(sentence.words)}
        return (
            len(sentence.said()) == len(self._inputs.keywords)
            and all(places[verb] < places[particle] for verb, particle in self._inputs.phrasals)
            and not is_misused(sentence, self._inputs)
        )


def _varied(sentences: list[Sentence], most: int) -> list[Sentence]:
    """Some of each reading, so that no likely one is crowded out by another's variants."""
    firsts: list[Sentence] = []
    for sentence in sentences:
        if all(roles.differ(sentence, first) for first in firsts):
            firsts.append(sentence)
    return list(dict.fromkeys([*sentences[: most // 2], *firsts[: most // 2]]))


def _likely(sentences: list[Sentence]) -> list[Sentence]:
    least = max([_LEAST_LIKELY, *(sentence.score - _CONTENDING for sentence in sentences)])
    return [sentence for sentence in _best_first(sentences) if sentence.score > least]


def _best_first(sentences: Iterable[Sentence]) -> list[Sentence]:
    distinct: dict[str, Sentence] = {}
    for sentence in sorted(sentences, key=lambda one: -one.score):
        distinct.setdefault(str(sentence), sentence)
    return [*distinct.values()]
