"""Sample values for the models to see.

A wording is made from values that the table fixes, not from the row that was asked for. So it can
be reused, it does not depend on the order of requests, and no user's words reach a model.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from nlg_plugin.kb.magnitudes import magnitude
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.values import list_fact

SAMPLE_ROWS = 100

_OFTEN = 0.3

_STAND_INS = {
    Kind.TEXT: "Example",
    Kind.LIST: "Example and Sample",
    Kind.NUMBER: "12",
    Kind.ONE: "1",
    Kind.AMOUNT: "12 units",
    Kind.YEAR: "2008",
    Kind.DATE: "March 8, 2019",
    Kind.TIME: "17:30",
    Kind.YES_NO: "yes",
}


class Samples:
    """A table's first rows as facts, with the hints and the subject that they bear out."""

    def __init__(self, rows: list[Row], hints: TableHints) -> None:
        self.hints = hints = hints.with_evidence(rows)
        self.rows = [{fact.key: fact for fact in hints.facts(row)} for row in rows]
        self.subject = hints.sure_subject(self.rows, list(rows[0])) if rows else hints.subject
        self._columns: dict[str, dict[Fact, None]] = defaultdict(dict)
        for fact in (fact for row in self.rows for fact in row.values()):
            self._columns[fact.key][fact] = None
        self._cells = rows
        self._alike: dict[object, tuple[Fact, ...]] = {}

    @cached_property
    def measures(self) -> dict[str, str]:
        """The columns that mostly hold a "number", "year", "date" or "time"."""
        measures = {}
        for key, facts in self._columns.items():
            sizes = [magnitude(cell) for row in self._cells if (cell := row[key])]
            [(kind, _)] = Counter(size and size[0] for size in sizes).most_common(1)
            first = next(iter(facts)).kind
            if kind and first is not Kind.YES_NO:
                measures[key] = "year" if first is Kind.YEAR else kind
        return measures

    @cached_property
    def repeats(self) -> set[str]:
        """The columns of which a subject often has several values, as a film has actors."""
        return self.many_valued(self.subject, None) if self.subject else set()

    def many_valued(self, subject: str, apart_from: str | None) -> set[str]:
        """The columns that often differ between rows of one subject, and so cannot identify it."""
        groups: dict[str | None, list[Row]] = defaultdict(list)
        for row in self._cells:
            if row[subject] != apart_from:
                groups[row[subject]].append(row)
        varied = Counter(
            column
            for rows in groups.values()
            for column in rows[0]
            if len({row[column] for row in rows}) > 1
        )
        return {column for column, count in varied.items() if count >= _OFTEN * len(groups)}

    def like(self, content: Content) -> Content:
        """The same columns and kinds of value, from the first row that fits best."""
        shape = tuple((fact.key, fact.label, fact.kind) for fact in content.facts)
        if (facts := self._alike.get(shape)) is None:

            def fits(row: dict[str, Fact], fact: Fact) -> bool:
                return fact.key in row and row[fact.key].kind is fact.kind

            best = max(self.rows, key=lambda r: sum(fits(r, f) for f in content.facts), default={})
            facts = tuple(best[f.key] if fits(best, f) else self._other(f) for f in content.facts)
            self._alike[shape] = facts
        return content.with_facts(facts)

    def column(self, key: str) -> list[Fact]:
        return list(self._columns.get(key, ()))

    def _other(self, fact: Fact) -> Fact:
        column = self.column(fact.key)
        if same := [other for other in column if other.kind is fact.kind]:
            return same[0]
        if fact.kind is Kind.LIST and len(column) > 1:
            return list_fact(column[:2], 2)
        return replace(fact, value=_STAND_INS[fact.kind])


def examine(kb: Snapshot, hints: TableHints) -> tuple[Table, Samples]:
    """The table as its hints describe it. Samples are read again when it has changed."""
    table = kb.table(hints.name)
    if unknown := tuple((c, hint.unknown) for c, hint in hints.columns.items() if hint.unknown):
        table = replace(table, unknown=tuple(pair for pair in unknown if pair[0] in table.columns))

    def read() -> Samples:
        return Samples(list(kb.rows(table, SAMPLE_ROWS)), hints)

    return table, kb.memory.of(("samples", table.name), (table, hints), read)
