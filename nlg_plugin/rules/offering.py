"""Which columns a rule offers, and which rows it leaves whatever the conversation says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from nlg_plugin.errors import NlgError
from nlg_plugin.profile.hints import Hints
from nlg_plugin.profile.links import Links
from nlg_plugin.profile.ownership import Ownership
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Operator
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.rule import Rule, RuleSet


class NothingOffered(NlgError):
    pass


@lru_cache(maxsize=1024)
def constant_scope(rule: Rule, rules: RuleSet, profile: Profile) -> Scope:
    if lost := (rule.named | profile.hints.owner.keys()) - set(profile.columns):
        raise NlgError(
            f"{rule.origin}: table {profile.name!r} no longer has the column {min(lost)!r}; "
            "load it again, or change the rule"
        )
    named = _named(rule, profile)
    for other in rules.on(rule.table):
        # What another rule says of these same rows is no secret from this one.
        if {*other.where} <= {*rule.where}:
            named |= _named(other, profile) - profile.personal - profile.secrets
    readable = named | _searchable(rule, profile)
    if rule.summarises and profile.dated_by and rule.focus not in profile.many:
        readable.add(profile.dated_by)  # for "last month"
    if not readable and not rule.count:
        raise NothingOffered(f"{rule.origin}: every column of {profile.name!r} is hidden; show one")
    columns = tuple(column for column in profile.columns if column in readable)
    return Scope(columns, rule.constants, frozenset(named))


def _named(rule: Rule, profile: Profile) -> set[str]:
    named = {*profile.columns} if rule.offers_everything else rule.named & {*profile.columns}
    says_which_row = not rule.holes or rule.compares or (rule.sort and rule.limit)
    if says_which_row or profile.hints.subject:
        named |= {profile.subject, *profile.hints.naming}
    return set(named) - profile.hidden_from(rule.stated)


def _searchable(rule: Rule, profile: Profile) -> set[str]:
    """A rule that reads its values from the question finds them among names and categories."""
    if rule.holes:
        return set()
    searchable = {
        column
        for column, kind in profile.types.items()
        if rule.count
        or profile.measures.get(column) == "year"
        or not kind.has_size
        or kind.family is Family.YES_NO
    }
    return searchable - profile.never_said - profile.secrets - profile.personal


@lru_cache(maxsize=256)
def rule_for_asking(rules: RuleSet, table: str) -> Rule:
    """What `ask` follows: all columns, and the constants of the rule that would take the question.

    Failing such a rule, the constants that all the table's rules share.
    """
    written = rules.on(table)
    readers = [rule for rule in written if rule.offers_everything and not rule.holes]
    candidates = readers or written
    first = candidates[0].constants if candidates else ()
    shared = tuple(c for c in first if all(c in rule.constants for rule in candidates))
    if readers and not any({*rule.constants} == {*shared} for rule in readers):
        shared = first
    compared = (c.column for c in shared if c.operator not in (Operator.IS, Operator.NOT))
    return Rule("", table, constants=shared, as_ids=frozenset(compared))


@lru_cache(maxsize=256)
def table_scope(rules: RuleSet, profile: Profile) -> Scope:
    """The table as a whole: all that is not hidden, in the rows that `ask` would read."""
    unsaid = profile.never_said | profile.secrets | profile.many
    columns = tuple(column for column in profile.columns if column not in unsaid)
    return Scope(columns, rule_for_asking(rules, profile.name).constants)


def among_peers(
    peers: Sequence[Rule], links: Links, ownership: Ownership, hints: Hints
) -> list[Rule]:
    """Each rule also offers the rows that its own refer to, if a peer offers them all."""
    whole = {r.table for r in peers if not r.constants and not ownership.is_owned(r.table)}

    def reached(table: str) -> Iterator[str]:
        for step in links.steps(table):
            if (
                step.is_up
                and step.end in whole
                and hints.of(table).never_said.isdisjoint(step.link.columns)
            ):
                parent, way = hints.of(step.end), links.spelt(table, (step,))
                for column in links.columns(step.end):
                    is_name = column == parent.subject or parent.likeness(column, False) > 2
                    if not is_name and column not in step.link.keys:
                        yield f"{way}.{column}"

    tables = tuple(rule.table for rule in peers)
    return [replace(rule, peers=tables, reached=frozenset(reached(rule.table))) for rule in peers]


def worded_like(asking: Rule, rules: RuleSet, focus: str) -> Rule | None:
    """`asking` with the wording of a rule for this focus that adds no condition of its own."""
    for rule in rules.on(asking.table):
        is_plain = not (rule.compares or rule.summarises or rule.sort)
        if (
            rule.focus == focus
            and is_plain
            and not rule.asked
            and {*rule.constants} <= {*asking.constants}
        ):
            return replace(rule, constants=asking.constants, holes=(), opens_table=True)
    return None
