"""All that is known of one table: its hints, joined with what its headers and cells show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.privacy import is_secret, personal_columns
from nlg_plugin.profile.types import ColumnType, Family
from nlg_plugin.profile.values import names_a_year


@dataclass(frozen=True, eq=False)
class Profile:
    """`types` has every column, in the table's order."""

    hints: TableHints
    types: Mapping[str, ColumnType]

    @classmethod
    def of(cls, hints: TableHints, inferred: Mapping[str, ColumnType]) -> "Profile":
        arrays = {
            column: replace(hints.column(column), format="list", separators=kind.separators)
            for column, kind in inferred.items()
            if kind.is_declared
        }
        hints = replace(hints, columns={**hints.columns, **arrays})
        return cls(hints, {c: kind.hinted(hints.column(c)) for c, kind in inferred.items()})

    @property
    def name(self) -> str:
        return self.hints.name

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.types)

    @cached_property
    def subject(self) -> str:
        """The column that names a row."""
        if not self.columns:
            return ""
        sayable = [column for column in self.columns if column not in self.never_said]
        return self.hints.subject_among(sayable or self.columns)

    @cached_property
    def never_said(self) -> frozenset[str]:
        return self.hints.never_said

    @cached_property
    def secrets(self) -> frozenset[str]:
        """Hidden from every rule that does not state them by name."""
        return frozenset(
            column
            for column, kind in self.types.items()
            if self.hints.column(column).hidden is None
            and column not in (self.hints.subject, *self.hints.naming)
            and (kind.holds_cards or is_secret(column, names_rows=self._may_name_rows(column)))
        )

    def hidden_from(self, stated: frozenset[str]) -> frozenset[str]:
        """The columns that a rule may not say, given those that it states by name."""
        return self.never_said | (self.secrets - stated)

    @cached_property
    def personal(self) -> frozenset[str]:
        found = personal_columns(self.hints.shown_name, self.columns)
        shown = {c for c in found if self.hints.column(c).hidden is False}
        return frozenset(found) - shown - {self.hints.subject}

    @cached_property
    def is_private(self) -> bool:
        """Whether a row may be somebody's, and so must not serve as a sample."""
        hints = self.hints
        is_locked = hints.keys & (self.never_said | self.secrets)
        return bool(hints.owner or hints.has_askers or is_locked or self.personal - self.never_said)

    @cached_property
    def measures(self) -> dict[str, str]:
        """The columns that hold a "number", "year", "date", "time" or "duration"."""
        return {
            column: "year" if self._holds_years(column) else kind.family.value
            for column, kind in self.types.items()
            if kind.has_size and kind.family is not Family.YES_NO
        }

    def pins(self, column: str, values: Sequence[str]) -> bool:
        """Whether rows that have one of `values` agree on it. A list, or a day's times, may not."""
        family = self.types[column].family
        return len(values) == 1 and family is not Family.LIST and family is not Family.DATE

    def _holds_years(self, column: str) -> bool:
        is_year = self.hints.column(column).format == "year" or names_a_year(column)
        return (
            is_year and self.types[column].family is Family.NUMBER and not self.types[column].unit
        )

    def _may_name_rows(self, column: str) -> bool:
        return column == self.subject and not self.types[column].has_size
