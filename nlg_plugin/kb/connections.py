"""Connections to the database, and the transactions on them."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from nlg_plugin.errors import NlgError, first_line

_POSTGRESQL_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_POSTGRESQL_WRITE = "SELECT pg_advisory_xact_lock(5056)"  # one load at a time
_MOST_IDLE = 4


class DatabaseError(NlgError):
    """The database failed, as opposed to what was asked of it."""


class Connections:
    """Readers keep their connections: the pool's check-out costs as much as a look-up."""

    def __init__(self, url: str, create: bool) -> None:
        self._engine = _engine(url, create)
        self._dialect = self._engine.dialect.name
        self._errors = (SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error)
        self._idle: list[sa.Connection] = []
        # One connection holds an in-memory database, and threads take turns at it.
        in_memory = isinstance(self._engine.pool, sa.StaticPool)
        self._turn: AbstractContextManager[Any] = threading.Lock() if in_memory else nullcontext()

    def __str__(self) -> str:
        return self._engine.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        connection = None
        with self._turn:
            try:
                connection = self._take()
                try:
                    self._begin(connection, writes=False)
                    yield connection
                finally:
                    # SQLAlchemy knows of no transaction that only the driver took part in.
                    (
                        connection if connection.in_transaction() else connection.connection
                    ).rollback()
            except self._errors as error:
                if connection is not None and self._dialect != "sqlite":
                    connection.invalidate()
                    connection.close()
                    self._each_idle(sa.Connection.invalidate)  # they may have been dropped too
                    self._engine.dispose()
                raise self._failure(error) from error
            finally:
                if connection is not None and not connection.closed:
                    self._put_back(connection)

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._turn:
            try:
                self._each_idle(sa.Connection.close)
                with self._engine.connect() as connection, connection.begin():
                    self._begin(connection, writes=True)
                    yield connection
            except self._errors as error:
                raise self._failure(error) from error

    @contextmanager
    def beside_readers(self) -> Iterator[None]:
        """In SQLite's default mode, a long write would lock a running server out."""
        if self._dialect != "sqlite" or isinstance(self._engine.pool, sa.StaticPool):
            yield
            return
        self._each_idle(sa.Connection.close)
        before = self._journal_mode("")
        self._journal_mode("= WAL")
        try:
            yield
        finally:
            # A file that nobody else has open goes back, and can then lie on a read-only disk.
            self._journal_mode(f"= {before or 'DELETE'}")

    def _take(self) -> sa.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return self._engine.connect()

    def _put_back(self, connection: sa.Connection) -> None:
        if len(self._idle) < _MOST_IDLE:
            self._idle.append(connection)
        else:
            connection.close()

    def _each_idle(self, end: Callable[[sa.Connection], None]) -> None:
        with suppress(IndexError):
            while True:
                with closing(self._idle.pop()) as connection:
                    end(connection)

    def _begin(self, connection: sa.Connection, *, writes: bool) -> None:
        if self._dialect == "sqlite":  # its driver opens no transaction for CREATE or SELECT
            _allow_writes(connection.connection, writes)
            connection.connection.cursor().execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        elif self._dialect == "postgresql":
            with closing(connection.connection.cursor()) as cursor:
                cursor.execute(_POSTGRESQL_WRITE if writes else _POSTGRESQL_READ)

    def _journal_mode(self, setting: str) -> str | None:
        with closing(self._engine.raw_connection()) as driver, suppress(sqlite3.OperationalError):
            _allow_writes(driver, True)
            cursor = driver.cursor()
            cursor.execute(f"PRAGMA journal_mode {setting}")
            return str(cursor.fetchall()[0][0])
        return None

    def _failure(self, error: BaseException) -> DatabaseError:
        reason = first_line(getattr(error, "orig", None) or error)
        return DatabaseError(f"cannot use the database {self} ({reason}); check --db")


def _allow_writes(driver: sa.PoolProxiedConnection, writes: bool) -> None:
    """Only on a change, since the pragma makes SQLite prepare every statement again."""
    if driver.info.get("writes") != writes:
        driver.cursor().execute(f"PRAGMA query_only = {int(not writes)}")
        driver.info["writes"] = writes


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
        shared = {"check_same_thread": False}
        engine = sa.create_engine(parsed, poolclass=sa.StaticPool, connect_args=shared)
    elif create or Path(str(parsed.database)).exists():
        engine = sa.create_engine(parsed, hide_parameters=True)
    else:
        raise NlgError(
            f"there is no database at {parsed.database}; "
            "check --db, or run `nlg-plugin kb load FILE`"
        )
    sa.event.listen(engine, "connect", lambda driver, _: setattr(driver, "isolation_level", None))
    return engine
