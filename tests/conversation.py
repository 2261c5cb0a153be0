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
        self.channel, self.intent = None, "ask"

    def say(self, text, response="utter_kb", arguments=None, roles=(), fills=True, **entities):
        """Entities fill slots of their own names, as a `from_entity` mapping does, if `fills`."""
        listed = [
            {"entity": name, "value": value}
            for name, values in entities.items()
            for value in (values if isinstance(values, list) else [values])
        ]
        listed += [{"entity": name, "role": role, "value": value} for name, role, value in roles]
        return self._send({"text": text}, listed, entities if fills else {}, response, arguments)

    def parsed(self, text, response, entities, arguments=None, **slots):
        """With entities as an extractor gives them, which the user's event then lists too."""
        event = {"text": text, "parse_data": {"entities": entities}}
        return self._send(event, entities, slots, response, arguments)

    def _send(self, event, listed, slots, response, arguments):
        self.events += [{"event": "action", "name": "action_listen"}, {"event": "user", **event}]
        for name, value in slots.items():
            self.slots[name] = value
            self.events.append({"event": "slot", "name": name, "value": value})
        message = {"text": event["text"], "intent": {"name": self.intent}, "entities": listed}
        tracker = {"latest_message": message, "slots": self.slots, "events": self.events}
        request = {"response": response, "arguments": arguments or {}, "tracker": tracker}
        request["channel"] = {"name": self.channel}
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
