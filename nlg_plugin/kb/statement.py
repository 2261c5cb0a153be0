"""A statement that SQLAlchemy writes once, and that then runs straight on the driver.

SQLAlchemy's work on each execution would take longer than a look-up does.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa


class _AsGiven(sa.types.UserDefinedType[Any]):
    """No cast is written for it, so 40000 meets a `smallint` as a number that is too large."""

    cache_ok = True


def parameter(name: str) -> sa.BindParameter[Any]:
    return sa.bindparam(name, None, type_=_AsGiven())


class Statement:
    """It must select only text and integers, which need no conversion."""

    def __init__(self, query: sa.CompoundSelect[Any] | sa.Select[Any], dialect: sa.Dialect) -> None:
        compiled = query.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})
        self.sql, self._order = str(compiled), compiled.positiontup
        self._constants = {k: v for k, v in (compiled.params or {}).items() if v is not None}

    def fetch(self, connection: sa.Connection, values: Mapping[str, Any]) -> Sequence[Any]:
        named = {**self._constants, **values}
        cursor = connection.connection.cursor()
        try:
            cursor.execute(
                self.sql, named if self._order is None else [named[n] for n in self._order]
            )
            return cursor.fetchall()
        finally:
            cursor.close()
