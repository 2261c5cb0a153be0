"""Options that several commands share."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import click

from nlg_plugin.errors import NlgError
from nlg_plugin.models.device import DEVICE_VARIABLE, DEVICES

PATH = click.Path(path_type=Path)
SERVING_PORT = 5056

db = click.option(
    "--db",
    metavar="URL",
    envvar="NLG_PLUGIN_DB",
    help="SQLAlchemy URL.  [default: sqlite:///nlg.db]",
)
rules = click.option("--rules", type=PATH, help="Rules file.")
domain = click.option(
    "--domain",
    type=PATH,
    multiple=True,
    help="Rasa domain: a file, a project's folder or a model archive. May be repeated.",
)
wording = click.option("--wording", type=PATH, help="File of approved wording.")
models = click.option("--models", type=PATH, help="Folder of your own trained models.")
no_models = click.option("--no-models", is_flag=True, help="Load no models, and download nothing.")
beam = click.option(
    "--beam",
    type=click.IntRange(1, 50),
    help="Beam width; 1 is greedy.  [default: 32 for keywords, or else 5]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _choose_device(_: click.Context, __: click.Parameter, name: str | None) -> None:
    if name:
        os.environ[DEVICE_VARIABLE] = name


device = click.option(
    "--device", type=click.Choice(DEVICES), callback=_choose_device, expose_value=False,
    help="Where the models run.  [default: auto]",
)  # fmt: skip


def port(
    text: str, *, may_be_any: bool = True
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """With `may_be_any`, 0 lets the system pick one."""
    ports = click.IntRange(0 if may_be_any else 1, 65535)
    return click.option("--port", default=SERVING_PORT, show_default=True, type=ports, help=text)


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NlgError(f"cannot write {out} ({error.strerror}); pass another --out") from error


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def report(figures: dict[str, object], as_json: bool) -> None:
    if as_json:
        echo_json(figures)
        return
    for name, value in figures.items():
        if isinstance(value, list):
            click.echo("\n  ".join([f"{name}:", *value]))
        elif isinstance(value, dict):
            click.echo(f"{name}: {', '.join(f'{key} {figure}' for key, figure in value.items())}")
        elif value is not None:
            click.echo(f"{name}: {value:.1%}" if isinstance(value, float) else f"{name}: {value}")
