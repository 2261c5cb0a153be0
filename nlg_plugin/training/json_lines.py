"""Reads JSON Lines, and reports a bad record with its line."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from nlg_plugin.errors import NlgError, first_line

Record = TypeVar("Record")


def read_records(path: Path, parse: Callable[[dict[str, Any]], Record]) -> list[Record]:
    """`path` is a file, gzipped or not, or a folder of .jsonl files."""
    records = []
    for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
        try:
            data = file.read_bytes()
            lines = (gzip.decompress(data) if file.suffix == ".gz" else data).splitlines()
        except OSError as error:
            raise NlgError(
                f"cannot read {file} ({error.strerror or error}); check the path"
            ) from error
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    records.append(parse(json.loads(line)))
            except (NlgError, ValueError, LookupError, TypeError, AttributeError) as error:
                reason = f"no {error}" if isinstance(error, KeyError) else first_line(error)
                raise NlgError(f"{file}:{number}: bad record ({reason}); correct it") from error
    return records
