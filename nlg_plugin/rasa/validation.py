"""Checks rules against the domain and the tables: what each file alone cannot show."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from nlg_plugin.dialogue.filling import FilledBy
from nlg_plugin.english.dates import read_moment
from nlg_plugin.english.headers import label_of
from nlg_plugin.errors import suggest
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.views import RepeatedKey
from nlg_plugin.profile.privacy import is_identifier
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.row_names import noun_of
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Condition, Operator, Query
from nlg_plugin.query.scope import Scope
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rasa.usage import BUILT_IN
from nlg_plugin.rules.rule import Hole, Rule, RuleSet

RASAS_OWN_INTENTS = {"nlu_fallback", "restart", "back", "session_start", "out_of_scope"}


@dataclass(frozen=True)
class Problem:
    message: str
    is_error: bool = True


def problems(kb: Snapshot, rules: RuleSet, domain: Domain | None) -> Iterator[Problem]:
    yield from owner_problems(rules, domain)
    for rule in rules.rules:
        found = [
            *(_against_table(kb, rules, rule) if rule.table else ()),
            *(_against_domain(rule, domain) if domain else ()),
        ]
        found += [Problem(rule.brief.lacks)] if rule.brief and rule.brief.lacks else []
        yield from (Problem(f"{rule.origin}: {p.message}", p.is_error) for p in found)
    yield from lacking_responses(rules, domain) if domain else ()


def owner_problems(rules: RuleSet, domain: Domain | None) -> Iterator[Problem]:
    """An owner's slot must be one that only the developer's code can fill."""
    for table, slot in (
        (h.name, slot) for h in rules.hints.tables.values() for slot in h.owner.values()
    ):
        owner = f"the slot {slot!r}, which says whose rows of {table!r} may be read,"
        fix = "give it only the mapping `type: custom`, and set it in an action"
        mappings = domain.declared.slots.get(slot) if domain else None
        if domain is None:
            yield Problem(f"{owner} was not checked; pass --domain", is_error=False)
        elif mappings is FilledBy.USER:
            yield Problem(f"{owner} can be filled from the user's words; {fix}")
        elif mappings is FilledBy.UNSAID:
            yield Problem(f"{owner} has no `mappings`, so Rasa may fill it from a message; {fix}")
        elif mappings is None:
            yield Problem(f"{owner} is not in the domain; {suggest(slot, domain.declared.slots)}")
        elif flow := domain.usage.collected.get(slot):
            yield Problem(
                f"{owner} is collected by the flow {flow!r}, so a payload can set it; "
                "collect another slot, and set this one in an action"
            )


def lacking_responses(rules: RuleSet, domain: Domain) -> Iterator[Problem]:
    """Those that Rasa will ask for, and that would be silence."""
    known = {*domain.responses, *(rule.response for rule in rules.rules)}
    retrieving = {name.partition("/")[0] for name in known}  # utter_faq stands for utter_faq/...
    lacking = domain.usage.responses - known - retrieving
    for names, fix in (
        (lacking - BUILT_IN, "add each to the domain, or pass its file with another --domain"),
        (lacking & BUILT_IN, "these are Rasa Pro's, so pass a trained model with another --domain"),
    ):
        if names:
            listed = ", ".join(sorted(names))
            yield Problem(f"Rasa will ask for {listed}, and get silence; {fix}", is_error=False)


def _against_table(kb: Snapshot, rules: RuleSet, rule: Rule) -> Iterator[Problem]:
    try:
        profile = kb.view(rule.view, rules.hints)
    except RepeatedKey as error:
        yield Problem(str(error))
        return
    yield from _unlinked(profile, rules)
    rows = kb.within(profile, Scope(profile.columns))
    if not rows.run(Query(columns=profile.columns[:1], limit=1, totalled=False)).rows:
        yield Problem(f"table {profile.name!r} has no rows; load some", is_error=False)
        return
    if rule.sort and not rule.group and (kind := profile.types[rule.sort.column]).doubts:
        yield Problem(f"cannot sort by {rule.sort.column!r}: {kind.remedy()}")
    if rule.aggregate and rule.focus and (fault := profile.types[rule.focus].cannot_be_added()):
        yield Problem(f"cannot aggregate {rule.focus!r}: {fault}")
    for condition in rule.where:
        column, kind = condition.column, profile.types[condition.column]
        values = condition.values if isinstance(condition, Condition) else ()
        is_typed = isinstance(condition, Hole) and condition.takes_entity
        is_hidden = column in profile.hidden_from(rule.stated)
        if is_typed and is_hidden and condition.operator is not Operator.IS:
            fix = "compare it with {slot: ...} that your code sets"
            yield Problem(
                f"`{condition.operator}` would let users probe the hidden {column!r}; {fix}"
            )
        if condition.operator in (Operator.IS, Operator.NOT):
            continue
        if not kind.is_comparable:
            needs = f"`{condition.operator}` needs numbers, dates or times"
            yield Problem(f"{needs}, and cannot compare {column!r}: {kind.remedy()}")
        elif unfit := [value for value in values if kind.bound(value) is None]:
            yield Problem(
                f"{unfit[0]!r} is not a {kind.family} like those of {column!r}; correct it"
            )
    for constant in (c for c in rule.constants if c.operator is Operator.IS):
        kind = profile.types[constant.column]
        for value in constant.values:
            if kind.family is Family.DATE and not read_moment(value) and kind.period(value):
                continue  # "today" may have no rows yet
            if not rows.values.holds(constant.column, value, constant.match):
                near = rows.values.nearest(constant.column, value)
                fix = f"did you mean {near[0]!r}?" if near else "the rule finds nothing"
                yield Problem(f"no row has {value!r} as its {constant.column!r}; {fix}", bool(near))


def _unlinked(profile: Profile, rules: RuleSet) -> Iterator[Problem]:
    """A file's rows inherit an owner only through `refers_to`, which is easily left out."""
    if profile.is_owned() or profile.hints.is_public:
        return
    for owned in (hints for hints in rules.hints.tables.values() if hints.owner):
        for column in profile.own_columns:
            if is_identifier(column) and label_of(column).rpartition(" ")[0] == noun_of(owned):
                yield Problem(
                    f"{column!r} seems to refer to {owned.name!r}, which has an owner, but anyone "
                    f"can read {profile.name!r}; give it `refers_to`, or the table `owner: {{}}`"
                )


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
            {*names.get("intents", ()), *RASAS_OWN_INTENTS},
            False,
        )
    for flow in rule.flows if domain.usage.flows else ():
        if flow not in domain.usage.flows and not flow.startswith("pattern_"):
            yield Problem(f"the bot has no flow {flow!r}; {suggest(flow, domain.usage.flows)}")
    inputs = {*names.get("entities", ()), *names.get("slots", ())}
    outside = rule.outside_values(()) if not rule.table else []
    for name in dict.fromkeys([*(hole.name for hole in rule.holes), *outside]):
        yield from unknown("entity or slot", name, inputs, True)
    for hole in rule.holes:
        if hole.may_name_the_asker and domain.declared.slots.get(hole.slot or "") is FilledBy.USER:
            yield Problem(
                f"users can fill the slot {hole.slot!r}, and so read the rows of any "
                f"{hole.column!r}; if those are private, give the table an `owner`",
                is_error=False,
            )
        if hole.role:
            yield from unknown(
                "entity role", f"{hole.name}:{hole.role}", names.get("roles", ()), True
            )
        if hole.slot and hole.slot != hole.name:
            yield from unknown("slot", hole.slot, names.get("slots", ()), False)
    for text in rule.otherwise.values():
        if text.startswith("utter_"):
            yield from unknown("response", text, domain.responses, False)
