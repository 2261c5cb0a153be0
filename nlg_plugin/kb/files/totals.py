"""Leaves out rows of totals, which would be counted and ranked among the rows that they sum."""

import itertools
import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.column_sums import (
    BEYOND_CHANCE,
    ColumnSum,
    ColumnSums,
    Tally,
    agree,
    quantity_of,
)
from nlg_plugin.kb.files.limits import Record
from nlg_plugin.profile.types import NOT_KNOWN

logger = logging.getLogger(__name__)


class _Label(Enum):
    """What a cell says of its row. The first that matches counts."""

    CERTAIN = r"(grand|sub)[- ]?totals?\b.*"
    TOTAL = r"total[se]?|totaal|sum|summe|gesamt"  # or a company
    GROUP_TOTAL = r".+ (sub-?)?totals?"
    PHRASE = r"totals?\b.+|sum of .+|overall|all( \w+)?"  # or a film
    MEAN = r"average|mean|avg"


class _Verdict(Enum):
    ROW = auto()
    TOTAL = auto()
    DOUBTFUL = auto()


_LABELS = re.compile(
    r"[*\s]*(?:" + "|".join(f"(?P<{label.name}>{label.value})" for label in _Label) + r")[*:.\s]*",
    re.IGNORECASE,
)
_LABEL_WORD = re.compile(r"tota|\b(?:sum|gesamt|overall|all\b|average|mean\b|avg)")
_OUT_OF_DATE = 0.3  # by how much of itself a total may be off, if rows were edited since
_SLIP = 0.05  # the same for a total of two cells, which a real row is more likely to be near
_MOST_RECHECKED = 100

Numbers = list[tuple[float, ColumnSum]]


@dataclass(frozen=True)
class _Candidate:
    line: int
    cells: list[str]
    label: _Label | None
    name: str
    has_details: bool  # text of its own beside the label, as a real row has
    has_gaps: bool  # where the row above has cells
    is_last: bool
    names_group: bool  # in its label, or in a cell to the left

    @property
    def is_bare_total(self) -> bool:
        return self.label is _Label.TOTAL and not self.has_details


def without_totals(
    path: Path, records: Iterator[Record], *, drops_doubtful: bool
) -> Iterator[Record]:
    """A row that may be either is an error, unless `drops_doubtful`."""
    if not (first := next(records, None)):
        return
    sums, above = ColumnSums(len(first[1])), [""] * len(first[1])
    dropped: list[_Candidate] = []
    kept: list[_Candidate] = []
    for record, following in itertools.pairwise(itertools.chain([first], records, [None])):
        assert record is not None
        if row := _candidate(record, above, following):
            verdict = _judge(row, sums)
            if drops_doubtful and row.is_bare_total:
                verdict = _Verdict.TOTAL
            if verdict is _Verdict.DOUBTFUL and not drops_doubtful:
                raise _doubt(path, row, "pass --totals drop")
            if verdict is not _Verdict.ROW:
                dropped.append(row)
                sums.end_section()
                continue
            if row.label and len(kept) < _MOST_RECHECKED:
                kept.append(row)
        sums.add(above := record[1])
        yield record
    for row in kept:
        if _sums_the_rest(row, sums):
            raise _doubt(path, row, "pass --totals drop" if row.is_bare_total else "delete it")
    if dropped:
        more = f" and {len(dropped) - 1:,} more" if len(dropped) > 1 else ""
        logger.warning(
            "%s:%d: left out %r%s as totals. To load every row, pass --totals keep.",
            *(path, dropped[0].line, dropped[0].name, more),
        )


def _candidate(record: Record, above: list[str], following: Record | None) -> _Candidate | None:
    """The record, if it has a total's label or is the last."""
    line, cells = record
    at, label = _label_of(cells)
    if label is None and following is not None:
        return None
    if label is None:
        at = next((at for at, cell in enumerate(cells) if _is_text(cell)), 0)
    # To the label's left a subtotal repeats its group, and a real row has its own name or number.
    left = zip(cells[:at], above, strict=False)
    details = [cell for cell, before in left if cell != before and any(cells[at + 1 :])]
    details += [cell for cell in cells[:at] if _is_text(cell) and cell not in above]
    details += filter(_is_text, cells[at + 1 :])
    return _Candidate(
        line,
        cells,
        label,
        name=next(filter(None, cells[at:]))[:40],
        has_details=any(cell and not _LABELS.fullmatch(cell) for cell in details),
        has_gaps=any(before and not cell for cell, before in zip(cells, above, strict=True)),
        is_last=following is None or _ends_the_rows(following[1]),
        names_group=label is _Label.GROUP_TOTAL or any(cells[:at]),
    )


def _label_of(cells: list[str]) -> tuple[int, _Label | None]:
    if _LABEL_WORD.search(" ".join(cells).lower()):
        for at, cell in enumerate(cells):
            if len(cell) < 80 and (match := _LABELS.fullmatch(cell)):
                return at, _Label[str(match.lastgroup)]
    return 0, None


def _ends_the_rows(cells: list[str]) -> bool:
    """Whether it is a footnote or a further total."""
    return sum(map(bool, cells)) == 1 or _label_of(cells)[1] not in (None, _Label.PHRASE)


def _is_text(cell: str) -> bool:
    return bool(cell) and cell.lower() not in NOT_KNOWN and not quantity_of(cell)


def _judge(row: _Candidate, sums: ColumnSums) -> _Verdict:
    """What the rows above show it to be."""
    if row.label is None:
        return _judge_unlabelled(row, sums)
    if row.label in (_Label.MEAN, _Label.PHRASE) and row.has_details and not row.is_last:
        return _Verdict.ROW
    numbers = sums.beside(row.cells)
    if row.label is _Label.MEAN:
        is_mean = any(agree(size, c.whole.total / c.whole.cells) for size, c in numbers)
        return _Verdict.TOTAL if is_mean and row.is_last and not row.has_details else _Verdict.ROW
    summed = [
        column.whole.cells
        for size, column in numbers
        if agree(size, column.whole.total) or agree(size, column.section.total)
    ]
    if row.label is _Label.PHRASE:
        return _judge_phrase(row, sum(summed), numbers)
    is_near = bool(summed) or _has_near_sum(numbers)
    if row.has_details:
        is_like_total = is_near or row.label is _Label.CERTAIN or (row.is_last and row.has_gaps)
        return _Verdict.DOUBTFUL if is_like_total else _Verdict.ROW
    if row.label is _Label.CERTAIN or (summed and row.names_group):
        return _Verdict.TOTAL
    if row.is_last or row.has_gaps:
        return _Verdict.TOTAL if summed else _Verdict.DOUBTFUL
    return _Verdict.DOUBTFUL if is_near else _Verdict.ROW


def _judge_phrase(row: _Candidate, summed: int, numbers: Numbers) -> _Verdict:
    """`summed` counts the cells above whose sum the row holds."""
    if summed > 1:
        is_sure = row.has_gaps or (row.is_last and summed >= BEYOND_CHANCE)
        return _Verdict.TOTAL if is_sure and not row.has_details else _Verdict.DOUBTFUL
    exceeds_sum = any(size > c.whole.total > c.whole.largest for size, c in numbers)
    is_doubtful = _has_near_sum(numbers) or (exceeds_sum and row.has_gaps and not row.has_details)
    return _Verdict.DOUBTFUL if is_doubtful else _Verdict.ROW


def _judge_unlabelled(row: _Candidate, sums: ColumnSums) -> _Verdict:
    numbers = sums.beside(row.cells)
    summed = [c.whole.cells for size, c in numbers if math.isclose(size, c.whole.total)]
    is_nameless = row.has_gaps and not any(map(_is_text, row.cells))
    if row.has_details or max(summed, default=0) < 2:
        return _Verdict.DOUBTFUL if is_nameless and _has_near_sum(numbers) else _Verdict.ROW
    if is_nameless:
        return _Verdict.TOTAL
    is_beyond_chance = len(summed) == len(numbers) and sum(summed) >= BEYOND_CHANCE
    return _Verdict.DOUBTFUL if is_beyond_chance else _Verdict.ROW


def _sums_the_rest(row: _Candidate, sums: ColumnSums) -> bool:
    """Whether a row that was kept turns out to be a total of rows below it."""
    tallies = [(size, c.whole) for size, c in sums.beside(row.cells) if c.whole.cells > 2]
    largest = [(size, tally) for size, tally in tallies if size >= tally.largest]
    if row.is_bare_total and largest:
        return True
    is_bare = row.label is _Label.TOTAL or (row.label is not _Label.MEAN and not row.has_details)
    return is_bare and (
        any(agree(size, tally.total - size) for size, tally in tallies)
        or any(_is_near(size, Tally(t.total - size, t.cells - 1)) for size, t in largest)
    )


def _has_near_sum(numbers: Numbers) -> bool:
    return any(_is_near(size, c.whole) or _is_near(size, c.section) for size, c in numbers)


def _is_near(size: float, tally: Tally) -> bool:
    """Whether it is more than any of the cells, and about their sum."""
    tolerance = _OUT_OF_DATE if tally.cells > 2 else _SLIP
    is_close = math.isclose(size, tally.total, rel_tol=tolerance)
    return tally.cells > 1 and size > tally.largest and is_close


def _doubt(path: Path, row: _Candidate, remedy: str) -> NlgError:
    return NlgError(
        f"{path}:{row.line}: {row.name!r} may be a total or a real row; "
        f"if it is real, pass --totals keep, or else {remedy}"
    )
