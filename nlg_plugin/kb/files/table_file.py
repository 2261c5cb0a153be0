"""Reads a table file of any supported format as a header and rows of cell text."""

import itertools
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.kb.files.decimal_commas import comma_columns, with_point
from nlg_plugin.kb.files.delimited import delimited_records
from nlg_plugin.kb.files.json_rows import json_records
from nlg_plugin.kb.files.limits import MAX_CELL, MAX_COLUMNS, MAX_ROWS, Record, check_size
from nlg_plugin.kb.files.text_file import checked_encoding, lines_of, open_text
from nlg_plugin.kb.files.workbook import sheet_records

logger = logging.getLogger(__name__)

_JSON = (".json", ".jsonl", ".ndjson")
_TOTALS = ("total", "totals", "grand total")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_FORMATS = (".xls", ".ods", ".parquet", ".zip", ".db", ".sqlite", ".pdf", ".numbers")


@dataclass(frozen=True)
class TableFile:
    columns: tuple[str, ...]
    rows: Iterator[list[str | None]]


def default_table_name(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


@contextmanager
def open_table(
    path: Path,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    skip: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Iterator[TableFile]:
    """The rows are read as they are used. `skip` counts the lines above the header."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _OTHER_FORMATS:
        raise NlgError(f"{path}: {suffix} files cannot be loaded; export the table as CSV or xlsx")
    try:
        check_size(path, path.stat().st_size)
        with ExitStack() as files:
            if suffix in _WORKBOOKS:
                records = sheet_records(path, sheet, skip or 0, files)
                yield _table(path, records, find_header=skip is None)
                return
            encoding = checked_encoding(path, encoding)
            if suffix in _JSON:
                records = json_records(path, lambda: files.enter_context(open_text(path, encoding)))
                yield _table(path, records, find_header=False)
                return

            def read() -> tuple[str, Iterator[Record]]:
                lines = lines_of(path, files.enter_context(open_text(path, encoding)))
                return delimited_records(path, lines, delimiter, skip or 0)

            found, records = read()
            if decimal == "comma" or (found == ";" and decimal is None):
                columns = comma_columns(path, read()[1], declared=decimal == "comma")
                records = (with_point(record, columns) for record in records)
            yield _table(path, records, find_header=skip is None)
    except UnicodeError as error:
        raise NlgError(
            f"{path} is not {encoding} text; name its encoding with --encoding"
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise NlgError(f"cannot read {path} ({reason}); check the path and the file") from error


def _table(path: Path, records: Iterator[Record], *, find_header: bool) -> TableFile:
    head = list(itertools.islice(records, 10))
    if not head:
        raise NlgError(f"{path} is empty; it needs a header line")
    if find_header:
        head = head[_header_at(path, head) :]
    header = head[0][1]
    named = max(at for at, name in enumerate(header) if name) + 1
    # Under a last empty header there may be cells, or only a spreadsheet's padding.
    used = (at + 1 for _, cells in head for at, cell in enumerate(cells[: len(header)]) if cell)
    header = header[: max(named, *used)]
    if len(header) > MAX_COLUMNS:
        raise NlgError(f"{path} has {len(header)} columns; keep at most {MAX_COLUMNS}")
    numbered = enumerate(itertools.chain(head[1:], records))
    return TableFile(_distinct(header), (_row(path, n, r, len(header)) for n, r in numbered))


def _header_at(path: Path, head: list[Record]) -> int:
    """Lines of one cell above a wider line are a title, if that line can be a header."""
    filled = [sum(map(bool, cells)) for _, cells in head]
    at = next((at for at, count in enumerate(filled) if count > 1), 0)
    line, cells = head[at]
    if at == 0 or (filled[at] == 2 and sum(count > 1 for count in filled) < len(filled[at:])):
        return 0  # one column, with a stray delimiter in a cell
    if any(re.fullmatch(r"[\d\W]+", cell) for cell in cells[:1]) or at + 1 == len(head):
        raise NlgError(
            f"{path}:{head[0][0]}: this may be a title or the header; "
            f"pass --skip {line - 1} if the header is on line {line}, or else --skip 0"
        )
    logger.warning("Took line %d as the header, below a title. If it is not, pass --skip.", line)
    return at


def _distinct(header: list[str]) -> tuple[str, ...]:
    names: list[str] = []
    for number, written in enumerate(header, 1):
        name = written
        while not name or name in names or (name != written and name in header):
            name = f"{name or 'column'}_{number}"
        if name != written:
            logger.warning("Column %d has an empty or repeated header; named it %r.", number, name)
        names.append(name)
    return tuple(names)


def _row(path: Path, count: int, record: Record, width: int) -> list[str | None]:
    line, cells = record
    if count >= MAX_ROWS:
        raise NlgError(f"{path} has over {MAX_ROWS:,} rows; serve it from a database with --db")
    if max(map(len, cells)) > MAX_CELL:
        raise NlgError(f"{path}:{line}: a cell has over {MAX_CELL:,} characters; shorten it")
    if cells[0].lower() in _TOTALS and not all(cells[:width]):
        logger.warning(
            "%s:%d: %r is loaded as a row; delete it if it is a sum.", path, line, cells[0]
        )
    if any(cells[width:]):
        raise NlgError(
            f"{path}:{line}: {len(cells)} cells under {width} headers; quote cells that hold the "
            "delimiter, name every column, or pass --delimiter or --skip"
        )
    return [cell or None for cell in cells[:width]] + [None] * (width - len(cells))
