"""From a rule and its values to the rows that answer it."""

from collections.abc import Collection
from dataclasses import dataclass

from nlg_plugin.frame import Frame
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.snapshot import Conditions, Snapshot
from nlg_plugin.rules import Rule

MOST_ROWS = 5


@dataclass(frozen=True)
class Found:
    """The first distinct rows, cut to the columns that the reply states, and their total.

    `for_text` has the columns of the rule's `text`, when the matches agree on all of them.
    """

    where: Conditions
    rows: list[Row]
    total: int
    for_text: Row | None = None


def stated_columns(rule: Rule, given: Collection[str], table: Table) -> tuple[str, ...]:
    """The rule's fixed plan; else the focus, the given columns and `say`, in the table's order."""
    wanted = {*rule.brief.values} if rule.brief else {rule.focus, *given, *rule.say}
    return rule.plan or tuple(column for column in table.columns if column in wanted)


def look_up(
    kb: Snapshot, table: Table, rule: Rule, fresh: Conditions, remembered: Conditions
) -> Found:
    """Slots from earlier turns are dropped when they contradict this turn's values."""
    where = {**remembered, **fresh}
    rows, total = kb.find(table, where, stated_columns(rule, where, table), MOST_ROWS)
    if not rows and fresh and remembered.keys() - fresh.keys():
        return look_up(kb, table, rule, fresh, {})
    if rule.text and total == 1:
        names = (*table.columns, *rule.outside_values(table.columns))
        used = [c for at, c in enumerate(table.columns) if at in Frame.parse(rule.text, names).plan]
        wider, count = kb.find(table, where, list(dict.fromkeys([*rows[0], *used])), 1)
        return Found(where, rows, total, wider[0] if count == 1 else None)
    return Found(where, rows, total)
