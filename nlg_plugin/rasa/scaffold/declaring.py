"""Adds the names that rules use to a domain."""

from collections.abc import MutableMapping, Sequence
from typing import Any, NamedTuple

from nlg_plugin.errors import NlgError
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rasa.scaffold.small_talk import UNANSWERED
from nlg_plugin.rasa.validation import RASAS_OWN_INTENTS
from nlg_plugin.rules.rule import RuleSet


class Names(NamedTuple):
    intents: Sequence[str] = ()
    entities: Sequence[str] = ()
    responses: Sequence[str] = ()


def names_in(rules: RuleSet) -> Names:
    return Names(
        [intent for rule in rules.rules for intent in rule.intents],
        [hole.name for rule in rules.rules for hole in rule.holes if hole.takes_entity],
        [rule.response for rule in rules.rules],
    )


def undeclared(names: Names, domain: Domain) -> Names:
    def without(wanted: Sequence[str], *sections: str) -> list[str]:
        known = {name for section in sections for name in domain.names.get(section, ())}
        return [name for name in dict.fromkeys(wanted) if name not in known]

    intents = [intent.partition("/")[0] for intent in names.intents]
    return Names(
        [intent for intent in without(intents, "intents") if intent not in RASAS_OWN_INTENTS],
        without(names.entities, "entities", "slots"),
        [name for name in without(names.responses, "actions") if name not in domain.responses],
    )


def declare(domain: MutableMapping[str, Any], names: Names) -> None:
    """A response gets the text that is said when no rule answers it."""
    for key, wanted in (("intents", names.intents), ("entities", names.entities)):
        for name in wanted:
            if name not in (listed := _section(domain, key, list)):
                listed.append(name)
    for name in names.responses:
        _section(domain, "responses", dict).setdefault(name, [{"text": UNANSWERED}])


def _section(domain: MutableMapping[str, Any], key: str, kind: type) -> Any:
    if not domain.get(key):
        domain[key] = kind()
    if not isinstance(domain[key], kind):
        raise NlgError(f"the domain's `{key}` is not as Rasa has it; run `rasa data validate`")
    return domain[key]
