"""Opens the knowledge base, and loads and drops its tables."""

import itertools
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal, TypeVar

import sqlalchemy as sa

from nlg_plugin.english.folding import index_key
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.catalog import Memory, has_catalog
from nlg_plugin.kb.connections import Connections, DatabaseError
from nlg_plugin.kb.existing import ExistingTable, existing_names
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.schema import CATALOG, FORMAT, FORMAT_VERSION, METADATA, Table
from nlg_plugin.kb.snapshot import Snapshot

DEFAULT_URL = "sqlite:///nlg.db"

IfExists = Literal["refuse", "replace", "append"]
Result = TypeVar("Result")


class KnowledgeBase:
    def __init__(self, url: str, *, create: bool = False) -> None:
        """Without `create`, a missing SQLite file is an error and none is made."""
        self._database, self._memory = Connections(url, create), Memory()
        with self._database.writing() if create else self._database.reading() as connection:
            if create and not has_catalog(connection):
                METADATA.create_all(connection)
                connection.execute(FORMAT.insert().values(version=FORMAT_VERSION))
            if not has_catalog(connection):
                if not existing_names(connection):
                    raise NlgError(f"{self} has no tables; run `nlg-plugin kb load FILE`")
            elif (version := connection.scalar(sa.select(FORMAT))) != FORMAT_VERSION:
                raise NlgError(f"{self} has format version {version}; upgrade nlg-plugin")

    def __str__(self) -> str:
        return str(self._database)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._database.reading() as connection:
            yield Snapshot(connection, self._memory)

    def read(self, reading: Callable[[Snapshot], Result]) -> Result:
        """Tries twice: a table may be replaced, or a connection dropped, under a transaction."""
        try:
            with self._database.reading() as connection:
                return reading(Snapshot(connection, self._memory))
        except DatabaseError:
            self._memory.forget_schema()
            with self.snapshot() as snapshot:
                return reading(snapshot)

    def load(self, name: str, file: TableFile, if_exists: IfExists = "refuse") -> Table:
        """All or nothing: after a bad row the database is as it was."""
        if not name.strip() or len(name) > 255 or not name.isprintable():
            raise NlgError(f"{name[:40]!r} cannot name a table; pass a short name with --table")
        with self._database.beside_readers(), self._database.writing() as connection:
            old = self._loaded(connection, name)
            if old and if_exists == "refuse":
                raise NlgError(f"table {name!r} exists already; pass --replace or --append")
            if old and if_exists == "append":
                if set(old.columns) != set(file.columns):
                    odd = sorted(set(old.columns) ^ set(file.columns))
                    raise NlgError(
                        f"the file and table {name!r} differ in columns {odd}; "
                        "match the headers, or pass --replace"
                    )
                table = _insert(connection, old, file)
            else:
                table = Table(name, f"nlg_rows_{uuid.uuid4().hex[:16]}", file.columns, 0)
                connection.execute(sa.schema.CreateTable(table.sql))
                table = _insert(connection, table, file)
                if old and old.size and not table.size:
                    raise NlgError(f"the file has no rows; to empty {name!r}, run `kb drop` first")
                for index in table.sql.indexes:  # quicker once the rows are in
                    index.create(connection)
                if connection.dialect.name in ("sqlite", "postgresql"):  # to pick the best index
                    connection.exec_driver_sql(f"ANALYZE {table.storage}")
                if old:
                    old.sql.drop(connection)
            connection.execute(CATALOG.delete().where(CATALOG.c.name == name))
            connection.execute(
                CATALOG.insert().values(
                    name=name, storage=table.storage, headers=table.columns, size=table.size
                )
            )
            return table

    def drop(self, name: str) -> None:
        with self._database.writing() as connection:
            table = self._loaded(connection, name) or Snapshot(connection, Memory()).table(name)
            table.sql.drop(connection)
            connection.execute(CATALOG.delete().where(CATALOG.c.name == name))

    def _loaded(self, connection: sa.Connection, name: str) -> Table | None:
        table = Snapshot(connection, Memory()).tables().get(name)
        if isinstance(table, ExistingTable):
            raise NlgError(
                f"{name!r} is the database's own table, which is only read; name another"
            )
        return table


def _insert(connection: sa.Connection, table: Table, file: TableFile) -> Table:
    """Straight to the driver: SQLAlchemy's handling of each row would double the time."""
    statement = table.sql.insert().compile(connection)
    order = [file.columns.index(column) for column in table.columns]
    names, size = table.sql.c.keys(), table.size
    while chunk := list(itertools.islice(file.rows, 2000)):
        records: list[Any] = []
        for cells in chunk:
            size += 1
            texts = [cells[at] for at in order]
            record = (size, *texts, *[text and index_key(text) for text in texts])
            records.append(
                record if statement.positional else dict(zip(names, record, strict=True))
            )
        connection.exec_driver_sql(str(statement), records)
    return replace(table, size=size)
