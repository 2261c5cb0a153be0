"""Measures a bot's keyword replies against blind labels. training/keyword_eval has the format."""

import json
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from nlg_plugin.assembly import build_pipeline, with_rules
from nlg_plugin.errors import NlgError
from nlg_plugin.evaluation.wording_cases import label_key
from nlg_plugin.evaluation.wording_scores import Scores
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.rasa.protocol import read_turn
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.wording.writer import Writer

_OUTCOMES = {"N": "usable", "S": "stilted", "F": "false"}


@dataclass(frozen=True)
class Case:
    """`meaning` is for the labeller alone."""

    rule: Mapping[str, Any]
    values: Mapping[str, str]
    meaning: str


def read_cases(path: Path) -> list[Case]:
    def case(record: dict[str, Any]) -> Case:
        templates: dict[str, Any] = {key: record[key] for key in ("like", "pos") if key in record}
        rule = {"keywords": record["keywords"], **templates}
        return Case(rule, dict(record.get("values", {})), record["meaning"])

    if not (cases := read_records(path, case)):
        raise NlgError(f"{path} holds no cases; name a file like training/keyword_eval/dev.jsonl")
    return cases


def replies(cases: Sequence[Case], writer: Writer) -> list[str | None]:
    """Each case as a rule of its own, asked as Rasa would ask. None where it gets no sentence."""
    rules = [{"response": f"utter_{at}", **case.rule} for at, case in enumerate(cases, 1)]
    with tempfile.TemporaryDirectory() as scratch:
        # A rule a line, so that an error names the case's own line.
        lines = ",\n ".join(json.dumps(rule) for rule in rules)
        (path := Path(scratch, "cases")).write_text(f"rules: [{lines}]", encoding="utf-8")
        knowledge = with_rules(KnowledgeBase("sqlite://", create=True), path)
    pipeline = replace(build_pipeline(knowledge, use_models=False), writer=writer)
    texts = []
    for rule, case in zip(tqdm(rules, desc="cases", mininterval=5), cases, strict=True):
        turn = read_turn({"response": rule["response"], "tracker": {"slots": case.values}})
        body = pipeline.respond(turn)
        texts.append(body["text"] if body["nlg"]["source"] == "keywords" else None)
    return texts


def score(cases: Sequence[Case], texts: Sequence[str | None], labels: Mapping[str, str]) -> Scores:
    """Each share is of all the cases, so a declined one is not usable."""
    scores, outcomes = Scores(), Counter[str]()
    for case, text in zip(cases, texts, strict=True):
        key = label_key("reply", f"{case.meaning}\n{text}")
        if text is None:
            outcomes["declined"] += 1
        elif key not in labels:
            scores.unlabelled[key] = {"key": key, "meaning": case.meaning, "text": text}
        elif labels[key] in _OUTCOMES:
            outcomes[_OUTCOMES[labels[key]]] += 1
        else:
            raise NlgError(f"the label of {key} is {labels[key]!r}; give N, S or F")
    shares = {name: outcomes[name] / len(cases) for name in (*_OUTCOMES.values(), "declined")}
    scores.report = {"cases": len(cases), **shares}
    return scores
