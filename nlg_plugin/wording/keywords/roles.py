"""Finds the readings that keywords and a template leave open: who does what, and to whom."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nlg_plugin.english.grammar import PREPOSITIONS
from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.models.keywords.values import ValueKind

Kinds = Mapping[int, ValueKind]
"""Of the values, by the index of the keyword that stands for each."""

# In log-probability: by how much a reading must beat the next.
MARGIN = 1.5
_MONEY_MARGIN = 5.0

PARTIES = dict.fromkeys("i we me us my our".split(), "bot") | {"you": "user", "your": "user"}
_DIRECTIONS = ("to", "from", "by")  # "by Friday" is a deadline, and "on Friday" is not
_LEVELLING = frozenset("and or is are was were".split())
_NAMES = {ValueKind.PERSON, ValueKind.PLACE, ValueKind.STREET, ValueKind.VENUE, ValueKind.THING}


def swaps(sentence: Sentence, kinds: Kinds) -> Iterator[tuple[Sentence, bool]]:
    """The sentence with each two values exchanged, and whether they are of one kind."""
    words = sentence.words
    said = {at: w.keyword for at, w in enumerate(words) if w.keyword is not None}
    places = [(at, kinds[index]) for at, index in said.items() if index in kinds]
    for (a, first), (b, second) in itertools.combinations(places, 2):
        if not _are_listed(sentence, a, b):
            swapped = list(words)
            swapped[a], swapped[b] = words[b], words[a]
            both = {first, second}
            is_alike = first is second or (ValueKind.UNKNOWN in both and bool(both & _NAMES))
            yield replace(sentence, words=tuple(swapped)), is_alike


def rivals(
    best: Sentence, others: Sequence[Sentence], kinds: Kinds, *, has_example: bool
) -> list[Sentence]:
    """The best of each other reading that is nearly as likely. `others` are best first.

    An example settles the parties and the prepositions.
    """
    is_other = _swaps_roles if has_example else differ
    found: list[Sentence] = []
    for other in others:
        is_new = all(is_other(other, known) for known in (best, *found))
        if is_new and best.score - other.score < _margin(best, other, kinds):
            found.append(other)
    return found


def differ(one: Sentence, other: Sentence) -> bool:
    """Whether they give a role to another word, value or party, and are no mere paraphrases."""
    return _swaps_parties(one, other) or _swaps_roles(one, other) or _turns(one, other)


def plurals(sentence: Sentence) -> set[int]:
    """The keywords that it puts in the plural, as what a number counts is."""
    return {w.keyword for w in sentence.words if w.keyword is not None and w.tag == "NNS"}


def is_near(best: Sentence, other: Sentence) -> bool:
    return best.score - other.score < MARGIN


def _margin(best: Sentence, other: Sentence, kinds: Kinds) -> float:
    """Money goes either way between a company and its customer, however one of them sounds."""
    ours, theirs = _parties(best, "PRP"), _parties(other, "PRP")
    if ValueKind.MONEY not in kinds.values() or ours == theirs or not ours or not theirs:
        return MARGIN
    return float("inf") if {*ours} == {*theirs} == {"bot", "user"} else _MONEY_MARGIN


def _swaps_parties(one: Sentence, other: Sentence) -> bool:
    """Another party acts, or owns. To name none is no other reading."""
    pairs = ((_parties(one, tag), _parties(other, tag)) for tag in ("PRP", "PRP$"))
    return any(a != b for ours, theirs in pairs for a, b in zip(ours, theirs, strict=False))


def _swaps_roles(one: Sentence, other: Sentence) -> bool:
    """They have the same roles to fill, and fill them with other keywords."""
    ours, theirs = _roles(one), _roles(other)
    return ours != theirs and sorted(ours.values()) == sorted(theirs.values())


def _turns(one: Sentence, other: Sentence) -> bool:
    """Whether a keyword has a preposition in both, but not the same direction."""
    theirs = _roles(other)
    return any(
        lead != theirs[index][0] and lead.isalpha() and theirs[index][0].isalpha()
        for index, (lead, _) in _roles(one).items()
    )


def _roles(sentence: Sentence) -> dict[int, tuple[str, bool]]:
    """For each keyword, its phrase's preposition or number, and whether it is an inflected verb.

    The order in a phrase gives no role. Nor does that on either side of "and", "or" or "is".
    """
    roles: dict[int, tuple[str, bool]] = {}
    phrase, between, numbers = "0", list[str](), itertools.count(1)
    for word, after in itertools.pairwise([*sentence.words, sentence.words[-1]]):
        if word.keyword is None:
            between.append(word.text)
            continue
        if leads := [text for text in between if text in PREPOSITIONS]:
            is_span = (leads[-1], word.tag, after.tag) == ("for", "CD", "NNS")  # not "in 3 days"
            phrase = leads[-1] if leads[-1] in _DIRECTIONS or is_span else "at"
        elif between and roles and not _LEVELLING & {*between}:
            phrase = str(next(numbers))
        roles[word.keyword] = phrase, word.tag in ("VBD", "VBN", "VBZ")
        between.clear()
    return roles


def _are_listed(sentence: Sentence, a: int, b: int) -> bool:
    texts = [word.text for word in sentence.words]
    return b == a + 2 and texts[a + 1] in ("and", "or") and texts[a - 1 : a] != ["between"]


def _parties(sentence: Sentence, tag: str) -> list[str]:
    return [PARTIES[w.text] for w in sentence.words if w.tag == tag and w.text in PARTIES]
