"""Tells from a tracker's events who set each slot."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from nlg_plugin.dialogue.flow_stack import commands_of
from nlg_plugin.dialogue.history import MOST_EVENTS, applied_backwards
from nlg_plugin.dialogue.texts import texts_of

_REQUESTED = "requested_slot"
_CUSTOM = "CUSTOM"  # Rasa Pro's `filled_by` for the developer's action
_CHECKING = ("action_run_slot_rejections", "action_validate_slot_mappings")
# Between these, a sub-agent's LLM sets slots.
_AGENT_STARTS = ("agent_started", "agent_resumed")
_AGENT_STOPS = ("agent_completed", "agent_cancelled", "agent_interrupted")
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")


class Setter(Enum):
    USER = auto()  # a mapping, from the user's words
    FORM = auto()  # the same, in answer to a form
    COMMAND = auto()  # a command of Rasa Pro, made from the user's words or payload
    COPY = auto()  # an action, with the value of the message's entity of that name
    CODE = auto()


_BY_CODE = (Setter.CODE, Setter.COPY)


@dataclass(frozen=True)
class SlotEvents:
    """`setters` is for each slot's last value that was not empty.

    `from_code` is the last value that an action gave it, even an empty one. The slots in
    `untraced` hold a value that was set before the first event that Rasa sent.
    """

    setters: Mapping[str, Setter]
    from_code: Mapping[str, Any]
    entities: frozenset[str]  # the names of those in any message
    untraced: frozenset[str]
    is_from_pro: bool

    def may_be_commanded(self, slot: str) -> bool:
        """Rasa Pro carries a slot into a new session without saying who filled it."""
        return self.is_from_pro and slot in self.untraced


def read_slot_events(events: Sequence[Any], slots: Iterable[str], *, has_stack: bool) -> SlotEvents:
    every = [
        event for event in events[-MOST_EVENTS:] if isinstance(event, dict) and "event" in event
    ]
    ever = list(_replay(every, {}))
    # What began the session is traced through the earlier ones, if the tracker has them.
    traced = {id(event): setter for event, setter in ever}
    setters: dict[str, Setter] = {}
    from_code: dict[str, Any] = {}
    is_from_pro = has_stack or any(map(_is_pros, every))
    is_cut = is_from_pro and all(event["event"] != "session_started" for event in every)
    untraced = set(slots if is_cut else ())
    for event, setter in _replay(reversed(list(applied_backwards(events))), traced):
        name, value = event["name"], event.get("value")
        if not setter:
            untraced.add(name)
            continue
        untraced.discard(name)
        if texts_of(value):
            setters[name] = setter
        if setter in _BY_CODE and (texts_of(value) or name in from_code):
            from_code[name] = value
    said = (event for event in every if event["event"] == "user")
    names = frozenset(name for event in said for name, _ in _entities(event) or ())
    # A reset or a new session empties a slot, and does not make it the user's.
    last = {e["name"]: setter for e, setter in ever if setter and texts_of(e.get("value"))}
    lasting = {name: s for name, s in last.items() if s in (Setter.CODE, Setter.COMMAND)}
    return SlotEvents(lasting | setters, from_code, names, frozenset(untraced), is_from_pro)


def _is_pros(event: dict[str, Any]) -> bool:
    return "filled_by" in event or event["event"] == "stack" or _commands(event) is not None


def _replay(
    events: Iterable[dict[str, Any]], traced: Mapping[int, Setter | None]
) -> Iterator[tuple[dict[str, Any], Setter | None]]:
    """Each event that sets a slot, with who did. A value that is carried over keeps its setter."""
    origins: dict[tuple[str, tuple[str, ...]], Setter] = {}
    commanded: set[str] = set()
    message: dict[str, Any] = {}
    last, requested, action, agent_runs = None, None, None, False
    for event in events:
        kind, name, value = event["event"], event.get("name"), event.get("value")
        if kind in ("user", "action"):
            action = name
        if kind == "user":
            message, last = event, kind
        elif kind in ("action", "bot") and name != "action_extract_slots":
            last = "action"
        elif kind == "session_started":
            last, action, message, agent_runs = None, None, {}, False
        elif kind in _AGENT_STARTS or kind in _AGENT_STOPS:
            agent_runs = kind in _AGENT_STARTS
        elif kind == "slot" and name == _REQUESTED:
            requested = value
        elif kind == "slot" and isinstance(name, str):
            is_custom, texts = event.get("filled_by") == _CUSTOM, texts_of(value, None)
            # These only check a collected value, and may write it back in another form.
            is_checked = action in (*_CHECKING, f"validate_{name}") and name in commanded
            setter: Setter | None
            if is_checked or _is_commanded(event, message) or (agent_runs and not is_custom):
                setter = Setter.COMMAND
            elif last:
                setter = _setter(name, value, message, requested, follows_message=last == "user")
                if setter in _BY_CODE and event.get("filled_by") == "NLU":
                    setter = Setter.COMMAND  # an intent's mapping, or a value in another form
            else:
                origin = origins.get((name, texts), Setter.CODE if is_custom else None)
                setter = traced.get(id(event), origin)
            if setter and texts:
                origins[name, texts] = Setter.USER if setter is Setter.FORM else setter
                (commanded.add if setter is Setter.COMMAND else commanded.discard)(name)
            yield event, setter


def _is_commanded(event: dict[str, Any], message: dict[str, Any]) -> bool:
    """Where the event does not say, or names NLU, the message's commands tell."""
    if (filled_by := event.get("filled_by")) not in (None, "NLU"):
        return bool(filled_by != _CUSTOM)
    commands = _commands(message)
    corrections = (c.get("corrected_slots") for c in commands_of(commands, "correct slot"))
    corrected = [slot for listed in corrections if isinstance(listed, list) for slot in listed]
    texts = _coerced(event.get("value"))
    return any(
        isinstance(c, dict) and c.get("name") == event["name"] and _coerced(c.get("value")) == texts
        for c in (*commands_of(commands, "set slot"), *corrected)
    )


def _commands(message: dict[str, Any]) -> Any:
    parsed = message.get("parse_data")
    return parsed.get("commands") if isinstance(parsed, dict) else None


def _coerced(value: Any) -> list[str | float]:
    """Rasa gives a command's value the slot's type: "7.0" becomes 7, and "North" `north`."""
    texts = texts_of(value, None)
    return [float(text) if _NUMBER.fullmatch(text) else text.casefold() for text in texts]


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
