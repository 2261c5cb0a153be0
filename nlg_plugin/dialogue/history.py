"""Finds in a tracker's events what the bot last spoke of. The server itself keeps no state."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Any

from pydantic import BaseModel, ValidationError

from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.english.user_text import storable
from nlg_plugin.query.query import Aggregate, Condition, Operator, Query, Sort

MOST_EVENTS = 20_000
_MOST_ROWS, _MOST_TESTS = 50, 400


class _Rest(BaseModel):
    """What a search may have besides its tests and its focus."""

    sort: Sort | None = None
    aggregate: Aggregate | None = None
    group: str | None = None
    asked: tuple[str, ...] = ()
    describes: bool = False


@dataclass(frozen=True)
class Spoken:
    """The rows of an earlier reply. With `pending`, it asked which of them that was wanted for."""

    rows: tuple[dict[str, str], ...] = ()
    table: str | None = None
    pending: str | None = None
    search: Query | None = None
    more: Any = None  # the record of a `Place`
    links: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a key's table and column

    def among(self, columns: Collection[str]) -> "Spoken":
        """Without the other columns. What comes back from the tracker grants nothing."""
        rows = tuple({c: cell for c, cell in row.items() if c in columns} for row in self.rows)
        search = self.search
        if search:
            kept = tuple(c for c in search.conditions if c.column in columns)
            search = replace(search, conditions=kept)
        return replace(self, rows=tuple(filter(None, rows)), search=search)


@dataclass(frozen=True)
class History:
    """`new_slots` were set in this turn, and `later_slots` at any time since `spoken`."""

    spoken: Spoken | None = None
    new_slots: frozenset[str] = frozenset()
    later_slots: frozenset[str] = frozenset()


def read_history(events: Sequence[Any]) -> History:
    slots: set[str] = set()
    this_turn: frozenset[str] | None = None
    spoken = None
    for event in applied_backwards(events):
        kind = event.get("event")
        if kind == "user" and this_turn is None:
            this_turn = frozenset(slots)
        elif kind == "slot" and isinstance(event.get("name"), str):
            slots.add(event["name"])
        elif kind == "bot" and this_turn is not None and (spoken := _spoken(event)):
            break
    return History(spoken, this_turn or frozenset(), frozenset(slots))


def values_when_spoken(events: Sequence[Any], slot: str) -> tuple[str, ...]:
    """What the slot held at the reply that `read_history` finds."""
    earlier = dropwhile(lambda event: event["event"] != "user", applied_backwards(events))
    for event in dropwhile(lambda event: event["event"] != "bot" or not _spoken(event), earlier):
        if event["event"] == "slot" and event.get("name") == slot:
            return texts_of(event.get("value"), None)
    return ()


def applied_backwards(events: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """Undone turns stay in the tracker, before a `rewind`; and undone actions before an `undo`."""
    undoing: list[str] = []
    for event in reversed(events[-MOST_EVENTS:]):
        kind = event.get("event") if isinstance(event, dict) else None
        if kind in ("restart", "session_started") or (kind == "reset_slots" and not undoing):
            return
        if kind in ("rewind", "undo"):
            undoing.append("user" if kind == "rewind" else "action")
        elif undoing:
            if kind == undoing[-1]:
                undoing.pop()
        elif kind:
            yield event


def _spoken(event: dict[str, Any]) -> Spoken | None:
    metadata = event.get("metadata")
    record = metadata.get("nlg") if isinstance(metadata, dict) else None
    if not isinstance(record, dict) or not (record.get("rows") or record.get("table")):
        return None
    listed = record.get("about") or record.get("rows")
    rows = (
        [row for row in listed[:_MOST_ROWS] if isinstance(row, dict)]
        if isinstance(listed, list)
        else []
    )
    table, pending = (
        value if isinstance(value, str) else None for value in map(record.get, ("table", "pending"))
    )
    search = _search(record.get("search"))
    links = _links(record.get("links"))
    return Spoken(tuple(map(cells_of, rows)), table, pending, search, record.get("more"), links)


def _links(record: Any) -> dict[str, tuple[str, str]]:
    pairs = record.items() if isinstance(record, dict) else ()
    return {
        k: (v[0], v[1]) for k, v in pairs if isinstance(v, list) and [*map(type, v)] == [str] * 2
    }


def search_record(query: Query) -> dict[str, Any]:
    """How a query is kept in the `nlg` key. Each test is a column, an operator and a value."""
    tests = [[c.column, c.operator.value, value] for c in query.conditions for value in c.values]
    top = {"top": query.limit} if query.sort and query.limit else {}
    others = {key: getattr(query, key) for key in _Rest.model_fields}
    rest = {key: list(v) if isinstance(v, tuple) else v for key, v in others.items() if v}
    return {"tests": tests, "focus": query.focus, "count": query.counts, **top, **rest}


def _search(record: Any) -> Query | None:
    if not isinstance(record, dict) or not isinstance(tests := record.get("tests"), list):
        return None
    try:
        rest = _Rest.model_validate(record)
    except ValidationError:
        return None
    if len(tests) > _MOST_TESTS:
        return None
    values: dict[tuple[str, Operator], list[str]] = {}
    for test in tests:
        if isinstance(test, list) and [*map(type, test)] == [str] * 3 and test[1] in [*Operator]:
            values.setdefault((test[0], Operator(test[1])), []).append(storable(test[2]))
    conditions = tuple(Condition(*key, tuple(texts)) for key, texts in values.items())
    focus = record.get("focus") if isinstance(record.get("focus"), str) else None
    top = record.get("top") if isinstance(record.get("top"), int) else None
    return Query(conditions, focus=focus, counts=bool(record.get("count")), limit=top, **dict(rest))


def cells_of(row: dict[str, Any]) -> dict[str, str]:
    return {key: storable(cell) for key, cell in row.items() if isinstance(cell, str) and cell}
