"""Keeps a list's place in the `nlg` key, so that "show more" can go on from there."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from nlg_plugin.english.user_text import storable
from nlg_plugin.query.query import TOTAL, Condition, Match, Operator, Query, Sort
from nlg_plugin.query.scope import Scope

_FURTHEST = 10_000  # rows, past which an offset would cost too much


class _Record(BaseModel):
    rule: int = Field(ge=0)
    response: str
    conditions: list[tuple[str, Operator, list[str], Match]] = Field(max_length=50)
    focus: str | None
    sort: tuple[str, bool] | None
    limit: int | None = Field(ge=1, le=50)
    offset: int = Field(ge=0, le=_FURTHEST)
    describes: bool


@dataclass(frozen=True)
class Place:
    """`query` gives the next rows of the list that rule number `rule` gave for `response`."""

    rule: int
    response: str
    query: Query

    @classmethod
    def read(cls, record: Any) -> "Place | None":
        try:
            kept = _Record.model_validate(record)
        except ValidationError:
            return None
        conditions = (
            Condition(column, operator, tuple(map(storable, values)), match)
            for column, operator, values, match in kept.conditions
        )
        query = Query(
            tuple(conditions),
            focus=kept.focus,
            sort=Sort(*kept.sort) if kept.sort else None,
            limit=kept.limit,
            offset=kept.offset,
            describes=kept.describes,
        )
        return cls(kept.rule, kept.response, query)

    def record(self) -> dict[str, Any]:
        query = self.query
        return {
            "rule": self.rule,
            "response": self.response,
            "conditions": [[c[0], c[1].value, list(c[2]), c[3].value] for c in query.conditions],
            "focus": query.focus,
            "sort": query.sort and list(query.sort),
            "limit": query.limit,
            "offset": query.offset,
            "describes": query.describes,
        }

    def within(self, scope: Scope) -> Query | None:
        """None if it asks for more than the scope offers. What comes back grants nothing."""
        query = self.query
        is_offered = query.focus in (None, *scope.named)
        if not is_offered or not {*query.ranged, *query.sought} - {TOTAL} <= scope.readable:
            return None
        return replace(query, conditions=tuple(c for c in query.conditions if c.values))
