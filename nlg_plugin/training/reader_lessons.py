"""Turns marked questions into lessons, varied so that five cells stand for a real table's many."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems
from nlg_plugin.english.word_index import Fidelity, Link, WordIndex
from nlg_plugin.models.reader import encoding
from nlg_plugin.models.reader.encoding import LINK_TRAITS, Column, Seen
from nlg_plugin.models.reader.marks import OF_COLUMNS, VALUES, Aim, Mark
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.inference import Survey
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import NOT_KNOWN, Family
from nlg_plugin.training.marked import Marked, MarkedTable

_WIDEST = 20
_PHRASED, _NO_CELLS, _UNCASED = 0.15, 0.08, 0.25
_LACKS_COLUMN, _LACKS_VALUE, _ECHOED, _STRAY = 0.15, 0.08, 0.3, 0.1
_SHIFTED, _STRANGERS = 0.3, (0, 2, 4)

Option = tuple[Mark, int]
"""With the column's place from 1, or 0 for none."""


class Lesson(NamedTuple):
    """Each word has the options that are right for it."""

    seen: Seen
    aim: Aim
    words: list[list[Option]]
    judged: set[Option]


class Teacher:
    """Of one table. `phrases` are by header, and stand for those that a developer writes."""

    def __init__(self, table: MarkedTable, phrases: Mapping[str, str]) -> None:
        self._table, self._phrases, self.count = table, phrases, len(table.questions)
        self._links: dict[int, dict[tuple[int, str], Link]] = {}

    @cached_property
    def _samples(self) -> Samples:
        cells, types = self._table.cells, {}
        for header, own in cells.items():
            survey = Survey(header)
            for cell in filter(None, own):
                survey.add(cell)
            types[header] = survey.type()
        rows = [
            {h: own[at] if at < len(own) and own[at].lower() not in NOT_KNOWN else None
             for h, own in cells.items()}
            for at in range(max(map(len, cells.values())))
        ]  # fmt: skip
        return Samples(rows, Profile.of(TableHints(self._table.name), types), are_private=False)

    @cached_property
    def _columns(self) -> list[Column]:
        return encoding.columns_of(self._samples, list(self._table.cells))

    @cached_property
    def _index(self) -> WordIndex:
        types = self._samples.profile.types
        return WordIndex(
            {
                header: [item for cell in cells for item in types[header].named_in(cell)]
                for header, cells in self._table.cells.items()
                if types[header].is_wordy
            }
        )

    def lessons(
        self, places: Sequence[int], rng: random.Random, strangers: Sequence[Column]
    ) -> list[Lesson]:
        """Some of the `strangers`, which are another table's columns, are put among its own."""
        hides_cells = rng.random() < _NO_CELLS
        columns = [self._varied(column, hides_cells, rng) for column in self._columns]
        texts = [question.text for question in self._table.questions]
        said = content_stems(" ".join([*texts, *(column.label for column in columns)]))
        unrelated = [
            column
            for column in strangers
            if said.isdisjoint(column.stems) and column.name not in self._table.cells
            if not (column.names_rows or column.is_first)
        ]
        columns += rng.sample(unrelated, min(len(unrelated), rng.choice(_STRANGERS)))
        return [self._lesson(place, columns, rng) for place in places]

    def _varied(self, column: Column, hides_cells: bool, rng: random.Random) -> Column:
        says = self._phrases.get(column.name.lower()) if rng.random() < _PHRASED else None
        shift = rng.gauss(0, 1.5) if rng.random() < _SHIFTED else 0  # as in a sorted table
        return replace(
            column,
            sizes=column.sizes and (column.sizes[0] + shift, column.sizes[1] + shift),
            phrase=encoding.spoken_phrase(says) if says else "",
            cells=() if hides_cells else tuple(rng.sample(column.cells, len(column.cells))),
        )

    def _lesson(self, place: int, columns: list[Column], rng: random.Random) -> Lesson:
        question = self._table.questions[place]
        spans = encoding.spans_of(question.text)[: encoding.MOST_WORDS]
        if place not in self._links:
            self._links[place] = encoding.links_of(question.text, spans, self._index)
        name = self._samples.hints.shown_name
        whole = encoding.see(question.text, spans, name, columns, self._links[place])
        used, lacking = {span.column for span in question.spans}, _lacking(question, columns, rng)
        spare = [at for at, column in enumerate(columns) if column.name not in used]
        dropped = rng.sample(spare, min(len(spare), max(0, len(columns) - _WIDEST)))
        kept = [at for at, c in enumerate(columns) if at not in dropped and c.name != lacking]
        traits = whole.word_traits.copy()
        traits[:, :2] *= rng.random() > _UNCASED
        seen = whole._replace(
            columns=[columns[at] for at in kept], word_traits=traits, pairs=whole.pairs[:, kept]
        )
        lesson = _labelled(question, seen, lacking)
        _blur_links(lesson, rng)
        return lesson


def _lacking(question: Marked, columns: Sequence[Column], rng: random.Random) -> str | None:
    """Now and then, a column that the question needs is taken away."""
    named = {span.column for span in question.spans if span.mark is Mark.IS}
    needed = {span.column for span in question.spans} - named
    asks_which = any(
        span.mark is not Mark.IS and span.mark is not Mark.ASKED for span in question.spans
    )
    asked = {span.column for span in question.spans if span.mark is Mark.ASKED and asks_which}
    free = [c.name for c in columns[1:] if c.name in needed - asked and not c.names_rows]
    return rng.choice(free) if free and len(columns) > 3 and rng.random() < _LACKS_COLUMN else None


def _labelled(question: Marked, seen: Seen, lacking: str | None) -> Lesson:
    places = {column.name: at for at, column in enumerate(seen.columns, 1)}
    marked = [
        (span, (Mark.BEYOND if lacking and span.column == lacking and span.mark is not Mark.ASKED
                else span.mark, places.get(span.column or "", 0)))
        for span in question.spans
    ]  # fmt: skip
    anywhere = [option for span, option in marked if span.start == span.end]
    words = [
        [option for span, option in marked if span.start < end and start < span.end][:1]
        or [(Mark.NONE, 0), *anywhere]
        for start, end in seen.spans
    ]
    return Lesson(seen, question.aim, words, {o for _, o in marked if o[0] in OF_COLUMNS})


def _blur_links(lesson: Lesson, rng: random.Random) -> None:
    """In a real table a value may be missing or stand in two columns, and any word in some cell."""
    seen, pairs = lesson.seen, lesson.seen.pairs
    wordy = [at for at, c in enumerate(seen.columns) if c.family in (Family.TEXT, Family.LIST)]
    for option in sorted({options[0] for options in lesson.words if options[0][0] in VALUES}):
        words = [at for at, options in enumerate(lesson.words) if options[0] == option]
        own, draw = option[1] - 1, rng.random()
        if draw < _LACKS_VALUE:
            pairs[words, own, :LINK_TRAITS] = 0
        elif draw < _LACKS_VALUE + _ECHOED and own in wordy:
            other, link = (
                rng.choice(wordy),
                Link(rng.choice([0.15, 0.3, 0.5, 1]), len(words), Fidelity.SAME),
            )
            like = [
                at for at in wordy if at != own and seen.columns[at].stems & seen.columns[own].stems
            ]
            other = (
                rng.choice(like) if like and link.share == 1 else other
            )  # as `from_city` and `to_city`
            traits = np.array(encoding.link_traits(link), np.float32)
            pairs[words, other, :LINK_TRAITS] = np.maximum(
                pairs[words, other, :LINK_TRAITS], traits
            )
    stray = _STRAY * rng.choice([0, 1, 3])
    for at, word in enumerate(seen.words if wordy else ()):
        if word.isalnum() and word.lower() not in FUNCTION_WORDS and rng.random() < stray:
            other = rng.choice(wordy)
            is_whole = seen.columns[other].names_rows and rng.random() < 0.1
            link = Link(1 if is_whole else rng.uniform(0.05, 0.5), 1, rng.choice(list(Fidelity)))
            if not pairs[at, other, :LINK_TRAITS].any():
                pairs[at, other, :LINK_TRAITS] = encoding.link_traits(link)


def with_doubles(table: MarkedTable, rng: random.Random) -> MarkedTable:
    """Adds questions that ask two things, each made of two look-ups of one row."""
    single = [
        question
        for question in table.questions
        if question.aim is Aim.GET and len(question.text) < 50
        if sorted(span.mark for span in question.spans) == [Mark.IS, Mark.ASKED]
    ]
    rng.shuffle(single)
    pairs = zip(single[::2], single[1::2], strict=False)
    doubles = [joined for pair in pairs if (joined := _joined(*pair, rng))]
    return replace(table, questions=[*table.questions, *doubles[:2]])


def _joined(first: Marked, second: Marked, rng: random.Random) -> Marked | None:
    value, asked = sorted(second.spans, key=lambda span: span.mark)
    own = sorted(first.spans, key=lambda span: span.mark)
    if value.column != own[0].column or asked.column == own[1].column:
        return None
    head = first.text.rstrip("?. ") + rng.choice([" and ", ", and ", "? also ", "? And "])
    before = second.text[: value.start].removesuffix("the ")
    shift = len(head) + (len(before) + 2 - value.end if asked.start > value.start else 0)
    moved = asked._replace(start=asked.start + shift, end=asked.end + shift)
    return Marked(f"{head}{before}it{second.text[value.end :]}", Aim.GET, (*first.spans, moved))
