"""The record of how a reply came about, from which `--explain` is printed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nlg_plugin.query.query import Condition, Query, Result


class Linked(NamedTuple):
    """Words of the question that were taken for a value of `column`."""

    words: str
    column: str


@dataclass(frozen=True)
class Attempt:
    """A wording that a model drew. It was dropped if there is a `refusal`."""

    plan: tuple[str, ...]
    text: str
    score: float
    refusal: str | None


@dataclass(frozen=True)
class Trace:
    """`models` says why there are no `attempts`, if there are none."""

    rule: str = ""
    table: str = ""
    scope: tuple[Condition, ...] = ()
    query: Query | None = None
    result: Result | None = None
    answer: str | None = None
    models: str = ""
    attempts: tuple[Attempt, ...] = ()
    sureness: float | None = None  # of the trained reader, if it read the question
    linked: tuple[Linked, ...] = ()

    def worded(self, wording: "Trace") -> "Trace":
        """With what the models did."""
        looked_up = self.rule, self.table, self.scope, self.query, self.result, self.answer
        return Trace(*looked_up, wording.models, wording.attempts, self.sureness, self.linked)

    def lines(self) -> Iterator[str]:
        if self.query and self.result:
            yield from (f"rule: {self.rule}", f"table: {self.table}")
            if self.sureness is not None:
                yield f"reader: {self.sureness:.0%} sure"
            yield from (f"scope: {condition}" for condition in self.scope)
            yield from (
                f"where: {condition}"
                for condition in self.query.conditions
                if condition not in self.scope
            )
            if self.query.group:
                yield f"group: {self.query.group}"
            if sort := self.query.sort:
                yield f"sort: {'-' if sort.descending else ''}{sort.column or 'total'}"
            yield f"focus: {self.query.focus}" + (f", answer {self.answer}" if self.answer else "")
            yield f"rows: {self.result.total}"
            yield from (f"  {row}" for row in self.result.rows)
        if self.models:
            yield f"models: {self.models}"
        plan: tuple[str, ...] = ()
        for attempt in self.attempts:
            if attempt.plan != plan:
                plan = attempt.plan
                yield f"candidates for plan {', '.join(plan)}:"
            passed, dropped = f"passed, score {attempt.score:.2f}", f"dropped: {attempt.refusal}"
            yield f"  {attempt.text}  [{dropped if attempt.refusal else passed}]"
