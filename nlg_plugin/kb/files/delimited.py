"""Splits the lines of a CSV or TSV file into trimmed cells."""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import Record

_DELIMITERS = ",\t;|"


def delimited_records(
    path: Path, lines: Iterator[str], delimiter: str | None, skip: int
) -> tuple[str, Iterator[Record]]:
    """The delimiter, given or found, and the records."""
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise NlgError(f"--delimiter must be one character, such as ';', not {delimiter!r}")
    lines = itertools.islice(lines, skip, None)
    head = [line.removeprefix("\ufeff") for line in itertools.islice(lines, 30)]
    if head and (declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0])):
        delimiter, head, skip = delimiter or declared[1], head[1:], skip + 1
    delimiter = delimiter or max(_DELIMITERS, key=lambda candidate: _fit(head, candidate))
    return delimiter, _records(path, head, lines, delimiter, skip)


def _records(
    path: Path, head: list[str], lines: Iterator[str], delimiter: str, skip: int
) -> Iterator[Record]:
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
