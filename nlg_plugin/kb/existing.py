"""The tables and views that a database had before we came. They are only ever read."""

import warnings

import sqlalchemy as sa
from sqlalchemy.exc import SAWarning

from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.schema import METADATA, STORAGE_PREFIX, Table


def existing_names(transaction: Transaction) -> list[str]:
    inspector = sa.inspect(transaction.connection)
    names = [*inspector.get_table_names(), *inspector.get_view_names()]
    if transaction.connection.dialect.name == "postgresql":
        names += inspector.get_materialized_view_names()
    return sorted(n for n in names if n not in METADATA.tables and not n.startswith(STORAGE_PREFIX))


def reflect(transaction: Transaction, name: str) -> Table:
    """Binary columns are left out."""
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # an odd type is text
        sql = sa.Table(name, sa.MetaData(), autoload_with=transaction.connection, resolve_fks=False)
    cells = [
        cell
        for cell in sql.c
        if not isinstance(cell.type, sa.LargeBinary | sa.VARBINARY | sa.BINARY)
    ]
    version = repr([(cell.type, cell.primary_key) for cell in cells])
    return Table(name, tuple(str(cell.name) for cell in cells), version, sql)
