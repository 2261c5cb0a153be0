"""Finds the cells behind a profile's column, in its own table or in a linked one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from nlg_plugin.kb.cells import Cells, cell_text
from nlg_plugin.kb.joins import Joins
from nlg_plugin.kb.schema import Table
from nlg_plugin.profile.links import Path
from nlg_plugin.profile.profile import Origin, Profile, RowName

_ID = "\0id of "


def id_of(column: str) -> str:
    """The key for the cells as stored, of a column that is said as its linked row's name."""
    return _ID + column


def column_of(key: str) -> str:
    """The column itself, for its own key or that of its ids."""
    return key.removeprefix(_ID)


@dataclass(frozen=True)
class _Spelt(Table):
    """A table's one column, which is a name made of several."""

    text: Any = field(default=None, compare=False)

    def cell(self, column: str) -> Any:
        return self.text


class Sources:
    def __init__(
        self, table: Table, profile: Profile, tables: Mapping[str, Table], dialect: str
    ) -> None:
        self._table, self._profile, self._tables, self._dialect = table, profile, tables, dialect
        self.joins = Joins(table, tables)
        self.cells = lru_cache(None)(self._cells)

    def path(self, column: str) -> Path:
        origin = self._origin(column)
        return origin.path if origin else ()

    def home(self, column: str) -> tuple[Table, object]:
        """The table that holds it, and what it is there."""
        if guard := self._profile.guards.get(column):
            return self._tables[guard.home.name], guard.column
        if origin := self._origin(column):
            return self._tables[origin.home.name], origin.name or origin.column
        return self._table, column

    def _origin(self, column: str) -> Origin | None:
        if column.startswith(_ID):
            return self._profile.origins[column_of(column)].by_id
        return self._profile.origins.get(column)

    def _cells(self, column: str) -> Cells:
        table, home, own = self._table, self._profile, column
        if guard := home.guards.get(column):
            table, home, own = self.joins.node(guard.path, guard.to_owner), guard.home, guard.column
        elif origin := self._origin(column):
            table = self.joins.node(origin.path)
            if origin.name:
                text = _name_text(table, origin.name)
                table = _Spelt(table.name, (column,), table.version, table.sql, text=text)
            else:
                home, own = origin.home, origin.column
        return Cells(table, own, home.types[own], home.hints.column(own).unknown, self._dialect)


def _name_text(table: Table, name: RowName) -> Any:
    text: Any = sa.literal(name.words[0], sa.Text)
    for column, words in zip(name.columns, name.words[1:], strict=True):
        cell = sa.func.coalesce(cell_text(table, column), "", type_=sa.Text)
        text = text + cell + sa.literal(words, sa.Text)
    is_known = sa.or_(*(cell_text(table, column).is_not(None) for column in name.columns))
    return sa.case((is_known, sa.func.trim(text, type_=sa.Text)))
