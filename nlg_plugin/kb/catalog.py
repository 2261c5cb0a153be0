"""Which tables a database has."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.existing import existing_names, foreign_keys, other_schemas_names, reflect
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.schema import CATALOG, FORMAT, LAYOUTS, StoredColumn, Table, loaded_table
from nlg_plugin.kb.statement import Statement
from nlg_plugin.profile.links import Link

_LAYOUT = TypeAdapter(tuple[StoredColumn, ...])


class UnknownTable(NlgError):
    def __init__(self, name: str, tables: Iterable[str]) -> None:
        names = list(tables)
        fix = suggest(name, names) if names else "load it with `nlg-plugin kb load`"
        super().__init__(f"unknown table {name!r}; {fix}")


def has_catalog(transaction: Transaction) -> bool:
    return sa.inspect(transaction.connection).has_table(FORMAT.name)


def read_loaded(transaction: Transaction) -> dict[str, Table]:
    connection, layouts = transaction.connection, {}
    if sa.inspect(connection).has_table(LAYOUTS.name):
        stored = connection.execute(sa.select(LAYOUTS))
        layouts = {entry.storage: _LAYOUT.validate_python(entry.layout) for entry in stored}
    return {
        e.name: loaded_table(e.name, e.storage, tuple(e.headers), e.size, layouts.get(e.storage))
        for e in connection.execute(sa.select(CATALOG).order_by(CATALOG.c.name))
    }


def enter(connection: sa.Connection, table: Table, old: Table | None) -> None:
    """Lists `table` in place of `old`."""
    if old:
        strike(connection, old)
    assert table.layout is not None
    storage, layout = table.sql.name, _LAYOUT.dump_python(table.layout, mode="json")
    connection.execute(LAYOUTS.insert().values(storage=storage, layout=layout))
    entry = {"name": table.name, "storage": storage, "headers": table.columns, "size": table.size}
    connection.execute(CATALOG.insert().values(entry))


def strike(connection: sa.Connection, table: Table) -> None:
    connection.execute(CATALOG.delete().where(CATALOG.c.name == table.name))
    connection.execute(LAYOUTS.delete().where(LAYOUTS.c.storage == table.sql.name))


@lru_cache(maxsize=16)
def _versions(dialect: sa.Dialect) -> Statement:
    """A load always changes a table's storage or its size."""
    return Statement(sa.select(CATALOG.c.name, CATALOG.c.storage, CATALOG.c.size), dialect)


class Catalog(Mapping[str, Table]):
    """The loaded tables, then the database's own. One of those is examined only when asked for.

    A table of another schema is found by its name, `schema.table`, but is not listed: a question
    that names no table should not reach a database's internals.
    """

    def __init__(self, transaction: Transaction, memory: Memory) -> None:
        self._transaction, self._memory = transaction, memory
        self._loaded: dict[str, Table] = {}
        if memory.of(transaction, "has catalog", None, has_catalog, ages=True):
            versions = transaction.fetch(_versions(transaction.connection.dialect), {})
            self._loaded = memory.of(transaction, "loaded", versions, read_loaded)

    def _existing(self) -> list[str]:
        return self._memory.of(self._transaction, "names", None, existing_names, ages=True)

    def in_other_schemas(self) -> list[str]:
        transaction = self._transaction
        return self._memory.of(transaction, "other names", None, other_schemas_names, ages=True)

    def foreign_keys(self) -> tuple[Link, ...]:
        return self._memory.of(self._transaction, "foreign keys", None, foreign_keys, ages=True)

    def _has(self, name: str) -> bool:
        return name in self._existing() or ("." in name and name in self.in_other_schemas())

    def __getitem__(self, name: str) -> Table:
        if name in self._loaded:
            return self._loaded[name]
        if not self._has(name):
            self._memory.forget("names")  # it may be new
            self._memory.forget("other names")
        if not self._has(name):
            raise KeyError(name)

        def read(transaction: Transaction) -> Table:
            return reflect(transaction, name, has_schema=name not in existing)

        existing = self._existing()
        table = self._memory.of(self._transaction, ("table", name), None, read, ages=True)
        if not table.columns:
            raise KeyError(name)
        return table

    def __iter__(self) -> Iterator[str]:
        """Passes over a table that has nothing to say."""
        return iter(
            [name for name in {**self._loaded, **dict.fromkeys(self._existing())} if name in self]
        )

    def __len__(self) -> int:
        return len(list(iter(self)))
