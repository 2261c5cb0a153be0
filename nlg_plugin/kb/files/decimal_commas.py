"""Finds the columns in which 4,5 means 4.5, as in a spreadsheet saved in much of Europe."""

import logging
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from nlg_plugin.kb.files.limits import Record

logger = logging.getLogger(__name__)

_CONTINENTAL = re.compile(
    r"([-+]?)(\d+|[1-9]\d{0,2}(?:[. \u00a0\u202f]\d{3})+)(?:,(\d+))?( ?[%€])?"
)
_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def comma_columns(path: Path, records: Iterable[Record], *, declared: bool) -> set[int]:
    """1,234 alone may be either, so it needs another cell in the file to settle it."""
    examples: dict[int, tuple[int, str]] = {}
    ruled_out: set[int] = set()
    settled = declared
    for line, cells in records:
        for at, cell in enumerate(cells):
            if not _CONTINENTAL.fullmatch(cell):
                if _NUMERIC.fullmatch(cell):
                    ruled_out.add(at)
            elif "," in cell or (declared and "." in cell):
                examples.setdefault(at, (line, cell))
                settled = settled or (at not in ruled_out and not _MAY_BE_THOUSANDS.fullmatch(cell))
    columns = examples.keys() - ruled_out
    if columns and not declared:
        advice = (
            "has a decimal comma, so it is stored with a point; --decimal point keeps it"
            if settled
            else "is kept, and its comma taken for thousands; if it is not, pass --decimal comma"
        )
        logger.warning("%s:%d: %r %s.", path, *examples[min(columns)], advice)
    return columns if settled else set()


def with_point(record: Record, columns: Collection[int]) -> Record:
    line, cells = record
    return line, [_with_point(cell) if at in columns else cell for at, cell in enumerate(cells)]


def _with_point(cell: str) -> str:
    if not (number := _CONTINENTAL.fullmatch(cell)):
        return cell
    sign, whole, fraction, unit = number.groups("")
    return sign + re.sub(r"\D", "", whole) + (fraction and "." + fraction) + unit
