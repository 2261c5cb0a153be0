"""Rasa Pro's side of a conversation. The requests follow its source; none was recorded from it."""

import json

from nlg_plugin.rasa.protocol import read_turn


def frame(flow, frame_type="regular", **more):
    kind = flow if flow.startswith("pattern_") else "flow"
    return {"flow_id": flow, "step_id": "START", "type": kind, "frame_type": frame_type, **more}


class Flows:
    def __init__(self, pipeline, *slots):
        self.pipeline, self.slots = pipeline, dict.fromkeys(slots)
        self.events, self.stack, self.message = [], [], {}
        self.channel = None

    def hear(self, text, start=None, by="LLM", intent=None, entities=(), **slots):
        """`start` and `slots` are the commands that were made of the text."""
        commands = [{"command": "set slot", "name": n, "value": v} for n, v in slots.items()]
        if start:
            commands.append({"command": "start flow", "flow": start})
            self.stack = [frame(start)]
        self.message = {"text": text, "intent": {"name": intent}, "entities": [*entities]}
        self.message["commands"] = commands
        self.events += [
            {"event": "action", "name": "action_listen"},
            {"event": "user", "text": text, "parse_data": self.message},
        ]
        return self._set(slots, by)

    def act(self, **slots):
        self.events.append({"event": "action", "name": "action_set"})
        return self._set(slots, "CUSTOM")

    def click(self, reply, title):
        [payload] = [button["payload"] for button in reply["buttons"] if button["title"] == title]
        assert payload.startswith("/SetSlots(") and len(payload.encode()) <= 64
        slot, value = payload.removeprefix("/SetSlots(").removesuffix(")").split("=")
        assert slot in self.slots and not {*"(),"} & {*value}
        return self.hear(payload, by="CommandPayloadReader", **{slot: value.strip()})

    def utter(self, response="utter_kb", **arguments):
        tracker = {"latest_message": self.message, "slots": self.slots}
        tracker |= {"events": self.events, "stack": self.stack}
        request = {"response": response, "arguments": arguments, "tracker": tracker}
        request["channel"] = {"name": self.channel}
        reply = self.pipeline.respond(read_turn(json.loads(json.dumps(request))))
        self.events += [
            {"event": "action", "name": response},
            {"event": "bot", "text": reply.get("text"), "metadata": {"nlg": reply.get("nlg")}},
        ]
        return reply

    def _set(self, slots, by):
        self.slots |= slots
        for name, value in slots.items():
            self.events.append({"event": "slot", "name": name, "value": value, "filled_by": by})
        return self
