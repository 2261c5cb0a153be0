"""Reads and serves the cases of training/wording_eval, whose README has their format."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nlg_plugin.assembly import build_pipeline, with_rules
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.pipeline import Body
from nlg_plugin.query.query import Row
from nlg_plugin.rasa.protocol import read_turn
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.wording.writer import Writer

Case = Mapping[str, Any]


@dataclass(frozen=True)
class MeasuredTable:
    name: str
    file: Path
    cases: list[Case]
    hints: Mapping[str, Any]


@dataclass(frozen=True)
class Served:
    case: Case
    row: Row
    body: Body


def read_tables(path: Path, folder: Path) -> list[MeasuredTable]:
    def table(record: dict[str, Any]) -> MeasuredTable:
        file = folder / f"{record['table']}.csv"
        if not file.exists():
            place = "/".join(record[key] for key in ("source", "commit", "path"))
            raise NlgError(
                f"{file} is missing; save https://raw.githubusercontent.com/{place} there"
            )
        return MeasuredTable(record["table"], file, record["cases"], record["hints"])

    if not (tables := read_records(path, table)):
        raise NlgError(f"{path} holds no cases; name a file like training/wording_eval/dev.jsonl")
    return tables


def serve(table: MeasuredTable, writer: Writer, *, with_hints: bool) -> Iterator[Served]:
    """Each case as a rule of its own, asked as Rasa would ask."""
    kb = KnowledgeBase("sqlite://", create=True)
    with open_table(table.file, headings="keep") as source:
        kb.load(table.name, source)
    rows = kb.read(lambda snapshot: snapshot.as_stored(table.name).first_rows())
    rules = [
        {
            "response": f"utter_{at}",
            "table": table.name,
            "where": {column: f"given_{n}" for n, column in enumerate(case["given"])},
            **{key: value for key, value in case.items() if key not in ("row", "given")},
        }
        for at, case in enumerate(table.cases)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        hints = {"tables": {table.name: table.hints}} if with_hints else {}
        (path := Path(scratch, "rules.yml")).write_text(json.dumps({**hints, "rules": rules}))
        pipeline = replace(build_pipeline(with_rules(kb, path), use_models=False), writer=writer)
    for rule, case in zip(rules, table.cases, strict=True):
        row = rows[case["row"]]
        entities = [{"entity": f"given_{n}", "value": row[c]} for n, c in enumerate(case["given"])]
        tracker = {"latest_message": {"text": "/ask", "entities": entities}}
        turn = read_turn({"response": rule["response"], "tracker": tracker})
        yield Served(case, row, pipeline.respond(turn))


def label_key(group: str, text: str) -> str:
    """A digest, so that the label files hold no cell of other people's tables."""
    return f"{group}:{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def read_labels(path: Path) -> dict[str, str]:
    return dict(read_records(path, lambda record: (record["key"], record["label"])))
