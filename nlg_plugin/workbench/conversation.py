"""Rasa's side of a conversation that is tried or replayed: it keeps the tracker."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from nlg_plugin.dialogue.filling import FilledBy
from nlg_plugin.dialogue.turn import COMMAND, Turn
from nlg_plugin.pipeline import Body, Pipeline
from nlg_plugin.rasa.protocol import read_turn
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.specs import Step


class Conversation:
    def __init__(self, pipeline: Pipeline, events: Sequence[Json] = ()) -> None:
        self._pipeline, self.events = pipeline, list(events)

    def say(self, step: Step) -> Turn:
        """Adds the user's message, and gives the request that Rasa would then make."""
        response, intent, named = self._understood(step)
        entities = [
            {"entity": name, "value": value, **({"role": role} if role else {})}
            for key, value in named.items()
            for name, _, role in [key.partition(":")]
        ]
        self._set_by_code(step.slots)
        parsed = {"intent": {"name": intent}, "entities": entities}
        self.events.append({"event": "action", "name": "action_listen"})
        self.events.append({"event": "user", "text": step.user, "parse_data": parsed})
        declared = self._pipeline.domain.declared.slots
        for name, value in named.items():
            is_mapped = declared.get(name) is FilledBy.USER if declared else ":" not in name
            if is_mapped and name not in step.slots and not name.startswith("nlg_"):
                self.events.append({"event": "slot", "name": name, "value": value})
        tracker = {
            "sender_id": "workbench",
            "latest_message": {"text": step.user, **parsed},
            "slots": {e.get("name"): e.get("value") for e in self._slot_events()},
            "stack": [{"type": "flow", "flow_id": step.flow}] if step.flow else [],
            "events": list(self.events),
        }
        return read_turn({"response": response, "tracker": tracker})

    def hear(self, turn: Turn, body: Body) -> None:
        """Adds the reply as it would come back over HTTP."""
        record = json.loads(json.dumps(body.get("nlg"), default=str))
        self.events.append({"event": "action", "name": turn.response})
        self.events.append({"event": "bot", "metadata": {"nlg": record}})

    def _understood(self, step: Step) -> tuple[str, str | None, dict[str, Any]]:
        """A button's payload names its own intent and entities."""
        if not (payload := COMMAND.match(step.user)):
            return step.response, step.intent, step.entities
        intent, entities = payload[1], {}
        with suppress(ValueError, RecursionError):
            entities = json.loads(payload[2] or "{}")
        taking = [rule.response for rule in self._pipeline.rules.rules if intent in rule.intents]
        return (
            step.response if not taking or step.response in taking else taking[0],
            intent,
            entities,
        )

    def _set_by_code(self, slots: dict[str, str]) -> None:
        were = {e.get("name"): e.get("value") for e in self._slot_events() if e.get("by_code")}
        for name, value in (dict.fromkeys(were) | slots).items():
            if were.get(name) != value:
                self.events.append({"event": "action", "name": "action_set_slots"})
                self.events.append({"event": "slot", "name": name, "value": value, "by_code": True})

    def _slot_events(self) -> list[Json]:
        return [event for event in self.events if event.get("event") == "slot"]
