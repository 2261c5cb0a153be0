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
from nlg_plugin.kb.limits import Record, check_size
from nlg_plugin.kb.text_file import open_binary

logger = logging.getLogger(__name__)

# A damaged archive or its XML can raise any of these from inside openpyxl.
_DAMAGE = (zipfile.BadZipFile, SyntaxError, KeyError, ValueError, TypeError, IndexError)


def sheet_records(path: Path, name: str | None, skip: int, files: ExitStack) -> Iterator[Record]:
    import openpyxl

    file = files.enter_context(open_binary(path))
    files.enter_context(warnings.catch_warnings(action="ignore"))  # about styles and extensions
    try:
        check_size(path, sum(member.file_size for member in zipfile.ZipFile(file).infolist()))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if name is not None and name not in sheets:
            raise NlgError(f"{path} has no sheet {name!r}; {suggest(name, sheets)}")
        if name is None:
            shown = [
                n for n, s in sheets.items() if s.sheet_state == "visible" and any(_records(s))
            ]
            if len(shown) > 1:
                logger.warning("Read the sheet %r. For another, pass --sheet.", shown[0])
            name = shown[0] if shown else next(iter(sheets))
        yield from (record for record in _records(sheets[name]) if record[0] > skip)
    except _DAMAGE as error:
        raise NlgError(
            f"{path} is not a sound xlsx file ({first_line(error)}); save it again, or as CSV"
        ) from error


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some writers record them wrongly
    for line, row in enumerate(sheet.iter_rows(), 1):
        if any(cells := [_text(cell.value, cell.number_format or "") for cell in row]):
            yield line, cells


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
