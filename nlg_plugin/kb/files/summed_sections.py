"""Finds headings that hold the sums of the rows below them, as a pivot table's do."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from nlg_plugin.kb.files.column_sums import BEYOND_CHANCE, agree, quantity_of
from nlg_plugin.kb.files.limits import Record

_MOST_ROWS = 2000  # that are held in memory to tell


class SummingLines(NamedTuple):
    lines: frozenset[int] = frozenset()
    are_all: bool = True  # or else the table goes on, past what was read


def summing_lines(records: Iterator[Record]) -> SummingLines:
    """The headings' lines, if all of the table is such sections, but for a last row of totals."""
    rows, lines, summed = itertools.islice(records, _MOST_ROWS), set(), 0
    is_sound = True
    for line, cells in rows:
        stated = {at: size for at, cell in enumerate(cells) if (size := _size(cell))}
        if (below := next(rows, None)) is None:
            break
        if not stated or not (length := _section_length(stated, itertools.chain([below], rows))):
            is_sound = False
            break
        lines.add(line)
        summed += length * len(stated) if length > 1 else 0
    if len(lines) < 2 or summed < BEYOND_CHANCE or next(rows, None):
        return SummingLines()
    is_cut = next(records, None) is not None
    return SummingLines(frozenset(lines), not is_cut) if is_sound or is_cut else SummingLines()


def _section_length(stated: dict[int, float], rows: Iterator[Record]) -> int:
    """How many rows add up to the numbers `stated` for each column, or 0 if none do."""
    sums = dict.fromkeys(stated, 0.0)
    for length, (_, cells) in enumerate(rows, 1):
        sums = {at: total + _size(cells[at]) for at, total in sums.items()}
        if all(agree(stated[at], total) for at, total in sums.items()):
            return length
        if all(abs(total) > abs(stated[at]) for at, total in sums.items()):
            break
    return 0


def _size(cell: str) -> float:
    quantity = quantity_of(cell)
    return float(quantity.in_unit(quantity.unit) or 0) if quantity else 0.0
