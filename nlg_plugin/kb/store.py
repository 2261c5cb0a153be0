"""Opens the knowledge base, and loads and drops its tables."""

import itertools
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.kb.catalog import Memory, has_catalog
from nlg_plugin.kb.existing import ExistingTable, existing_names
from nlg_plugin.kb.folding import index_key
from nlg_plugin.kb.schema import CATALOG, FORMAT, FORMAT_VERSION, METADATA, Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.table_file import TableFile

DEFAULT_URL = "sqlite:///nlg.db"

_POSTGRESQL_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_POSTGRESQL_WRITE = "SELECT pg_advisory_xact_lock(5056)"  # one load at a time

IfExists = Literal["refuse", "replace", "append"]
Result = TypeVar("Result")


class DatabaseError(NlgError):
    """The database failed, as opposed to what was asked of it."""


class KnowledgeBase:
    def __init__(self, url: str, *, create: bool = False) -> None:
        """Without `create`, a missing SQLite file is an error and none is made."""
        self._engine, self._memory = _engine(url, create), Memory()
        with self._transaction(writes=create) as connection:
            if create and not has_catalog(connection):
                METADATA.create_all(connection)
                connection.execute(FORMAT.insert().values(version=FORMAT_VERSION))
            if not has_catalog(connection):
                if not existing_names(connection):
                    raise NlgError(f"{self} has no tables; run `nlg-plugin kb load FILE`")
            elif (version := connection.scalar(sa.select(FORMAT))) != FORMAT_VERSION:
                raise NlgError(f"{self} has format version {version}; upgrade nlg-plugin")

    def __str__(self) -> str:
        return self._engine.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._transaction() as connection:
            yield Snapshot(connection, self._memory)

    def read(self, reading: Callable[[Snapshot], Result]) -> Result:
        """Tries twice: a table may be replaced, or a connection dropped, under a transaction."""
        try:
            with self.snapshot() as snapshot:
                return reading(snapshot)
        except DatabaseError:
            self._memory.forget_schema()
            with self.snapshot() as snapshot:
                return reading(snapshot)

    def load(self, name: str, file: TableFile, if_exists: IfExists = "refuse") -> Table:
        """All or nothing: after a bad row the database is as it was."""
        if not name.strip() or len(name) > 255 or not name.isprintable():
            raise NlgError(f"{name[:40]!r} cannot name a table; pass a short name with --table")
        with self._beside_readers(), self._transaction(writes=True) as connection:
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
        with self._transaction(writes=True) as connection:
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

    @contextmanager
    def _beside_readers(self) -> Iterator[None]:
        """In SQLite's default mode, a long write would lock a running server out."""
        if self._engine.dialect.name != "sqlite":
            yield
            return
        before = self._journal_mode("")
        self._journal_mode("= WAL")
        try:
            yield
        finally:
            # A file that nobody else has open goes back, and can then lie on a read-only disk.
            self._journal_mode(f"= {before or 'DELETE'}")

    def _journal_mode(self, setting: str) -> str | None:
        with closing(self._engine.raw_connection()) as driver, suppress(sqlite3.OperationalError):
            cursor = driver.cursor()
            cursor.execute("PRAGMA query_only = 0")
            cursor.execute(f"PRAGMA journal_mode {setting}")
            return str(cursor.fetchall()[0][0])
        return None

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection, connection.begin():
                dialect = connection.dialect.name
                if dialect == "sqlite":  # its driver opens no transaction for CREATE or SELECT
                    driver = connection.connection.driver_connection
                    assert driver is not None
                    driver.execute(f"PRAGMA query_only = {int(not writes)}")
                    driver.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                elif dialect == "postgresql":
                    connection.exec_driver_sql(_POSTGRESQL_WRITE if writes else _POSTGRESQL_READ)
                yield connection
        except (SQLAlchemyError, sqlite3.Error) as error:
            reason = first_line(getattr(error, "orig", None) or error)
            raise DatabaseError(f"cannot use the database {self} ({reason}); check --db") from error


def _engine(url: str, create: bool) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
        if parsed.drivername in ("postgres", "postgresql") and not find_spec("psycopg2"):
            parsed = parsed.set(drivername="postgresql+psycopg")
        if parsed.get_backend_name() != "sqlite":
            quick = parsed.get_driver_name().startswith("psycopg") and not parsed.query.get(
                "connect_timeout"
            )
            waits = {"connect_timeout": 3} if quick else {}
            return sa.create_engine(parsed, hide_parameters=True, connect_args=waits)
    except (ArgumentError, ValueError) as error:
        raise NlgError("--db is not a SQLAlchemy URL; write one like sqlite:///kb.db") from error
    except ImportError as error:
        package = "psycopg[binary]" if error.name == "psycopg" else error.name
        raise NlgError(f"--db needs a driver; run `pip install '{package}'`") from error
    if parsed.database in (None, "", ":memory:"):
        # One connection holds the data, and threads take turns at it.
        engine = sa.create_engine(
            parsed,
            poolclass=sa.QueuePool,
            pool_size=1,
            max_overflow=0,
            connect_args={"check_same_thread": False},
        )
    elif create or Path(str(parsed.database)).exists():
        engine = sa.create_engine(parsed, hide_parameters=True)
    else:
        raise NlgError(
            f"there is no database at {parsed.database}; "
            "check --db, or run `nlg-plugin kb load FILE`"
        )
    sa.event.listen(engine, "connect", lambda driver, _: setattr(driver, "isolation_level", None))
    return engine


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
