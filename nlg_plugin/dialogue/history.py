"""Finds in a tracker's events what the bot last spoke of. The server itself keeps no state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nlg_plugin.english.user_text import storable

_FORGETTING = ("restart", "session_started", "reset_slots")
_MOST_ROWS = 50


@dataclass(frozen=True)
class Search:
    """What an earlier reply looked for. Each test is a column, an operator and a value."""

    tests: tuple[tuple[str, str, str], ...] = ()
    focus: str | None = None
    count: bool = False


@dataclass(frozen=True)
class Spoken:
    """The rows of an earlier reply. With `pending`, it asked which of them that was wanted for."""

    rows: tuple[dict[str, str], ...] = ()
    table: str | None = None
    pending: str | None = None
    search: Search | None = None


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
    for event in _applied_backwards(events):
        kind = event.get("event")
        if kind == "user" and this_turn is None:
            this_turn = frozenset(slots)
        elif kind == "slot" and isinstance(event.get("name"), str):
            slots.add(event["name"])
        elif kind == "bot" and this_turn is not None and (spoken := _spoken(event)):
            break
    return History(spoken, this_turn or frozenset(), frozenset(slots))


def _applied_backwards(events: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """Undone turns stay in the tracker, before a `rewind`; and undone actions before an `undo`."""
    undoing: list[str] = []
    for event in reversed(events):
        kind = event.get("event") if isinstance(event, dict) else None
        if kind in _FORGETTING[:2] or (kind in _FORGETTING and not undoing):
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
    return Spoken(tuple(map(cells_of, rows)), table, pending, _search(record.get("search")))


def _search(record: Any) -> Search | None:
    if not isinstance(record, dict) or not isinstance(tests := record.get("tests"), list):
        return None
    sound = (t for t in tests[:_MOST_ROWS] if isinstance(t, list) and [*map(type, t)] == [str] * 3)
    focus = record.get("focus") if isinstance(record.get("focus"), str) else None
    return Search(tuple((c, o, storable(v)) for c, o, v in sound), focus, bool(record.get("count")))


def cells_of(row: dict[str, Any]) -> dict[str, str]:
    return {key: storable(cell) for key, cell in row.items() if isinstance(cell, str) and cell}
