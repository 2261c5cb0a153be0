"""Which tables a database has, and what is remembered of them between transactions."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

import sqlalchemy as sa

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.direct import fetch
from nlg_plugin.kb.existing import existing_names, reflect
from nlg_plugin.kb.schema import CATALOG, FORMAT, Table

SCHEMA_SECONDS = 60  # for which the schema of an existing table is trusted

Kept = TypeVar("Kept")
_ALL_LOADED = sa.select(CATALOG).order_by(CATALOG.c.name)
# A load always changes a table's storage or its size.
_VERSIONS = sa.select(CATALOG.c.name, CATALOG.c.storage, CATALOG.c.size)


class UnknownTable(NlgError):
    def __init__(self, name: str, tables: Mapping[str, Table]) -> None:
        fix = suggest(name, tables) if tables else "load it with `nlg-plugin kb load`"
        super().__init__(f"unknown table {name!r}; {fix}")


class Memory:
    """One value for each key, made again when its version changes."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[object, Any]] = {}
        self._locks: dict[object, threading.Lock] = {}
        self.forget_schema()

    def of(self, key: object, version: object, make: Callable[[], Kept]) -> Kept:
        if (kept := self._kept.get(key)) is not None and kept[0] == version:
            return cast(Kept, kept[1])
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._kept or self._kept[key][0] != version:
                self._kept[key] = (version, make())
            return cast(Kept, self._kept[key][1])

    def schema_version(self) -> str:
        if time.monotonic() > self._expires:
            self.forget_schema()
        return self._schema_version

    def forget_schema(self) -> None:
        self._schema_version, self._expires = uuid.uuid4().hex, time.monotonic() + SCHEMA_SECONDS


def has_catalog(connection: sa.Connection) -> bool:
    return sa.inspect(connection).has_table(FORMAT.name)


class Catalog(Mapping[str, Table]):
    """The loaded tables, then the database's own. One of those is examined only when asked for."""

    def __init__(self, connection: sa.Connection, memory: Memory) -> None:
        self._connection, self._memory, self._version = connection, memory, memory.schema_version()
        self._loaded: dict[str, Table] = {}
        if memory.of("catalog", self._version, lambda: has_catalog(connection)):
            self._loaded = memory.of("loaded", fetch(connection, _VERSIONS), self._read_loaded)

    def _read_loaded(self) -> dict[str, Table]:
        entries = self._connection.execute(_ALL_LOADED)
        return {e.name: Table(e.name, e.storage, tuple(e.headers), e.size) for e in entries}

    def _existing(self) -> list[str]:
        return self._memory.of("names", self._version, lambda: existing_names(self._connection))

    def __getitem__(self, name: str) -> Table:
        if name in self._loaded:
            return self._loaded[name]
        if name not in self._existing():
            raise KeyError(name)
        version = self._version
        return self._memory.of(
            ("table", name), version, lambda: reflect(self._connection, name, version)
        )

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *self._existing()]))

    def __len__(self) -> int:
        return len(list(iter(self)))
