"""Settles what one turn may read of a table, before any of the user's words are looked at."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from nlg_plugin.dialogue import hole_conditions
from nlg_plugin.dialogue.filling import Binding, Declared, Open, fill, owner_values
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.message import Message, saying
from nlg_plugin.planning.voice import sheets_of
from nlg_plugin.profile.privacy import is_identifier
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.sheet import Sheets
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Condition, Incomparable, Match, Operator
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.offering import constant_scope
from nlg_plugin.rules.rule import Hole, Rule, RuleSet

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Access:
    """`bound` are the conditions that this turn adds to the scope. The user fills `open_holes`."""

    rule: Rule
    rows: ScopedRows
    samples: Samples
    sheets: Sheets
    bound: tuple[Condition, ...]
    open_holes: Mapping[Hole, Open]
    has_key: bool  # the user typed a hidden column's value, such as a PIN
    on_table: Callable[[str], Iterator["Access"]]  # what each rule on a table has in this turn

    @property
    def said_conditions(self) -> tuple[Condition, ...]:
        """Those of the scope that a reply states."""
        scope = self.rows.scope
        return tuple(c for c in scope.conditions if c.column in scope.columns)


def open_access(
    kb: Snapshot, rule: Rule, rules: RuleSet, turn: Turn, declared: Declared
) -> Access | Message:
    """A message, if a value that binds is missing."""
    profile = kb.view(rule.view, rules.hints)
    scope = constant_scope(rule, rules, profile)
    bound, open_holes, has_key = [], {}, False
    for column, slot in profile.hints.owner.items():
        if not (values := owner_values(slot, turn, declared)):
            return saying("unknown_asker", "signed_out")
        bound.append(Condition(column, Operator.IS, values, Match.WRITTEN))
    for hole in rule.holes:
        if hole.slot and profile.owner_slot(hole.column) == hole.slot:
            continue
        filling = fill(hole, turn, declared, profile)
        if isinstance(filling, Open) and hole.column in scope.columns:
            if not filling.fresh and (error := hole_conditions.unreadable_slot(hole, turn)):
                return declined(error, rule, profile, scope)
            open_holes[hole] = hole_conditions.with_new_slot(filling, hole, turn)
            continue
        try:
            if isinstance(filling, Binding):
                conditions = hole_conditions.from_code(hole, filling.values, turn, profile)
            else:
                conditions = hole_conditions.from_key(hole, _key(hole, filling, profile), turn)
        except Incomparable as error:
            return declined(error, rule, profile, scope)
        if not conditions:
            return _missing(hole, filling, profile)
        bound += conditions
        has_key = has_key or isinstance(filling, Open)
    try:
        rows = kb.within(profile, _narrowed(kb, profile, scope, bound) if bound else scope)
        # Rows outside the scope must not shape a reply. But a name alone hides no other row.
        is_by_name = all(condition.column == profile.subject for condition in bound)
        if not bound or (is_by_name and not profile.is_private):
            shared = kb.within(profile, scope) if bound else rows
            samples = shared.samples(are_private=profile.is_private)
        else:
            samples = Samples(rows.first_rows(), profile, are_private=True)
        sheets = sheets_of(kb, rules, rule)
    except Incomparable as error:
        return declined(error, rule, profile, scope)

    def on_table(table: str) -> Iterator[Access]:
        opened = (open_access(kb, other, rules, turn, declared) for other in rules.on(table))
        return (access for access in opened if isinstance(access, Access))

    return Access(rule, rows, samples, sheets, tuple(bound), open_holes, has_key, on_table)


def declined(error: Incomparable, rule: Rule, profile: Profile, scope: Scope) -> Message:
    logger.warning("%s: %s.", rule.origin, error)
    if error.column not in scope.columns:
        return saying("unavailable")
    return no_answer.incomparable(profile.hints, error)


def _key(hole: Hole, filling: Open, profile: Profile) -> tuple[str, ...]:
    """One value, for equality. Several, a bound or a whole year would search the hidden column."""
    values = filling.fresh or filling.remembered
    if len(values) != 1 or hole.operator is not Operator.IS:
        return ()
    kind = profile.types[hole.column]
    period = kind.period(values[0]) if kind.family is Family.DATE else None
    return () if period and period.end - period.start > timedelta(days=1) else values


def _missing(hole: Hole, filling: Binding | Open, profile: Profile) -> Message:
    if isinstance(filling, Open):
        return no_answer.which_value(profile.hints, [hole.column])
    is_personal = is_identifier(hole.column) or hole.column in profile.personal
    if hole.may_name_the_asker or (profile.is_private and is_personal):
        return saying("unknown_asker", "signed_out")
    return saying("missing_value", "missing", column=no_answer.noun(profile.hints, hole.column))


def _narrowed(kb: Snapshot, profile: Profile, scope: Scope, bound: list[Condition]) -> Scope:
    """A loose value is spelt right first, among the rows that the other conditions leave."""
    loose = [c for c in bound if c.match is Match.LOOSE and c.operator is Operator.IS]
    scope = replace(scope, conditions=(*scope.conditions, *(c for c in bound if c not in loose)))
    for condition in loose:
        column, search, values = condition.column, kb.within(profile, scope).values, []
        for value in condition.values:
            may_be_misspelt = column in scope.columns and not search.holds(column, value)
            near = search.nearest(column, value) if may_be_misspelt else []
            values.append(near[0] if len(near) == 1 else value)
        scope = replace(
            scope, conditions=(*scope.conditions, condition._replace(values=(*values,)))
        )
    return scope
