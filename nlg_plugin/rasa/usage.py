"""What a bot's files show that Rasa will ask for: responses, and the slots that flows collect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from nlg_plugin.rasa.project_files import Document

# The responses of Rasa Pro 3.21's patterns. It adds them to the domain when it trains.
BUILT_IN = frozenset(
    f"utter_{name}"
    for name in """
    agent_busy ask_continue_conversation ask_continue_interrupted_flow_confirmation ask_csat_score
    ask_interrupted_flow_to_continue ask_rephrase ask_still_there boolean_slot_rejection
    can_do_something_else cannot_handle categorical_slot_rejection clarification_no_options_rasa
    clarification_options_rasa closing_words corrected_previous_input csat_thank_you_satisfied
    csat_thank_you_unsatisfied float_slot_rejection flow_cancelled_rasa free_chitchat_response
    human_handoff_not_available inform_code_change inform_hangup internal_error_rasa
    no_knowledge_base no_relevant_answer_found skip_question_answer user_input_empty_error_rasa
    user_input_too_long_error_rasa
    """.split()
)


@dataclass(frozen=True)
class Usage:
    responses: set[str] = field(default_factory=set)
    flows: set[str] = field(default_factory=set)
    collected: dict[str, str] = field(default_factory=dict)  # a slot, and a flow that collects it
    intents: set[str] = field(default_factory=set)  # those with examples
    actions_after: dict[str, set[str]] = field(
        default_factory=dict
    )  # an intent, in rules and stories


def read_usage(documents: Sequence[Document], actions: set[str]) -> Usage:
    usage = Usage({name for name in actions if name.startswith("utter_")})
    for content in (document.content for document in documents):
        flows = content.get("flows")
        flows = flows if isinstance(flows, dict) else {}
        usage.flows.update(map(str, flows))
        for name, flow in flows.items():
            for step in _mappings(flow):
                if isinstance(slot := step.get("collect"), str):
                    usage.collected[slot] = str(name)
                    if "utter" not in step and f"action_ask_{slot}" not in actions:
                        usage.responses.add(f"utter_ask_{slot}")
        for step in _mappings([flows, content.get("rules"), content.get("stories")]):
            usage.responses.update(_texts(step, "action", "utter", opening="utter_"))
        for example in _mappings(content.get("nlu")):
            usage.responses.update(f"utter_{i}" for i in _texts(example, "intent") if "/" in i)
            usage.intents.update(_texts(example, "intent"))
        for story in _mappings([content.get("rules"), content.get("stories")]):
            _follow(story.get("steps"), usage.actions_after)
        for intent in _mappings(content.get("intents")):
            for name, settings in intent.items():
                if isinstance(settings, dict) and settings.get("is_retrieval_intent"):
                    usage.responses.add(f"utter_{name}")
        mappings = _mappings(content.get("slots"))
        if flows or any(mapping.get("type") == "from_llm" for mapping in mappings):
            usage.responses.update(BUILT_IN)
    return usage


def _follow(steps: Any, actions_after: dict[str, set[str]]) -> None:
    heard: list[str] = []
    for step in steps if isinstance(steps, list) else ():
        parts = list(_mappings(step))  # an `or` has several
        heard = [intent for part in parts for intent in _texts(part, "intent")] or heard
        for intent in heard:
            actions = actions_after.setdefault(intent, set())
            actions.update(action for part in parts for action in _texts(part, "action"))


def _texts(mapping: dict[Any, Any], *keys: str, opening: str = "") -> list[str]:
    """A name that a template makes is not known until it runs."""
    values = (mapping.get(key) for key in keys)
    return [v for v in values if isinstance(v, str) and v.startswith(opening) and "{" not in v]


def _mappings(value: Any) -> Iterator[dict[Any, Any]]:
    """At any depth, since steps branch."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _mappings(item)
