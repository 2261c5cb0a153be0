"""Writes a knowledge base as format 1 did."""

import sqlalchemy as sa

from nlg_plugin.english.folding import index_key


def store_as_version_1(url, name, headers, rows, *, read_only=False):
    """Returns its URL, which with `read_only` cannot write."""
    metadata, numbers = sa.MetaData(), range(len(headers))
    version = sa.Table("nlg_format", metadata, sa.Column("version", sa.Integer))
    kinds = {
        "name": sa.String(255),
        "storage": sa.String(64),
        "headers": sa.JSON,
        "size": sa.Integer,
    }
    catalog = sa.Table("nlg_tables", metadata, *(sa.Column(*column) for column in kinds.items()))
    storage = sa.Table(
        "nlg_rows_0123456789abcdef",
        metadata,
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(f"text_{n}", sa.Text) for n in numbers),
        *(sa.Column(f"key_{n}", sa.String(200), index=True) for n in numbers),
    )
    records = [(at, *row, *(c and index_key(c) for c in row)) for at, row in enumerate(rows, 1)]
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        metadata.create_all(connection)
        connection.execute(version.insert().values(version=1))
        connection.execute(catalog.insert().values([(name, storage.name, headers, len(rows))]))
        names = storage.c.keys()
        connection.execute(storage.insert(), [dict(zip(names, r, strict=True)) for r in records])
    if not read_only:
        return url
    if url.startswith("sqlite"):
        return url.replace(":///", ":///file:") + "?mode=ro&uri=true"
    return f"{url}?options=-cdefault_transaction_read_only%3Don"
