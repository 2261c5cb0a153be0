"""What is known of a table beyond its cells: the column that names a row, labels and formats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from nlg_plugin.english.grammar import row_noun, singular
from nlg_plugin.english.headers import header_words, label_of
from nlg_plugin.profile.facts import Content, Fact, Kind, Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.links import Link
from nlg_plugin.profile.values import NO_HINT, ColumnHint, fact_of, may_be_answer, names_a_state
from nlg_plugin.profile.words import Words

# Many rows share one of these, so it names none.
_KINDS = ("type", "status", "condition")
_NAMELIKE = ("model", "address")


@dataclass(frozen=True)
class TableHints:
    """`owner` maps a column to a slot. With `has_askers`, some rule seems to bind rows to one.

    `keys` are the columns in which rules look for a value from the conversation.
    """

    name: str
    label: str | None = None
    subject: str | None = None
    columns: Mapping[str, ColumnHint] = field(default_factory=dict)
    owner: Mapping[str, str] = field(default_factory=dict)
    has_askers: bool = False
    keys: frozenset[str] = frozenset()
    row: str | None = None  # the noun for one
    row_name: str | None = None  # with columns in braces
    naming: tuple[str, ...] = ()  # those columns
    is_public: bool = False  # although its rows belong to those of an owned table
    time_zone: str | None = None

    @property
    def never_said(self) -> frozenset[str]:
        return frozenset([*self.owner, *(c for c, hint in self.columns.items() if hint.hidden)])

    @cached_property
    def words(self) -> Words:
        """The developer's own."""
        labels = {column: hint.label for column, hint in self.columns.items() if hint.label}
        phrases = {column: hint.says for column, hint in self.columns.items() if hint.says}
        return Words(self.row, self.row_name, (), labels, phrases, subject=self.subject)

    @property
    def noun(self) -> str:
        return self.row or row_noun(self.shown_name)

    def name_of(self, row: Mapping[str, str | None]) -> str | None:
        """By the hinted name, if the row has all of its cells."""
        facts = self.facts({column: row.get(column) for column in self.naming})
        if not self.row_name or len(facts) < len(self.naming):
            return None
        return Frame.parse(self.row_name, self.naming).fill(facts)

    def column(self, name: str) -> ColumnHint:
        return self.columns.get(name, NO_HINT)

    @property
    def shown_name(self) -> str:
        return self.label or label_of(self.name)

    def fact(self, column: str, cell: str) -> Fact:
        return fact_of(column, cell, self.column(column))

    def facts(self, row: Mapping[str, str | None]) -> list[Fact]:
        return [self.fact(column, cell) for column, cell in row.items() if cell]

    def column_label(self, column: str) -> str:
        return self.column(column).label or label_of(column)

    def with_evidence(self, rows: Sequence[Mapping[str, str | None]]) -> "TableHints":
        """A "no" among "en" and "fr" is a language. Only 0 and 1 under `approved` are answers."""
        columns = dict(self.columns)
        for column in rows[0] if rows else ():
            hint = columns.get(column, NO_HINT)
            cells = {cell for row in rows if (cell := row[column])}
            answers = filter(may_be_answer, cells)
            truths = sum(self.fact(column, cell).kind is Kind.YES_NO for cell in answers)
            if hint.format != "auto" or (hint.says and hint.says.is_yes_no):
                continue
            if 0 < truths <= len(cells) - truths:
                columns[column] = replace(hint, format="verbatim")
            elif cells == {"0", "1"} and names_a_state(column):
                columns[column] = replace(hint, format="yes/no")
        return replace(self, columns=columns)

    def subject_among(self, columns: Sequence[str]) -> str:
        """The hinted subject, else the column most like a row's name, else the first."""
        best = self.subject or max(columns, key=lambda c: self.likeness(c, c == columns[0]))
        if self.subject or label_of(best) not in _KINDS or self.likeness(best, True):
            return best
        others = [column for column in columns if label_of(column) not in _KINDS]
        return max(others, key=lambda column: label_of(column) in _NAMELIKE, default=best)

    def sure_subject(self, row: Mapping[str, Fact]) -> str | None:
        """The column that names a lone row, if anything shows that one does."""
        subject = self.subject_among(list(row))
        return subject if self.names_rows(subject, [row[subject]]) else None

    def names_rows(self, column: str, facts: Sequence[Fact]) -> bool:
        """Whether a hint, the header or the column's `facts` show that it names a row."""
        distinct = len(set(facts)) == len(facts) and all(f.kind is Kind.TEXT for f in facts)
        return bool(self.subject or self.likeness(column, False) or distinct)

    def likeness(self, column: str, is_first: bool) -> int:
        """How much its header is like that of a row's name, from 0 to 4."""
        things = {singular(word) for word in header_words(self.row or self.label or self.name)}
        *rest, last = header_words(column) or [""]
        naming = last in ("name", "title")
        if naming and (not rest or things & set(rest)):
            return 4 if last == "name" else 3
        if not rest and last in things:
            return 3
        return 2 if naming and is_first else int(naming and len(rest) == 1)

    def content(
        self, facts: Sequence[Fact], subject: str | None, focus: str | None, answer: Position | None
    ) -> Content:
        keys = [fact.key for fact in facts]
        return Content(
            tuple(facts),
            self.shown_name,
            keys.index(focus) if focus in keys else None,
            answer if focus in keys else None,
            keys.index(subject) if subject in keys else None,
        )


@dataclass(frozen=True, eq=False)
class Hints:
    """Those of every table."""

    tables: Mapping[str, TableHints] = field(default_factory=dict)
    links: tuple[Link, ...] = ()
    time_zone: str | None = None

    def of(self, table: str) -> TableHints:
        return self.tables.get(table) or TableHints(table, time_zone=self.time_zone)
