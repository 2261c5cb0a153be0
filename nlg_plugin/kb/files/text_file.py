"""Opens a text file, gzipped or not, and settles its encoding before any row is read."""

import codecs
import gzip
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import charset_normalizer

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import MAX_RECORD, check_size

logger = logging.getLogger(__name__)

_CHUNK = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # of those that fit, the first is taken


def open_binary(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, gzip.open(path)) if zipped else path.open("rb")


def open_text(path: Path, encoding: str) -> TextIO:
    return io.TextIOWrapper(open_binary(path), encoding, newline="")


def lines_of(path: Path, text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_RECORD):
        if len(line) == MAX_RECORD:
            raise NlgError(f"{path} has a line of over {MAX_RECORD:,} characters; is it a table?")
        yield line


def checked_encoding(path: Path, named: str | None) -> str:
    """Reads the file through once, which also refuses one that unpacks to too much."""
    if not path.is_file():
        raise NlgError(f"{path} is not a regular file; save the table to one")
    size, sample = 0, b""
    with open_binary(path) as file:
        while chunk := file.read(_CHUNK):
            if sample.isascii():  # which says nothing yet
                chunk = sample = chunk + file.readline(MAX_RECORD)
                # In UTF-16 a line ends one byte later.
                sample += b"\0" * (len(sample) > _CHUNK and len(sample) % 2)
            check_size(path, size := size + len(chunk))
    if named:
        return _known(named)
    fitting = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS)
    names = {name for match in fitting for name in match.could_be_from_charset}
    if not (encoding := next((name for name in _ENCODINGS if name in names), None)):
        raise NlgError(f"{path} is not UTF-8 text; name its encoding, as in --encoding cp1252")
    if not encoding.startswith("utf"):
        word = re.search(rb"\w{0,20}[\x80-\xff]{1,20}\w{0,20}", sample)
        logger.warning(
            "Read the file as %s. If %r is misspelt, pass --encoding.",
            "Windows-1252" if encoding == "cp1252" else "Latin-1",
            word[0].decode(encoding) if word else "a word",
        )
    return _known(encoding)


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError as error:
        raise NlgError(f"unknown --encoding {encoding!r}; try cp1252") from error
