"""Refuses a small workbook that would take great time or memory to read."""

import re
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import check_size

_MOST_PACKED = 100
_SMALL_PARTS = 1_000_000  # bytes that may be packed however tightly
_SMALL_TEXT = 50_000_000  # characters that may come from a file however small
_LONGEST_ROW = 2_000_000  # bytes of XML
_LARGEST_STYLES = 16_000_000
_REMEDY = "copy the table to a new workbook, or save it as CSV"


def check_archive(path: Path, archive: ZipFile) -> None:
    """A sheet is parsed a row at a time, so no row may be huge. The other parts are held whole."""
    check_size(path, sum(part.file_size for part in archive.infolist()))
    parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    tight = (part for part in parts if part.file_size > _MOST_PACKED * part.compress_size)
    if sum(part.file_size for part in tight) > _SMALL_PARTS:
        raise _too_packed(path)
    for part in parts:
        if part.filename.endswith("styles.xml") and part.file_size > _LARGEST_STYLES:
            raise NlgError(f"{path} has over {_LARGEST_STYLES // 10**6} MB of styles; {_REMEDY}")
        if re.search(r"(sheets/[^/]*|trings)\.xml$", part.filename):
            _check_rows(path, archive, part)


def check_text(path: Path, characters: int, file_size: int) -> None:
    """A text is stored once however many cells show it, so the archive's sizes do not bound it."""
    check_size(path, characters)
    if characters > max(_SMALL_TEXT, _MOST_PACKED * file_size):
        raise _too_packed(path)


def _check_rows(path: Path, archive: ZipFile, part: ZipInfo) -> None:
    with archive.open(part) as xml:
        while len(chunk := xml.read(_LONGEST_ROW)) == _LONGEST_ROW:
            if not re.search(rb"[<:](row|si|mergeCell|hyperlink)\b", chunk[_LONGEST_ROW // 2 :]):
                raise NlgError(
                    f"{path} has a row of over {_LONGEST_ROW // 2:,} bytes; shorten its cells"
                )


def _too_packed(path: Path) -> NlgError:
    return NlgError(
        f"{path} unpacks to over {_MOST_PACKED} times its size, which no table does; {_REMEDY}"
    )
