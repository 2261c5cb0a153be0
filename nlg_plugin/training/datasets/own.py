"""Reads a user's own pairs of facts and text. docs/adapting.md describes the two formats."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError, first_line, suggest
from nlg_plugin.kb.files.delimited import delimited_records
from nlg_plugin.kb.files.text_file import checked_encoding, lines_of, open_text
from nlg_plugin.planning.supplied import content_of, plan_of
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.training.datasets.entry import Entry, Reference

_KEYS = ("facts", "text", "plan", "table", "id")

_Records = Iterator[tuple[int, Any]]


def read_pairs(path: Path, hints: TableHints | None = None) -> list[Entry]:
    """`hints` are those of the table that the facts come from."""
    is_json = path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))
    entries = []
    try:
        with open_text(path, checked_encoding(path, None)) as file:
            lines = lines_of(path, file)
            for line, record in (_json_records if is_json else _csv_records)(path, lines):
                try:
                    entries.append(replace(_entry(record, hints), place=f"{path}:{line}"))
                except NlgError as error:
                    raise NlgError(f"{path}:{line}: {error}") from error
    except (OSError, EOFError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or first_line(error)
        raise NlgError(f"cannot read {path} ({reason}); check the path, and use UTF-8") from error
    if not entries:
        raise NlgError(f"{path} holds no pairs; write facts and a `text` on each line")
    return entries


def _json_records(path: Path, lines: Iterator[str]) -> _Records:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip("\ufeff").strip():
                yield number, json.loads(line.lstrip("\ufeff"), parse_float=str)  # 3.10 stays 3.10
        except (ValueError, RecursionError) as error:
            raise NlgError(f"{path}:{number}: not valid JSON; write one object a line") from error


def _csv_records(path: Path, lines: Iterator[str]) -> _Records:
    _, records = delimited_records(path, lines, None, 0)
    first, header = next(records, (1, ["text"]))
    names = [name.lower() if name.lower() in ("text", "plan") else name for name in header]
    if "text" not in names:
        raise NlgError(f"{path}:{first}: no column is named `text`; add one with the sentences")
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise NlgError(f"{path}:{first}: two columns are named {twice[0]!r}; rename one")
    for line, cells in records:
        if any(cell for at, cell in enumerate(cells) if not "".join(names[at : at + 1])):
            raise NlgError(f"{path}:{line}: a cell has no header; quote cells that hold commas")
        facts = dict(zip(names, cells, strict=False))
        text, plan = facts.pop("text", ""), facts.pop("plan", "")
        keys = [key.strip() for key in plan.split(">")] if plan else None
        yield line, {"facts": facts, "text": text, "plan": keys}


def _entry(record: Any, hints: TableHints | None) -> Entry:
    if not isinstance(record, dict) or "facts" not in record:
        raise NlgError('there is no `facts`; write {"facts": {...}, "text": "..."}')
    for key in record.keys() - _KEYS:
        raise NlgError(f"unknown key {key!r}; {suggest(key, _KEYS)}")
    written = record["text"] if isinstance(record.get("text"), list) else [record.get("text")]
    if not written or not all(isinstance(text, str) and text.strip() for text in written):
        raise NlgError("`text` is missing or empty; write the sentence that states the facts")
    if not isinstance(table := record.get("table", ""), str):
        raise NlgError('`table` must be text, such as "elements"')
    texts = [" ".join(storable(str(text)).split()) for text in written]
    content = content_of(record["facts"], hints or TableHints(table))
    if isinstance(cells := record["facts"], Mapping):
        facts = (_as_written(fact, str(cells[fact.key]).strip(), texts) for fact in content.facts)
        content = content.with_facts(tuple(facts))
    plan = None if record.get("plan") is None else plan_of(record["plan"], content, "plan")
    return Entry(content, tuple(Reference(text, plan) for text in texts))


def _as_written(fact: Fact, cell: str, texts: list[str]) -> Fact:
    """The text may say "2019-03-08" where we would say "March 8, 2019"."""
    is_raw = any(cell in text for text in texts) and not any(fact.value in text for text in texts)
    return replace(fact, value=cell) if is_raw and fact.kind is not Kind.YES_NO else fact
