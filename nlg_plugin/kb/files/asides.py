"""Leaves out the lines below a header that are about the table: notes, and the header again."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from nlg_plugin.kb.files.header import Header
from nlg_plugin.kb.files.limits import Record

logger = logging.getLogger(__name__)

_NOTE = re.compile(
    r"```$|[*†#]+ |\(\d+ rows?\b|(sources?|notes?|(last )?updated|exported|generated)( \w+)?:", re.I
)


def without_asides(path: Path, header: Header, records: Iterable[Record]) -> Iterator[Record]:
    """A note is a line of one cell that starts as notes do, and has no row below it."""
    if len(header.columns) == 1:
        yield from records
        return
    notes: list[Record] = []
    repeats = []
    for line, cells in records:
        if cells in header.lines:
            repeats.append(line)
        elif len(cells) - cells.count("") == 1 and _NOTE.match("".join(cells)):
            notes.append((line, cells))
        else:
            yield from notes
            notes.clear()
            yield line, cells
    if repeats:
        logger.warning("%s:%d: left out the header where it is repeated.", path, repeats[0])
    for line, cells in notes:
        logger.warning("%s:%d: left out the note %r.", path, line, "".join(cells)[:40])
