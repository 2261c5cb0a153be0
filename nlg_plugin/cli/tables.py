"""`kb load`, `list`, `show` and `drop`."""

import csv
import re
import sys
from collections.abc import Callable
from dataclasses import replace as with_fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError

if TYPE_CHECKING:
    from nlg_plugin.kb.store import IfExists, KnowledgeBase


def open_kb(db: str | None, *, create: bool = False) -> "KnowledgeBase":
    from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase

    return KnowledgeBase(db or DEFAULT_URL, create=create)


@click.group()
def kb() -> None:
    """Manage the knowledge base's tables."""


_FILE_OPTIONS = (
    click.option("--table", help="Name of the table.  [default: the file's name]"),
    click.option("--encoding", help="Text encoding, such as cp1252.  [default: detected]"),
    click.option("--delimiter", help="Character between cells.  [default: detected]"),
    click.option(
        "--skip", type=click.IntRange(0), help="Lines above the header.  [default: detected]"
    ),
    click.option(
        "--header-rows",
        type=click.IntRange(1, 5),
        help="Rows that the header takes, with any row of units.  [default: detected]",
    ),
    click.option(
        "--totals",
        type=click.Choice(["keep", "drop"]),
        help="What to do with rows that look like totals.  [default: drop those that add up]",
    ),
    click.option(
        "--headings",
        type=click.Choice(["keep", "drop"]),
        help="What to do with rows that look like sections' headings.  [default: stop and ask]",
    ),
    click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        help="Decimal mark.  [default: detected]",
    ),
    click.option("--sheet", help="Sheet of a workbook.  [default: the first]"),
)


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_FILE_OPTIONS):
        command = option(command)
    return command


def load_file(
    db: str | None, if_exists: "IfExists", file: Path, table: str | None, **reading: Any
) -> str:
    from tqdm import tqdm

    from nlg_plugin.kb.files.table_file import default_table_name, open_table

    if reading["delimiter"] == r"\t":
        reading["delimiter"] = "\t"
    pause = 0.2 if sys.stderr.isatty() else 5
    with open_table(file, **reading) as source:
        with tqdm(source.rows, unit=" rows", delay=2, mininterval=pause) as rows:
            loaded = open_kb(db, create=True).load(
                table or default_table_name(file), with_fields(source, rows=iter(rows)), if_exists
            )
    click.echo(f"{loaded.name}: {loaded.size:,} rows; columns {', '.join(loaded.columns)}")
    for column, stored in zip(loaded.columns, loaded.layout or (), strict=True):
        if stored.type.doubts and stored.type.has_size:
            remedy = f"{stored.type.remedy()} in the rules file"
            click.echo(f"{column!r} cannot be compared or sorted yet: {remedy}.", err=True)
    return loaded.name


def _load_sheets(
    db: str | None,
    if_exists: "IfExists",
    file: Path,
    table: str | None,
    sheet: str | None,
    **reading: Any,
) -> None:
    from nlg_plugin.kb.files.table_file import sheet_names

    if table or sheet:
        raise NlgError("--all-sheets names each table after its sheet; omit --table and --sheet")
    refusals = []
    for name in sheet_names(file):
        try:
            load_file(db, if_exists, file, name.strip(), sheet=name, **reading)
        except NlgError as error:
            refusals.append(f"The sheet {name!r} was not loaded: {error}.")
    if refusals:
        raise NlgError(" ".join(refusals))


@kb.command()
@click.argument("file", type=options.PATH)
@file_options
@options.db
@click.option("--replace", is_flag=True, help="Replace a table of that name.")
@click.option("--append", is_flag=True, help="Add the rows to a table of that name.")
@click.option("--all-sheets", is_flag=True, help="Load each sheet as a table of the sheet's name.")
def load(db: str | None, replace: bool, append: bool, all_sheets: bool, **source: Any) -> None:
    """Load a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not."""
    if replace and append:
        raise NlgError("--replace and --append exclude each other; pass one")
    if_exists: IfExists = "replace" if replace else "append" if append else "refuse"
    if all_sheets:
        _load_sheets(db, if_exists, **source)
    else:
        load_file(db, if_exists, **source)


@kb.command("list")
@options.db
@options.as_json
def list_tables(db: str | None, as_json: bool) -> None:
    """List the tables, with their sizes and columns."""
    with open_kb(db).snapshot() as snapshot:
        tables = [
            with_fields(table, size=snapshot.as_stored(name).count())
            for name, table in snapshot.tables().items()
        ]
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
    with open_kb(db).snapshot() as snapshot:
        stored = snapshot.table(table)
        rows = snapshot.as_stored(table).each(limit)
        if as_json:
            options.echo_json(list(rows))
        else:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(map(_no_formula, stored.columns))
            writer.writerows(map(_no_formula, row.values()) for row in rows)


def _no_formula(cell: str | None) -> str | None:
    """Marks as text a cell that a spreadsheet would run."""
    runs = cell and cell[0] in "=+-@\t\r" and not re.fullmatch(r"[-+][\d.,]*%?", cell)
    return f"'{cell}" if runs else cell


@kb.command()
@click.argument("table")
@options.db
def drop(table: str, db: str | None) -> None:
    """Delete a table."""
    open_kb(db).drop(table)
    click.echo(f"Dropped {table}.")
