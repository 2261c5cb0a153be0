"""Scores whole replies as training/question_eval/README.md says."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from nlg_plugin.english.dates import read_moment, read_time
from nlg_plugin.english.grammar import NUMBER_WORDS
from nlg_plugin.english.numbers import read_number
from nlg_plugin.english.sentences import NO_ANSWERS, SENTENCES
from nlg_plugin.english.terms import keys_of

_DECLINING = re.compile(
    "|".join(
        r"(?:(?!\. I ).)+".join(map(re.escape, re.split(r"\{\w+\}", SENTENCES[key])))
        for key in NO_ANSWERS
    )
)
_POSSESSIVE = re.compile(r"(?:['’]s)+\b")
_NUMBER = re.compile(r"(?<![\w.])-?[$£€]?\d[\d,]*(?:\.\d+)?(?: (?:million|billion))?")
_DATE = re.compile(r"[A-Z][a-z]+ \d\d?, \d{4}|\d\d? [A-Z][a-z]+ \d{4}")
_TIME = re.compile(r"\d\d?:\d\d(?: [ap]m)?", re.IGNORECASE)


class Outcome(StrEnum):
    RIGHT = "right"
    DECLINED = "declined"
    WRONG = "wrong"


@dataclass(frozen=True)
class Question:
    table: str
    kind: str
    text: str
    answers: Sequence[Any]
    record: Mapping[str, Any]

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Question":
        return cls(record["table"], record["kind"], record["question"], record["answers"], record)

    def key(self, reply: str) -> str:
        """A digest, so that the label files hold no cell of other people's tables."""
        digest = hashlib.sha256(f"{self.text}\n{reply}".encode()).hexdigest()
        return f"{self.table}:{digest[:10]}"


def outcome(question: Question, reply: str) -> Outcome:
    """By the reply's words alone. It cannot see that a reply also says too much."""
    is_declined = bool(_DECLINING.fullmatch(reply))
    if question.kind == "unanswerable":
        return Outcome.RIGHT if is_declined else Outcome.WRONG
    if is_declined:
        return Outcome.DECLINED
    if question.kind == "yesno" and (verdict := re.match(r"(Yes|No),", reply)):
        is_right = verdict[1].lower() == question.answers[0]
    elif question.kind == "yesno":
        is_right = _states(reply, question.record.get("evidence") or question.answers[0])
    else:
        is_right = all(_states(reply, answer) for answer in question.answers)
    return Outcome.RIGHT if is_right else Outcome.WRONG


def _states(reply: str, answer: object) -> bool:
    text = str(answer).strip()
    if (
        f" {' '.join(keys_of(_POSSESSIVE.sub('', text)))} "
        in f" {' '.join(keys_of(_POSSESSIVE.sub('', reply)))} "
        and text[:1] != "-"
    ):
        return True
    if number := read_number(text):
        return any(_is_rounded(Decimal(number.size), said) for said in _numbers(reply))
    if moments := {m.local.date() for d in (False, True) if (m := read_moment(text, day_first=d))}:
        return any(
            m.local.date() in moments for m in filter(None, map(read_moment, _DATE.findall(reply)))
        )
    if time := read_time(text):
        return time in map(read_time, _TIME.findall(reply))
    items = re.split(r"[;,|]", text)
    return len(items) > 1 and all(_states(reply, item) for item in items if item.strip())


def _numbers(reply: str) -> Iterator[Decimal]:
    yield from (Decimal(n.size) for n in map(read_number, _NUMBER.findall(reply)) if n)
    yield from (Decimal(at) for at, word in enumerate(NUMBER_WORDS) if word in reply.split())


def _is_rounded(exact: Decimal, said: Decimal) -> bool:
    return said == exact or (exact % 1 != 0 and abs(said - exact) <= Decimal("0.0051"))


def figures(outcomes: Sequence[tuple[Question, Outcome]]) -> dict[str, object]:
    def share(wanted: Outcome, kinds: set[str]) -> float:
        counts = Counter(got for question, got in outcomes if question.kind in kinds)
        return round(counts[wanted] / max(counts.total(), 1), 4)

    kinds = {question.kind for question, _ in outcomes}
    return {
        "questions": len(outcomes),
        "look_ups_right": share(Outcome.RIGHT, {"lookup"}),
        "answerable_right": share(Outcome.RIGHT, kinds - {"unanswerable"}),
        "wrong": share(Outcome.WRONG, kinds),
        "right_by_kind": {kind: share(Outcome.RIGHT, {kind}) for kind in sorted(kinds)},
    }
