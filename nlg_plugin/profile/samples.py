"""Sample values for the models to see.

A wording is made from values that the table fixes, not from the row that was asked for. So it can
be reused, it does not depend on the order of requests, and no user's words reach a model.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from nlg_plugin.english.headers import header_words
from nlg_plugin.english.people import is_person
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.sheet import Cells, Sheet, Sheets, nobodys_text
from nlg_plugin.profile.traits import trait
from nlg_plugin.profile.types import NOT_KNOWN, TEXT, ColumnType
from nlg_plugin.profile.values import list_fact

SAMPLE_ROWS = 100

_OFTEN, _LONGEST_NAME, _FEW_KINDS = 0.3, 60, 0.5
_PARTIES = frozenset("shop store company brand airline vendor supplier seller builder".split())

_STAND_INS = {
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
    """The first rows in a scope, with the hints and the subject that they bear out.

    With `are_private`, the rows show the table's build, and stand-ins take their place elsewhere.
    A cell becomes a fact only when it is asked for, since a wide table has very many.
    """

    def __init__(self, rows: Sequence[Cells], profile: Profile, *, are_private: bool) -> None:
        self.profile, self.are_private = profile, are_private
        self.cells = [_without_markers(row, profile) for row in rows]
        self.hints = profile.hints.with_evidence(rows)
        self._alike: dict[object, tuple[Fact, ...]] = {}
        self._columns: dict[str, list[Fact]] = {}
        self._firsts: dict[object, Fact | None] = {}

    @classmethod
    def without_rows(cls, columns: Sequence[str] = ()) -> "Samples":
        """For facts that come from no table."""
        subject = TableHints("").subject_among(columns) if columns else None
        profile = Profile(TableHints("", subject=subject), dict.fromkeys(columns, TEXT))
        return cls([], profile, are_private=False)

    def with_type(self, column: str, kind: ColumnType) -> "Samples":
        profile = replace(self.profile, types={**self.profile.types, column: kind})
        return Samples(self.cells, profile, are_private=self.are_private)

    @cached_property
    def subject(self) -> str | None:
        """None when nothing shows that a column names a row: an airline is not a flight."""
        if not self.cells:
            return self.hints.subject
        name = self.profile.subject
        facts = [self.hints.fact(name, cell) for row in self.cells if (cell := row.get(name))]
        is_shared = not self.hints.subject and self._names_something_else(name, facts)
        return name if self.hints.names_rows(name, facts) and not is_shared else None

    def _names_something_else(self, column: str, facts: Sequence[Fact]) -> bool:
        """Rows share a builder or a kind of action, and another column has their own names."""
        others = (c for c in self.cells[0] if header_words(c)[-1:] == ("name",) and c != column)
        if len(set(facts)) == len(facts) or all(map(_names_a_party, others)):
            return False
        if header_words(column)[-1:] in (("name",), ("title",)):
            return _names_a_party(column) and self.hints.likeness(column, False) < 2
        return len(set(facts)) < _FEW_KINDS * len(facts)

    @cached_property
    def repeats(self) -> set[str]:
        """The columns of which a subject often has several values, as a film has actors."""
        return self.varying if self.cells and self.subject else set()

    @cached_property
    def varying(self) -> set[str]:
        """The same for the column most like a subject, even if it names no row."""
        return self.many_valued(self.profile.subject, None)

    @cached_property
    def prose(self) -> set[str]:
        """The columns whose texts are too long for names."""
        return {
            key
            for key in self.profile.columns
            if sum(len(f.value) for f in self.column(key)) > _LONGEST_NAME * len(self.column(key))
        }

    @cached_property
    def sheets(self) -> Sheets:
        columns = list(self.cells[0]) if self.cells else []
        whole = Sheet.of(self.hints, columns, self.cells)
        steady = [column for column in columns if column not in self.repeats]
        if not self.repeats or len(steady) < 2:
            return Sheets(whole)
        hints = replace(self.hints, row=None, label=self.hints.column_label(self.profile.subject))
        hints = hints if hints.label not in ("name", "title") else self.hints
        return Sheets(whole, Sheet.of(hints, steady, self.cells), frozenset(self.repeats))

    def many_valued(self, subject: str, apart_from: str | None) -> set[str]:
        """The columns that often differ between rows of one subject, and so cannot identify it."""
        if self.profile.is_referred_to:
            return set()
        groups: dict[str | None, list[Cells]] = defaultdict(list)
        for row in self.cells:
            if row.get(subject) != apart_from:
                groups[row.get(subject)].append(row)
        varied = Counter(
            column
            for rows in groups.values()
            if len(rows) > 1
            for column in rows[0]
            if len({row[column] for row in rows}) > 1
        )
        return {column for column, count in varied.items() if count >= _OFTEN * len(groups)}

    def like(self, content: Content) -> Content:
        """The same columns and traits of value, from the first row that fits best."""
        if self.are_private:
            return content.with_facts(tuple(map(stand_in, content.facts)))
        shape = tuple((fact.key, fact.label, trait(fact)) for fact in content.facts)
        if (facts := self._alike.get(shape)) is None:
            best = self._best_row([fact for fact in content.facts if self._first_like(fact)])
            facts = tuple(self._like_in(best, f) or self._other(f) for f in content.facts)
            self._alike[shape] = facts
        return content.with_facts(facts)

    def column(self, key: str) -> list[Fact]:
        """Its distinct values."""
        if key not in self._columns:
            self._columns[key] = list(self.each(key))
        return self._columns[key]

    def tells_rows_apart(self, key: str) -> bool:
        """Whether each row has a value of its own."""
        return len(self.column(key)) == len(self.cells)

    def each(self, key: str) -> Iterator[Fact]:
        """A column's distinct values, read as they are used."""
        seen = set()
        for row in self.cells:
            if (cell := row.get(key)) and (fact := self.hints.fact(key, cell)) not in seen:
                seen.add(fact)
                yield fact

    def having(self, keys: Sequence[str]) -> Iterator[Cells]:
        """These cells of each row that has them all."""
        return ({key: row[key] for key in keys} for row in self.cells if all(map(row.get, keys)))

    def _best_row(self, facts: Sequence[Fact]) -> Cells:
        """The first with the most values that are like these."""
        best: Cells = {}
        most = -1
        for row in self.cells:
            if (count := sum(bool(self._like_in(row, fact)) for fact in facts)) > most:
                best, most = row, count
            if most == len(facts):
                break
        return best

    def _like_in(self, row: Cells, fact: Fact) -> Fact | None:
        own = self.hints.fact(fact.key, cell) if (cell := row.get(fact.key)) else None
        return own if own and trait(own) == trait(fact) else None

    def _first_like(self, fact: Fact) -> Fact | None:
        if (key := (fact.key, trait(fact))) not in self._firsts:
            alike = (other for other in self.each(fact.key) if trait(other) == trait(fact))
            self._firsts[key] = next(alike, None)
        return self._firsts[key]

    def _other(self, fact: Fact) -> Fact:
        if same := self._first_like(fact):
            return same
        if fact.kind is Kind.LIST and len(column := self.column(fact.key)) > 1:
            return list_fact(column[:2], 2)
        return stand_in(fact)


def _names_a_party(column: str) -> bool:
    thing = "".join(header_words(column)[-2:-1])
    return thing in _PARTIES or bool(is_person(thing))


def _without_markers(row: Cells, profile: Profile) -> Cells:
    """An `NA` among numbers or dates is no sample of them."""
    marked = (c for c, cell in row.items() if cell and cell.lower() in NOT_KNOWN)
    unknown = {c: None for c in marked if c in profile.measures}
    return {**row, **unknown} if unknown else row


def stand_in(fact: Fact) -> Fact:
    """A fact with the same trait that is nobody's."""
    kind, special = trait(fact)
    text = nobodys_text(fact.label) if kind is Kind.TEXT else _STAND_INS[kind]
    typical = replace(fact, value=text)
    return (
        typical if trait(typical) == (kind, special) else replace(fact, value=special or "Example")
    )
