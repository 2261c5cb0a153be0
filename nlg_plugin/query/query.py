"""A query, and its result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from nlg_plugin.errors import NlgError

Row = dict[str, str | None]
Sought = Mapping[str, Sequence[str]]
"""Each column must hold one of its values."""


class Operator(StrEnum):
    IS = "is"
    NOT = "not"
    BELOW = "below"
    AT_MOST = "at_most"
    ABOVE = "above"
    AT_LEAST = "at_least"

    @property
    def strictest(self) -> "Match":
        """For a binding value, which lets in only itself, and keeps out all that is like it."""
        return Match.LOOSE if self is Operator.NOT else Match.EXACT


class Match(StrEnum):
    """How nearly a cell must be a value. Each takes all that the one before it does."""

    WRITTEN = "written"  # the same text
    EXACT = "exact"  # the same number, date or truth, or an item of a declared list
    LOOSE = "loose"  # the same without case and accents, or an item of any list


class Condition(NamedTuple):
    """`IS` takes a cell that is any of the values. The other operators must hold for them all.

    An unknown cell meets no condition. With a `part`, the values are all that have those words.
    """

    column: str
    operator: Operator
    values: tuple[str, ...]
    match: Match = Match.LOOSE
    part: str = ""

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {' or '.join(map(repr, self.values))}"


class Sort(NamedTuple):
    """Sizes come first, then other text, then unknown cells, whichever the direction."""

    column: str
    descending: bool = False


TOTAL = ""
"""In place of a column, to sort groups by their count or aggregate."""


class Aggregate(StrEnum):
    SUM = "sum"
    AVERAGE = "average"
    MIN = "min"
    MAX = "max"


class Totals(NamedTuple):
    """Of a column in some `rows`, of which `sizes` hold a number."""

    rows: int
    sizes: int
    sum: Decimal
    least: Decimal
    greatest: Decimal

    def of(self, aggregate: Aggregate | None) -> Decimal:
        """Without an aggregate, the count."""
        if aggregate is None:
            return Decimal(self.rows)
        if aggregate is Aggregate.AVERAGE:
            return self.sum / self.sizes
        return {Aggregate.MIN: self.least, Aggregate.MAX: self.greatest}.get(aggregate, self.sum)


class Group(NamedTuple):
    cells: Row
    totals: Totals


@dataclass(frozen=True)
class Query:
    """Rows that tie, or are not sorted, come in the table's order.

    With `distinct`, rows that agree on `columns` are one. With `counts`, only the total is wanted:
    of rows, or of the different values of `focus`. Without `totalled`, the total need only show
    whether there are more rows. With `describes`, what to tell of the row is left to the planner.

    A linked column that is `beside` only shows what the row was found by, and repeats no row.
    """

    conditions: tuple[Condition, ...] = ()
    columns: tuple[str, ...] = ()
    focus: str | None = None
    counts: bool = False
    distinct: bool = False
    sort: Sort | None = None
    limit: int | None = None
    offset: int = 0
    totalled: bool = True
    describes: bool = False
    aggregate: Aggregate | None = None  # of the focus, in place of any rows
    group: str | None = None  # the column for each of whose values it counts or aggregates
    asked: tuple[str, ...] = ()  # all that is asked for, in order, if that is several columns
    beside: tuple[str, ...] = ()
    wants_last: bool = False  # of the first `limit`, as "the second highest" does

    @property
    def sought(self) -> dict[str, tuple[str, ...]]:
        return {c.column: c.values for c in self.conditions if c.operator is Operator.IS}

    @property
    def parts(self) -> dict[str, str]:
        """The columns that are searched by some words, and not by whole values."""
        return {c.column: c.part for c in self.conditions if c.part and c.operator is Operator.IS}

    @property
    def comparisons(self) -> list[Condition]:
        return [c for c in self.conditions if c.operator is not Operator.IS]

    @property
    def ranged(self) -> list[str]:
        """The columns that are compared or sorted by."""
        compared = [condition.column for condition in self.comparisons]
        return list(dict.fromkeys([*compared, *([self.sort.column] if self.sort else [])]))

    @property
    def selects(self) -> bool:
        return bool(self.conditions or self.sort)

    def narrowed(self, conditions: Iterable[Condition]) -> "Query":
        return replace(self, conditions=overlaid(self.conditions, tuple(conditions)))


@dataclass(frozen=True)
class Result:
    rows: Sequence[Row]
    total: int


class Incomparable(NlgError):
    """A column has no settled order, or `value` has no place in it."""

    def __init__(self, column: str, reason: str, value: str | None = None) -> None:
        super().__init__(f"cannot compare or sort {column!r}: {reason}")
        self.column, self.value = column, value


def seeking(sought: Sought) -> tuple[Condition, ...]:
    return tuple(Condition(c, Operator.IS, tuple(values)) for c, values in sought.items())


def overlaid(earlier: tuple[Condition, ...], later: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """Both at once. A value that `later` seeks or rules out replaces its column's earlier one."""
    if not earlier or not later:
        return earlier or later
    named = {c.column for c in later if c.operator in (Operator.IS, Operator.NOT)}
    kept = (c for c in earlier if c.operator is not Operator.IS or c.column not in named)
    return tuple(dict.fromkeys([*kept, *later]))
