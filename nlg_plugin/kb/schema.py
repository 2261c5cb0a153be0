"""How tables lie in the database. docs/formats.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from nlg_plugin.english.folding import LONGEST_KEY
from nlg_plugin.kb.text_index import TextIndex
from nlg_plugin.profile.types import ColumnType

FORMAT_VERSION = 2
STORAGE_PREFIX = "nlg_rows_"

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
LAYOUTS = sa.Table(
    "nlg_layouts",
    METADATA,
    sa.Column("storage", sa.String(64), primary_key=True),
    sa.Column("layout", sa.JSON, nullable=False),
)

_MYSQL = ("mysql", "mariadb")
_BYTEWISE = "utf8mb4_bin"  # by default MySQL takes Ann for ANN
_TEXT = sa.Text().with_variant(mysql.MEDIUMTEXT(collation=_BYTEWISE), *_MYSQL)
_KEY = sa.String(LONGEST_KEY).with_variant(sa.String(LONGEST_KEY, _BYTEWISE), *_MYSQL)
SIZE = sa.Numeric().with_variant(sa.Numeric(65, 20), *_MYSQL)


@dataclass(frozen=True)
class StoredColumn:
    """A very wide table has no room for every key and size. Those are worked out when needed."""

    type: ColumnType
    has_key: bool
    has_size: bool

    @property
    def has_local(self) -> bool:
        return self.has_size and self.type.is_zoned


@dataclass(frozen=True)
class Table:
    """A loaded table, or with no `size` the database's own. `version` changes when it does.

    A loaded table's names are data in the catalog, and never become SQL identifiers. It has no
    `layout` if it is still in format 1.
    """

    name: str
    columns: tuple[str, ...]
    version: str
    sql: Any = field(compare=False)  # a `sa.Table`, or an alias of one
    size: int | None = None
    layout: tuple[StoredColumn, ...] | None = field(default=None, compare=False)
    text_indexes: Mapping[str, TextIndex] = field(default_factory=dict, compare=False)

    @property
    def is_loaded(self) -> bool:
        return self.size is not None

    def cell(self, column: str) -> sa.Column[Any]:
        name = f"text_{self.columns.index(column)}" if self.is_loaded else column
        return cast("sa.Column[Any]", self.sql.c[name])

    def beside(self, part: str, column: str) -> sa.Column[Any] | None:
        """The "key", "size" or "local" that is stored with a loaded table's cell."""
        return self.sql.c.get(f"{part}_{self.columns.index(column)}") if self.is_loaded else None


def loaded_table(
    name: str,
    storage: str,
    columns: tuple[str, ...],
    size: int,
    layout: tuple[StoredColumn, ...] | None,
) -> Table:
    stored = list(enumerate(layout or [StoredColumn(ColumnType(), True, False)] * len(columns)))
    sql = sa.Table(
        storage,
        sa.MetaData(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(f"text_{n}", _TEXT) for n, _ in stored),
        *(sa.Column(f"key_{n}", _KEY, index=True) for n, c in stored if c.has_key),
        *(sa.Column(f"size_{n}", SIZE, index=True) for n, c in stored if c.has_size),
        *(sa.Column(f"local_{n}", SIZE, index=True) for n, c in stored if c.has_local),
    )
    return Table(name, columns, f"{storage}:{size}", sql, size, layout)
