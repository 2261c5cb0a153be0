"""Opens the knowledge base, and loads and drops its tables."""

import itertools
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.kb.folding import index_key
from nlg_plugin.kb.schema import CATALOG, FORMAT, FORMAT_VERSION, METADATA, Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.table_file import TableFile

DEFAULT_URL = "sqlite:///nlg.db"

IfExists = Literal["refuse", "replace", "append"]


class KnowledgeBase:
    def __init__(self, url: str, *, create: bool = False) -> None:
        """Without `create`, a missing SQLite file is an error and none is made."""
        self._engine = _engine(url, create)
        with self._transaction() as connection:
            if not sa.inspect(connection).has_table(FORMAT.name):
                if not create:
                    raise NlgError(f"{self} has no loaded tables; run `nlg-plugin kb load FILE`")
                METADATA.create_all(connection)
                connection.execute(FORMAT.insert().values(version=FORMAT_VERSION))
            if (version := connection.scalar(sa.select(FORMAT))) != FORMAT_VERSION:
                raise NlgError(f"{self} has format version {version}; upgrade nlg-plugin")

    def __str__(self) -> str:
        return self._engine.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._transaction() as connection:
            yield Snapshot(connection)

    def load(self, name: str, file: TableFile, if_exists: IfExists = "refuse") -> Table:
        """All or nothing: after a bad row the database is as it was."""
        if not name.strip() or len(name) > 255 or not name.isprintable():
            raise NlgError(f"{name[:40]!r} cannot name a table; pass a short name with --table")
        with self._transaction() as connection:
            old = Snapshot(connection).tables().get(name)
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
                if connection.dialect.name == "sqlite":  # so that it picks the sharpest index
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
        with self._transaction() as connection:
            Snapshot(connection).table(name).sql.drop(connection)
            connection.execute(CATALOG.delete().where(CATALOG.c.name == name))

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            reason = first_line(getattr(error, "orig", None) or error)
            raise NlgError(f"cannot use the database {self} ({reason}); check --db") from error


def _engine(url: str, create: bool) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
        if parsed.get_backend_name() != "sqlite":
            return sa.create_engine(parsed, pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, ValueError) as error:
        raise NlgError("--db is not a SQLAlchemy URL; write one like sqlite:///kb.db") from error
    except ImportError as error:
        raise NlgError(f"--db needs a driver; run `pip install {error.name}`") from error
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
    # Python's driver opens no transaction for CREATE, DROP or SELECT by itself.
    sa.event.listen(engine, "connect", lambda driver, _: setattr(driver, "isolation_level", None))
    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _insert(connection: sa.Connection, table: Table, file: TableFile) -> Table:
    names = [(table.text(column).name, table.key(column).name) for column in file.columns]
    size = table.size
    while chunk := list(itertools.islice(file.rows, 2000)):
        records = []
        for cells in chunk:
            size += 1
            record: dict[str, object] = {"id": size}
            for (text, key), cell in zip(names, cells, strict=True):
                record[text], record[key] = cell, cell and index_key(cell)
            records.append(record)
        connection.execute(table.sql.insert(), records)
    return replace(table, size=size)
