"""Reads the knowledge base within one transaction."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from nlg_plugin.english.folding import index_key
from nlg_plugin.kb.catalog import Catalog, Memory, UnknownTable
from nlg_plugin.kb.direct import fetch
from nlg_plugin.kb.existing import ExistingTable
from nlg_plugin.kb.near_values import NearValues
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.selection import Conditions
from nlg_plugin.kb.spellings import spellings

MOST_NEAR_VALUES = 2_000_000  # distinct values of one column that are kept in memory

_Tests = Sequence[sa.ColumnElement[bool]]


class Snapshot:
    def __init__(self, connection: sa.Connection, memory: Memory) -> None:
        self._connection, self.memory = connection, memory
        self._tables = Catalog(connection, memory)

    def tables(self) -> Mapping[str, Table]:
        return self._tables

    def table(self, name: str) -> Table:
        if (table := self._tables.get(name)) is None:
            raise UnknownTable(name, self._tables)
        return table

    def rows(
        self,
        table: Table,
        limit: int | None = None,
        where: Conditions | None = None,
        columns: Sequence[str] = (),
    ) -> Iterator[Row]:
        """In the table's order, and read as they are used."""
        columns = columns or table.columns
        for tests in self._attempts(table, where or {}):
            query = sa.select(*map(table.known, columns)).where(*tests).order_by(table.place())
            found = False
            for cells in self._connection.execute(query.limit(limit)):
                found = True
                yield dict(zip(columns, cells, strict=True))
            if found:
                return

    def find(
        self, table: Table, where: Conditions, columns: Sequence[str], limit: int
    ) -> tuple[list[Row], int]:
        """The first distinct matches, cut to `columns`, in the table's order; and their number."""
        if few := list(dict.fromkeys(self._find_few(table, where, tuple(columns)))):
            return [dict(zip(columns, cells, strict=True)) for cells in few[:limit]], len(few)
        for tests in self._attempts(table, where):
            cells = (table.known(column).label(f"c{at}") for at, column in enumerate(columns))
            place, *texts = (
                sa.select(table.place().label("place"), *cells).where(*tests).subquery().c
            )
            query = sa.select(*texts, sa.func.count().over()).group_by(*texts)
            query = query.order_by(sa.func.min(place)).limit(limit)
            if found := self._connection.execute(query).all():
                rows = [dict(zip(columns, row[:-1], strict=True)) for row in found]
                return rows, int(found[0][-1])
        return [], 0

    def count(self, table: Table, where: Conditions) -> int:
        if few := self._find_few(table, where, table.columns[:1]):
            return len(few)
        for tests in self._attempts(table, where):
            query = sa.select(sa.func.count()).select_from(table.sql).where(*tests)
            if count := self._connection.scalar(query):
                return int(count)
        return 0

    def holds(self, table: Table, column: str, value: str) -> bool:
        return any(self.rows(table, 1, {column: [value]}, [column]))

    def columns_holding(self, table: Table, phrases: Collection[str]) -> dict[str, list[str]]:
        """For each of `phrases` that is a value in the table, its columns."""
        keys = {phrase: _all_keys([phrase]) for phrase in phrases}
        if isinstance(table, ExistingTable):
            held = {column: self._keys_among(table, column, phrases) for column in table.columns}
        else:
            held = self._keys_held(table, set().union(*keys.values()))
        holders: dict[str, list[str]] = {}
        for column in table.columns:
            for phrase in phrases if held.get(column) else ():
                if keys[phrase] & held[column]:
                    holders.setdefault(phrase, []).append(column)
        return holders

    def near_values(self, table: Table, column: str) -> NearValues:
        """Read on first use. A column with too many values gives none."""

        def read() -> NearValues:
            query = sa.select(table.known(column)).distinct().limit(MOST_NEAR_VALUES + 1)
            values = self._connection.scalars(query).all()
            return NearValues(filter(None, values) if len(values) <= MOST_NEAR_VALUES else ())

        return self.memory.of(("values", table.name, column), table, read)

    def _keys_among(self, table: ExistingTable, column: str, phrases: Collection[str]) -> set[str]:
        texts = self._written(table, column, list(phrases))
        query = sa.select(table.known(column)).where(table.equals(column, texts)).distinct()
        return {index_key(text) for text in self._connection.scalars(query) if text}

    def _keys_held(self, table: Table, keys: set[str]) -> dict[str, set[str]]:
        held: dict[str, set[str]] = {}
        listed, unknown = list(keys), dict(table.unknown)
        for start in range(0, len(listed), _KEYS):
            some = (listed[start : start + _KEYS] + listed[:1] * _KEYS)[:_KEYS]
            values = {f"k{at}": key for at, key in enumerate(some)}
            for first in range(0, len(table.columns), _COLUMNS):
                for at, key in fetch(self._connection, _held(table, first), **values):
                    if key not in map(index_key, unknown.get(table.columns[at], ())):
                        held.setdefault(table.columns[at], set()).add(key)
        return held

    def _find_few(self, table: Table, where: Conditions, columns: tuple[str, ...]) -> list[Any]:
        """The usual case, by a statement that is built once. Empty unless it settles the matter."""
        if isinstance(table, ExistingTable) or any(len(values) != 1 for values in where.values()):
            return []
        values = [values[0] for values in where.values()]
        keys = {f"k{at}": index_key(value) for at, value in enumerate(values)}
        found = fetch(self._connection, _few(table, tuple(where), columns), **keys)
        found = [] if len(found) == _FEW else [row for row in found if all(row[: len(values)])]
        as_written = [row for row in found if list(row[: len(values)]) == values]
        return [tuple(row[len(values) :]) for row in as_written or found]

    def _attempts(self, table: Table, where: Conditions) -> Iterator[_Tests]:
        """As written; then without case and accents; then other spellings of a number or date."""
        known = [table.known(c).is_not(None) for c, _ in table.unknown if c in where]
        single = all(len(values) == 1 for values in where.values())
        if isinstance(table, ExistingTable):
            if single:
                yield [*known, *(table.equals(c, list(values)) for c, values in where.items())]
            texts = {c: self._written(table, c, values) for c, values in where.items()}
            yield [*known, *(table.equals(c, values) for c, values in texts.items())]
            if all(self.near_values(table, c).folded(v[0]) for c, v in where.items()):
                # The value is there, so its cell has spaces around it, or no row has them all.
                yield [*known, *(table.text(c).in_(values) for c, values in texts.items())]
            return
        loose = [*known, *(table.key(c).in_(set(map(index_key, v))) for c, v in where.items())]
        if single and where:
            yield [*loose, *(table.text(c).in_(values) for c, values in where.items())]
        yield loose
        if any(spellings(value) for values in where.values() for value in values):
            yield [*known, *(table.key(c).in_(_all_keys(values)) for c, values in where.items())]

    def _written(self, table: Table, column: str, values: Sequence[str]) -> list[str]:
        """Every way in which a table without our keys may hold the values."""
        near = self.near_values(table, column)
        texts = [text for value in values for text in (value, *spellings(value))]
        return list({*texts, *(written for text in texts for written in near.folded(text))})


_FEW = 50
_KEYS, _COLUMNS = 24, 32  # in one statement, within the limits of every database


@lru_cache(maxsize=1024)
def _few(table: Table, given: tuple[str, ...], columns: tuple[str, ...]) -> Any:
    cells = (table.known(column).label(f"c{at}") for at, column in enumerate((*given, *columns)))
    tests = (table.key(column) == sa.bindparam(f"k{at}", "") for at, column in enumerate(given))
    return sa.select(*cells).where(*tests).order_by(table.place()).limit(_FEW)


@lru_cache(maxsize=1024)
def _held(table: Table, first: int) -> Any:
    keys: list[Any] = [sa.bindparam(f"k{at}", "") for at in range(_KEYS)]
    columns = list(enumerate(map(table.key, table.columns)))[first : first + _COLUMNS]
    return sa.union_all(
        *(
            sa.select(sa.literal_column(str(at)), key).where(key.in_(keys)).distinct()
            for at, key in columns
        )
    )


def _all_keys(values: Sequence[str]) -> set[str]:
    return {index_key(text) for value in values for text in (value, *spellings(value))}
