"""The outcome of a look-up, as planning needs it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nlg_plugin.profile.links import branch_of
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.query.query import Group, Operator, Query, Row, Totals
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.rule import Rule

MOST_ROWS = 5

_MOST_TELLABLE = 40  # columns


class Lacking(NamedTuple):
    """A value that the table does not hold, with the nearest that it does."""

    column: str
    value: str
    near: list[str]


class Merged(NamedTuple):
    """Different rows that have one name in `column`, each with its own share of the answer."""

    column: str
    groups: Sequence[Group]


@dataclass(frozen=True)
class Found:
    """The first rows that answer `query`, and their total.

    `for_text` has the columns of the rule's `text`, when the matches agree on all of them.
    `corrected` maps each misspelt value to the one that was used. A ranking `is_tied` when the
    next row is level with its last.
    """

    query: Query
    rows: Sequence[Row]
    total: int
    for_text: Row | None = None
    corrected: Mapping[str, str] = field(default_factory=dict)
    lacking: tuple[Lacking, ...] = ()
    is_tied: bool = False
    totals: Totals | None = None
    groups: Sequence[Group] = ()
    namesakes: tuple[Merged, ...] = ()
    has_none: bool = False  # the rows are there, and what is asked of their link is not

    def states(self, column: str, profile: Profile) -> bool:
        """Whether the reply is about the linked rows that hold the column."""
        query = self.query
        return any(
            branch_of(profile.path(column)) == branch_of(profile.path(other))
            for other in filter(None, (query.focus, query.group, *query.asked))
        )


def is_ranked(query: Query) -> bool:
    """Whether the answer is a pick of the matching rows, which the reply must own up to."""
    compares = any(condition.operator is not Operator.IS for condition in query.conditions)
    return compares or bool(query.sort and query.limit)


def is_contest(query: Query, rule: Rule, profile: Profile) -> bool:
    """Whether it asks which of some named rows comes first."""
    if not query.sort or query.sort.column not in profile.measures or query.limit != 1:
        return False
    is_plain = query.focus in (profile.subject, query.sort.column) and not (rule.say or rule.plan)
    is_plain = is_plain and profile.subject not in query.parts and not query.asked
    return is_plain and not rule.brief and len(query.sought.get(profile.subject, ())) > 1


def are_level(query: Query, profile: Profile, rows: Sequence[Row]) -> bool:
    """Whether they tie in the query's order."""
    if not query.sort or not (kind := profile.types[query.sort.column]).has_size:
        return False
    return len({kind.size(row.get(query.sort.column) or "") for row in rows}) == 1


def tellable(query: Query, scope: Scope, samples: Samples) -> list[str]:
    """To describe a row. Nobody volunteers a person's details, nor one part of a film's cast."""
    subject = samples.profile.subject
    offered, varying = (
        scope.named - samples.profile.personal - samples.profile.many,
        samples.repeats,
    )
    if varying.isdisjoint(query.sought):
        offered -= varying if subject in query.sought else set()
    elif subject not in query.sought:  # an actor is told of by their part, not by the film's length
        offered &= varying
    named = [] if subject in samples.profile.personal else [subject]
    return named + [column for column in scope.columns if column in offered][:_MOST_TELLABLE]


def stated_columns(
    rule: Rule, focus: str | None, given: Collection[str], columns: Sequence[str]
) -> tuple[str, ...]:
    """The rule's fixed plan; else the focus, the given columns and `say`, in the table's order."""
    wanted = {*rule.brief.values} if rule.brief else {focus, *given, *rule.say}
    return rule.plan or tuple(column for column in columns if column in wanted)
