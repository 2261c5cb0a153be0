"""Reads the sheets of an xlsx workbook, with each cell as the spreadsheet shows it."""

import itertools
import logging
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from nlg_plugin.errors import NlgError, first_line, suggest
from nlg_plugin.kb.files.cell_formats import shown_text
from nlg_plugin.kb.files.limits import MAX_COLUMNS, Record
from nlg_plugin.kb.files.merged_cells import MergedCells, merged_ranges
from nlg_plugin.kb.files.text_file import open_binary
from nlg_plugin.kb.files.workbook_limits import check_archive, check_text

logger = logging.getLogger(__name__)

# A damaged archive or its XML can raise any of these from inside openpyxl.
_DAMAGE = (
    zipfile.BadZipFile, SyntaxError, KeyError, ValueError, TypeError, IndexError, OverflowError,
)  # fmt: skip
_GLANCE = 10  # rows
_UNSAVED = "a formula with no saved value; open the workbook in a spreadsheet, save it and reload"
_FAILED = "an error such as #N/A; mend the formula if it should have a value"


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """Adds to each cell why it has no value, if it should have one."""

    def parse_cell(self, element: Any) -> tuple[dict[str, Any], str | None]:
        cell = super().parse_cell(element)
        if cell["data_type"] == "e" or cell["value"] in ERROR_CODES:
            return cell, _FAILED
        # A formula whose result is the empty text is saved with the type "str".
        is_blank = cell["value"] is None and cell["data_type"] != "str"
        return cell, _UNSAVED if is_blank and element.find(FORMULA_TAG) is not None else None


class _Sheet:
    def __init__(self, path: Path, sheet: Any) -> None:
        self._path, self._sheet = path, sheet
        self._unknown: Counter[str] = Counter()
        self._first_unknown: dict[str, str] = {}

    def width(self) -> int:
        """The most cells with text in any of its first rows."""
        with _refusing_damage(self._path):
            rows = list(itertools.islice(self._rows(), _GLANCE))
        return max((len(texts) for _, texts in rows), default=0)

    def records(self) -> Iterator[Record]:
        with _refusing_damage(self._path):
            with self._sheet._get_source() as xml:
                merged = MergedCells(merged_ranges(xml))
            characters, file_size = 0, self._path.stat().st_size
            for line, own in self._rows():
                texts = merged.filled(line, own)
                characters += sum(map(len, texts.values()))
                check_text(self._path, characters, file_size)
                yield line, [texts.get(column, "") for column in range(1, max(texts) + 1)]
        for cause, count in self._unknown.items():
            more = f" and {count - 1:,} more" if count > 1 else ""
            where = f"{self._sheet.title}!{self._first_unknown[cause]}{more}"
            logger.warning("%s: %s loaded as unknown, for %s.", self._path, where, cause)

    def _rows(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Only the cells that the file has: `iter_rows` makes up every empty one between them."""
        sheet, book = self._sheet, self._sheet.parent
        with sheet._get_source() as xml:
            parser = _Parser(
                xml,
                sheet._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
            )
            for line, row in parser.parse():
                parser.row_dimensions.clear()
                texts = {cell["column"]: t for cell, fault in row if (t := self._text(cell, fault))}
                if max(texts, default=0) > MAX_COLUMNS:
                    raise NlgError(
                        f"{self._path}:{line}: a cell in column {max(texts):,}; "
                        f"keep at most {MAX_COLUMNS}"
                    )
                if texts:
                    yield line, texts

    def _text(self, parsed: dict[str, Any], fault: str | None) -> str:
        if fault:
            self._unknown[fault] += 1
            self._first_unknown.setdefault(fault, ReadOnlyCell(self._sheet, **parsed).coordinate)
        if fault or parsed["value"] is None:
            return ""
        number_format = ReadOnlyCell(self._sheet, **parsed).number_format
        return shown_text(parsed["value"], number_format or "General")


class Workbook:
    def __init__(self, path: Path, book: Any) -> None:
        self._path = path
        self._sheets = {sheet.title: sheet for sheet in book.worksheets}

    def shown_sheets(self) -> list[str]:
        """The names of the sheets that are neither hidden nor empty."""
        visible = (name for name, sheet in self._sheets.items() if sheet.sheet_state == "visible")
        if not (shown := [name for name in visible if self._sheet(name).width()]):
            raise NlgError(f"{self._path} is empty; it needs a visible sheet with a header line")
        return shown

    def records(self, name: str | None) -> Iterator[Record]:
        """Of the named sheet, or else of the first."""
        if name is not None and name not in self._sheets:
            raise NlgError(f"{self._path} has no sheet {name!r}; {suggest(name, self._sheets)}")
        return self._sheet(name or self._first_sheet()).records()

    def _first_sheet(self) -> str:
        first, *others = self.shown_sheets()
        tables = (name for name in others if self._sheet(name).width() > 1)
        if self._sheet(first).width() == 1 and (table := next(tables, None)):
            raise NlgError(
                f"{self._path}: the first sheet, {first!r}, has one column and may be notes; "
                f"name the table's sheet, as in --sheet {table!r}, or pass --all-sheets"
            )
        if others:
            logger.warning("Read the sheet %r. For others, pass --sheet or --all-sheets.", first)
        return first

    def _sheet(self, name: str) -> _Sheet:
        return _Sheet(self._path, self._sheets[name])


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    # openpyxl warns about styles and extensions, which are not read.
    with open_binary(path) as file, warnings.catch_warnings(action="ignore"):
        with _refusing_damage(path):
            check_archive(path, zipfile.ZipFile(file))
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield Workbook(path, book)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise NlgError(
            f"{path} is not a sound xlsx file ({first_line(error)}); save it again, or as CSV"
        ) from error
