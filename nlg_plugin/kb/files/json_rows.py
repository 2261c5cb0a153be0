"""Reads a JSON array of objects, or JSON Lines, one object at a time."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO

from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import MAX_COLUMNS, MAX_RECORD, Record

_CHUNK = 1 << 16
_GAP = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)  # 3.10 stays 3.10


def json_records(path: Path, reopen: Callable[[], TextIO]) -> Iterator[Record]:
    """The file is read twice, since a key may first appear in its last object."""
    columns: dict[str, None] = {}
    for _, row in _rows(path, reopen()):
        columns.update(dict.fromkeys(row))
        if len(columns) > MAX_COLUMNS:
            raise NlgError(f"{path} has over {MAX_COLUMNS} keys; write one object for each row")
    if any(columns):
        yield 1, list(columns)
        for line, row in _rows(path, reopen()):
            if any(row.values()):
                yield line, [row.get(column, "") for column in columns]


def _rows(path: Path, text: TextIO) -> Iterator[tuple[int, dict[str, str]]]:
    for line, row in _values(path, text):
        if not isinstance(row, dict):
            raise NlgError(f'{path}:{line}: write each row as an object, like {{"name": "A"}}')
        yield line, dict(_cells(row, ""))


def _values(path: Path, text: TextIO) -> Iterator[tuple[int, Any]]:
    buffer, line, ended = text.read(_CHUNK), 1, False
    at = _after_gap(buffer, 0)
    in_array = buffer[at : at + 1] == "["
    is_first, counted, at = not in_array, 0, at + in_array
    while True:
        at = _after_gap(buffer, at)
        line, counted = line + buffer.count("\n", counted, at), at
        if in_array and buffer[at : at + 1] == "]":
            in_array, at = False, at + 1
            continue
        if ended and at == len(buffer) and not in_array:
            return
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            if ended or len(buffer) - at > MAX_RECORD:
                raise NlgError(
                    f"{path}:{line}: not valid JSON, or an object of over {MAX_RECORD:,} "
                    "characters; write an array of objects, or one object a line"
                ) from error
            more = text.read(max(_CHUNK, len(buffer) - at))
            buffer, at, counted, ended = buffer[at:] + more, 0, 0, not more
            continue
        alone = is_first and _after_gap(buffer, end) == len(buffer)
        yield from ((line, row) for row in (_unwrapped(value) if alone else [value]))
        is_first, at = False, end


def _unwrapped(value: Any) -> list[Any]:
    """A file may be one object around its rows: {"films": [...]}."""
    parts = value.values() if isinstance(value, dict) else ()
    lists = [
        part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    return lists[0] if len(lists) == 1 else [value]


def _after_gap(buffer: str, at: int) -> int:
    gap = _GAP.match(buffer, at)
    return gap.end() if gap else at


def _cells(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """{"address": {"city": ...}} gives the column `address.city`."""
    for key, value in row.items():
        name = prefix + storable(key).strip()
        if isinstance(value, dict) and prefix.count(".") < 5:
            yield from _cells(value, name + ".")
        elif isinstance(value, list):
            yield name, "; ".join(filter(None, map(_text, value)))  # a comma may be no list's
        else:
            yield name, _text(value)


def _text(value: Any) -> str:
    if value is None:
        return ""
    return storable(
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    ).strip()
