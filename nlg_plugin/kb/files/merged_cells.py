"""Gives the text of a merged range to each cell that it covers."""

import re
from collections.abc import Iterable
from typing import IO, NamedTuple

from openpyxl.utils import range_boundaries

from nlg_plugin.kb.files.limits import MAX_COLUMNS

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)["']""")
_CHUNK = 1 << 20
_OVERLAP = 100  # more than a tag's length


class Range(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


def merged_ranges(xml: IO[bytes]) -> set[Range]:
    """They are listed after a sheet's rows, and searching for them is quicker than parsing."""
    ranges: set[Range] = set()
    tail = b""
    while chunk := xml.read(_CHUNK):
        ranges.update(Range(*range_boundaries(r.decode())) for r in _MERGE.findall(tail + chunk))
        tail = chunk[-_OVERLAP:]
    return ranges


class MergedCells:
    """Give it a sheet's rows from the top, each as its texts by column number."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._by_corner = {(merged.top, merged.left): merged for merged in ranges}
        self._open: list[tuple[Range, str]] = []

    def filled(self, line: int, texts: dict[int, str]) -> dict[int, str]:
        if not self._by_corner:
            return texts
        self._open = [
            (merged, text)
            for merged, text in self._open
            if merged.bottom >= line and merged.left not in texts
        ]
        for column, text in texts.items():
            if merged := self._by_corner.get((line, column)):
                self._open.append((merged, text))
        filled = {merged.left: text for merged, text in self._open} | texts
        if len(filled) > 1:  # a cell alone on its line is a title, however wide
            for merged, text in self._open:
                for column in range(merged.left, min(merged.right, MAX_COLUMNS) + 1):
                    filled.setdefault(column, text)
        return filled
