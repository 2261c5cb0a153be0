"""A table as the phrase drafter is shown it: each column's header, kind of value and one cell."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nlg_plugin.english.grammar import words_of
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import NOT_KNOWN, TRUTHS, Family
from nlg_plugin.profile.values import names_a_year

Cells = Mapping[str, str | None]

MOST_DRAFTED = 98  # columns; the rest are said by their labels

_FEWEST_FLAGS = 3  # cells, to take a column of only 0 and 1 for answers
_NOBODYS = {
    Family.NUMBER: "12",
    Family.DATE: "2019-03-08",
    Family.TIME: "17:30",
    Family.DURATION: "1:45:00",
    Family.YES_NO: "yes",
    Family.LIST: "red, green",
}
_NOBODYS_BY_LABEL = {
    word: cell
    for cell, words in {
        "1 Example Street": "address street",
        "someone@example.com": "email",
        "555-0123": "phone telephone mobile",
        "A123": "id number code reference ref",
        "open": "status state stage",
        "Alex Morgan": "name customer client owner manager agent contact by assignee",
        "Leeds": "city town location",
        "Norway": "country",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Sampled:
    """`header` is the developer's label, if there is one. `kind` is a `Kind`'s text."""

    header: str
    kind: str
    cell: str


@dataclass(frozen=True)
class Sheet:
    """Sheets with the same name, headers and kinds are equal, so that changing rows keep theirs.

    `facts` has each column's sample as it would be said, and `rows` are what else may be looked at.
    """

    digest: str
    table: str = field(compare=False, repr=False)
    columns: Mapping[str, Sampled] = field(compare=False, repr=False)
    facts: Mapping[str, Fact] = field(compare=False, repr=False)
    rows: Sequence[Cells] = field(compare=False, repr=False)

    @classmethod
    def of(cls, hints: TableHints, columns: Sequence[str], rows: Sequence[Cells]) -> "Sheet":
        sampled, facts = {}, {}
        for column in columns[:MOST_DRAFTED]:
            cells = [c for row in rows if (c := row[column]) and c.lower() not in NOT_KNOWN]
            if cells:
                cell, kind = _typical(hints, column, cells)
                sampled[column] = Sampled(hints.column(column).label or column, kind, cell)
                facts[column] = hints.fact(column, cell)
        table = hints.row or hints.shown_name
        shown = [(key, column.header, str(column.kind)) for key, column in sampled.items()]
        digest = hashlib.sha256(ascii([table, shown, len(rows) > 1]).encode()).hexdigest()[:32]
        return cls(digest, table, sampled, facts, rows)

    @classmethod
    def without_rows(cls, profile: Profile, columns: Sequence[str]) -> "Sheet":
        """For a private table: made-up cells of each column's type."""
        row = {}
        for column in columns[:MOST_DRAFTED]:
            kind, label = profile.types[column], profile.hints.column_label(column)
            row[column] = _NOBODYS.get(kind.family) or nobodys_text(label)
            if kind.family is Family.NUMBER and names_a_year(column):
                row[column] = "2008"
        return cls.of(profile.hints, columns, [row])

    @classmethod
    def of_facts(cls, table: str, facts: Sequence[Fact]) -> "Sheet":
        """For facts that come from no table."""
        row = {fact.key: fact.value for fact in facts}
        return cls.of(TableHints(table), list(row), [row])


@dataclass(frozen=True)
class Sheets:
    """A cast list is two tables in one: the films, and the parts, whose columns are `varying`."""

    whole: Sheet
    of_subjects: Sheet | None = None
    varying: frozenset[str] = frozenset()

    def of(self, content: Content) -> Sheet:
        if self.of_subjects and content.subject is not None:
            if all(fact.key not in self.varying for fact in content.facts):
                return self.of_subjects
        return self.whole


def nobodys_text(label: str) -> str:
    return _NOBODYS_BY_LABEL.get("".join(words_of(label)[-1:]), "Example")


def _typical(hints: TableHints, column: str, cells: Sequence[str]) -> tuple[str, Kind]:
    """The first cell of the commonest kind."""
    answers = {TRUTHS.get(cell.lower()) for cell in cells}
    if answers == {0, 1} and len(cells) >= _FEWEST_FLAGS and hints.column(column).format == "auto":
        return cells[0], Kind.YES_NO
    counts, firsts = Counter[Kind](), dict[Kind, str]()
    for cell in cells:
        kind = hints.fact(column, cell).kind
        kind = Kind.NUMBER if kind is Kind.ONE else kind
        firsts.setdefault(kind, cell)
        counts[kind] += 1
        if counts[kind] * 2 > len(cells):
            break
    [(kind, _)] = counts.most_common(1)
    return firsts[kind], kind
