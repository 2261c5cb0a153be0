"""How tables lie in the database. docs/formats.md describes it."""

from dataclasses import dataclass
from functools import lru_cache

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

    @property
    def sql(self) -> sa.Table:
        return _storage_table(self.storage, len(self.columns))

    def text(self, column: str) -> sa.Column[str]:
        return self.sql.c[f"text_{self.columns.index(column)}"]

    def key(self, column: str) -> sa.Column[str]:
        return self.sql.c[f"key_{self.columns.index(column)}"]


@lru_cache(maxsize=256)
def _storage_table(storage: str, width: int) -> sa.Table:
    return sa.Table(
        storage,
        sa.MetaData(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(f"text_{n}", sa.Text) for n in range(width)),
        *(sa.Column(f"key_{n}", sa.String(200), index=True) for n in range(width)),
    )
