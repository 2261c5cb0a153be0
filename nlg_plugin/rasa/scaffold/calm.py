"""The files that differ in a project with flows, for Rasa Pro."""

from collections.abc import Mapping, Sequence
from typing import Any

from nlg_plugin.dialogue.flow_choices import CHOICE_SLOT, CHOICES_KEY
from nlg_plugin.english.grammar import join_list

FILES = (
    "nlg_rules.yml", "domain.yml", "config.yml", "credentials.yml", "endpoints.yml",
    "data/flows.yml", "actions/__init__.py", "actions/asking_back.py",
)  # fmt: skip

_MOST_SUBJECTS = 60
_SMALL_TALK = {
    "greet": "Greet a user who only says hello.",
    "thank": "Reply to a user who only says thanks.",
    "goodbye": "Say goodbye to a user who is leaving.",
    "help": "Explain what the user can ask, with examples.",
    "human": "Reply to a user who wants to speak to a person.",
}

_ACTIONS = f'''\
"""Lets a flow wait when nlg-plugin asks back, since a response cannot set a slot."""

from rasa_sdk import Action
from rasa_sdk.events import SlotSet


def has_just_asked(tracker):
    said = (event for event in reversed(tracker.events) if event["event"] in ("user", "bot"))
    last = next(said, {{}})
    record = (last.get("metadata") or {{}}).get("nlg") if last.get("event") == "bot" else None
    return "{CHOICES_KEY}" in (record or {{}})


class NoteAskingBack(Action):
    def name(self):
        return "action_nlg_asked"

    def run(self, dispatcher, tracker, domain):
        return [SlotSet("nlg_asked", has_just_asked(tracker))]


class AskChoice(Action):
    def name(self):
        return "action_ask_{CHOICE_SLOT}"

    def run(self, dispatcher, tracker, domain):
        if not has_just_asked(tracker):
            dispatcher.utter_message(text="Which of those do you mean?")
        return []
'''


def files(
    shared: Mapping[str, dict[str, Any]], topics: Sequence[str], labels: Sequence[str]
) -> dict[str, Any]:
    """`shared` are those of a project with intents. Rasa's LLM reads the flows' descriptions."""
    about, details = (join_list(list(names)[:_MOST_SUBJECTS]) for names in (topics, labels))
    description = f"Answer any question or follow-up about {about}, such as one on {details}."
    small_talk = {
        name: _flow(text, [{"action": f"utter_{name}"}]) for name, text in _SMALL_TALK.items()
    }
    return {
        "nlg_rules.yml": shared["nlg_rules.yml"],
        "domain.yml": {
            "version": "3.1",
            "slots": {
                "nlg_asked": {"type": "bool", "mappings": [{"type": "controlled"}]},
                CHOICE_SLOT: {"type": "text", "mappings": [{"type": "from_llm"}]},
            },
            "actions": ["action_nlg_asked", f"action_ask_{CHOICE_SLOT}"],
            "responses": shared["domain.yml"]["responses"],
        },
        "config.yml": {
            **shared["config.yml"],
            "pipeline": [
                {"name": "CompactLLMCommandGenerator", "flow_retrieval": {"active": False}}
            ],
            "policies": [{"name": "FlowPolicy"}],
        },
        "credentials.yml": shared["credentials.yml"],
        "endpoints.yml": {
            **shared["endpoints.yml"],
            "action_endpoint": {"actions_module": "actions"},
        },
        "data/flows.yml": {"flows": {"ask_table": _flow(description, _answering()), **small_talk}},
        "actions/__init__.py": "",
        "actions/asking_back.py": _ACTIONS,
    }


def _flow(description: str, steps: list[dict[str, Any]]) -> dict[str, Any]:
    # Rasa renders a description as a template, so a header's braces must not reach it.
    plain = description.replace("{", "(").replace("}", ")")
    return {"description": plain, "run_pattern_completed": False, "steps": steps}


def _answering() -> list[dict[str, Any]]:
    waiting = {
        "collect": CHOICE_SLOT,
        "description": "The option that the user picks, or else their whole message.",
        "ask_before_filling": True,
        "next": "answer",
    }
    return [
        {"id": "answer", "action": "utter_answer"},
        {
            "action": "action_nlg_asked",
            "next": [{"if": "slots.nlg_asked", "then": [waiting]}, {"else": "END"}],
        },
    ]
