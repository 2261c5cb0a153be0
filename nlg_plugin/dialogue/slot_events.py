"""Tells from a tracker's events who set each slot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from nlg_plugin.dialogue.flow_stack import commands_of
from nlg_plugin.dialogue.history import MOST_EVENTS, applied_backwards
from nlg_plugin.dialogue.texts import texts_of

_REQUESTED = "requested_slot"
_FROM_OUTSIDE = ("LLM", "CommandPayloadReader", "A2A_CLIENT")  # Rasa Pro's `filled_by`


class Setter(Enum):
    USER = auto()  # a mapping, from the user's words
    FORM = auto()  # the same, in answer to a form
    COMMAND = auto()  # a command of Rasa Pro, made from the user's words or payload
    COPY = auto()  # an action, with the value of the message's entity of that name
    CODE = auto()


@dataclass(frozen=True)
class SlotEvents:
    """`setters` is for each slot's last value that was not empty. A slot that was only carried
    over has none.

    `from_code` is the last value that an action gave it, even an empty one.
    """

    setters: Mapping[str, Setter]
    from_code: Mapping[str, Any]
    entities: frozenset[str]  # the names of those in any message


def read_slot_events(events: Sequence[Any]) -> SlotEvents:
    every = [
        event for event in events[-MOST_EVENTS:] if isinstance(event, dict) and "event" in event
    ]
    setters, from_code = _replay(reversed(list(applied_backwards(events))))
    ever = _replay(every)[0]
    said = (event for event in every if event["event"] == "user")
    names = frozenset(name for event in said for name, _ in _entities(event) or ())
    # A reset or a new session empties a slot, and does not make it the user's.
    # Nor does carrying it over make a command's value the developer's.
    lasting = {name: s for name, s in ever.items() if s in (Setter.CODE, Setter.COMMAND)}
    return SlotEvents(lasting | setters, from_code, names)


def _replay(events: Iterable[dict[str, Any]]) -> tuple[dict[str, Setter], dict[str, Any]]:
    setters: dict[str, Setter] = {}
    from_code: dict[str, Any] = {}
    message: dict[str, Any] = {}
    last, requested, action = None, None, None
    for event in events:
        kind, name, value = event["event"], event.get("name"), event.get("value")
        if kind in ("user", "action"):
            action = name
        if kind == "user":
            message, last = event, kind
        elif kind in ("action", "bot") and name != "action_extract_slots":
            last = "action"
        elif kind == "session_started":
            last = None
        elif kind == "slot" and name == _REQUESTED:
            requested = value
        elif kind == "slot" and isinstance(name, str) and last:
            setter = _setter(name, value, message, requested, follows_message=last == "user")
            # These only check a collected value, and may write it back in another form.
            is_checked = action in ("action_run_slot_rejections", f"validate_{name}")
            was_commanded = is_checked and setters.get(name) is Setter.COMMAND
            if was_commanded or _is_commanded(event, message):
                setter = Setter.COMMAND
            if texts_of(value):
                setters[name] = setter
            if setter in (Setter.CODE, Setter.COPY) and (texts_of(value) or name in from_code):
                from_code[name] = value
    return setters, from_code


def _is_commanded(event: dict[str, Any], message: dict[str, Any]) -> bool:
    """Where the event does not say, or names NLU, the message's commands tell."""
    if (filled_by := event.get("filled_by", "NLU")) != "NLU":
        return filled_by in _FROM_OUTSIDE
    parsed = message.get("parse_data")
    commands = commands_of(parsed.get("commands"), "set slot") if isinstance(parsed, dict) else ()
    texts = texts_of(event.get("value"))
    return any(
        c.get("name") == event["name"] and texts_of(c.get("value")) == texts for c in commands
    )


def _setter(
    name: str, value: Any, message: dict[str, Any], requested: Any, *, follows_message: bool
) -> Setter:
    """Rasa runs the mappings straight after a message, and logs no action for that."""
    if requested == name:
        return Setter.FORM
    entities, texts = _entities(message), set(texts_of(value))
    if not follows_message:
        same_name = [value for entity, value in entities or () if entity == name]
        return Setter.COPY if texts and texts <= {*texts_of(same_name)} else Setter.CODE
    words = [message.get("text"), *(value for _, value in entities or ())]
    if entities is not None and not texts <= {t for word in words for t in texts_of(word, None)}:
        return Setter.CODE  # a custom mapping
    return Setter.FORM if requested else Setter.USER


def _entities(message: dict[str, Any]) -> list[tuple[str, Any]] | None:
    """None if the event does not list them."""
    parsed = message.get("parse_data")
    listed = parsed.get("entities") if isinstance(parsed, dict) else None
    if not isinstance(listed, list):
        return None
    sound = (e for e in listed if isinstance(e, dict) and isinstance(e.get("entity"), str))
    return [(entity["entity"], entity.get("value")) for entity in sound]
