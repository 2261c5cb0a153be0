"""Reads a sheet of an xlsx workbook, with each cell as the spreadsheet shows it."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime, time
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError, first_line, suggest
from nlg_plugin.kb.files.limits import MAX_COLUMNS, Record, check_size
from nlg_plugin.kb.files.text_file import open_binary

logger = logging.getLogger(__name__)

# A damaged archive or its XML can raise any of these from inside openpyxl.
_DAMAGE = (zipfile.BadZipFile, SyntaxError, KeyError, ValueError, TypeError, IndexError)
_SMALL, _MOST_PACKED = 16_000_000, 100
_LONGEST_ROW = 2_000_000  # bytes of XML


def sheet_records(path: Path, name: str | None, skip: int, files: ExitStack) -> Iterator[Record]:
    import openpyxl

    file = files.enter_context(open_binary(path))
    files.enter_context(warnings.catch_warnings(action="ignore"))  # about styles and extensions
    try:
        _check_parts(path, zipfile.ZipFile(file))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if name is not None and name not in sheets:
            raise NlgError(f"{path} has no sheet {name!r}; {suggest(name, sheets)}")
        if name is None:
            shown = [
                n
                for n, s in sheets.items()
                if s.sheet_state == "visible" and any(_records(path, s))
            ]
            if len(shown) > 1:
                logger.warning("Read the sheet %r. For another, pass --sheet.", shown[0])
            name = shown[0] if shown else next(iter(sheets))
        yield from (record for record in _records(path, sheets[name]) if record[0] > skip)
    except _DAMAGE as error:
        raise NlgError(
            f"{path} is not a sound xlsx file ({first_line(error)}); save it again, or as CSV"
        ) from error


def _check_parts(path: Path, archive: zipfile.ZipFile) -> None:
    """A sheet is parsed a row at a time, so no row may be huge. The other parts are held whole."""
    parts = archive.infolist()
    check_size(path, size := sum(part.file_size for part in parts))
    if size > _SMALL and size > _MOST_PACKED * sum(part.compress_size for part in parts):
        raise NlgError(
            f"{path} unpacks to over {_MOST_PACKED} times its size, which no table does; "
            "copy the table to a new workbook, or save it as CSV"
        )
    for part in (part for part in parts if part.filename.endswith(".xml")):
        with archive.open(part) as xml:
            while chunk := xml.read(_LONGEST_ROW):
                if len(chunk) == _LONGEST_ROW and not re.search(rb"(row|si)>", chunk):
                    if "sheets/" in part.filename or "trings" in part.filename:
                        raise NlgError(
                            f"{path} has a row of over {_LONGEST_ROW:,} bytes; shorten its cells"
                        )


def _records(path: Path, sheet: Any) -> Iterator[Record]:
    """Only the cells that the file has: `iter_rows` makes up every empty one between them."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with sheet._get_source() as xml:
        parser = WorkSheetParser(
            xml,
            sheet._shared_strings,
            True,
            book.epoch,
            book._date_formats,
            book._timedelta_formats,
        )
        for line, row in parser.parse():
            parser.row_dimensions.clear()
            cells = (ReadOnlyCell(sheet, **cell) for cell in row if cell["value"] is not None)
            texts = {
                c.column: text for c in cells if (text := _text(c.value, c.number_format or ""))
            }
            if max(texts, default=0) > MAX_COLUMNS:
                raise NlgError(
                    f"{path}:{line}: a cell in column {max(texts):,}; keep at most {MAX_COLUMNS}"
                )
            if texts:
                yield line, [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _text(value: object, shown_as: str) -> str:
    """A format adds the zeros that a person typed, in 02134 or 3.10, but never rounds."""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    pattern = re.sub(r'"[^"]*"|\[[^]]*]|\\.', "", shown_as).split(";")[0]
    percent = "%" * ("%" in pattern)
    number = (
        f"{value * (100 if percent else 1):.15g}"
        if isinstance(value, float) or percent
        else str(value)
    )
    whole, _, fraction = number.partition(".")
    if "e" in number:
        return number
    if re.fullmatch("0+", pattern):
        whole = whole.zfill(len(pattern))
    if places := re.search(r"\.(0+)", pattern):
        fraction = fraction.ljust(len(places[1]), "0")
    return whole + (fraction and "." + fraction) + percent
