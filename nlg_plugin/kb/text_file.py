"""Opens a text file, gzipped or not, and settles its encoding before any row is read."""

import codecs
import gzip
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.limits import MAX_RECORD, check_size

logger = logging.getLogger(__name__)

_CHUNK = 1 << 20
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_ACCENTED = re.compile("[À-˿Ͱ-\ud7ff]")


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    """Windows and browsers read cp1252's five unassigned bytes so. Python refuses them."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(error.object[error.start]), error.start + 1


codecs.register_error("as-latin-1", _as_latin_1)


def open_binary(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, gzip.open(path)) if zipped else path.open("rb")


def open_text(path: Path, encoding: str) -> TextIO:
    errors = "as-latin-1" if encoding == "cp1252" else "strict"
    return io.TextIOWrapper(open_binary(path), encoding, errors, newline="")


def lines_of(path: Path, text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_RECORD):
        if len(line) == MAX_RECORD:
            raise NlgError(f"{path} has a line of over {MAX_RECORD:,} characters; is it a table?")
        yield line


def checked_encoding(path: Path, named: str | None) -> str:
    """Reads the file through once, which also refuses one that unpacks to too much."""
    if not path.is_file():
        raise NlgError(f"{path} is not a regular file; save the table to one")
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    size = bad = accented = letters = 0
    sample = b""
    with open_binary(path) as file:
        start = chunk = file.read(_CHUNK)
        while chunk:
            check_size(path, size := size + len(chunk))
            text = decoder.decode(chunk)
            if not text.isascii():
                bad += len(_BAD_BYTE.findall(text))
                accented += len(_ACCENTED.findall(text))
                letters += len(re.findall("[A-Za-z]", text)) if bad else 0
                if not sample and (word := re.search(r"\w{0,20}[\udc80-\udcff]+\w{0,20}", text)):
                    sample = word[0].encode(errors="surrogateescape")
            chunk = file.read(_CHUNK)
    if named:
        return _known(named)
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if len(start) > 3 and 0 in (start[0] + start[2], start[1] + start[3]):
        return "utf-16-le" if start[0] else "utf-16-be"
    if not bad:
        return "utf-8"
    shown = sample.decode("cp1252", "replace")[:40]
    if accented > bad or bad > letters / 4:  # damaged UTF-8, or another alphabet
        raise NlgError(
            f"{path} is not UTF-8 text (at {shown!r}); name its encoding, as in --encoding cp1252"
        )
    logger.warning("Read the file as Windows-1252. If %r is misspelt, pass --encoding.", shown)
    return "cp1252"


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError as error:
        raise NlgError(f"unknown --encoding {encoding!r}; try cp1252") from error
