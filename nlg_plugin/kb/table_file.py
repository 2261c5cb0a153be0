"""Reads a CSV or TSV file, gzipped or not, as trimmed cell text."""

import codecs
import csv
import gzip
import io
import itertools
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.errors import NlgError, first_line

logger = logging.getLogger(__name__)

MAX_COLUMNS = 500
_DELIMITERS = ",\t;|"
_OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".parquet", ".zip", ".db"}

_Record = tuple[int, list[str]]  # the line on which it ends, and its cells


@dataclass(frozen=True)
class TableFile:
    columns: tuple[str, ...]
    rows: Iterator[list[str | None]]


def default_table_name(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


@contextmanager
def open_table(
    path: Path, *, encoding: str | None = None, delimiter: str | None = None, skip: int = 0
) -> Iterator[TableFile]:
    """The rows are read as they are used. `skip` counts the lines above the header."""
    if (suffix := Path(path.name.removesuffix(".gz")).suffix.lower()) in _OTHER_FORMATS:
        raise NlgError(f"{path}: {suffix} files cannot be loaded; export the table as CSV")
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise NlgError(f"--delimiter must be one character, such as ';', not {delimiter!r}")
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as raw:
            utf16 = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            try:
                text = io.TextIOWrapper(
                    raw, encoding or ("utf-16" if utf16 else "utf-8"), newline=""
                )
            except LookupError as error:
                raise NlgError(f"unknown --encoding {encoding!r}; try cp1252") from error
            yield _table(path, _records(path, text, delimiter, skip))
    except UnicodeError as error:
        raise NlgError(
            f"{path} is not {encoding or 'UTF-8'} text; name its encoding, as in --encoding cp1252"
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise NlgError(f"cannot read {path} ({reason}); check the path and the file") from error


def _records(
    path: Path, lines: Iterator[str], delimiter: str | None, skip: int
) -> Iterator[_Record]:
    lines = itertools.islice(lines, skip, None)
    head = [line.removeprefix("\ufeff") for line in itertools.islice(lines, 30)]
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0])):
        delimiter, head, skip = delimiter or declared[1], head[1:], skip + 1
    delimiter = delimiter or max(_DELIMITERS, key=lambda candidate: _fit(head, candidate))
    reader = csv.reader(
        # Spaces after a closing quote are harmless, but the strict reader refuses them.
        (re.sub(r'(?<=[^"]") +(?=\r?\n?$)', "", line) for line in itertools.chain(head, lines)),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        # Tab-separated files rarely quote, and often hold quotation marks as text.
        quoting=csv.QUOTE_NONE if delimiter == "\t" and not _quotes_cells(head) else 0,
    )
    start = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if "\0" in "".join(cells):
                raise NlgError(
                    f"{path}:{start + skip}: a NUL byte; remove it, or name the file's "
                    "encoding, as in --encoding utf-16-le"
                )
            if any(cells):
                yield start + skip, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise NlgError(
            f"{path}:{start + skip}: not valid CSV ({error}); "
            'close each quoted cell, and write a quote inside one as ""'
        ) from error


def _quotes_cells(head: list[str]) -> bool:
    """Whether a tab-separated file follows CSV's quoting, as a spreadsheet's export does."""
    try:
        list(csv.reader(head, delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" in str(error)
    return True


def _fit(head: list[str], delimiter: str) -> tuple[int, int]:
    """How many lines split as the first split line does, and into how many cells."""
    try:
        widths = [len(row) for row in csv.reader(head, delimiter=delimiter) if row]
    except csv.Error:
        return 0, 0
    width = next((width for width in widths[:5] if width > 1), 0)
    return (sum(1 < other <= width for other in widths), width) if width else (0, 0)


def _table(path: Path, records: Iterator[_Record]) -> TableFile:
    head = list(itertools.islice(records, 6))
    if not head:
        raise NlgError(f"{path} is empty; it needs a header line")
    line, header = head[0]
    full = [(at, sum(map(bool, cells))) for at, cells in head]
    if full[0][1] == 1 and (wider := next((at for at, count in full if count > 2), None)):
        raise NlgError(
            f"{path}:{line}: this looks like a title, not a header; "
            f"pass --skip {wider - 1} if the header is on line {wider}"
        )
    while not header[-1]:
        header = header[:-1]
    if len(header) > MAX_COLUMNS:
        raise NlgError(f"{path} has {len(header)} columns; keep at most {MAX_COLUMNS}")
    rows = (_row(path, record, len(header)) for record in itertools.chain(head[1:], records))
    return TableFile(_distinct(header), rows)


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


def _row(path: Path, record: _Record, width: int) -> list[str | None]:
    line, cells = record
    if any(cells[width:]):
        raise NlgError(
            f"{path}:{line}: {len(cells)} cells under {width} headers; quote cells that hold the "
            "delimiter, name every column, or pass --delimiter or --skip"
        )
    return [cell or None for cell in cells[:width]] + [None] * (width - len(cells))
