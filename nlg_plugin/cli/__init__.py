"""The `nlg-plugin` command. Commands import what they need when they run, so `--help` is quick."""

import io
import sys
from typing import Any

import click

from nlg_plugin.cli import (
    adapting,
    answering,
    evaluation,
    keywords,
    profiles,
    scaffolding,
    tables,
    training,
    wordings,
    workbench,
)
from nlg_plugin.errors import NlgError
from nlg_plugin.models.cores import limit_threads
from nlg_plugin.server.logs import log_to_stderr


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NlgError as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from error


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nlg-plugin")
def main() -> None:
    """Answer a Rasa bot's questions from your tables."""
    log_to_stderr()
    limit_threads()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a cell may hold what the locale cannot spell


for _command in (
    answering.ask,
    answering.realize,
    answering.serve,
    keywords.keywords,
    scaffolding.init,
    tables.kb,
    profiles.profile,
    wordings.wording,
    wordings.check,
    workbench.workbench,
    training.train,
    adapting.adapt,
    evaluation.evaluate,
):
    main.add_command(_command)
