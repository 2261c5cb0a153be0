"""`kb load`, `list`, `show` and `drop`."""

import csv
import sys
from dataclasses import replace as with_fields
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError

if TYPE_CHECKING:
    from nlg_plugin.kb.store import IfExists, KnowledgeBase


def _open(db: str | None, *, create: bool = False) -> "KnowledgeBase":
    from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase

    return KnowledgeBase(db or DEFAULT_URL, create=create)


@click.group()
def kb() -> None:
    """Manage the knowledge base's tables."""


@kb.command()
@click.argument("file", type=options.PATH)
@click.option("--table", help="Name of the table.  [default: the file's name]")
@options.db
@click.option("--replace", is_flag=True, help="Replace a table of that name.")
@click.option("--append", is_flag=True, help="Add the rows to a table of that name.")
@click.option("--encoding", help="Text encoding, such as cp1252.  [default: UTF-8 or UTF-16]")
@click.option("--delimiter", help="Character between cells.  [default: detected]")
@click.option("--skip", type=click.IntRange(0), default=0, help="Lines above the header.")
def load(
    file: Path,
    table: str | None,
    db: str | None,
    replace: bool,
    append: bool,
    encoding: str | None,
    delimiter: str | None,
    skip: int,
) -> None:
    """Load a CSV or TSV file, gzipped or not."""
    from tqdm import tqdm

    from nlg_plugin.kb.table_file import default_table_name, open_table

    if replace and append:
        raise NlgError("--replace and --append exclude each other; pass one")
    if_exists: IfExists = "replace" if replace else "append" if append else "refuse"
    delimiter = "\t" if delimiter == r"\t" else delimiter
    with open_table(file, encoding=encoding, delimiter=delimiter, skip=skip) as source:
        with tqdm(source.rows, unit=" rows", delay=2, leave=False, disable=None) as rows:
            loaded = _open(db, create=True).load(
                table or default_table_name(file), with_fields(source, rows=iter(rows)), if_exists
            )
    click.echo(f"{loaded.name}: {loaded.size:,} rows; columns {', '.join(loaded.columns)}")


@kb.command("list")
@options.db
@options.as_json
def list_tables(db: str | None, as_json: bool) -> None:
    """List the tables, with their sizes and columns."""
    with _open(db).snapshot() as snapshot:
        tables = snapshot.tables().values()
    if as_json:
        options.echo_json([{"table": t.name, "rows": t.size, "columns": t.columns} for t in tables])
    else:
        for table in tables:
            click.echo(f"{table.name}: {table.size:,} rows; columns {', '.join(table.columns)}")


@kb.command()
@click.argument("table")
@options.db
@click.option("--limit", type=click.IntRange(0), help="Rows to show.  [default: all]")
@options.as_json
def show(table: str, db: str | None, limit: int | None, as_json: bool) -> None:
    """Print a table's rows, as CSV or JSON."""
    with _open(db).snapshot() as snapshot:
        stored = snapshot.table(table)
        rows = snapshot.rows(stored, limit)
        if as_json:
            options.echo_json(list(rows))
        else:
            writer = csv.DictWriter(sys.stdout, stored.columns, lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


@kb.command()
@click.argument("table")
@options.db
def drop(table: str, db: str | None) -> None:
    """Delete a table."""
    _open(db).drop(table)
    click.echo(f"Dropped {table}.")
