"""Opens the knowledge base, and loads and drops its tables."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

import sqlalchemy as sa

from nlg_plugin.errors import NlgError
from nlg_plugin.kb import catalog
from nlg_plugin.kb.connections import Busy, Connections, DatabaseError, TooSlow, Transaction
from nlg_plugin.kb.existing import existing_names, other_schemas_names
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.loading import write_table
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.schema import FORMAT, FORMAT_VERSION, METADATA, Table
from nlg_plugin.kb.snapshot import Snapshot

logger = logging.getLogger(__name__)

DEFAULT_URL = "sqlite:///nlg.db"

IfExists = Literal["refuse", "replace", "append"]
Read = TypeVar("Read")

_BUSY_PAUSE = 0.01


class KnowledgeBase:
    def __init__(self, url: str, *, create: bool = False) -> None:
        """Without `create`, a missing SQLite file is an error and none is made."""
        self._database = Connections(url, create)
        self._memory = Memory(self._database.reading)
        with self._database.reading() as transaction:
            version = self._version(transaction)
            is_ours = version is not None or create
            if not (is_ours or existing_names(transaction) or other_schemas_names(transaction)):
                raise NlgError(f"{self} has no tables; run `nlg-plugin kb load FILE`")
        if version == 1 or (version is None and create):
            try:
                with self._writing():
                    pass
            except NlgError as error:
                if create:
                    raise
                logger.info("Left the tables in format 1, where comparing is slower: %s", error)

    def __str__(self) -> str:
        return str(self._database)

    @property
    def is_in_process(self) -> bool:
        """Whether a read waits on no network."""
        return self._database.dialect == "sqlite"

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._database.reading() as transaction:
            yield Snapshot(transaction, self._memory)

    def read(self, reading: Callable[[Snapshot], Read], deadline: float = math.inf) -> Read:
        """Tries twice: a table may be replaced, or a connection dropped, under a transaction."""
        may_fail = True
        while True:
            snapshot = None
            try:
                with self._database.reading(deadline) as transaction:
                    return reading(snapshot := Snapshot(transaction, self._memory))
            except Busy:
                if not time.monotonic() + _BUSY_PAUSE < deadline < math.inf:
                    raise
                time.sleep(_BUSY_PAUSE)
            except DatabaseError as error:
                if not may_fail or isinstance(error, TooSlow):
                    raise
                may_fail = False
                for name in snapshot.touched if snapshot else ():
                    self._memory.forget(("table", name))

    def ping(self, deadline: float) -> None:
        """Raises `DatabaseError` unless the database answers."""
        try:
            with self._database.reading(deadline) as transaction:
                catalog.has_catalog(transaction)
        except DatabaseError:  # the connection may be one from before a restart
            with self._database.reading(deadline) as transaction:
                catalog.has_catalog(transaction)

    def load(self, name: str, file: TableFile, if_exists: IfExists = "refuse") -> Table:
        """All or nothing: after a bad row the database is as it was."""
        if not name.strip() or len(name) > 255 or not name.isprintable():
            raise NlgError(f"{name[:40]!r} cannot name a table; pass a short name with --table")
        with self._writing() as transaction:
            old, connection = self._loaded(transaction, name), transaction.connection
            if old and if_exists == "refuse":
                raise NlgError(f"table {name!r} exists already; pass --replace or --append")
            if not old or if_exists == "replace":
                return write_table(
                    connection, name, file.columns, file.rows, old, keeps_old_rows=False
                )
            if set(old.columns) != set(file.columns):
                odd = sorted(set(old.columns) ^ set(file.columns))
                raise NlgError(
                    f"the file and table {name!r} differ in columns {odd}; "
                    "match the headers, or pass --replace"
                )
            order = [file.columns.index(column) for column in old.columns]
            rows = ([cells[at] for at in order] for cells in file.rows)
            return write_table(connection, name, old.columns, rows, old, keeps_old_rows=True)

    def drop(self, name: str) -> None:
        with self._database.writing() as transaction:
            if (table := self._loaded(transaction, name)) is None:
                raise catalog.UnknownTable(name, catalog.Catalog(transaction, self._memory))
            catalog.strike(transaction.connection, table)
            table.sql.drop(transaction.connection)

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        """A transaction in a database of this release's format. A migration is part of it."""
        with self._database.beside_readers(), self._database.writing() as transaction:
            connection = transaction.connection
            if (version := self._version(transaction)) != FORMAT_VERSION:
                METADATA.create_all(connection)
                for old in catalog.read_loaded(transaction).values() if version else ():
                    logger.info("Upgrading %r to format %d.", old.name, FORMAT_VERSION)
                    write_table(connection, old.name, old.columns, (), old, keeps_old_rows=True)
                connection.execute(FORMAT.delete())
                connection.execute(FORMAT.insert().values(version=FORMAT_VERSION))
            yield transaction

    def _version(self, transaction: Transaction) -> int | None:
        if not catalog.has_catalog(transaction):
            return None
        version = transaction.connection.scalar(sa.select(FORMAT))
        if version is None or version not in range(1, FORMAT_VERSION + 1):
            raise NlgError(f"{self} has format version {version}; upgrade nlg-plugin")
        return int(version)

    def _loaded(self, transaction: Transaction, name: str) -> Table | None:
        loaded = catalog.read_loaded(transaction) if catalog.has_catalog(transaction) else {}
        if name not in loaded and name in existing_names(transaction):
            raise NlgError(
                f"{name!r} is the database's own table, which is only read; name another"
            )
        return loaded.get(name)
