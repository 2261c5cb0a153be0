"""Reads questions whose column is known: the corpus's own, and WikiSQL's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.training.json_lines import read_records


@dataclass(frozen=True)
class Asked:
    """`parts` alternate between the question's own words and a `(column, value)` that it names."""

    table: str
    rows: Sequence[Mapping[str, str | None]]
    parts: tuple[str | tuple[str, str], ...]
    focus: str

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part[1] for part in self.parts)


def read_questions(path: Path) -> list[Asked]:
    """From schemas in the frame corpus's format."""
    return [asked for questions in read_records(path, _of_schema) for asked in questions]


def _of_schema(record: dict[str, Any]) -> list[Asked]:
    columns = record["columns"]
    rows = [
        dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=False)
    ]
    questions = []
    for text, focus in record.get("questions", []):
        pieces = enumerate(re.split(r"\{([^{}]+)\}", text))
        parts = tuple((piece, columns[piece][0]) if at % 2 else piece for at, piece in pieces)
        questions.append(Asked(record["table"], rows, parts, focus))
    return questions


def wikisql(folder: Path, split: str) -> list[Asked]:
    """WikiSQL's dev file is our test. The end of its training file is our development split."""
    if split == "test":
        return _read_wikisql(folder / "dev.jsonl.gz")
    questions = _read_wikisql(folder / "train.jsonl.gz")
    return questions[-1200:] if split == "dev" else questions[:-1200]


def _read_wikisql(path: Path) -> list[Asked]:
    """Those without an aggregate. The data has no rows, so each query's values make one."""
    records = read_records(path, lambda r: (r["table_id"], r["known_columns"], r["where"], r))
    records = [record for record in records if all(value for _, _, value in record[2])]
    seen: dict[tuple[str, str], str] = {}
    for table, _, conditions, _ in records:
        for column, _, value in conditions:
            seen.setdefault((table, column), value)
    rows: dict[str, list[dict[str, str | None]]] = defaultdict(list)
    questions = []
    for table, columns, conditions, record in records:
        if record["agg"] is None:
            row = {column: seen.get((table, column), "Xyz") for column in columns}
            rows[table].append(row | {column: value for column, _, value in conditions})
            parts = _parts(record["question"], conditions)
            questions.append(Asked("", rows[table], parts, record["select"]))
    return questions


def _parts(text: str, conditions: list[list[str]]) -> tuple[str | tuple[str, str], ...]:
    parts: list[str | tuple[str, str]] = [text]
    for column, _, value in sorted(conditions, key=lambda condition: -len(condition[2])):
        pattern = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)", re.IGNORECASE)
        for at, part in enumerate(parts):
            if isinstance(part, str) and (found := pattern.search(part)):
                parts[at : at + 1] = [
                    part[: found.start()],
                    (column, found[0]),
                    part[found.end() :],
                ]
                break
    return tuple(parts)
