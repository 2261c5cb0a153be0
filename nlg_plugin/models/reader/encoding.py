"""What the reader sees of a table and of a question, in training and in serving alike."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlg_plugin.english.dates import MONTHS
from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem, words_of
from nlg_plugin.english.numbers import read_number
from nlg_plugin.english.shorthand import likely_meaning
from nlg_plugin.english.terms import terms_of
from nlg_plugin.english.word_index import Fidelity, Link, WordIndex
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family

MOST_WORDS = 64
WORD_TRAITS, COLUMN_TRAITS, PAIR_TRAITS = 5, len(Family) + 4, 11
LINK_TRAITS = 5  # the first of a pair's

_WORD = re.compile(r"\d+(?:[.,:]\d+)+\w*|[\w\u0300-\u036f]+(?:['’](?!s\b)\w+)*|['’]s\b|[^\w\s]")
_SHOWN_CELLS, _LONGEST_CELL, _LONGEST_LABEL = 5, 20, 60
_DATED = frozenset(name for month in MONTHS for name in (month.lower(), month[:3].lower()))

Array = NDArray[np.float32]
Span = tuple[int, int]


@dataclass(frozen=True)
class Column:
    """`sizes` are the least and greatest of its first numbers, on a logarithmic scale."""

    name: str
    label: str
    phrase: str
    cells: tuple[str, ...]
    family: Family
    sizes: tuple[float, float] | None
    names_rows: bool
    is_first: bool
    is_code: bool
    is_year: bool

    @cached_property
    def text(self) -> tuple[str, str]:
        """What it is called, and what it holds."""
        shown = self.cells[: 2 if self.family is Family.TEXT else 1]
        return f"{self.label} {self.phrase}".strip(), ", ".join(shown)

    @cached_property
    def traits(self) -> list[float]:
        flags = self.names_rows, self.is_first, self.is_code, self.is_year
        return [float(flag) for flag in (*(self.family is kind for kind in Family), *flags)]

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(self.label) or frozenset(words_of(self.label))


class Seen(NamedTuple):
    """`word_traits` is `(words, WORD_TRAITS)`, `pairs` is `(words, columns, PAIR_TRAITS)`."""

    words: list[str]
    spans: list[Span]
    columns: Sequence[Column]
    word_traits: Array
    pairs: Array


def columns_of(samples: Samples, names: Sequence[str]) -> list[Column]:
    """Of a table whose rows may be somebody's, no cell is shown."""
    hints, profile, columns = samples.hints, samples.profile, []
    for name in names:
        kind, facts, label = profile.types[name], samples.column(name), hints.column_label(name)
        cells = list(dict.fromkeys(cell for row in samples.cells if (cell := row.get(name))))
        is_amount = kind.family is Family.NUMBER
        sizes = [
            _scale(size) for cell in cells if is_amount and (size := kind.size(cell)) is not None
        ]
        is_flag = bool(facts) and all(fact.kind is Kind.YES_NO for fact in facts)
        says = hints.column(name).says
        if label in ("name", "title", "ID") and hints.noun != "entry":
            label = f"{hints.noun} {label}"
        columns.append(
            Column(
                name,
                likely_meaning(label)[:_LONGEST_LABEL],
                spoken_phrase(says.sentences[0]) if says else "",
                tuple(
                    cell[:_LONGEST_CELL] for cell in cells[:_SHOWN_CELLS] if not samples.are_private
                ),
                Family.YES_NO if is_flag else kind.family,
                (min(sizes), max(sizes)) if sizes else None,
                name == samples.subject,
                name == profile.columns[0],
                kind.is_code,
                profile.measures.get(name) == "year",
            )
        )
    return columns


def spoken_phrase(sentence: str) -> str:
    """ "(it leaves at)" for "{it} leaves at {}."."""
    words = sentence.split("|")[0].replace("{it}", "it").replace("{}", "").rstrip(". ").split()
    return f"({' '.join(words[:10])})"


def spans_of(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def links_of(text: str, spans: Sequence[Span], index: WordIndex) -> dict[tuple[int, str], Link]:
    """For a word and a column, how the word lies in one of the column's values."""
    terms = terms_of(text[: spans[-1][1]]) if spans else []
    links: dict[tuple[int, str], Link] = {}
    for (at, column), link in index.links([term.key for term in terms]).items():
        for word, (start, end) in enumerate(spans):
            if start < terms[at].end and terms[at].start < end:
                links[word, column] = max(link, links.get((word, column), link))
    return links


def see(
    text: str,
    spans: list[Span],
    table: str,
    columns: Sequence[Column],
    links: Mapping[tuple[int, str], Link],
) -> Seen:
    words = [text[start:end] for start, end in spans]
    lowered = [word.lower() for word in words]
    stems = [stem(word) if word not in FUNCTION_WORDS else word for word in lowered]
    nouns, said, is_cased = content_stems(table), set(stems), not text.isupper()
    numbers = [read_number(word) if word[0].isdigit() else None for word in words]
    scales = [_scale(number.size) if number else None for number in numbers]
    word_traits = [
        (
            is_cased and word[0].isupper() and at > 0 and word != "I",
            is_cased and word.isupper() and len(word) > 1,
            any(map(str.isdigit, word)),
            stems[at] in nouns,
            at / len(words),
        )
        for at, word in enumerate(words)
    ]
    pairs = np.zeros((len(words), len(columns), PAIR_TRAITS), np.float32)
    for place, column in enumerate(columns):
        pairs[:, place, LINK_TRAITS] = len(column.stems & said) / max(len(column.stems), 1)
        own = words_of(column.label)
        for at, word in enumerate(lowered):
            if link := links.get((at, column.name)):
                pairs[at, place, :LINK_TRAITS] = link_traits(link)
            pairs[at, place, LINK_TRAITS + 1 :] = (
                stems[at] in column.stems,
                any(_is_short_for(a, b) for part in own for a, b in ((part, word), (word, part))),
                _nearness(scales[at], column),
                bool(numbers[at]) and column.family in (Family.NUMBER, Family.DURATION),
                _is_timed(word, column),
            )
    return Seen(words, spans, columns, np.array(word_traits, np.float32), pairs)


def link_traits(link: Link) -> tuple[float, ...]:
    is_guess = link.fidelity is Fidelity.GUESS
    return not is_guess, is_guess, link.share, link.share == 1, link.length > 1


def _scale(size: object) -> float:
    return math.asinh(max(-1e30, min(float(str(size)), 1e30)))


def _nearness(scale: float | None, column: Column) -> float:
    if scale is None or column.sizes is None:
        return 0.0
    return math.exp(-max(column.sizes[0] - scale, scale - column.sizes[1], 0))


def _is_short_for(short: str, word: str) -> bool:
    """As "dep" is for "departs", and "blt" for "built"."""
    if not 1 < len(short) < len(word) or short[0] != word[0] or short in FUNCTION_WORDS:
        return False
    letters = iter(word)
    return all(letter in letters for letter in short) and (len(short) > 2 or len(word) < 7)


def _is_timed(word: str, column: Column) -> bool:
    if column.family is Family.TIME:
        return bool(re.fullmatch(r"\d+:\d\d\w*|\d*[ap]m|noon|midnight", word))
    is_year = bool(re.fullmatch(r"(1[5-9]|20)\d\ds?", word))
    return (column.is_year and is_year) or (
        column.family is Family.DATE and (is_year or word in _DATED)
    )
