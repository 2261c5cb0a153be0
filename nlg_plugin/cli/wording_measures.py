"""`evaluate wording`, `evaluate descriptions` and `evaluate drafts`: all go by blind labels."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from nlg_plugin.cli import options

if TYPE_CHECKING:
    from nlg_plugin.evaluation.wording_scores import Scores

_unlabelled = click.option(
    "--unlabelled",
    type=click.File("w", encoding="utf-8"),
    help="Write what has no label yet to this file.",
)


def _on_cases(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        options.as_json,
        options.device,
        options.models,
        _unlabelled,
        click.option("--labels", type=options.PATH, help="Labels.  [default: CASES_labels.jsonl]"),
        click.option(
            "--tables", type=options.PATH, help="Their folder.  [default: tables, beside CASES]"
        ),
        click.argument("cases", type=options.PATH),
    ):
        command = option(command)
    return command


@click.command()
@_on_cases
@click.option("--hints", is_flag=True, help="Give the rules the cases' good phrases.")
@click.option("--no-generator", is_flag=True, help="Serve the grammar's first sentence.")
@options.no_models
def wording(
    models: Path | None, hints: bool, no_generator: bool, no_models: bool, **files: Any
) -> None:
    """The shares of natural and of false replies, on tables outside training."""
    from nlg_plugin.assembly import load_models
    from nlg_plugin.evaluation import wording_scores
    from nlg_plugin.wording.drafting import Drafter
    from nlg_plugin.wording.writer import Writer

    tables, labels = _read(files)
    drafter = None if no_models else load_models(models)
    if drafter and no_generator:
        drafter = Drafter(drafter.planner, None, drafter.phrases)
    scores = wording_scores.replies(tables, Writer(drafter), labels, with_hints=hints)
    _report(scores, files["unlabelled"], files["as_json"])


@click.command()
@_on_cases
def descriptions(models: Path | None, **files: Any) -> None:
    """How often the planner's pick of a row's columns beats the table's first columns."""
    from nlg_plugin.assembly import load_models
    from nlg_plugin.evaluation import wording_scores
    from nlg_plugin.wording.writer import Writer

    tables, labels = _read(files)
    scores = wording_scores.descriptions(tables, Writer(load_models(models)), labels)
    _report(scores, files["unlabelled"], files["as_json"])


@click.command()
@click.argument("tables", type=options.PATH)
@_unlabelled
@options.models
@options.as_json
def drafts(tables: Path, unlabelled: TextIO | None, models: Path | None, as_json: bool) -> None:
    """How well the selector's odds fit the labels of drafted phrases."""
    from nlg_plugin.assembly import load_phrase_drafter
    from nlg_plugin.evaluation import draft_scores
    from nlg_plugin.training.selector import read_labelled

    scores = draft_scores.evaluate(read_labelled(tables), load_phrase_drafter(models))
    _report(scores, unlabelled, as_json)


COMMANDS = (wording, descriptions, drafts)


def _read(files: dict[str, Any]) -> tuple[Any, dict[str, str]]:
    from nlg_plugin.evaluation.wording_cases import read_labels, read_tables

    cases: Path = files["cases"]
    beside = cases.with_name(f"{cases.stem}_labels.jsonl")
    labels = read_labels(files["labels"] or beside) if files["labels"] or beside.exists() else {}
    return read_tables(cases, files["tables"] or cases.with_name("tables")), labels


def _report(scores: "Scores", unlabelled: TextIO | None, as_json: bool) -> None:
    for key in sorted(scores.unlabelled) if unlabelled else ():
        print(json.dumps(scores.unlabelled[key], ensure_ascii=False), file=unlabelled)
    options.report({**scores.report, "unlabelled": len(scores.unlabelled)}, as_json)
