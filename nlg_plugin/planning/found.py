"""The outcome of a look-up, as planning needs it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nlg_plugin.query.query import Operator, Query, Row
from nlg_plugin.rules.rule import Rule

MOST_ROWS = 5


class Lacking(NamedTuple):
    """A value that the table does not hold, with the nearest that it does."""

    column: str
    value: str
    near: list[str]


@dataclass(frozen=True)
class Found:
    """The first rows that answer `query`, and their total.

    `for_text` has the columns of the rule's `text`, when the matches agree on all of them.
    `corrected` maps each misspelt value to the one that was used.
    """

    query: Query
    rows: Sequence[Row]
    total: int
    for_text: Row | None = None
    corrected: Mapping[str, str] = field(default_factory=dict)
    lacking: tuple[Lacking, ...] = ()


def is_ranked(query: Query) -> bool:
    """Whether the answer is a pick of the matching rows, which the reply must own up to."""
    compares = any(condition.operator is not Operator.IS for condition in query.conditions)
    return compares or bool(query.sort and query.limit)


def stated_columns(
    rule: Rule, focus: str | None, given: Collection[str], columns: Sequence[str]
) -> tuple[str, ...]:
    """The rule's fixed plan; else the focus, the given columns and `say`, in the table's order."""
    wanted = {*rule.brief.values} if rule.brief else {focus, *given, *rule.say}
    return rule.plan or tuple(column for column in columns if column in wanted)
