"""Finds the headings of a table's sections, which would be counted and ranked among its rows."""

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

_MARKED = re.compile(r".*:|([-=*#_~–—])\1.*")  # as in `Italy:` and `== Italy ==`
_USUAL_SECTION = 2  # rows, at the least


def without_headings(path: Path, records: Iterator[Record], *, drops: bool) -> Iterator[Record]:
    """A heading may also be a row with empty cells, so it is an error unless `drops`."""
    records, ahead = itertools.tee(records)
    summing, are_all = summing_lines(ahead)
    del ahead  # or else it would keep every row
    first: Record | None = None
    headings, rows, opens_table = 0, 0, False
    for record, following in itertools.pairwise(itertools.chain(records, [None])):
        assert record is not None
        line, cells = record
        if line not in summing and not (following and _may_be_heading(cells, following[1])):
            rows += 1
            yield record
            continue
        first, headings = first or record, headings + 1
        if not rows and following:  # of two columns of text, one is often empty
            opens_table = len(cells) > 2 or any(map(quantity_of, following[1]))
        if not are_all:
            raise _doubt(path, record, "delete the headings")
        if not drops:
            if sum(map(bool, cells)) > 1 or _MARKED.fullmatch(_text(record)):
                raise _doubt(path, record)
            yield record
    if first and drops:
        more = f" and {headings - 1:,} more" if headings > 1 else ""
        logger.warning("%s:%d: left out %r%s as headings.", path, first[0], _text(first), more)
    elif first and opens_table and 1 < headings <= rows / _USUAL_SECTION:
        raise _doubt(path, first)
    elif first and len(first[1]) > 2:
        logger.warning(
            "%s:%d: loaded %r as a row. If such lines are headings, pass --headings drop.",
            *(path, first[0], _text(first)),
        )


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
        f"{path}:{record[0]}: {_text(record)!r} may be a section's heading or a real row; "
        f"if it is real, pass --headings keep, or else {remedy}"
    )
