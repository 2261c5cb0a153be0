"""Reads the body that Rasa posts to an NLG server."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nlg_plugin.errors import NlgError

_MOST_VALUES = 50


@dataclass(frozen=True)
class Turn:
    """`seed` is the same for the same request, and moves on by one with each user message."""

    response: str
    text: str = ""
    intent: str | None = None
    entities: Mapping[str, list[Any]] = field(default_factory=dict)
    slots: Mapping[str, Any] = field(default_factory=dict)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    channel: str | None = None
    seed: int = 0

    def fresh(self, name: str) -> tuple[str, ...]:
        """The values given in this turn: an action's argument, else the message's entities."""
        return _texts(self.arguments.get(name)) or _texts(self.entities.get(name))

    def remembered(self, name: str) -> tuple[str, ...]:
        return _texts(self.slots.get(name))


def read_turn(body: object) -> Turn:
    """Only the response's name is required; Rasa versions differ in the rest."""
    request = _as(dict, body)
    response = request.get("response", request.get("template"))  # `template` up to Rasa 2.3
    if not isinstance(response, str):
        raise NlgError("the body must be a JSON object with a `response` name, as Rasa sends it")
    tracker = _as(dict, request.get("tracker"))
    message = _as(dict, tracker.get("latest_message"))
    entities: dict[str, list[Any]] = {}
    for entity in _as(list, message.get("entities")):
        if name := _as(str, _as(dict, entity).get("entity")):
            entities.setdefault(name, []).append(entity.get("value"))
    said = sum(_as(dict, e).get("event") == "user" for e in _as(list, tracker.get("events")))
    return Turn(
        response=response,
        text=storable(_as(str, message.get("text"))),
        intent=_as(str, _as(dict, message.get("intent")).get("name")) or None,
        entities=entities,
        slots=_as(dict, tracker.get("slots")),
        arguments=_as(dict, request.get("arguments")),
        channel=_as(str, _as(dict, request.get("channel")).get("name")) or None,
        seed=zlib.crc32(ascii(tracker.get("sender_id")).encode()) + said,
    )


def storable(text: str) -> str:
    """JSON and shells can carry NUL and half a surrogate pair, which databases refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _as(kind: type, value: object) -> Any:
    return value if isinstance(value, kind) else kind()


def _texts(value: object) -> tuple[str, ...]:
    """Distinct values as cell text. Two extractors give each entity twice."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, float) and item.is_integer():
            texts.append(str(int(item)))
        elif isinstance(item, str | int | float):
            texts.append(storable(str(item)).strip())
    return tuple(dict.fromkeys(filter(None, texts)))[:_MOST_VALUES]
