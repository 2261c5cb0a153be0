"""Connections to the database, and the transactions on them."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.kb.engine import open_engine
from nlg_plugin.kb.statement import Statement

logger = logging.getLogger(__name__)

_POSTGRESQL_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_POSTGRESQL_CANCELLED = "57014"
_LOAD_LOCK = 5056  # one load at a time
_MOST_IDLE = 8
_STEPS = 20_000  # of SQLite's machine, between looks at the clock
_LONGEST_BUSY_MS = 5000


class DatabaseError(NlgError):
    """The database failed, as opposed to what was asked of it."""


class TooSlow(DatabaseError):
    """A statement was cancelled at its deadline."""


class Busy(DatabaseError):
    """Another process holds SQLite's lock."""


class Transaction:
    """`deadline` is on the clock of `time.monotonic`."""

    def __init__(self, connection: sa.Connection, deadline: float = math.inf) -> None:
        self.connection, self.deadline = connection, deadline

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def fetch(self, statement: Statement, values: Mapping[str, Any]) -> Sequence[Any]:
        if time.monotonic() > self.deadline:
            raise TooSlow("the deadline passed between two statements")
        return statement.fetch(self.connection, values)


class Connections:
    """Readers keep their connections: the pool's check-out costs as much as a look-up."""

    def __init__(self, url: str, create: bool) -> None:
        self._engine = open_engine(url, create)
        self.dialect = self._engine.dialect.name
        self._errors = (SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error)
        self._idle: list[sa.Connection] = []
        # One connection holds an in-memory database, and threads take turns at it.
        in_memory = isinstance(self._engine.pool, sa.StaticPool)
        self._turn: AbstractContextManager[Any] = threading.Lock() if in_memory else nullcontext()

    def __str__(self) -> str:
        return self._engine.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def reading(self, deadline: float = math.inf) -> Iterator[Transaction]:
        """The database itself cancels a statement that runs past `deadline`."""
        connection = None
        with self._turn:
            try:
                connection = self._take()
                try:
                    self._begin_reading(connection, deadline)
                    yield Transaction(connection, deadline)
                finally:
                    _roll_back(connection)
            except self._errors as error:
                failure = self._failure(error)
                is_sound = self.dialect == "sqlite" or isinstance(failure, TooSlow)
                if connection is not None and not is_sound:
                    connection.invalidate()
                    connection.close()
                    self._each_idle(sa.Connection.invalidate)  # they may have been dropped too
                    self._engine.dispose()
                raise failure from error
            finally:
                if connection is not None and not connection.closed:
                    self._put_back(connection)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Waits for any other load to end."""
        with self._turn:
            try:
                self._each_idle(sa.Connection.close)
                with self._engine.connect() as connection, connection.begin():
                    if not self._begin_writing(connection):
                        logger.warning("Another load is running; waiting for it to end.")
                        while not self._begin_writing(connection):
                            time.sleep(0.2)
                    yield Transaction(connection)
            except self._errors as error:
                raise self._failure(error) from error

    @contextmanager
    def beside_readers(self) -> Iterator[None]:
        """In SQLite's default mode, a long write would lock a running server out."""
        if self.dialect != "sqlite" or isinstance(self._engine.pool, sa.StaticPool):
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

    def _begin_reading(self, connection: sa.Connection, deadline: float) -> None:
        driver = connection.connection
        if self.dialect == "sqlite":  # its driver opens no transaction for a SELECT
            _set_mode(driver, writes=False, deadline=deadline)
            driver.cursor().execute("BEGIN")
            return
        left = deadline - time.monotonic()
        milliseconds = 0 if left == math.inf else max(1, int(left * 1000))
        with closing(driver.cursor()) as cursor:
            if self.dialect == "postgresql":
                timeout = f"; SET LOCAL statement_timeout = {milliseconds}" if milliseconds else ""
                cursor.execute(_POSTGRESQL_READ + timeout)
            elif getattr(connection.dialect, "is_mariadb", False):
                cursor.execute(f"SET max_statement_time = {milliseconds / 1000}")
            elif self.dialect == "mysql":
                cursor.execute(f"SET max_execution_time = {milliseconds}")

    def _begin_writing(self, connection: sa.Connection) -> bool:
        """False if another load has the lock."""
        if self.dialect == "postgresql":
            return bool(connection.scalar(sa.select(sa.func.pg_try_advisory_xact_lock(_LOAD_LOCK))))
        if self.dialect == "sqlite":
            driver = connection.connection
            _set_mode(driver, writes=True, deadline=time.monotonic() + 1)
            try:
                driver.cursor().execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if isinstance(self._failure(error), Busy):
                    return False
                raise
            _set_mode(driver, writes=True, deadline=math.inf)
        return True

    def _journal_mode(self, setting: str) -> str | None:
        with suppress(sqlite3.DatabaseError, SQLAlchemyError):
            with closing(self._engine.raw_connection()) as driver:
                _set_mode(driver, writes=True, deadline=math.inf)
                cursor = driver.cursor()
                cursor.execute(f"PRAGMA journal_mode {setting}")
                return str(cursor.fetchall()[0][0])
        return None

    def _failure(self, error: BaseException) -> DatabaseError:
        cause = getattr(error, "orig", None) or error
        reason, code = first_line(cause), getattr(cause, "sqlite_errorcode", 0) & 0xFF
        state = getattr(cause, "sqlstate", None) or getattr(cause, "pgcode", None)
        if code == sqlite3.SQLITE_INTERRUPT or state == _POSTGRESQL_CANCELLED:
            return TooSlow(f"the database {self} did not answer in time, and was cancelled")
        if code == sqlite3.SQLITE_BUSY:
            return Busy(f"the database {self} is locked by another program; try again when it ends")
        return DatabaseError(f"cannot use the database {self} ({reason}); check --db")


def _roll_back(connection: sa.Connection) -> None:
    if connection.in_transaction():
        connection.rollback()
    else:  # SQLAlchemy knows of no transaction that only the driver took part in
        connection.connection.rollback()


def _set_mode(driver: sa.PoolProxiedConnection, *, writes: bool, deadline: float) -> None:
    """Pragmas are set only on a change, since one makes SQLite prepare every statement again."""
    info = driver.info
    if "deadline" not in info:
        driver.set_progress_handler(lambda: time.monotonic() > info["deadline"], _STEPS)
    info["deadline"] = deadline
    # A reader with a deadline does not wait on a lock here: `KnowledgeBase.read` tries again.
    mode = writes, _LONGEST_BUSY_MS if deadline == math.inf else 0
    if info.get("mode") != mode:
        driver.cursor().execute(f"PRAGMA query_only = {int(not writes)}")
        driver.cursor().execute(f"PRAGMA busy_timeout = {mode[1]}")
        info["mode"] = mode
