"""Runs the few statements of a usual request straight on the driver.

SQLAlchemy writes their SQL once. Its work on each execution would take longer than the query.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa


def fetch(connection: sa.Connection, query: sa.Select[Any], **values: str) -> Sequence[Any]:
    """`query` must be built once, and select only text and integers, which need no conversion."""
    sql, constants, order = _compiled(query, connection.dialect)
    named = constants | values
    cursor = connection.connection.cursor()
    try:
        cursor.execute(sql, named if order is None else [named[name] for name in order])
        return cursor.fetchall()
    finally:
        cursor.close()


@lru_cache(maxsize=2048)
def _compiled(
    query: sa.Select[Any], dialect: sa.Dialect
) -> tuple[str, dict[str, Any], list[str] | None]:
    compiled = query.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})
    return str(compiled), dict(compiled.params), compiled.positiontup
