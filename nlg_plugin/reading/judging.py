"""Weighs the reader's beliefs against each other, and keeps account of how sure the outcome is."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nlg_plugin.models.reader.beliefs import Beliefs
from nlg_plugin.models.reader.encoding import Span
from nlg_plugin.models.reader.marks import Mark

_WORTH_A_THOUGHT = 0.03
_SPELT, _LACKING = 15.0, 1.5  # by which odds are multiplied
_BOTH = 0.9  # the belief in each of two columns that the same words ask for, as "coordinates" do
_SAME_WORDS = 0.5


class Option(NamedTuple):
    """No column, with `Mark.ASKED` or `Mark.BEYOND`, is something that the table lacks."""

    mark: Mark
    column: str | None
    belief: float

    @property
    def odds(self) -> float:
        return self.belief / max(1 - self.belief, 0.005)


class Choice(NamedTuple):
    """What some words may mean, likeliest first. `in_words` is that they mean any such thing."""

    options: Sequence[Option]
    span: Span
    in_words: float

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def lead(self) -> float:
        """That the best is right, if one of them is."""
        return self.best.odds / sum(option.odds for option in self.options)

    @property
    def is_meant(self) -> float:
        """That one of them is."""
        odds = sum(option.odds for option in self.options)
        return max(odds / (1 + odds), self.in_words)


def choices(
    beliefs: Beliefs, marks: Sequence[Mark], spelt: Mapping[str, float], without: Collection[str]
) -> list[Choice]:
    """One for each stretch of words that may have one of the marks, likeliest first.

    `spelt` is the share of each column's label that the question has.
    """
    options = []
    for mark in marks:
        for column, belief in beliefs.by_column(mark).items():
            odds = Option(mark, column, belief).odds
            odds *= _SPELT ** spelt.get(column, 0) if column else _LACKING
            if odds > _WORTH_A_THOUGHT and column not in without:
                options.append(Option(mark, column, odds / (1 + odds)))
    rivals, asked = list[list[Option]](), beliefs.by_column(Mark.ASKED)
    for option in sorted(options, key=lambda option: -option.belief):
        is_own = option.mark is Mark.ASKED and option.column and asked[option.column] > _BOTH
        alike = (some for some in rivals if _overlap(beliefs, some[0], option) > _SAME_WORDS)
        if not is_own and (some := next(alike, None)):
            some.append(option)
        else:
            rivals.append([option])
    of_words, found = beliefs.by_word(marks).sum(1), list[Choice]()
    for some in rivals:
        start, end = span = beliefs.place(some[0].mark, some[0].column)
        words = [at for at, (first, _) in enumerate(beliefs.spans) if start <= first < end]
        is_first = all(end <= other.span[0] or other.span[1] <= start for other in found)
        found.append(Choice(some, span, float(of_words[words].max()) if is_first else 0))
    return found


def _overlap(beliefs: Beliefs, one: Option, other: Option) -> float:
    """The cosine between the words that have each."""
    a, b = (
        beliefs.by_word([option.mark])[:, beliefs.columns.index(option.column)] ** 0.5
        for option in (one, other)
    )
    return float(a @ b / max(((a @ a) * (b @ b)) ** 0.5, 1e-12))
