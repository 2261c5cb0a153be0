"""Buttons: those that answer our own questions, and those that a rule adds."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence

from nlg_plugin.dialogue import flow_choices, set_slots
from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.turn import PICKED_COLUMN, PICKED_ROW, Turn
from nlg_plugin.planning.message import Button
from nlg_plugin.profile.frame import Frame
from nlg_plugin.query.query import Operator, Row
from nlg_plugin.rules.rule import Rule


def choice(
    title: str, row: Mapping[str, str], focus: str | None, access: Access, turn: Turn
) -> Button:
    """Asks the same intent again. The payload holds all that a later answer needs."""
    if in_flow := flow_choices.payload(flow_choices.Choice(title, row, focus), access, turn):
        return {"title": " ".join(title.split()), "payload": in_flow}
    named = {
        hole.name: row[hole.column]
        for hole in access.open_holes
        if hole.operator is Operator.IS
        and hole.takes_entity
        and not hole.role
        and hole.column in row
    }
    column = {PICKED_COLUMN: focus} if focus else {}
    entities = json.dumps({**named, PICKED_ROW: row, **column}, ensure_ascii=False)
    intent = turn.intent or next(iter(access.rule.intents), "inform")
    return {"title": " ".join(title.split()), "payload": f"/{intent}{entities}"}


def of_rule(
    rule: Rule,
    columns: Sequence[str],
    rows: Sequence[Row],
    widen: Callable[[Row, list[str]], Row | None],
    sent_keys: Mapping[str, str] | None = None,
) -> Iterator[Button]:
    """A button with placeholders is made for each row that has their values.

    `sent_keys` has the key of each column's cell for a payload, if that is not what is shown.
    """
    seen, keys = [], [(sent_keys or {}).get(column, column) for column in columns]
    for texts in rule.buttons:
        title, payload = (Frame.parse(text, columns) for text in texts)
        used = [*(columns[index] for index in title.plan), *(keys[index] for index in payload.plan)]
        for row in [widen(row, used) for row in rows] if used else [{}]:
            if row is not None and all(row.get(key) for key in used):
                cells = [row.get(column) or "" for column in columns]
                stored = [row.get(key) or "" for key in keys]
                # In a command, a value stands between JSON's quotes.
                escaped = [json.dumps(cell, ensure_ascii=False)[1:-1] for cell in stored]
                sent = (
                    escaped if texts[1].startswith("/") else [cell.lstrip("/") for cell in stored]
                )
                if set_slots.is_payload(texts[1]):
                    sent = [set_slots.as_value(cell) for cell in stored]
                button = {
                    "title": title.join(cells.__getitem__),
                    "payload": payload.join(sent.__getitem__),
                }
                if button not in seen:
                    seen.append(button)
                    yield button
