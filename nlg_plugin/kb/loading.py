"""Writes rows to a storage table, with the keys and sizes that their columns' types call for."""

import itertools
import logging
import marshal
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError
from tqdm import tqdm

from nlg_plugin.english.folding import index_key
from nlg_plugin.errors import NlgError
from nlg_plugin.kb import catalog
from nlg_plugin.kb.schema import STORAGE_PREFIX, StoredColumn, Table, loaded_table
from nlg_plugin.kb.sizes import bindable
from nlg_plugin.profile.inference import Survey

logger = logging.getLogger(__name__)

Cells = Sequence[str | None]

_CHUNK = 2000
_WHOLE_TRANSACTIONS = ("sqlite", "postgresql")  # in others, CREATE TABLE cannot be rolled back


@dataclass(frozen=True)
class _Room:
    """A database's limits on one row. A long text is moved out of it, and leaves `most_bytes`."""

    indexes: int = 1090
    row_bytes: int = 10**9
    most_bytes: int = 0
    least_bytes: int = 0


_MYSQL = _Room(indexes=60, row_bytes=8000, most_bytes=41, least_bytes=41)
_ROOM = {"postgresql": _Room(row_bytes=7900, most_bytes=24), "mysql": _MYSQL, "mariadb": _MYSQL}


def write_table(
    connection: sa.Connection,
    name: str,
    columns: tuple[str, ...],
    rows: Iterable[Cells],
    old: Table | None,
    *,
    keeps_old_rows: bool,
) -> Table:
    """A column's type needs all of its cells, so the rows wait in a file until they are seen."""
    surveys = [Survey(column) for column in columns]
    with tempfile.TemporaryFile() as spool:

        def spooled(chunks: Iterable[list[Cells]]) -> list[int]:
            lengths = []
            for chunk in chunks:
                for survey, cells in zip(surveys, zip(*chunk, strict=True), strict=True):
                    for cell in filter(None, cells):
                        survey.add(cell)
                lengths.append(spool.write(marshal.dumps(chunk)))
            return lengths

        kept = spooled(_stored_chunks(connection, old)) if old and keeps_old_rows else []
        new = spooled(_chunks(rows))
        if old and old.size and not (kept or new):
            raise NlgError(f"the file has no rows; to empty {name!r}, run `kb drop` first")
        layout = _layout(surveys, connection.dialect.name)
        _note_stray_stops(columns, surveys)
        grows_in_place = old and keeps_old_rows and _stores_the_same(old.layout, layout)
        spool.seek(sum(kept) if grows_in_place else 0)
        chunks = (marshal.loads(spool.read(n)) for n in (new if grows_in_place else kept + new))
        if old and grows_in_place:
            table = loaded_table(name, old.sql.name, columns, old.size or 0, layout)
            table = _insert(connection, table, chunks)
            catalog.enter(connection, table, old)
            return table
        storage = f"{STORAGE_PREFIX}{uuid.uuid4().hex[:16]}"
        return _create(connection, loaded_table(name, storage, columns, 0, layout), chunks, old)


def _note_stray_stops(columns: Sequence[str], surveys: Sequence[Survey]) -> None:
    for column, survey in zip(columns, surveys, strict=True):
        if cell := survey.stray_stop():
            logger.warning(
                "%r has %r and %r, which count as two values; if they are one, write them alike.",
                *(column, cell[:-1], cell),
            )


def _create(
    connection: sa.Connection, empty: Table, chunks: Iterable[list[Cells]], old: Table | None
) -> Table:
    connection.execute(sa.schema.CreateTable(empty.sql))
    try:
        table = _insert(connection, empty, chunks)
        for index in tqdm(table.sql.indexes, "Indexing", delay=2):  # quicker once the rows are in
            index.create(connection)
    except BaseException:
        if connection.dialect.name not in _WHOLE_TRANSACTIONS:
            with suppress(SQLAlchemyError):
                empty.sql.drop(connection)
        raise
    if connection.dialect.name in _WHOLE_TRANSACTIONS:  # to pick the best index
        connection.exec_driver_sql(f"ANALYZE {table.sql.name}")
    catalog.enter(connection, table, old)
    if old:
        old.sql.drop(connection)
    return table


def _layout(surveys: Sequence[Survey], dialect: str) -> tuple[StoredColumn, ...]:
    """Keys and sizes for as many columns as there is room for, from the left."""
    room = _ROOM.get(dialect, _Room())
    widths = [max(room.least_bytes, min(s.longest + 1, room.most_bytes)) for s in surveys]
    free_bytes, free_indexes = room.row_bytes - sum(widths), room.indexes
    if free_bytes < 0:
        raise NlgError(
            f"a row of these {len(surveys)} columns may be too large for {dialect}, which has room "
            f"for {room.row_bytes // room.most_bytes} of long text; drop columns, or use SQLite"
        )
    layout = []
    for survey, width in zip(surveys, widths, strict=True):
        kind = survey.type()
        sizes = kind.has_size * (1 + kind.is_zoned)
        needed = width + sizes * room.most_bytes
        fits = needed <= free_bytes and 1 + sizes <= free_indexes
        if fits:
            free_bytes, free_indexes = free_bytes - needed, free_indexes - 1 - sizes
        layout.append(StoredColumn(kind, fits, fits and kind.has_size))
    return tuple(layout)


def _stores_the_same(old: Sequence[StoredColumn] | None, new: Sequence[StoredColumn]) -> bool:
    def stored(layout: Sequence[StoredColumn]) -> list[object]:
        return [(c.has_key, c.has_local, c.has_size and c.type.reading) for c in layout]

    return old is not None and stored(old) == stored(new)


def _chunks(rows: Iterable[Cells]) -> Iterator[list[Cells]]:
    remaining = iter(rows)
    while chunk := list(itertools.islice(remaining, _CHUNK)):
        yield chunk


def _stored_chunks(connection: sa.Connection, table: Table) -> Iterator[list[Cells]]:
    query = sa.select(*map(table.cell, table.columns)).order_by(table.sql.c.id)
    return _chunks(map(tuple, connection.execute(query.execution_options(yield_per=_CHUNK))))


def _insert(connection: sa.Connection, table: Table, chunks: Iterable[list[Cells]]) -> Table:
    """Straight to the driver: SQLAlchemy's handling of each row would double the time."""
    assert table.layout is not None and table.size is not None
    statement, names = table.sql.insert().compile(connection), table.sql.c.keys()
    layout, size, dialect = list(enumerate(table.layout)), table.size, connection.dialect.name

    @lru_cache(maxsize=8192)
    def size_of(at: int, text: str | None, local: bool) -> object:
        return bindable(layout[at][1].type.size(text, local=local), dialect) if text else None

    with tqdm(desc="Storing", unit=" rows", delay=2, mininterval=2) as progress:
        for chunk in chunks:
            texts = list(zip(*chunk, strict=True))
            parts: list[Iterable[Any]] = [range(size + 1, size + 1 + len(chunk)), *texts]
            parts += [[t and index_key(t) for t in texts[at]] for at, c in layout if c.has_key]
            parts += [[size_of(at, t, False) for t in texts[at]] for at, c in layout if c.has_size]
            parts += [[size_of(at, t, True) for t in texts[at]] for at, c in layout if c.has_local]
            records: list[Any] = list(zip(*parts, strict=True))
            if not statement.positional:
                records = [dict(zip(names, record, strict=True)) for record in records]
            connection.exec_driver_sql(str(statement), records)
            size += len(chunk)
            progress.update(len(chunk))
    return loaded_table(table.name, table.sql.name, table.columns, size, table.layout)
