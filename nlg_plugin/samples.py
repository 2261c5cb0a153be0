"""Sample values for the models to see.

A wording is made from values that the table fixes, not from the row that was asked for. So it can
be reused, it does not depend on the order of requests, and no user's words reach a model.
"""

from dataclasses import replace

from nlg_plugin.facts import Content, Fact, Kind
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.values import list_fact

SAMPLE_ROWS = 100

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
        self.subject = hints.sure_subject(self.rows, list(rows[0])) if rows else None

    def like(self, content: Content) -> Content:
        """The same columns and kinds of value, from the first row that fits best."""

        def fits(row: dict[str, Fact], fact: Fact) -> bool:
            return fact.key in row and row[fact.key].kind is fact.kind

        best = max(self.rows, key=lambda row: sum(fits(row, f) for f in content.facts), default={})
        return content.with_facts(
            tuple(best[f.key] if fits(best, f) else self._other(f) for f in content.facts)
        )

    def column(self, key: str) -> list[Fact]:
        return list(dict.fromkeys(row[key] for row in self.rows if key in row))

    def _other(self, fact: Fact) -> Fact:
        column = self.column(fact.key)
        if same := [other for other in column if other.kind is fact.kind]:
            return same[0]
        if fact.kind is Kind.LIST and len(column) > 1:
            return list_fact(column[:2], 2)
        return replace(fact, value=_STAND_INS[fact.kind])


class SampleCache:
    """Each table's samples, read again when the table has been replaced or has grown."""

    def __init__(self) -> None:
        self._by_name: dict[str, tuple[Table, Samples]] = {}

    def of(self, kb: Snapshot, table: Table, hints: TableHints) -> Samples:
        held = self._by_name.get(table.name)
        if held is None or held[0] != table:
            held = table, Samples(list(kb.rows(table, SAMPLE_ROWS)), hints)
            self._by_name[table.name] = held
        return held[1]
