"""`init`."""

from pathlib import Path
from typing import Any

import click

from nlg_plugin.cli import options
from nlg_plugin.cli.tables import file_options, load_file, open_kb
from nlg_plugin.errors import NlgError


@click.command()
@click.argument("files", type=options.PATH, nargs=-1)
@file_options
@click.option("--db", metavar="URL", help="A database to answer from, in place of files.")
@click.option(
    "--dir",
    "folder",
    type=options.PATH,
    default=".",
    help="Folder to write to.  [default: this one]",
)
@options.port("Port that `serve` will use.", may_be_any=False)
@click.option("--calm", is_flag=True, help="Write flows for Rasa Pro, in place of intents.")
def init(
    files: tuple[Path, ...],
    db: str | None,
    folder: Path,
    port: int,
    calm: bool,
    table: str | None,
    **reading: Any,
) -> None:
    """Write a Rasa project that answers questions about tables. Nothing is overwritten."""
    from nlg_plugin.rasa.scaffold.project import refuse_overwriting, write_project

    if bool(files) == bool(db):
        raise NlgError("there must be one source; name some files, or else pass --db URL")
    refuse_overwriting(folder, has_flows=calm)
    url = db or f"sqlite:///{folder / 'nlg.db'}"
    try:
        names = _tables_of(db, table) if db else _loaded(files, folder, url, table, reading)
        hidden = open_kb(url).read(
            lambda snapshot: write_project(snapshot, names, folder, port, has_flows=calm)
        )
    except OSError as error:
        raise NlgError(
            f"cannot write to {folder} ({error.strerror}); pass another --dir"
        ) from error
    if hidden:
        click.echo(
            f"Hid the columns that look personal or secret: {', '.join(hidden)}. "
            "To show one, set its `hidden` to false in nlg_rules.yml."
        )
    domain = "." if calm else "domain.yml"
    serve = f"nlg-plugin serve{' --db URL' * bool(db)} --rules nlg_rules.yml --domain {domain}"
    serve += "" if port == options.SERVING_PORT else f" --port {port}"
    click.echo(f"Wrote a Rasa project to {folder}. In that folder, run each in its own terminal:")
    click.echo(f"  {serve}\n  rasa train && rasa shell")
    if calm:
        click.echo("Rasa Pro needs its licence, and a key for the LLM that config.yml chooses.")


def _tables_of(db: str, table: str | None) -> list[str]:
    """A bot with no log-in would tell anybody of a table's people, so such a one must be named."""
    from nlg_plugin.kb.snapshot import Snapshot
    from nlg_plugin.rasa.scaffold.project import tables_of_people

    def read(kb: Snapshot) -> tuple[list[str], list[str]]:
        return list(kb.tables()), tables_of_people(kb)

    if table:
        return [table]
    names, private = open_kb(db).read(read)
    if not (public := [name for name in names if name not in private]):
        raise NlgError("the database has no table that looks public; name one with --table")
    if private:
        click.echo(
            f"Left out the tables that seem to be about people: {', '.join(private)}. "
            "To answer from one, give it an `owner` or add it in nlg_rules.yml."
        )
    return public


def _loaded(
    files: tuple[Path, ...], folder: Path, url: str, table: str | None, reading: dict[str, Any]
) -> list[str]:
    from nlg_plugin.kb.files.table_file import default_table_name

    names = [table or default_table_name(file) for file in files]
    if len(set(names)) < len(names):
        raise NlgError("two files would get one table name; rename one, and omit --table")
    folder.mkdir(parents=True, exist_ok=True)
    has_tables = (folder / "nlg.db").exists()
    kept = open_kb(url, create=True).read(lambda kb: list(kb.tables())) if has_tables else []
    for name, file in zip(names, files, strict=True):
        if name in kept:
            click.echo(f"Kept the table {name!r} that nlg.db already has.", err=True)
        else:
            load_file(url, "refuse", file, name, **reading)
    return names
