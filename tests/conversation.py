"""Rasa's side of a conversation: it keeps the tracker and sends it with each turn."""

import json

from nlg_plugin.rasa.protocol import read_turn


class InProcess:
    def __init__(self, pipeline):
        self.pipeline = pipeline

    def respond(self, request):
        return self.pipeline.respond(read_turn(request))


class Conversation:
    def __init__(self, *pipelines):
        self.pipelines, self.events, self.slots = pipelines, [], {}

    def say(self, text, response="utter_kb", arguments=None, roles=(), fills=True, **entities):
        """Entities fill slots of their own names, as a `from_entity` mapping does, if `fills`."""
        listed = [
            {"entity": name, "value": value}
            for name, values in entities.items()
            for value in (values if isinstance(values, list) else [values])
        ]
        listed += [{"entity": name, "role": role, "value": value} for name, role, value in roles]
        self.events += [
            {"event": "action", "name": "action_listen"},
            {"event": "user", "text": text},
        ]
        for name, value in entities.items() if fills else ():
            self.slots[name] = value
            self.events.append({"event": "slot", "name": name, "value": value})
        message = {"text": text, "intent": {"name": "ask"}, "entities": listed}
        tracker = {"latest_message": message, "slots": self.slots, "events": self.events}
        request = {"response": response, "arguments": arguments or {}, "tracker": tracker}
        pipeline = self.pipelines[
            sum(e["event"] == "user" for e in self.events) % len(self.pipelines)
        ]
        reply = json.loads(json.dumps(pipeline.respond(json.loads(json.dumps(request)))))
        self.events.append({"event": "action", "name": response})
        self.events.append({"event": "bot", "metadata": {"nlg": reply.get("nlg")}})
        return reply

    def set_slot(self, name, value):
        """As a custom action does."""
        self.slots[name] = value
        self.events += [
            {"event": "action", "name": "action_set"},
            {"event": "slot", "name": name, "value": value},
        ]
        return self

    def text(self, *arguments, **options):
        return self.say(*arguments, **options)["text"]

    def click(self, reply, title, response="utter_kb"):
        [payload] = [button["payload"] for button in reply["buttons"] if button["title"] == title]
        return self.say(payload, response)
