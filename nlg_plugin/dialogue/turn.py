"""Reads the body that Rasa posts to an NLG server."""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nlg_plugin.dialogue.history import History, cells_of, read_history
from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError

# The entities of our own buttons: the cells of the chosen row, and the column that was asked for.
PICKED_ROW, PICKED_COLUMN = "nlg_row", "nlg_column"

_MOST_VALUES = 50
_COMMAND = re.compile(r"(?:/|EXTERNAL: )([^\s{@]+)[^{]*(\{.*\})?", re.DOTALL)


@dataclass(frozen=True)
class Turn:
    """`entities` holds each value under its entity's name, and under `(name, role)`."""

    response: str
    text: str = ""
    intent: str | None = None
    entities: Mapping[str | tuple[str, str], list[Any]] = field(default_factory=dict)
    slots: Mapping[str, Any] = field(default_factory=dict)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    channel: str | None = None
    sender: str = ""
    events: Sequence[Any] = ()

    @cached_property
    def history(self) -> History:
        return read_history(self.events)

    @cached_property
    def seed(self) -> int:
        """The same for the same request, and one more with each user message."""
        said = sum(isinstance(e, dict) and e.get("event") == "user" for e in self.events)
        return zlib.crc32(self.sender.encode()) + said

    @cached_property
    def question(self) -> str:
        """The user's words. A click has none, so its intent and its values stand in."""
        if not (command := _COMMAND.match(self.text)):
            return self.text
        names = [n for n in self.entities if isinstance(n, str) and not n.startswith("nlg_")]
        values = (text for name in names for text in texts_of(self.entities[name]))
        return " ".join([command[1].replace("_", " ").lower(), *values])

    @property
    def picked_row(self) -> dict[str, str]:
        return cells_of(_as(dict, self._picked(PICKED_ROW)))

    @property
    def picked_column(self) -> str:
        return str(_as(str, self._picked(PICKED_COLUMN)))

    def fresh(self, name: str, role: str | None = None) -> tuple[str, ...]:
        """The values given in this turn: an action's argument, else the message's entities."""
        entities = self.entities.get((name, role) if role else name)
        return texts_of(self.arguments.get(role or name)) or texts_of(entities)

    def remembered(self, name: str) -> tuple[str, ...]:
        return texts_of(self.slots.get(name))

    def _picked(self, name: str) -> Any:
        """From the click's own text: Rasa drops entities that the domain does not list."""
        command = _COMMAND.match(self.text) if name in self.text else None
        try:
            return (
                json.loads(command[2])[name] if command and command[2] else self.entities[name][0]
            )
        except (ValueError, RecursionError, KeyError):
            return None


def read_turn(body: object) -> Turn:
    """Only the response's name is required; Rasa versions differ in the rest."""
    request = _as(dict, body)
    response = request.get("response", request.get("template"))  # `template` up to Rasa 2.3
    if not isinstance(response, str):
        raise NlgError("the body must be a JSON object with a `response` name, as Rasa sends it")
    tracker = _as(dict, request.get("tracker"))
    message = _as(dict, tracker.get("latest_message"))
    entities: dict[str | tuple[str, str], list[Any]] = {}
    for entity in _as(list, message.get("entities")):
        if name := _as(str, _as(dict, entity).get("entity")):
            role = _as(str, entity.get("role"))
            for key in (name, (name, role)) if role else (name,):
                entities.setdefault(key, []).append(entity.get("value"))
    sender = tracker.get("sender_id")
    return Turn(
        response=response,
        text=storable(_as(str, message.get("text"))),
        intent=_as(str, _as(dict, message.get("intent")).get("name")) or None,
        entities=entities,
        slots=_as(dict, tracker.get("slots")),
        arguments=_as(dict, request.get("arguments")),
        channel=_as(str, _as(dict, request.get("channel")).get("name")) or None,
        sender=ascii(sender if isinstance(sender, str | int) else None),
        events=_as(list, tracker.get("events")),
    )


def _as(kind: type, value: object) -> Any:
    return value if isinstance(value, kind) else kind()


def texts_of(value: object) -> tuple[str, ...]:
    """Distinct values as cell text. Two extractors give each entity twice."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, float) and item.is_integer():
            texts.append(str(int(item)))
        elif isinstance(item, str | int | float):
            texts.append(storable(str(item)).strip())
    return tuple(dict.fromkeys(filter(None, texts)))[:_MOST_VALUES]
