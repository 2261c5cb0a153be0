"""Choices whose payloads a channel could not carry. The `nlg` key keeps them instead."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from nlg_plugin.dialogue.flow_stack import FlowStack
from nlg_plugin.dialogue.history import MOST_EVENTS, applied_backwards
from nlg_plugin.dialogue.turn import PICKED_ROW, Turn
from nlg_plugin.english.folding import fold
from nlg_plugin.english.user_text import storable
from nlg_plugin.rules.rule import RuleSet

_PAYLOAD = re.compile(r"(/[^\s{(]+)(\{.*\})", re.DOTALL)
_TYPED = re.compile(r"(?:(?:number|option|no\.?) |#)?(.+?)[.)!]?(?:,? please)?")
_LONGEST_TYPED = 200


def shortened(payload: str, most_bytes: int) -> tuple[str, str] | None:
    """A key to keep the payload under, and one that names only the key. None if neither fits.

    The rule's own entities stay if there is room, so that Rasa fills their slots.
    """
    if not (command := _PAYLOAD.fullmatch(payload)):
        return None
    key = hashlib.sha256(payload.encode()).hexdigest()[:8]
    named = {name: v for name, v in json.loads(command[2]).items() if not name.startswith("nlg_")}
    for entities in (named, {}):
        listed = json.dumps(
            {**entities, PICKED_ROW: key}, ensure_ascii=False, separators=(",", ":")
        )
        if len((short := command[1] + listed).encode()) <= most_bytes:
            return key, short
    return None


def asked_by(turn: Turn) -> dict[str, Any]:
    """What to answer a typed choice with. An action's arguments would not come again."""
    flows = {"flows": list(turn.stack.flows)} if turn.stack.flows else {}
    return {} if turn.arguments else {"response": turn.response, "intent": turn.intent, **flows}


def with_choice(turn: Turn, rules: RuleSet) -> Turn:
    """As if the whole payload had been sent. It then grants what any payload does, and no more."""
    if key := turn.picked_key:
        records = (_record(event) for event in reversed(turn.events[-MOST_EVENTS:]))
        kept = (payload for r in records for one, _, payload in _options(r) if one == key)
        return replace(turn, text=next(kept, turn.text))
    if len(turn.text) > _LONGEST_TYPED or turn.is_command:
        return turn
    events = applied_backwards(turn.events)
    earlier = dropwhile(lambda event: event["event"] != "user", events)
    next(earlier, None)
    record = _record(next((e for e in earlier if e["event"] in ("bot", "user")), None))
    if not record.get("typed") or not (payload := _typed(turn.text, record)):
        return turn
    chosen = replace(turn, text=payload, entities={}, listed=(), places={})
    # NLU can make little of "2", so Rasa may ask for its fallback, or for another rule's response.
    response, intent = record.get("response"), record.get("intent")
    is_ours = any(rule.response == turn.response and rule.table for rule in rules.rules)
    if isinstance(response, str) and not turn.arguments and not _has_replied(turn):
        if is_ours or turn.intent == "nlu_fallback":
            intent = intent if isinstance(intent, str) else None
            stack = _stack_when_asked(record, turn.stack)
            return replace(chosen, response=response, intent=intent, stack=stack)
    return chosen if is_ours else turn


def _stack_when_asked(record: dict[str, Any], stack: FlowStack) -> FlowStack:
    """A bare number may have started another flow, whose rule answers another question."""
    flows = record.get("flows")
    if not isinstance(flows, list) or flows == list(stack.flows):
        return stack
    return FlowStack([{"flow_id": flow, "frame_type": "call"} for flow in reversed(flows)])


def _has_replied(turn: Turn) -> bool:
    spoken = (e["event"] for e in applied_backwards(turn.events) if e["event"] in ("bot", "user"))
    return next(spoken, None) == "bot"


def _typed(text: str, record: dict[str, Any]) -> str | None:
    whole = fold(" ".join(text.split()))
    bare = match[1] if (match := _TYPED.fullmatch(whole)) else whole
    # Any other payload works by the slot that Rasa sets on a click. Its title works without.
    options = [
        (k, title, p if _PAYLOAD.fullmatch(p) else title) for k, title, p in _options(record)
    ]
    by_title = [payload for _, title, payload in options if fold(title) in (whole, bare)]
    fitting = by_title or [payload for key, _, payload in options if fold(key) == bare]
    return fitting[0] if len(fitting) == 1 else None


def _record(event: Any) -> dict[str, Any]:
    found = event if isinstance(event, dict) and event.get("event") == "bot" else None
    for key in ("metadata", "nlg", "choices"):
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}


def _options(record: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each one's key, title and payload."""
    options = record.get("options")
    for option in options if isinstance(options, list) else ():
        if isinstance(option, list) and [*map(type, option)] == [str] * 3:
            yield option[0], storable(option[1]), storable(option[2])
