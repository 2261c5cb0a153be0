"""Which rows a look-up wants, and in what order. SQL does equality, and this does the rest."""

import heapq
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nlg_plugin.english.folding import fold
from nlg_plugin.kb.magnitudes import comparable, magnitude
from nlg_plugin.kb.schema import Row

Conditions = Mapping[str, Sequence[str]]
"""Each column must hold one of its values."""

OPERATORS: dict[str, Callable[[float, float], bool]] = {
    "below": operator.lt,
    "at_most": operator.le,
    "above": operator.gt,
    "at_least": operator.ge,
}


@dataclass(frozen=True)
class Comparison:
    """`operator` is one of OPERATORS, or "not"."""

    column: str
    operator: str
    value: str

    def holds(self, cell: str | None, day_first: bool) -> bool:
        """An unknown cell meets no condition."""
        if cell is None:
            return False
        size, bound = magnitude(cell, day_first), magnitude(self.value, day_first)
        pair = comparable(size, bound) if size and bound else None
        if self.operator == "not":
            return pair[0] != pair[1] if pair else fold(cell) != fold(self.value)
        return pair is not None and OPERATORS[self.operator](*pair)


@dataclass(frozen=True)
class Sort:
    column: str
    descending: bool = False


@dataclass(frozen=True)
class Selection:
    where: Conditions = field(default_factory=dict)
    comparisons: tuple[Comparison, ...] = ()
    sort: Sort | None = None

    def __bool__(self) -> bool:
        return bool(self.where or self.comparisons or self.sort)

    def joined(self, later: "Selection") -> "Selection":
        """Both selections at once. `later` wins on a column that both give, and on the sort."""
        if not later:
            return self
        return Selection(
            {**self.where, **later.where},
            self.comparisons + later.comparisons,
            later.sort or self.sort,
        )

    def ranged(self) -> list[str]:
        """The columns that are compared or sorted by."""
        compared = [comparison.column for comparison in self.comparisons]
        return list(dict.fromkeys([*compared, *([self.sort.column] if self.sort else [])]))


def arrange(
    rows: Iterable[Row],
    selection: Selection,
    columns: Sequence[str],
    limit: int,
    day_first: Callable[[str], bool],
) -> tuple[list[Row], int]:
    """The first distinct rows that meet the comparisons, cut to `columns`; and how many do."""
    tests = [(comparison, day_first(comparison.column)) for comparison in selection.comparisons]
    sort = selection.sort
    places: dict[tuple[str | None, ...], tuple[Any, ...]] = {}
    for at, row in enumerate(rows):
        if all(test.holds(row[test.column], style) for test, style in tests):
            key = _sort_key(row[sort.column], sort, day_first(sort.column)) if sort else ()
            cells, place = tuple(row[column] for column in columns), (*key, at)
            places[cells] = min(place, places.get(cells, place))
    first = heapq.nsmallest(limit, places, key=places.__getitem__)
    return [dict(zip(columns, cells, strict=True)) for cells in first], len(places)


def _sort_key(cell: str | None, sort: Sort, day_first: bool) -> tuple[int, Any]:
    """Numbers and dates, then other text, then unknown cells, whichever the direction."""
    sign = -1 if sort.descending else 1
    if cell is None:
        return 2, 0
    if size := magnitude(cell, day_first):
        return 0, sign * size[1]
    return 1, [sign * ord(character) for character in fold(cell) + "\0"]
