"""How tables lie in the database. docs/formats.md describes it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

FORMAT_VERSION = 1

Row = dict[str, str | None]

METADATA = sa.MetaData()
FORMAT = sa.Table("nlg_format", METADATA, sa.Column("version", sa.Integer, nullable=False))
CATALOG = sa.Table(
    "nlg_tables",
    METADATA,
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("storage", sa.String(64), nullable=False),
    sa.Column("headers", sa.JSON, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
)


@dataclass(frozen=True)
class Table:
    """A loaded table. Users' names are data in the catalog, and never become SQL identifiers."""

    name: str
    storage: str
    columns: tuple[str, ...]
    size: int
    unknown: tuple[tuple[str, tuple[str, ...]], ...] = ()  # for a column, texts that mean "empty"

    @property
    def sql(self) -> sa.Table:
        return _storage_table(self.storage, len(self.columns))

    def text(self, column: str) -> sa.ColumnElement[Any]:
        return self.sql.c[f"text_{self.columns.index(column)}"]

    def key(self, column: str) -> sa.ColumnElement[Any]:
        return self.sql.c[f"key_{self.columns.index(column)}"]

    def place(self) -> sa.ColumnElement[Any]:
        """A number that puts the rows in a stable order."""
        return self.sql.c.id

    def known(self, column: str) -> sa.ColumnElement[Any]:
        """The cell, or NULL where a hint says that its text means unknown."""
        text, marks = self.text(column), dict(self.unknown).get(column)
        return sa.case((text.in_(marks), None), else_=text) if marks else text


@lru_cache(maxsize=256)
def _storage_table(storage: str, width: int) -> sa.Table:
    return sa.Table(
        storage,
        sa.MetaData(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(f"text_{n}", sa.Text) for n in range(width)),
        *(sa.Column(f"key_{n}", sa.String(200), index=True) for n in range(width)),
    )
