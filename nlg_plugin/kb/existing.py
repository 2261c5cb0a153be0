"""The tables and views that a database had before we came. They are only ever read."""

import warnings

import sqlalchemy as sa
from sqlalchemy.exc import SAWarning

from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.schema import METADATA, STORAGE_PREFIX, Table
from nlg_plugin.kb.text_index import Fts5, text_indexes
from nlg_plugin.profile.links import Link

_DENIED = "42501"
_ROW_ADDRESSES = {"sqlite": ("_rowid_",), "postgresql": ("tableoid", "ctid")}


def existing_names(transaction: Transaction) -> list[str]:
    inspector = sa.inspect(transaction.connection)
    names = [*inspector.get_table_names(), *inspector.get_view_names()]
    if transaction.connection.dialect.name == "postgresql":
        names += inspector.get_materialized_view_names()
    return sorted(n for n in names if n not in METADATA.tables and not n.startswith(STORAGE_PREFIX))


def other_schemas_names(transaction: Transaction) -> list[str]:
    """As `schema.table`."""
    inspector, names = sa.inspect(transaction.connection), []
    for schema in _other_schemas(transaction):
        own = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
        own += inspector.get_materialized_view_names(schema)
        names += [f"{schema}.{name}" for name in own]
    return sorted(names)


def _other_schemas(transaction: Transaction) -> list[str]:
    if transaction.connection.dialect.name != "postgresql":
        return []
    inspector = sa.inspect(transaction.connection)
    own = ("information_schema", inspector.default_schema_name)
    return [schema for schema in inspector.get_schema_names() if schema not in own]


def foreign_keys(transaction: Transaction) -> tuple[Link, ...]:
    inspector, links = sa.inspect(transaction.connection), []
    # SQLite keeps a key as it was typed, in any case, and whether or not its table is there.
    names = {name.lower(): name for name in existing_names(transaction)}
    is_sqlite = transaction.connection.dialect.name == "sqlite"

    def named(schema: str | None, table: str) -> str:
        return table if schema in (None, inspector.default_schema_name) else f"{schema}.{table}"

    for schema in (None, *_other_schemas(transaction)):
        with warnings.catch_warnings(action="ignore", category=SAWarning):
            found = inspector.get_multi_foreign_keys(schema)
        for (_, table), key in ((table, key) for table, keys in found.items() for key in keys):
            parent, keys = (
                named(key["referred_schema"], key["referred_table"]),
                key["referred_columns"],
            )
            if is_sqlite:
                parent = names.get(parent.lower(), "")
                keys = _sqlite_keys(inspector, parent, keys) if parent else []
            if len(keys) == len(columns := key["constrained_columns"]):
                links.append(Link(named(schema, table), tuple(columns), parent, tuple(keys)))
    return tuple(sorted(links))


def _sqlite_keys(inspector: sa.Inspector, table: str, typed: list[str]) -> list[str]:
    columns = {column["name"].lower(): column["name"] for column in inspector.get_columns(table)}
    keys = typed or inspector.get_pk_constraint(table)["constrained_columns"]
    return [columns[key.lower()] for key in keys if key.lower() in columns]


def may_read(transaction: Transaction, table: Table) -> bool:
    """A bot's account is often granted only some of the tables that keys lead to."""
    if transaction.connection.dialect.name == "sqlite":
        return True
    cells = [cell for cell in table.sql.c if not cell.system]
    try:
        with transaction.connection.begin_nested():
            transaction.connection.execute(sa.select(*cells).limit(0))
    except (sa.exc.ProgrammingError, sa.exc.OperationalError) as error:
        if "denied" not in str(error.orig) and getattr(error.orig, "sqlstate", "") != _DENIED:
            raise
        return False
    return True


def reflect(transaction: Transaction, name: str, *, has_schema: bool = False) -> Table:
    """Binary columns are left out. A table with no key gains system columns to tell rows apart."""
    schema, _, own = name.partition(".") if has_schema else (None, "", name)
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # an odd type is text
        inspector = sa.inspect(transaction.connection)
        columns = (sa.Column(c["name"], c["type"]) for c in inspector.get_columns(own, schema))
        key = inspector.get_pk_constraint(own, schema)["constrained_columns"]
        sql = sa.Table(own, sa.MetaData(schema), *columns, sa.PrimaryKeyConstraint(*key))
    cells = [
        cell
        for cell in sql.c
        if not isinstance(cell.type, sa.LargeBinary | sa.VARBINARY | sa.BINARY)
    ]
    indexes = text_indexes(transaction.connection, own, schema)
    version = repr([(cell.type, cell.primary_key, indexes.get(cell.name)) for cell in cells])
    if not key and own in inspector.get_table_names(schema):  # a view's rows have no address
        for part in _ROW_ADDRESSES.get(transaction.connection.dialect.name, ()):
            if part not in (cell.name.lower() for cell in sql.c):
                sql.append_column(sa.Column(part, system=True))
    for index in indexes.values():
        if isinstance(index, Fts5) and index.key not in sql.c:
            sql.append_column(sa.Column(index.key, system=True))
    names = tuple(str(cell.name) for cell in cells)
    return Table(name, names, version, sql, text_indexes=indexes)
