"""Makes false sentences from true ones, of the kinds that a generator writes."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem, words_of
from nlg_plugin.profile.facts import Content, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.training.corpus import Example

_NEUTRAL = content_stems("listed entry value item record called named number")


def own_words(content: Content, frame: Frame) -> dict[str, str]:
    """The content words that neither a label nor the table's name gives, by their roots."""
    labels = " ".join(content.facts[index].label for index in frame.plan)
    given = content_stems(labels) | content_stems(content.table) | _NEUTRAL
    words = (word for word in words_of(" ".join(frame.words)) if word not in FUNCTION_WORDS)
    return {stem(word): word for word in words if stem(word) not in given}


_WORD = re.compile(r"[a-z]+|\0|[.,]")


class Corrupter:
    def __init__(self, examples: Sequence[Example]) -> None:
        """Learns which content words stand between which neighbours, to keep swaps fluent."""
        self._between: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._by_kinds: dict[tuple[Kind, ...], list[Frame]] = defaultdict(list)
        for content, frame in examples:
            own = set(own_words(content, frame).values())
            for before, word, after in _trigrams(frame):
                if word[0] in own:
                    self._between[before, after].append(word[0])
            if own and len(own) == len(own_words(Content(content.facts), frame)):
                self._by_kinds[_kinds(content, frame)].append(frame)

    def corrupt(self, content: Content, frame: Frame, rng: random.Random) -> Frame | None:
        way = rng.choices(
            [swap_roles, wrong_column, self._invent_word, self._borrow_frame], [5, 2, 3, 1]
        )[0]
        return way(content, frame, rng)

    def _invent_word(self, content: Content, frame: Frame, rng: random.Random) -> Frame | None:
        places = [place for place in _trigrams(frame) if (place[0], place[2]) in self._between]
        places = [p for p in places if p[1][0].isalpha() and p[1][0] not in FUNCTION_WORDS]
        if not places:
            return None
        before, word, after = rng.choice(places)
        other = rng.choice(self._between[before, after])
        text = frame.join(lambda _: "\0")
        words = (text[: word.start()] + other + text[word.end() :]).split("\0")
        changed = Frame(tuple(words), frame.plan)
        is_new = stem(other) in own_words(content, changed).keys() - own_words(content, frame)
        return changed if is_new else None

    def _borrow_frame(self, content: Content, frame: Frame, rng: random.Random) -> Frame | None:
        lenders = self._by_kinds.get(_kinds(content, frame))
        if not lenders:
            return None
        borrowed = Frame(rng.choice(lenders).words, frame.plan)
        is_new = own_words(content, borrowed).keys() - own_words(content, frame)
        return borrowed if is_new else None


def swap_roles(content: Content, frame: Frame, rng: random.Random) -> Frame | None:
    """Two values change places; of one kind where possible, as those are the hard cases."""
    kinds = _kinds(content, frame)
    pairs = [
        (a, b)
        for b in range(len(kinds))
        for a in range(b)
        if not (b == a + 1 and frame.words[b] == " and ")  # "A and B" is true both ways
    ]
    alike = [(a, b) for a, b in pairs if kinds[a] is kinds[b]]
    if not pairs:
        return None
    a, b = rng.choice(alike if alike and rng.random() < 0.85 else pairs)
    plan = list(frame.plan)
    plan[a], plan[b] = plan[b], plan[a]
    return Frame(frame.words, tuple(plan))


def wrong_column(content: Content, frame: Frame, rng: random.Random) -> Frame | None:
    """Another column's value takes a place whose words name the column that it displaces."""
    said = set(map(stem, _WORD.findall(" ".join(frame.words).lower())))
    options = [
        (at, other)
        for at, index in enumerate(frame.plan)
        for other, fact in enumerate(content.facts)
        if other not in frame.plan
        and fact.kind is content.facts[index].kind
        and stem(content.facts[index].label.split()[-1]) in said
    ]
    if not options:
        return None
    at, other = rng.choice(options)
    return Frame(frame.words, (*frame.plan[:at], other, *frame.plan[at + 1 :]))


def _kinds(content: Content, frame: Frame) -> tuple[Kind, ...]:
    return tuple(content.facts[index].kind for index in frame.plan)


def _trigrams(frame: Frame) -> list[tuple[str, re.Match[str], str]]:
    tokens = list(_WORD.finditer(frame.join(lambda _: "\0")))
    return [(a[0], b, c[0]) for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False)]
