"""`workbench`."""

from pathlib import Path

import click

from nlg_plugin.cli import options


@click.command()
@options.db
@options.rules
@options.wording
@click.option(
    "--port", default=5057, show_default=True, type=click.IntRange(0, 65535), help="Port."
)
@options.no_models
def workbench(
    db: str | None, rules: Path | None, wording: Path | None, port: int, no_models: bool
) -> None:
    """Try questions, fix phrases and approve them in a browser. With no options, the demo."""
    from nlg_plugin.workbench import process

    process.run(db, rules, wording, port, use_models=not no_models)
