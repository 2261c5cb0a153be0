"""Collects the generator's candidates for labelling, and reads them back once labelled."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlg_plugin.models.judge.model import Judged
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.wording.drafting import Generator, Planner
from nlg_plugin.wording.screen import refusal

CANDIDATES = 8

_KEPT = 4  # of each plan's candidates: the first two, and two from further down the beam


def read_questions(path: Path) -> list[Content]:
    return [content for contents in read_records(path, _contents) for content in contents]


def candidates(content: Content, planner: Planner, generator: Generator) -> Iterator[str]:
    """JSON lines for those that the rules let through, as only they reach the judge."""
    [plan] = planner.plans(content, range(len(content.facts)), 1)
    drawn = dict.fromkeys(generator.frames(content, plan, CANDIDATES))
    frames = [frame for frame in drawn if not refusal(frame, content, plan)]
    for frame in frames if len(frames) <= _KEPT else [*frames[:2], frames[3], frames[-1]]:
        facts = [asdict(fact) for fact in content.facts]
        record = {"table": content.table, "facts": facts, "wording": frame.show(content.facts)}
        yield json.dumps(record, ensure_ascii=False)


def read_labelled(path: Path) -> list[Judged]:
    return read_records(path, _judged)


def _contents(record: dict[str, Any]) -> list[Content]:
    hints, columns = TableHints(record["table"]), record["columns"]
    facts = {column: hints.fact(column, cells[0]) for column, cells in columns.items()}
    subject = hints.sure_subject(facts)
    contents = []
    for focus, answer, *others in record["plans"]:
        stated = [fact for column, fact in facts.items() if column in (focus, *others)]
        contents.append(hints.content(stated, subject, focus, answer))
    return contents


def _judged(record: dict[str, Any]) -> Judged:
    facts = tuple(Fact(f["key"], f["label"], f["value"], Kind(f["kind"])) for f in record["facts"])
    frame = Frame.parse(record["wording"], [fact.key for fact in facts])
    return Judged(Content(facts, record["table"]), frame, record["true"], record["natural"])
