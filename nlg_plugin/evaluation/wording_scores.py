"""Measures served replies, and the planner's picks, against blind labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from nlg_plugin.evaluation.wording_cases import MeasuredTable, label_key, serve
from nlg_plugin.wording.describing import TOLD
from nlg_plugin.wording.writer import Writer


@dataclass
class Scores:
    """`unlabelled` is for a labeller, in a form and an order that hide where each came from."""

    report: dict[str, object] = field(default_factory=dict)
    unlabelled: dict[str, dict[str, object]] = field(default_factory=dict)


def replies(
    tables: Sequence[MeasuredTable], writer: Writer, labels: Mapping[str, str], *, with_hints: bool
) -> Scores:
    scores, sources = Scores(), Counter[str]()
    marks: dict[str, list[str]] = {"all": [], "one column": [], "several": []}
    for table in tqdm(tables, desc="tables", mininterval=5):
        for served in serve(table, writer, with_hints=with_hints):
            case, text = served.case, served.body["text"]
            sources[served.body["nlg"]["source"]] += 1
            stated = case.get("plan") or [*case["given"], *case.get("say", ()), case["focus"]]
            if (key := label_key(table.name, text)) in labels:
                marks["all"].append(labels[key])
                is_several = len(stated) > len(case["given"]) + 1
                marks["several" if is_several else "one column"].append(labels[key])
            else:
                cells = {column: served.row[column] for column in stated}
                shown = {"table": table.name, "headers": list(served.row), "cells": cells}
                scores.unlabelled[key] = {"key": key, **shown, "text": text}
    scores.report = {"tables": len(tables), "sources": dict(sources)}
    for name, some in marks.items():
        shares = {
            m: round(some.count(m[0].upper()) / len(some), 4) for m in ("natural", "false") if some
        }
        scores.report[name] = {"labelled": len(some), **shares}
    return scores


def descriptions(
    tables: Sequence[MeasuredTable], writer: Writer, labels: Mapping[str, str]
) -> Scores:
    """The planner's columns against the table's first, for one row of each table."""
    scores, outcomes = Scores(), Counter[str]()
    for table in tqdm(tables, desc="tables", mininterval=5):
        case = {"row": table.cases[0]["row"], "given": table.cases[0]["given"], "describe": True}
        [served] = serve(replace(table, cases=[case]), writer, with_hints=False)
        free = [
            column for column, cell in served.row.items() if cell and column not in case["given"]
        ]
        ours = [column for column in served.body["nlg"]["plan"] if column in free]
        pair = sorted(
            [ours, free[: max(TOLD, len(ours))]], key=lambda p: label_key(table.name, str(p))
        )
        key = label_key(table.name, str(pair))
        if pair[0] == pair[1]:
            outcomes["same"] += 1
        elif key in labels:
            outcomes["won" if labels[key] == "AB"[pair.index(ours)] else "lost"] += 1
        else:
            a, b = ({column: served.row[column] for column in plan} for plan in pair)
            about = {column: served.row[column] for column in case["given"]}
            scores.unlabelled[key] = {
                "key": key,
                "table": table.name,
                "about": about,
                "A": a,
                "B": b,
            }
    scores.report = {"tables": len(tables), **{o: outcomes[o] for o in ("won", "lost", "same")}}
    return scores
