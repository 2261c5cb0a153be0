"""From the values given to the rows that answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nlg_plugin.dialogue.history import Search
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.selection import Conditions, Selection, arrange
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.samples import Samples
from nlg_plugin.rules.rule import Rule

MOST_ROWS = 5


@dataclass(frozen=True)
class Given:
    """`context`, from earlier turns, yields to `selection`. `referent` tells namesakes apart."""

    selection: Selection
    context: Selection = field(default_factory=Selection)
    referent: Mapping[str, str] = field(default_factory=dict)
    again: Search | None = None  # an earlier question that this one repeats for other values


@dataclass(frozen=True)
class Found:
    """The first distinct rows, cut to the columns that the reply states, and their total.

    `for_text` has the columns of the rule's `text`, when the matches agree on all of them.
    `lacking` are values that the table does not hold, each with its column and the nearest ones.
    """

    selection: Selection
    rows: list[Row]
    total: int
    for_text: Row | None = None
    corrected: Mapping[str, str] = field(default_factory=dict)
    lacking: tuple[tuple[str, str, list[str]], ...] = ()


def is_ranked(rule: Rule, selection: Selection) -> bool:
    """Whether the answer is a pick of the matching rows, which the reply must own up to."""
    return bool(selection.comparisons or (selection.sort and rule.limit))


def stated_columns(rule: Rule, given: Collection[str], table: Table) -> tuple[str, ...]:
    """The rule's fixed plan; else the focus, the given columns and `say`, in the table's order."""
    wanted = {*rule.brief.values} if rule.brief else {rule.focus, *given, *rule.say}
    return rule.plan or tuple(column for column in table.columns if column in wanted)


class Finder:
    def __init__(self, kb: Snapshot, table: Table, samples: Samples) -> None:
        self._kb, self._table, self._samples, self._hints = kb, table, samples, samples.hints

    def look_up(self, rule: Rule, given: Given) -> Found:
        fresh, context = given.selection, given.context
        both = context.joined(fresh)
        found = self._spelt_right(rule, both)
        if not found.rows and both != fresh:
            constants = {test.column for test in rule.where if test.operand.constant}
            if fresh.where.keys() - constants or fresh.comparisons:
                found = self._spelt_right(rule, fresh)
        if rule.text and found.total == 1 and not rule.count:
            names = (*self._table.columns, *rule.outside_values(self._table.columns))
            used = (names[index] for index in Frame.parse(rule.text, names).plan)
            return replace(found, for_text=self.widened(found.selection, found.rows[0], [*used]))
        return found

    def select(
        self, selection: Selection, columns: Sequence[str], limit: int
    ) -> tuple[list[Row], int]:
        if not selection.ranged():
            return self._kb.find(self._table, selection.where, columns, limit)
        needed = [*dict.fromkeys([*columns, *selection.ranged()])]
        rows = self._kb.rows(self._table, where=selection.where, columns=needed)
        return arrange(rows, selection, columns, limit, self._hints.is_day_first)

    def widened(self, selection: Selection, row: Row, more: Sequence[str]) -> Row | None:
        """The row with `more` columns, if all the rows that it stands for agree on them."""
        columns = [c for c in self._table.columns if c in row or c in more]
        if len(columns) == len(row):
            return row
        where = {**selection.where, **{column: [cell] for column, cell in row.items() if cell}}
        rows, count = self.select(replace(selection, where=where), columns, 1)
        return rows[0] if count == 1 else None

    def _spelt_right(self, rule: Rule, selection: Selection) -> Found:
        """A misspelling is looked for only when a value as given finds nothing."""
        found = self._fetch(rule, selection)
        if found.rows and all(len(values) == 1 for values in selection.where.values()):
            return found
        where: dict[str, list[str]] = {}
        corrected, lacking = {}, []
        for column, values in selection.where.items():
            for value in values:
                held = self._kb.holds(self._table, column, value)
                near = [value] if held else self._kb.near_values(self._table, column).nearest(value)
                if len(near) != 1:
                    lacking.append((column, value, near))
                elif not held:
                    corrected[value] = near[0]
                where.setdefault(column, []).append(near[0] if len(near) == 1 else value)
        if corrected:
            found = self._fetch(rule, replace(selection, where=where))
        return replace(found, corrected=corrected, lacking=tuple(lacking))

    def _fetch(self, rule: Rule, selection: Selection) -> Found:
        columns = stated_columns(rule, self._named(rule, selection), self._table)
        if rule.count:
            columns = (*selection.where, rule.focus) if rule.focus else self._table.columns
        # Two rows that tie are still two things, unless they are one subject's.
        each_row = is_ranked(rule, selection) and not rule.count and not self._samples.repeats
        distinct = self._table.columns if each_row else [*dict.fromkeys(columns)]
        rows, total = self.select(selection, distinct, rule.limit or MOST_ROWS)
        return Found(
            selection, [{column: row[column] for column in columns} for row in rows], total
        )

    def _named(self, rule: Rule, selection: Selection) -> Conditions | list[str]:
        if not is_ranked(rule, selection):
            return selection.where
        return [
            *selection.where,
            *selection.ranged(),
            self._hints.subject_among(self._table.columns),
        ]
