"""Finds sections' headings and stray notes, which would be counted and ranked among the rows."""

import itertools
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.column_sums import quantity_of
from nlg_plugin.kb.files.limits import Record
from nlg_plugin.kb.files.summed_sections import summing_lines
from nlg_plugin.profile.types import NOT_KNOWN

logger = logging.getLogger(__name__)

# As in `Italy:`, `== Italy ==`, `Note: closed` and `* Estimated`.
_MARKED = re.compile(r".*:|(?i:notes?|nb|sources?):.*|[*†#] .*|([-=*#_~–—])\1.*")
_DIGITS = re.compile(r"\d+")
_USUAL_SECTION = 2  # rows, at the least
_FEW_WORDS = 3  # by which one name may be longer than another
_LONGEST_ACRONYM = 4


def without_headings(path: Path, records: Iterator[Record], *, drops: bool) -> Iterator[Record]:
    """A heading or a note may also be a row with empty cells, so it is an error unless `drops`."""
    records, ahead = itertools.tee(records)
    summing, are_all = summing_lines(ahead)
    del ahead  # or else it would keep every row
    first: Record | None = None
    above: list[str] | None = None
    headings, rows, opens_table = 0, 0, False
    for record, following in itertools.pairwise(itertools.chain(records, [None])):
        assert record is not None
        line, cells = record
        beside = following[1] if following else above
        is_aside = beside and _may_be_heading(cells, beside)
        if line not in summing and not (is_aside and (following or _is_note(record, above or []))):
            rows, above = rows + 1, cells
            yield record
            continue
        first, headings = first or record, headings + 1
        if not rows and following:  # of two columns of text, one is often empty
            opens_table = len(cells) > 2 or any(map(quantity_of, following[1]))
        if not are_all:
            raise _doubt(path, record, "delete the headings")
        if not drops:
            if not _is_row(cells, above or beside):
                raise _doubt(path, record)
            yield record
    if first and drops:
        more = f" and {headings - 1:,} more" if headings > 1 else ""
        logger.warning("%s:%d: left out %r%s as headings.", path, first[0], _text(first), more)
    elif first and opens_table and 1 < headings <= rows / _USUAL_SECTION:
        raise _doubt(path, first)


def _is_note(last: Record, above: list[str]) -> bool:
    """The last line heads no section, so it is a row unless it has the words of a note."""
    text, usual = next(pair for pair in zip(last[1], above, strict=True) if pair[0])
    return bool(_MARKED.fullmatch(text)) or len(text.split()) > len(usual.split()) + 1


def _is_row(cells: list[str], other: list[str] | None) -> bool:
    """Whether a line of one cell is plainly a row, to judge by an `other` row of the table."""
    [(at, text), *more] = [(at, cell) for at, cell in enumerate(cells) if cell]
    if more or not other or _MARKED.fullmatch(text):
        return False
    usual = other[at]
    if _DIGITS.search(text) and _DIGITS.sub("0", text) == _DIGITS.sub("0", usual):
        # An id or a date with nothing known of it yet, but not a year above short ids.
        return at == 0 and len(text) <= len(usual) + 1
    is_shouted = text.isupper() and len(text) > _LONGEST_ACRONYM and not usual.isupper()
    is_prose = len(text.split()) > _FEW_WORDS + len(usual.split())
    return len(cells) == 2 and not (is_shouted or is_prose or quantity_of(usual))


def _may_be_heading(cells: list[str], below: list[str]) -> bool:
    """Whether it is one cell alone, or one text across the columns of numbers too."""
    if cells.count("") == len(cells) - 1:
        return bool(cells[0]) or len(cells) > 2
    text = cells[0]
    if cells.count(text) < len(cells) or text.lower() in NOT_KNOWN or quantity_of(text):
        return False
    return len(cells) > 2 and any(map(quantity_of, below))


def _text(record: Record) -> str:
    return next(filter(None, record[1]))[:40]


def _doubt(path: Path, record: Record, remedy: str = "pass --headings drop") -> NlgError:
    return NlgError(
        f"{path}:{record[0]}: {_text(record)!r} may be a section's heading, a note or a real row; "
        f"if it is real, pass --headings keep, or else {remedy}"
    )
