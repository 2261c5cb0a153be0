"""What may stand at each place of a served sentence, so that it says no more than its keywords."""

import itertools
from collections.abc import Callable, Sequence

from nlg_plugin.english.grammar import is_plural, words_of
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.sentence import Place
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.keywords.values import ValueKind, kind_by_name, kind_by_spelling
from nlg_plugin.models.keywords.vocabulary import Keyword
from nlg_plugin.wording.keywords.free_words import (
    LIGHT,
    NEGATING,
    OBJECTS,
    ON_REQUEST,
    PARTICLES,
    VALUE_TAGS,
    free_words,
    is_subject,
)
from nlg_plugin.wording.keywords.inputs import Inputs

Likeness = Callable[[str, str], float]
"""Of two words' meanings, up to 1."""

_AUXILIARIES = frozenset({"be", "have", "do"})
_PRONOUN_TAGS = ("PRP", "PRP$")
_TIMES = (ValueKind.TIME, ValueKind.YEAR)

# Added to a choice's log-probability.
_SAID = 5.0
_SAME_WORD = 10.0
_LIKE_WORD = 10.0
_LIKE_NAME = 6.0  # {room} for "Hall B"
_SAME_KIND = 6.0
_SAME_TAG = 2.0
_OTHER_FORM = -3.0  # "tracks", where the keyword is "tracking"
_RARE_USE = -6.0  # "table" as a verb
_MISCAST = -5.0  # a value in a word's place, or the reverse


class PlaceFinder:
    def __init__(self, inputs: Inputs, likeness: Likeness) -> None:
        self._keywords, self._kinds, self._units = inputs.keywords, inputs.kinds, inputs.units
        self._vocabulary, self._likeness = inputs.vocabulary, likeness
        self._names = {index: words_of(inputs.keywords[index].text) for index in inputs.kinds}

    def places(self, template: PosTemplate, *, is_own: bool) -> tuple[Place, ...] | None:
        """None when the keywords cannot fill it."""
        places: list[Place] = []
        for at in range(len(template.tags)):
            bonuses = {i: self._bonus(i, template, at, is_own) for i in range(len(self._keywords))}
            keywords = {i: _SAID + bonus for i, bonus in bonuses.items() if bonus is not None}
            words = free_words(template, at, is_own, self._units)
            if at == len(template.tags) - 1 and template.ending:
                words = {template.ending: 0.0}
            places.append(Place(words, keywords))
        return tuple(places) if _can_fill(places, len(self._keywords)) else None

    def _bonus(self, index: int, template: PosTemplate, at: int, is_own: bool) -> float | None:
        """None when the keyword cannot stand there."""
        shown = template.example[at] if template.example else ""
        own_name = self._keywords[index].text.lower()
        names = [self._keywords[value].text.lower() for value in self._kinds]
        if shown in names or (index in self._kinds and own_name in template.example):
            return _SAME_WORD if shown == own_name else None
        if index not in self._kinds:
            return self._word_bonus(self._keywords[index], template, at, is_own)
        if not is_own:
            return 0.0 if self._fits_bank(index, template, at) else None
        if (bonus := _value_bonus(self._kinds[index], template.tags[at], shown)) is None:
            return None
        pairs = itertools.product(self._names[index], words_of(shown))
        return bonus + _LIKE_NAME * max(itertools.starmap(self._likeness, pairs), default=0.0)

    def _fits_bank(self, index: int, template: PosTemplate, at: int) -> bool:
        """ "{password}" beside "password" is that password, and no number of them."""
        kind, is_named = self._kinds[index], not self._units & {*self._names[index]}
        if kind is ValueKind.UNKNOWN and is_named and "NNS" in template.tags[at + 1 :]:
            return False
        return _kind_fits_bank(kind, template, at)

    def _word_bonus(
        self, keyword: Keyword, template: PosTemplate, at: int, is_own: bool
    ) -> float | None:
        tag, shown = template.tags[at], template.example[at] if template.example else ""
        if tag == "NN" and template.example and is_in_plural(keyword):
            return None  # another template has the plural
        if keyword.text in OBJECTS and is_subject(template, at):
            return None
        if _is_same(keyword, shown):
            return _SAME_WORD
        if any(_is_same(keyword, word) for word in template.example):
            return None
        if not is_own and shown == "the" and keyword.tag == "PRP$":
            return _SAME_WORD
        if shown in NEGATING or (shown and not is_own) or _is_auxiliary(template, at):
            return None
        if keyword.verbatim and keyword.tag in VALUE_TAGS:
            fit = _value_bonus(kind_by_spelling(keyword.text), tag, shown)
            return None if fit is None else max(fit, 0.0)
        if not self._suits(keyword, tag) or (tag in NAME_TAGS and not is_own):
            return None
        if not is_own and (keyword.text in ON_REQUEST or keyword.tag in _PRONOUN_TAGS):
            return None
        if tag in NAME_TAGS:
            return _MISCAST
        likeness = self._likeness(keyword.lemma, shown) if shown else 0.0
        is_inflected = lemmas(keyword.text).get(tag[0], keyword.text) != keyword.text
        loses_form = is_inflected and self._vocabulary.form(keyword, tag) != keyword.text
        is_rare = not self._vocabulary.is_usual(keyword, tag)
        return _LIKE_WORD * likeness + _OTHER_FORM * loses_form + _RARE_USE * is_rare

    def _suits(self, keyword: Keyword, tag: str) -> bool:
        word = keyword.text.lower()
        if tag in self._vocabulary.tags_of(word) and (tag[0] not in "NVJ" or not lemmas(word)):
            return True
        if keyword.tag in _PRONOUN_TAGS:
            return False
        if tag in ("IN", "RP"):
            return word in PARTICLES
        if tag == "UH":
            return keyword.tag == "UH" or word in ("sorry", "thanks", "great", "welcome")
        if keyword.verbatim:
            return tag.startswith(("NN", "JJ"))
        is_content = bool(lemmas(word)) or keyword.tag[0] in "NVJ"
        return tag[0] in "NVJR" and is_content and self._vocabulary.attests(keyword, tag)


def is_in_plural(keyword: Keyword) -> bool:
    is_noun = not keyword.verbatim and (keyword.tag[0] == "N" or "N" in lemmas(keyword.text))
    return is_noun and is_plural(keyword.text) and keyword.text != keyword.lemma


def _kind_fits_bank(kind: ValueKind, template: PosTemplate, at: int) -> bool:
    """ "4 seats" takes a count, and "seat 4" a code. A count has no attribute."""
    tags = template.tags
    if kind is ValueKind.COUNT and tags[at] == "NNP" and template.example[at - 1] == "of":
        return False
    if tags[at] != "CD" or kind is ValueKind.UNKNOWN:
        return tags[at] in ("NNP", "CD")
    if "NNS" in tags[at + 1 :]:
        return kind is ValueKind.COUNT
    if at and tags[at - 1] == "NN":
        return kind is ValueKind.CODE
    return kind.tag == "CD" and kind not in _TIMES


def _value_bonus(kind: ValueKind, tag: str, shown: str) -> float | None:
    if tag not in VALUE_TAGS:
        return _MISCAST if tag in ("NN", "NNS", "JJ", "FW", "XX") and shown not in LIGHT else None
    there = kind_by_name(shown) if shown.startswith("{") else kind_by_spelling(shown)
    if there is not ValueKind.UNKNOWN:
        return _SAME_KIND if there is kind else 0.0
    return _SAME_TAG * ((tag == "CD") == (kind.tag == "CD"))


def _is_same(keyword: Keyword, shown: str) -> bool:
    shown = "not" if shown == "n't" else shown
    return bool(shown) and (
        shown == keyword.text.lower() or keyword.lemma in lemmas(shown).values()
    )


def _is_auxiliary(template: PosTemplate, at: int) -> bool:
    """As "has" and "been" are in "has not been sent"."""
    if not template.tags[at].startswith("VB"):
        return False
    if template.example and lemmas(template.example[at]).get("V") not in _AUXILIARIES:
        return False
    following = next((tag for tag in template.tags[at + 1 :] if tag != "RB"), "")
    if template.example and template.example[at + 1 : at + 2] in (("not",), ("n't",)):
        return True
    opens_question = at == 0 and template.ending == "?"
    return opens_question or following == "VBN" or (following == "VBG" and bool(template.example))


def _can_fill(places: Sequence[Place], keywords: int) -> bool:
    """A quick test that spares most searches that would fail."""
    needy = [place for place in places if not place.words]
    roomy = [place for place in places if place.keywords]
    return (
        len(needy) <= keywords <= len(roomy)
        and all(place.keywords for place in needy)
        and len({index for place in roomy for index in place.keywords}) == keywords
    )
