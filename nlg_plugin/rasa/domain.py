"""A Rasa domain's own responses, chosen and filled as Rasa does."""

import itertools
import json
import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from nlg_plugin.dialogue.filling import Declared, FilledBy
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.errors import NlgError
from nlg_plugin.rasa import jinja, predicates
from nlg_plugin.rasa.channels import markup
from nlg_plugin.rasa.placeholders import fill, map_strings
from nlg_plugin.rasa.project_files import Paths, read_documents
from nlg_plugin.rasa.usage import Usage, read_usage

logger = logging.getLogger(__name__)

Variation = dict[str, Any]

_LAST_RESORT = "utter_internal_error_rasa"  # what Rasa Pro says when no variation fits
_BY_CODE = ("custom", "controlled")  # the slot mappings that take nothing from the user
_FILLED = ("text", "image", "custom", "buttons", "attachment", "quick_replies")
# Rasa fails the whole action when a reply has any other type under these keys.
_TYPES = {"text": str, "image": str, "custom": dict, "attachment": dict, "metadata": dict}
_TYPES |= {"buttons": list, "quick_replies": list, "elements": list, "button_type": str}


@dataclass(frozen=True)
class Domain:
    responses: Mapping[str, list[Variation]] = field(default_factory=dict)
    names: Mapping[str, set[str]] = field(default_factory=dict)  # of intents, slots and so on
    declared: Declared = field(default_factory=Declared)
    usage: Usage = field(default_factory=Usage)

    def message(self, turn: Turn) -> dict[str, Any] | None:
        """None when no variation fits. The request's `id` is ignored: it is no random pick."""
        for name in (turn.response, _LAST_RESORT) if turn.response in self.responses else ():
            if variation := _pick(self.responses.get(name, []), turn):
                try:
                    return _filled(variation, turn, self.declared)
                except jinja.TemplateFailed as error:
                    logger.error("Could not render %r: %s; correct its template.", name, error)
        return None

    def always_has(self, response: str) -> bool:
        """Whether a variation fits on every channel and with any slots."""
        variations = self.responses.get(response, [])
        return any(v.get("condition") is None and v.get("channel") is None for v in variations)


def _pick(variations: list[Variation], turn: Turn) -> Variation | None:
    """In the language that the slot `language` names, where there is a translation."""
    conditional = [v for v in variations if _holds(v.get("condition"), turn.slots)]
    default = [v for v in variations if v.get("condition") is None]
    language = str(turn.slots.get("language"))
    for channel, group in itertools.product((turn.channel, None), (conditional, default)):
        if tier := [v for v in group if v.get("channel") == channel]:
            translated = [v for v in tier if language in v.get("translation", ())]
            return _translated(random.choice(translated or tier), language)
    return None


def _translated(variation: Variation, language: str) -> Variation:
    translated = dict(variation)
    if language in variation.get("translation", ()):
        translated["text"] = variation["translation"][language]
    if "buttons" in variation:
        translated["buttons"] = [
            {
                key: button.get("translation", {}).get(language, {}).get(key, value)
                for key, value in button.items()
                if key != "translation"
            }
            for button in variation["buttons"]
        ]
    return translated


def _filled(variation: Variation, turn: Turn, declared: Declared) -> dict[str, Any]:
    """Only `text` is read as markup, so only its values are escaped."""
    message = {key: value for key, value in variation.items() if key in _TYPES}
    for key in message.keys() & _FILLED:
        shown = markup.for_text(turn, declared) if key == "text" else turn
        filler = _rendered if _is_jinja(variation) else _formatted
        message[key] = filler(message[key], shown)
    return message


def _formatted(template: Any, turn: Turn) -> Any:
    return fill(template, {**turn.slots, **turn.arguments})


def _rendered(template: Any, turn: Turn) -> Any:
    values = {"context": turn.stack.context, "slots": turn.slots, **turn.slots, **turn.arguments}
    return map_strings(template, lambda text: jinja.render(text, values))


def _is_jinja(variation: Variation) -> bool:
    return bool(variation.get("metadata", {}).get("template") == "jinja")


def _holds(conditions: Any, slots: Mapping[str, Any]) -> bool:
    def equal(wanted: Any, actual: Any) -> bool:
        if isinstance(wanted, str) and isinstance(actual, str):
            return wanted.casefold() == actual.casefold()
        return bool(wanted == actual)

    if isinstance(conditions, str):
        return bool(conditions) and predicates.holds(conditions, slots)
    return bool(conditions) and all(equal(c.get("value"), slots.get(c["name"])) for c in conditions)


def read_domain(paths: Paths) -> Domain:
    """Each path is a YAML file, a folder of them, or a trained model's archive."""
    documents = read_documents(paths)
    domains = [document for document in documents if document.is_domain]
    responses = {}
    for file, document in domains:
        named = document.get("responses") or {}
        if not isinstance(named, dict):
            raise NlgError(f"{file}: `responses` must map each name to a list of variations")
        for name, variations in named.items():
            place = f"{file}: response {name!r}"
            if not isinstance(variations, list) or not all(isinstance(v, dict) for v in variations):
                raise NlgError(f"{place} must be a list of variations, such as `- text: Hello`")
            responses[str(name)] = [_sendable(variation, place) for variation in variations]
    names = _names(document.content for document in domains)
    slots: dict[str, FilledBy] = {}
    for name, filled_by in (slot for _, document in domains for slot in _slots(document)):
        # The model that runs may be older than the files, so either can open a slot to users.
        if slots.get(name) is not FilledBy.USER:
            slots[name] = filled_by
    usage = read_usage(documents, names.get("actions", set()))
    declared = Declared(slots, frozenset(names.get("entities", ())))
    return Domain(responses, names, declared, usage)


def _slots(document: dict[str, Any]) -> Iterator[tuple[str, FilledBy]]:
    """A mapping of a type that we do not know is taken to read the user's words."""
    slots = document.get("slots")
    for name, slot in slots.items() if isinstance(slots, dict) else ():
        mappings = slot.get("mappings") if isinstance(slot, dict) else None
        if not isinstance(mappings, list):
            yield str(name), FilledBy.UNSAID
        elif all(isinstance(m, dict) and m.get("type") in _BY_CODE for m in mappings):
            yield str(name), FilledBy.CODE
        else:
            yield str(name), FilledBy.USER


def _names(documents: Iterable[dict[str, Any]]) -> dict[str, set[str]]:
    """An item is a name, or a mapping from its name to its settings."""
    names: dict[str, set[str]] = defaultdict(set)
    for document, section in itertools.product(
        documents, ("intents", "entities", "slots", "actions")
    ):
        listed = document.get(section)
        for item in listed if isinstance(listed, list) else [listed or {}]:
            for name, settings in item.items() if isinstance(item, dict) else [(item, None)]:
                names[section].add(str(name))
                roles = settings.get("roles") if isinstance(settings, dict) else None
                names["roles"].update(
                    f"{name}:{role}" for role in (roles if isinstance(roles, list) else ())
                )
    return dict(names)


def _sendable(variation: Variation, place: str) -> Variation:
    """A variation in the types that Rasa accepts from an NLG server."""
    _check_condition(variation.get("condition") or [], place)
    kept = {key: value for key, value in variation.items() if value is not None}
    if isinstance(kept.get("text"), int | float):
        kept["text"] = str(kept["text"])
    if isinstance(kept.get("attachment"), str):
        kept["attachment"] = {"type": "file", "payload": {"url": kept["attachment"]}}
    for key, kind in _TYPES.items():
        value = kept.get(key, kind())
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, dict) for item in items):
            logger.warning("%s: Rasa refuses this `%s` from a server; left it out.", place, key)
            del kept[key]
    try:
        json.dumps(kept, default=str)
    except TypeError as error:
        raise NlgError(f"{place} has a key that is not text, such as a date; quote it") from error
    _check_translations(kept, place)
    if _is_jinja(kept):
        try:
            map_strings([kept.get(key) for key in (*_FILLED, "translation")], jinja.compiled)
        except NlgError as error:
            raise NlgError(f"{place}: {error}; correct the template") from error
    return kept


def _check_condition(conditions: Any, place: str) -> None:
    if isinstance(conditions, str):
        try:
            predicates.parsed(conditions)
        except NlgError as error:
            fix = "write it like `slots.age >= 18`"
            raise NlgError(f"{place}: cannot read the `condition`, as {error}; {fix}") from error
    elif not isinstance(conditions, list) or not all(
        isinstance(condition, dict) and isinstance(condition.get("name"), str)
        for condition in conditions
    ):
        raise NlgError(
            f"{place}: write `condition` as a list of `type`, `name` and `value`, or a predicate"
        )


def _check_translations(variation: Variation, place: str) -> None:
    buttons = [(button, dict) for button in variation.get("buttons", ())]
    for owner, kind in [(variation, str), *buttons]:
        texts = owner.get("translation", {})
        if not isinstance(texts, dict) or not all(isinstance(t, kind) for t in texts.values()):
            example = "{de: Hallo}" if kind is str else "{de: {title: Ja}}"
            raise NlgError(f"{place}: write `translation` by language, like `{example}`")
