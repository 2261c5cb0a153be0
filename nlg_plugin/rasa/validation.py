"""Checks rules against the domain and the tables: what each file alone cannot show."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from nlg_plugin.errors import suggest
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.samples import examine
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rules.rule import Rule, RuleSet

_RASAS_OWN_INTENTS = {"nlu_fallback", "restart", "back", "session_start", "out_of_scope"}


@dataclass(frozen=True)
class Problem:
    message: str
    is_error: bool = True


def problems(kb: Snapshot, rules: RuleSet, domain: Domain | None) -> Iterator[Problem]:
    for rule in rules.rules:
        found = [
            *_against_table(kb, rules, rule),
            *(_against_domain(rule, domain) if domain else ()),
        ]
        found += [Problem(rule.brief.lacks)] if rule.brief and rule.brief.lacks else []
        yield from (Problem(f"{rule.origin}: {p.message}", p.is_error) for p in found)


def _against_table(kb: Snapshot, rules: RuleSet, rule: Rule) -> Iterator[Problem]:
    if not rule.table:
        return
    table, samples = examine(kb, rules.hints(rule.table))
    if not samples.rows:
        yield Problem(f"table {table.name!r} has no rows; load some", is_error=False)
        return
    for test in rule.where:
        if test.operator not in ("is", "not") and test.column not in samples.measures:
            yield Problem(
                f"`{test.operator}` needs numbers, dates or times, and {test.column!r} holds "
                "other text; name another column, or declare its `unknown` marks"
            )
        for value in test.operand.constant if test.operator == "is" else ():
            if not kb.holds(table, test.column, value):
                near = kb.near_values(table, test.column).nearest(value)
                fix = f"did you mean {near[0]!r}?" if near else "the rule finds nothing"
                yield Problem(f"no row has {value!r} as its {test.column!r}; {fix}", bool(near))


def _against_domain(rule: Rule, domain: Domain) -> Iterator[Problem]:
    names = domain.names
    has_actions = any(not name.startswith("utter_") for name in names.get("actions", ()))

    def unknown(what: str, name: str, known: Collection[str], by_action: bool) -> Iterator[Problem]:
        """A custom action can utter any response, and pass any argument."""
        if name not in known:
            is_typo = bool(get_close_matches(name, list(known), 1, 0.8))
            fix = suggest(name, known) if is_typo else "add it to the domain"
            yield Problem(
                f"the domain has no {what} {name!r}; {fix}",
                is_typo or not (by_action and has_actions),
            )

    yield from unknown(
        "response or action", rule.response, {*domain.responses, *names.get("actions", ())}, True
    )
    for intent in rule.intents:
        yield from unknown(
            "intent",
            intent.partition("/")[0],
            {*names.get("intents", ()), *_RASAS_OWN_INTENTS},
            False,
        )
    inputs = {*names.get("entities", ()), *names.get("slots", ())}
    outside = rule.outside_values(()) if not rule.table else []
    for name in dict.fromkeys([*(test.operand.name for test in rule.inputs), *outside]):
        yield from unknown("entity or slot", name, inputs, True)
    for operand in (test.operand for test in rule.inputs):
        if operand.role:
            yield from unknown(
                "entity role", f"{operand.name}:{operand.role}", names.get("roles", ()), True
            )
        if operand.slot and operand.slot != operand.name:
            yield from unknown("slot", operand.slot, names.get("slots", ()), False)
    for text in rule.otherwise.values():
        if text.startswith("utter_"):
            yield from unknown("response", text, domain.responses, False)
