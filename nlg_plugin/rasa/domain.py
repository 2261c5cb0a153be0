"""A Rasa domain's own responses, chosen and filled as Rasa does."""

import itertools
import json
import logging
import random
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nlg_plugin.dialogue.filling import Declared, FilledBy
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.rasa.channels.markup import text_values
from nlg_plugin.rasa.placeholders import fill
from nlg_plugin.rules.yaml_file import read_yaml

logger = logging.getLogger(__name__)

Variation = dict[str, Any]

_SECTIONS = {"responses", "intents", "entities", "slots", "actions"}
_BY_CODE = ("custom", "controlled")  # the slot mappings that take nothing from the user
_FILLED = ("text", "image", "custom", "buttons", "attachment", "quick_replies")
# Rasa fails the whole action when a reply has any other type under these keys.
_TYPES = {"text": str, "image": str, "custom": dict, "attachment": dict, "metadata": dict}
_TYPES |= {"buttons": list, "quick_replies": list, "elements": list}


@dataclass(frozen=True)
class Domain:
    responses: Mapping[str, list[Variation]] = field(default_factory=dict)
    names: Mapping[str, set[str]] = field(default_factory=dict)  # of intents, slots and so on
    declared: Declared = field(default_factory=Declared)

    def message(self, turn: Turn) -> dict[str, Any] | None:
        """None when no variation fits. The request's `id` is ignored: it is no random pick."""
        variations = self.responses.get(turn.response, [])
        conditional = [v for v in variations if _holds(v.get("condition"), turn.slots)]
        default = [v for v in variations if v.get("condition") is None]
        for channel in (turn.channel, None):
            for group in (conditional, default):
                if tier := [v for v in group if v.get("channel") == channel]:
                    values = {**turn.slots, **turn.arguments}
                    in_text = text_values(turn, self.declared)
                    return {
                        key: fill(value, in_text if key == "text" else values)
                        if key in _FILLED
                        else value
                        for key, value in random.choice(tier).items()
                        if key in _TYPES
                    }
        return None


def _holds(conditions: Any, slots: Mapping[str, Any]) -> bool:
    def equal(wanted: Any, actual: Any) -> bool:
        if isinstance(wanted, str) and isinstance(actual, str):
            return wanted.casefold() == actual.casefold()
        return bool(wanted == actual)

    return bool(conditions) and all(equal(c.get("value"), slots.get(c["name"])) for c in conditions)


def read_domain(path: Path) -> Domain:
    """`path` is a YAML file, a folder of them, or a trained model's archive."""
    if path.name.endswith(".tar.gz"):
        documents = {path: _archived_domain(path)}
    elif path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.suffix in (".yml", ".yaml"))
        visible = [f for f in files if not any(p[0] == "." for p in f.relative_to(path).parts)]
        documents = {file: read_yaml(file, plain=True).value for file in visible}
    else:
        documents = {path: read_yaml(path, plain=True).value}
    domains = {
        file: document
        for file, document in documents.items()
        if isinstance(document, dict) and document.keys() & _SECTIONS
    }
    if not domains:
        raise NlgError(f"{path} holds no Rasa domain; point --domain at the bot's domain.yml")
    responses = {}
    for file, document in domains.items():
        named = document.get("responses") or {}
        if not isinstance(named, dict):
            raise NlgError(f"{file}: `responses` must map each name to a list of variations")
        for name, variations in named.items():
            place = f"{file}: response {name!r}"
            if not isinstance(variations, list) or not all(isinstance(v, dict) for v in variations):
                raise NlgError(f"{place} must be a list of variations, such as `- text: Hello`")
            responses[str(name)] = [_sendable(variation, place) for variation in variations]
    names = _names(domains.values())
    slots = dict(slot for document in domains.values() for slot in _slots(document))
    return Domain(responses, names, Declared(slots, frozenset(names.get("entities", ()))))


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


def _archived_domain(path: Path) -> Any:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if Path(member.name) == Path("metadata.json"):
                    if file := archive.extractfile(member):
                        return json.load(file)["domain"]
    except (OSError, EOFError, tarfile.TarError, ValueError, KeyError) as error:
        raise NlgError(
            f"cannot read the model {path} ({first_line(error)}); point --domain at domain.yml"
        ) from error
    return None


def _sendable(variation: Variation, place: str) -> Variation:
    """A variation in the types that Rasa accepts from an NLG server."""
    conditions = variation.get("condition") or []
    if not isinstance(conditions, list) or not all(
        isinstance(condition, dict) and isinstance(condition.get("name"), str)
        for condition in conditions
    ):
        raise NlgError(f"{place}: write `condition` as a list of `type`, `name` and `value`")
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
    return kept
