"""`train`."""

import importlib
import os
from dataclasses import replace
from pathlib import Path

import click

from nlg_plugin.cli import options

_MODELS = ("planner", "generator", "judge", "keywords", "replies", "focus", "phrases", "reader")


@click.command()
@click.argument("model", type=click.Choice(_MODELS))
@click.argument("recipe", type=options.PATH)
@click.option("--out", type=options.PATH, help="Model folder to write.  [default: runs/MODEL]")
@click.option("--start", type=options.PATH, help="Model folder whose weights to begin with.")
@options.device
def train(model: str, recipe: Path, out: Path | None, start: Path | None) -> None:
    """Train a model from a recipe. Run it again to resume."""
    from nlg_plugin.training.pair_recipe import PairRecipe
    from nlg_plugin.training.specs import read_recipe

    settings = replace(read_recipe(recipe, model), start=start)
    out = out or Path("runs") / model
    options.make_folder(out)
    module = "pair_training" if isinstance(settings, PairRecipe) else model
    importlib.import_module(f"nlg_plugin.training.{module}").train(settings, out)
    if os.environ.get("RANK", "0") == "0":  # under a launcher, one process speaks for all
        click.echo(out)
