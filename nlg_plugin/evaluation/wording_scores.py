"""Measures how often served replies are false or awkward, against blind labels."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.planning.sentences import Voice
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import SAMPLE_ROWS, Samples
from nlg_plugin.profile.types import TEXT
from nlg_plugin.query.query import Row
from nlg_plugin.rules.rule import Rule
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.schedule import public_data
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.writer import SentenceRequest, Writer


@dataclass(frozen=True)
class Case:
    id: str
    row: Row
    request: SentenceRequest


@dataclass(frozen=True)
class Outcome:
    """`unchecked` is the generator's first choice, or None when its markers are broken."""

    case: Case
    served: Reply
    unchecked: str | None


@dataclass(frozen=True)
class Label:
    true: bool
    natural: bool


Labels = dict[str, Label]


def label_key(case: Case, text: str) -> str:
    """A digest, so that the label files hold no cell of other people's tables."""
    return f"{case.id}:{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def read_labels(path: Path) -> Labels:
    return dict(read_records(path, lambda r: (r["key"], Label(r["true"], r["natural"]))))


def read_cases(path: Path) -> list[Case]:
    def case(record: dict[str, Any]) -> Case:
        file = path.parent / "tables" / record["file"]
        file = file if file.exists() else public_data() / "tables" / record["file"]
        with open_table(file, encoding=record.get("encoding")) as source:
            cells = zip(range(SAMPLE_ROWS), source.rows, strict=False)
            rows = [dict(zip(source.columns, row, strict=True)) for _, row in cells]
        profile = Profile(TableHints(record["table"]), dict.fromkeys(source.columns, TEXT))
        samples = Samples(rows, profile, are_private=False)
        stated = {record["focus"], *record["given"], *record["say"]}
        row = {column: cell for column, cell in rows[record["row"]].items() if column in stated}
        voice = Voice(Rule(record["id"], profile.name), samples, record["answer"])
        return Case(record["id"], row, voice.sentence(samples.hints.facts(row), record["focus"]))

    return read_records(path, case)


def run(cases: list[Case], writer: Writer) -> list[Outcome]:
    outcomes = []
    for case in tqdm(cases, desc="plans", mininterval=5):
        unchecked = None
        if writer.drafter:
            first = writer.drafter.draft(case.request.sample, None, 1).candidates[0]
            if first.frame.plan == first.plan:
                unchecked = first.frame.fill(case.request.content.facts)
        outcomes.append(Outcome(case, writer.write(case.request), unchecked))
    return outcomes


def unlabelled(outcomes: list[Outcome], labels: Labels) -> list[dict[str, object]]:
    """Sentences for a labeller, in an order and a form that do not show where each came from."""
    sheet: dict[str, dict[str, object]] = {}
    for outcome in outcomes:
        case = outcome.case
        for text in filter(None, (outcome.served.text, outcome.unchecked)):
            if (key := label_key(case, text)) not in labels:
                sheet[key] = {
                    "key": key,
                    "table": case.request.table,
                    "row": case.row,
                    "text": text,
                }
    return [sheet[key] for key in sorted(sheet)]


def score(outcomes: list[Outcome], labels: Labels, *, with_models: bool) -> dict[str, object]:
    """Rates are over labelled sentences. A first choice with broken markers counts as false."""
    served = [(o.served, labels.get(label_key(o.case, o.served.text))) for o in outcomes]
    before = [
        labels.get(label_key(o.case, o.unchecked)) if o.unchecked else Label(False, False)
        for o in outcomes
    ]
    after = [label for _, label in served]
    return {
        "plans": len(outcomes),
        "tables": len({outcome.case.request.table for outcome in outcomes}),
        "unlabelled": len(unlabelled(outcomes, labels)),
        "generator_share": round(sum(r.source == "generator" for r, _ in served) / len(served), 4),
        "false_before_checks": _rate(before, lambda x: not x.true) if with_models else None,
        "false_after_checks": _rate(after, lambda label: not label.true),
        "awkward": _rate(after, lambda label: not label.natural),
        "false_replies": [f"{r.text} ({r.source})" for r, x in served if x and not x.true],
    }


def _rate(labels: list[Label | None], counts: Callable[[Label], bool]) -> float | None:
    known = [label for label in labels if label]
    return round(sum(map(counts, known)) / len(known), 4) if known else None
