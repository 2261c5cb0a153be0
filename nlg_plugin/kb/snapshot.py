"""Reads the knowledge base within one transaction."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import sqlalchemy as sa

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.folding import index_key
from nlg_plugin.kb.schema import CATALOG, Row, Table
from nlg_plugin.kb.spellings import spellings

Conditions = Mapping[str, Sequence[str]]
"""Each column must hold one of its values."""


class Snapshot:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def tables(self) -> dict[str, Table]:
        entries = self._connection.execute(sa.select(CATALOG).order_by(CATALOG.c.name))
        return {e.name: Table(e.name, e.storage, tuple(e.headers), e.size) for e in entries}

    def table(self, name: str) -> Table:
        tables = self.tables()
        if name not in tables:
            fix = suggest(name, tables) if tables else "load it with `nlg-plugin kb load`"
            raise NlgError(f"unknown table {name!r}; {fix}")
        return tables[name]

    def rows(self, table: Table, limit: int | None = None) -> Iterator[Row]:
        query = sa.select(*map(table.text, table.columns)).order_by(table.sql.c.id).limit(limit)
        for cells in self._connection.execute(query):
            yield dict(zip(table.columns, cells, strict=True))

    def find(
        self, table: Table, where: Conditions, columns: Sequence[str], limit: int
    ) -> tuple[list[Row], int]:
        """The first distinct matches, cut to `columns`, in file order; and how many there are.

        Rows that match as written win over those that match without case and accents, and those
        over other spellings of a number, date or yes.
        """
        texts = [table.text(column) for column in columns]
        loose = [table.key(c).in_(set(map(index_key, values))) for c, values in where.items()]
        attempts = [loose]
        if all(len(values) == 1 for values in where.values()):
            attempts.insert(
                0, [*loose, *(table.text(c).in_(values) for c, values in where.items())]
            )
        if any(spellings(value) for values in where.values() for value in values):
            attempts.append([table.key(c).in_(_all_keys(values)) for c, values in where.items()])
        for conditions in attempts:
            query = sa.select(*texts, sa.func.count().over()).where(*conditions).group_by(*texts)
            query = query.order_by(sa.func.min(table.sql.c.id)).limit(limit)
            if found := self._connection.execute(query).all():
                rows = [dict(zip(columns, row[:-1], strict=True)) for row in found]
                return rows, int(found[0][-1])
        return [], 0

    def patterns(self, table: Table, columns: Sequence[str], filled: Sequence[str]) -> list[Row]:
        """The first row for each pattern of empty cells in `columns`, among rows with `filled`."""
        texts = [table.text(column) for column in columns]
        firsts = sa.select(sa.func.min(table.sql.c.id)).correlate(None)
        firsts = firsts.where(*(table.text(column).is_not(None) for column in filled))
        firsts = firsts.group_by(*(text.is_(None) for text in texts))
        query = sa.select(*texts).where(table.sql.c.id.in_(firsts)).order_by(table.sql.c.id)
        return [dict(zip(columns, row, strict=True)) for row in self._connection.execute(query)]

    def columns_holding(self, table: Table, phrases: Collection[str]) -> dict[str, list[str]]:
        """For each of `phrases` that is a value in the table, its columns."""
        keys = {phrase: _all_keys([phrase]) for phrase in phrases}
        wanted = set().union(*keys.values())
        holders: dict[str, list[str]] = {}
        for column in table.columns:
            query = sa.select(table.key(column)).where(table.key(column).in_(wanted)).distinct()
            if held := set(self._connection.scalars(query)):
                for phrase in (phrase for phrase in phrases if keys[phrase] & held):
                    holders.setdefault(phrase, []).append(column)
        return holders


def _all_keys(values: Sequence[str]) -> set[str]:
    return {index_key(text) for value in values for text in (value, *spellings(value))}
