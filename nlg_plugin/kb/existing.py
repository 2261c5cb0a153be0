"""The tables and views that a database had before we came. They are only ever read."""

from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from nlg_plugin.kb.schema import Table

_OURS = ("nlg_format", "nlg_tables")


@dataclass(frozen=True)
class ExistingTable(Table):
    """`storage` names one reading of its schema, so what is cached for it expires with that."""

    source: sa.Table = field(kw_only=True, compare=False)

    @property
    def sql(self) -> sa.Table:
        return self.source

    def text(self, column: str) -> sa.ColumnElement[Any]:
        cell = self.source.c[column]
        if isinstance(cell.type, sa.Boolean):
            return sa.case(
                (cell, sa.literal_column("'true'")), (~cell, sa.literal_column("'false'"))
            )
        trimmed = sa.func.trim(sa.cast(cell, sa.Text), type_=sa.Text)
        return sa.func.nullif(trimmed, sa.literal_column("''"), type_=sa.Text)

    def equals(self, column: str, values: list[str]) -> sa.ColumnElement[bool]:
        """In the column's own type where that is safe, so that the database's indexes serve."""
        cell = self.source.c[column]
        if isinstance(cell.type, sa.String) and not isinstance(cell.type, sa.Enum):
            return cell.in_(values)
        if isinstance(cell.type, sa.Integer) and all(_is_small_integer(value) for value in values):
            return cell.in_([int(value) for value in values])
        return self.text(column).in_(values)

    def place(self) -> sa.ColumnElement[Any]:
        order = [*self.source.primary_key] or [self.text(column) for column in self.columns]
        return sa.func.row_number().over(order_by=order)


def existing_names(connection: sa.Connection) -> list[str]:
    inspector = sa.inspect(connection)
    names = [*inspector.get_table_names(), *inspector.get_view_names()]
    if connection.dialect.name == "postgresql":
        names += inspector.get_materialized_view_names()
    return sorted(name for name in names if name not in _OURS and not name.startswith("nlg_rows_"))


def reflect(connection: sa.Connection, name: str, reading: str) -> ExistingTable:
    source = sa.Table(name, sa.MetaData(), autoload_with=connection, resolve_fks=False)
    columns = tuple(str(c.name) for c in source.c if not isinstance(c.type, sa.LargeBinary))
    return ExistingTable(name, reading, columns, 0, source=source)


def _is_small_integer(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10 and str(int(text)) == text
