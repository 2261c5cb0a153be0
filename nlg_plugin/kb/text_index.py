"""The text indexes that a database has already, to find the cells that have a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

_NAME = r"""("(?:[^"]|"")+"|\w+)"""
_TRIGRAMS = re.compile(rf"[(,] ?{_NAME} (?:\w+\.)?gi(?:n|st)_trgm_ops")
_VECTOR = re.compile(rf"\(to_tsvector\('(\w+)'::regconfig, \(?{_NAME}(?:\)::text)?\)\)")
_OPTION = re.compile(r"""(?i)\b(content|content_rowid)\s*=\s*(?:['"`\[](.*?)['"`\]]|(\w+))""")


@dataclass(frozen=True)
class Trigrams:
    def pattern(self, word: str) -> str:
        return f"%{word}%"

    def test(self, cell: sa.Column[Any], pattern: Any) -> Any:
        return cell.ilike(pattern)


@dataclass(frozen=True)
class Vector:
    language: str

    def pattern(self, word: str) -> str:
        return f"{word}:*"

    def test(self, cell: sa.Column[Any], pattern: Any) -> Any:
        language: Any = sa.literal_column(f"'{self.language}'::regconfig")
        return sa.func.to_tsvector(language, cell).op("@@")(sa.func.to_tsquery(language, pattern))


@dataclass(frozen=True)
class Fts5:
    """`key` is the column of the indexed table that its rows are numbered by."""

    table: str
    key: str

    def pattern(self, word: str) -> str:
        return f'"{word}"*'

    def test(self, cell: sa.Column[Any], pattern: Any) -> Any:
        index = sa.table(self.table, sa.column("rowid"), sa.column(cell.name))
        found = sa.select(index.c.rowid).where(index.c[cell.name].op("MATCH")(pattern))
        return cell.table.c[self.key].in_(found)


TextIndex = Trigrams | Vector | Fts5
"""Its `pattern` takes only letters and digits."""


def text_indexes(connection: sa.Connection, table: str, schema: str | None) -> dict[str, TextIndex]:
    """By column."""
    find = {"sqlite": _in_sqlite, "postgresql": _in_postgresql}.get(connection.dialect.name)
    return dict(find(connection, table, schema)) if find else {}


def _in_postgresql(
    connection: sa.Connection, table: str, schema: str | None
) -> Iterator[tuple[str, TextIndex]]:
    listed = sa.text(
        "SELECT indexdef FROM pg_indexes WHERE tablename = :table "
        "AND schemaname = coalesce(:schema, current_schema()) ORDER BY indexname"
    )
    for definition in connection.scalars(listed, {"table": table, "schema": schema}):
        yield from (
            (_unquoted(name), Vector(language)) for language, name in _VECTOR.findall(definition)
        )
        yield from ((_unquoted(name), Trigrams()) for name in _TRIGRAMS.findall(definition))


def _in_sqlite(
    connection: sa.Connection, table: str, _schema: str | None
) -> Iterator[tuple[str, TextIndex]]:
    listed = sa.text("SELECT name, sql FROM sqlite_master WHERE sql LIKE '%USING fts5%'")
    for name, definition in connection.execute(listed).all():
        options = {key.lower(): quoted or bare for key, quoted, bare in _OPTION.findall(definition)}
        if options.get("content", "").lower() == table.lower():
            index = Fts5(name, options.get("content_rowid", "rowid"))
            columns = sa.text("SELECT name FROM pragma_table_info(:name)")
            yield from ((column, index) for column in connection.scalars(columns, {"name": name}))


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name
