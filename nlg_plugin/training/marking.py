"""Marks what can be marked in data that gives a question's column or its answer, but no words."""

import csv
import gzip
import io
import re
import tarfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.models.reader.marks import Aim, Mark
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.marked import Marked, MarkedTable, Span
from nlg_plugin.training.questions import read_questions

_YES_OR_NO = re.compile(
    r"(?i)(is|are|was|were|does|did|do|can|has|have|will)\b(?! you\b| there an? )(?!.* or )"
)
_OPERATORS = {"=": Mark.IS, "<": Mark.BELOW, ">": Mark.ABOVE}
# These ask for more than one cell.
_REASONING = re.compile(
    r"\b(\w{3,}est|most|least|last|first|next|previous|before|after|above|below|than|only|top|same"
    r"|other|besides|or|not|no|total|difference|prior|follow\w+|preced\w+|between|over|under|best"
    r"|worst|many|number|consecutive\w*|both|also|else|long)\b"
)


def unplaced(mark: Mark, column: str | None) -> Span:
    return Span(0, 0, mark, column)


def placed(text: str, values: Iterable[tuple[str, Mark, str]]) -> list[Span] | None:
    """Each `(column, mark, value)` where the text spells it. None if it does not."""
    spans: list[Span] = []
    for column, mark, value in sorted(values, key=lambda one: -len(one[2])):
        found = (
            match.span()
            for match in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE)
            if all(match.end() <= span.start or span.end <= match.start() for span in spans)
        )
        if not value or not (place := next(found, None)):
            return None
        spans.append(Span(*place, mark, column))
    return spans


def from_questions(path: Path) -> list[MarkedTable]:
    """Those that the focus model learns from."""
    tables: dict[int, MarkedTable] = {}
    for asked in read_questions(path):
        cells = {column: [row[column] or "" for row in asked.rows] for column in asked.rows[0]}
        table = tables.setdefault(id(asked.rows), MarkedTable(asked.table, cells))
        spans, at = [unplaced(Mark.ASKED, asked.focus)], 0
        for part in asked.parts:
            text = part if isinstance(part, str) else part[1]
            spans += [] if isinstance(part, str) else [Span(at, at + len(text), Mark.IS, part[0])]
            at += len(text)
        aim = Aim.IS if _YES_OR_NO.match(asked.text) else Aim.GET
        table.questions.append(Marked(asked.text, aim, tuple(spans)))
    return list(tables.values())


def from_wikisql(folder: Path) -> list[MarkedTable]:
    """Its aggregates are often wrong, and are left out. It has no rows, so its values make some."""
    tables: dict[str, MarkedTable] = {}
    for record in read_records(folder / "train.jsonl.gz", dict):
        empty: dict[str, list[str]] = {header.lower(): [] for header in record["known_columns"]}
        table = tables.setdefault(record["table_id"], MarkedTable("data", empty))
        values = [
            (c.lower(), _OPERATORS.get(how, Mark.IS), v or "") for c, how, v in record["where"]
        ]
        for column, _, value in values:
            table.cells[column].append(value)
        if not record["agg"] and (spans := placed(record["question"], values)):
            asked = unplaced(Mark.ASKED, record["select"].lower())
            table.questions.append(Marked(record["question"], Aim.GET, (asked, *spans)))
    return [table for table in tables.values() if len(table.cells) > 4 < len(table.questions)]


def from_wikitables(folder: Path) -> list[MarkedTable]:
    """Look-ups: the question spells one cell of a row, and the answer is another."""
    try:
        with gzip.open(folder / "training.tsv.gz", "rt", encoding="utf-8") as file:
            records = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        with tarfile.open(folder / "tables.tar.gz") as archive:
            files = {m.name: f.read() for m in archive if (f := archive.extractfile(m))}
    except OSError as error:
        raise NlgError(f"cannot read {error.filename}; check the public data") from error
    tables: dict[str, MarkedTable] = {}
    for record in (record for record in records if not _REASONING.search(record["utterance"])):
        text = io.StringIO(files[record["context"]].decode(), newline="")
        headers, *rows = (
            [" ".join(c.split()) for c in r] for r in csv.reader(text, escapechar="\\")
        )
        if spans := _look_up(record["utterance"], record["targetValue"], headers, rows):
            cells = {h: [row[at] for row in rows if at < len(row)] for at, h in enumerate(headers)}
            table = tables.setdefault(record["context"], MarkedTable("data", cells))
            table.questions.append(Marked(record["utterance"], Aim.GET, tuple(spans)))
    return [table for table in tables.values() if "" not in table.cells]


def _look_up(
    question: str, answer: str, headers: Sequence[str], rows: Sequence[Sequence[str]]
) -> list[Span] | None:
    readings = set()
    for row in (row for row in rows if answer in row[: len(headers)]):
        asked = headers[row.index(answer)]
        named = [(h, Mark.IS, c) for h, c in zip(headers, row, strict=False) if len(c) > 2]
        if given := [one for one in named if one[0] != asked and placed(question, [one])]:
            readings.add((asked, tuple(given)))
    if len(readings) != 1:
        return None
    [(asked, values)] = readings
    spans = placed(question, values)
    return spans and [unplaced(Mark.ASKED, asked), *spans]
