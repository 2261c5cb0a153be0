"""Reads a table file of any supported format as a header and rows of cell text."""

import itertools
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.kb.files.asides import without_asides
from nlg_plugin.kb.files.decimal_commas import comma_columns, with_point
from nlg_plugin.kb.files.delimited import delimited_records
from nlg_plugin.kb.files.header import Header, read_header
from nlg_plugin.kb.files.headings import without_headings
from nlg_plugin.kb.files.json_rows import json_records
from nlg_plugin.kb.files.limits import MAX_CELL, MAX_ROWS, Record, check_size
from nlg_plugin.kb.files.text_file import checked_encoding, lines_of, open_text
from nlg_plugin.kb.files.totals import without_totals

if TYPE_CHECKING:
    from nlg_plugin.kb.files.workbook import Workbook

Treatment = Literal["keep", "drop"]

_HEAD = 20  # records in which the header is looked for
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_FORMATS = (".xls", ".ods", ".parquet", ".zip", ".db", ".sqlite", ".pdf", ".numbers")


@dataclass(frozen=True)
class TableFile:
    columns: tuple[str, ...]
    rows: Iterator[list[str | None]]


def default_table_name(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


def sheet_names(path: Path) -> list[str]:
    """The sheets of a workbook that are neither hidden nor empty."""
    if _suffix(path) not in _WORKBOOKS:
        raise NlgError(f"{path} is not an xlsx workbook; leave out --all-sheets")
    with _refusing_unreadable(path), _open_workbook(path) as book:
        return book.shown_sheets()


@contextmanager
def open_table(
    path: Path,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    skip: int | None = None,
    header_rows: int | None = None,
    totals: Treatment | None = None,
    headings: Treatment | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Iterator[TableFile]:
    """The rows are read as they are used. `skip` counts the lines above the header."""
    if (suffix := _suffix(path)) in _OTHER_FORMATS:
        raise NlgError(f"{path}: {suffix} files cannot be loaded; export the table as CSV or xlsx")
    with _refusing_unreadable(path), ExitStack() as files:
        check_size(path, path.stat().st_size)
        records: Iterator[Record]
        if suffix in _WORKBOOKS:
            book = files.enter_context(_open_workbook(path))
            records = (record for record in book.records(sheet) if record[0] > (skip or 0))
        else:
            encoding = checked_encoding(path, encoding)
            files.enter_context(_refusing_undecodable(path, encoding))

            def reopen() -> TextIO:
                return files.enter_context(open_text(path, encoding))

            if suffix in _JSON:
                records, skip, header_rows = json_records(path, reopen), 0, 1
            else:
                records = _delimited(path, reopen, delimiter, skip or 0, decimal)
        head = list(itertools.islice(records, _HEAD))
        header = read_header(path, head, may_have_title=skip is None, rows=header_rows)
        body = without_asides(path, header, itertools.chain(head[header.end :], records))
        body = (_fitted(path, count, record, header) for count, record in enumerate(body))
        if headings != "keep" and len(header.columns) > 1 and suffix not in _JSON:
            body = without_headings(path, body, drops=headings == "drop")
        if totals != "keep" and len(header.columns) > 1:
            body = without_totals(path, body, drops_doubtful=totals == "drop")
        yield TableFile(header.columns, ([cell or None for cell in cells] for _, cells in body))


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _open_workbook(path: Path) -> AbstractContextManager["Workbook"]:
    from nlg_plugin.kb.files.workbook import open_workbook  # openpyxl is slow to import

    return open_workbook(path)


@contextmanager
def _refusing_unreadable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise NlgError(f"cannot read {path} ({reason}); check the path and the file") from error


@contextmanager
def _refusing_undecodable(path: Path, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise NlgError(
            f"{path} is not {encoding} text; name its encoding with --encoding"
        ) from error


def _delimited(
    path: Path, reopen: Callable[[], TextIO], delimiter: str | None, skip: int, decimal: str | None
) -> Iterator[Record]:
    def read() -> tuple[str, Iterator[Record]]:
        return delimited_records(path, lines_of(path, reopen()), delimiter, skip)

    found, records = read()
    if decimal == "comma" or (found == ";" and decimal is None):
        columns = comma_columns(path, read()[1], declared=decimal == "comma")
        return (with_point(record, columns) for record in records)
    return records


def _fitted(path: Path, count: int, record: Record, header: Header) -> Record:
    """The record with one cell for each column."""
    line, cells = record
    start, width = header.margin, len(header.columns)
    if count >= MAX_ROWS:
        raise NlgError(f"{path} has over {MAX_ROWS:,} rows; serve it from a database with --db")
    if max(map(len, cells)) > MAX_CELL:
        raise NlgError(f"{path}:{line}: a cell has over {MAX_CELL:,} characters; shorten it")
    if any(cells[:start]) or any(cells[start + width :]):
        raise NlgError(
            f"{path}:{line}: {len(cells)} cells under {width} headers; quote cells that hold the "
            "delimiter, name every column, or pass --delimiter, --skip or --header-rows"
        )
    return line, cells[start : start + width] + [""] * (start + width - len(cells))
