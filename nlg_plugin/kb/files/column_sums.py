"""Keeps the sum of each numeric column of the rows that stream past."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from nlg_plugin.english.dates import read_duration
from nlg_plugin.english.numbers import Quantity, read_number

BEYOND_CHANCE = 4  # cells; a real row may well hold the sum of fewer

_BATCH = 1000  # rows
_ROUNDING = 0.002  # by how much of itself a total may differ from the sum of rounded cells


def agree(stated: float, computed: float) -> bool:
    return math.isclose(stated, computed, rel_tol=_ROUNDING)


def quantity_of(cell: str) -> Quantity | None:
    """The cell's number, or its duration in seconds."""
    if number := read_number(cell) or read_number(cell, decimal_comma=True):
        return number
    seconds = read_duration(cell, short_clock=True)
    return None if seconds is None else Quantity(seconds, "s")


class Tally(NamedTuple):
    """Of some cells."""

    total: float = 0
    cells: int = 0
    largest: float = -math.inf

    def plus(self, sizes: list[float]) -> "Tally":
        return Tally(self.total + sum(sizes), self.cells + len(sizes), max([self.largest, *sizes]))


@dataclass
class ColumnSum:
    whole: Tally = field(default_factory=Tally)
    section: Tally = field(default_factory=Tally)  # since the last subtotal
    unit: str = ""  # the first that a cell has, to which the others are converted

    def size(self, cell: str) -> float | None:
        if not (quantity := quantity_of(cell)):
            return None
        self.unit = self.unit or quantity.unit
        size = quantity.in_unit(self.unit)
        return None if size is None else float(size)

    def add(self, cells: list[str]) -> None:
        try:
            sizes = list(filter(math.isfinite, map(float, cells)))
        except ValueError:
            sizes = [size for size in map(self.size, cells) if size is not None]
        self.whole, self.section = self.whole.plus(sizes), self.section.plus(sizes)


class ColumnSums:
    """Rows are summed in batches, and a column is given up once a batch has only text in it."""

    def __init__(self, width: int) -> None:
        self._sums = {at: ColumnSum() for at in range(width)}
        self._waiting: list[list[str]] = []

    def add(self, cells: list[str]) -> None:
        self._waiting.append(cells)
        if len(self._waiting) == _BATCH:
            self._catch_up()

    def end_section(self) -> None:
        self._catch_up()
        for column in self._sums.values():
            column.section = Tally()

    def beside(self, cells: list[str]) -> list[tuple[float, ColumnSum]]:
        """Each number of the row but zero, with the sum of its column so far."""
        self._catch_up()
        sizes = ((column.size(cells[at]), column) for at, column in self._sums.items())
        return [(size, column) for size, column in sizes if size and column.whole.cells]

    def _catch_up(self) -> None:
        for at, column in list(self._sums.items()):
            column.add(cells := [row[at] for row in self._waiting if row[at]])
            if len(cells) * 2 > _BATCH and not column.whole.cells:
                del self._sums[at]
        self._waiting.clear()
