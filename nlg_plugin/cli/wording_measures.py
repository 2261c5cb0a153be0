"""`evaluate wording`, `descriptions`, `drafts` and `keyword-replies`: all go by blind labels."""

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
_labels = click.option("--labels", type=options.PATH, help="Labels.  [default: CASES_labels.jsonl]")


def _on_cases(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        options.as_json,
        options.device,
        options.models,
        _unlabelled,
        _labels,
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


@click.command("keyword-replies")
@click.argument("cases", type=options.PATH)
@_labels
@_unlabelled
@click.option("--show", is_flag=True, help="Print each case's reply.")
@options.models
@options.device
@options.as_json
def keyword_replies(
    cases: Path,
    labels: Path | None,
    unlabelled: TextIO | None,
    show: bool,
    models: Path | None,
    as_json: bool,
) -> None:
    """The shares of usable and of false replies from keyword rules."""
    from nlg_plugin.assembly import load_writer
    from nlg_plugin.evaluation import keyword_replies as measure

    read, known = measure.read_cases(cases), _read_labels(cases, labels)
    texts = measure.replies(read, load_writer(models, generator=False, keywords=True))
    scores = measure.score(read, texts, known)
    if show:
        shown = [f"{at}. {text or '(declined)'}" for at, text in enumerate(texts, 1)]
        scores.report = {"replies": shown, **scores.report}
    _report(scores, unlabelled, as_json)


COMMANDS = (wording, descriptions, drafts, keyword_replies)


def _read(files: dict[str, Any]) -> tuple[Any, dict[str, str]]:
    from nlg_plugin.evaluation.wording_cases import read_tables

    cases: Path = files["cases"]
    labels = _read_labels(cases, files["labels"])
    return read_tables(cases, files["tables"] or cases.with_name("tables")), labels


def _read_labels(cases: Path, named: Path | None) -> dict[str, str]:
    from nlg_plugin.evaluation.wording_cases import read_labels

    beside = cases.with_name(f"{cases.stem}_labels.jsonl")
    return read_labels(named or beside) if named or beside.exists() else {}


def _report(scores: "Scores", unlabelled: TextIO | None, as_json: bool) -> None:
    for key in sorted(scores.unlabelled) if unlabelled else ():
        print(json.dumps(scores.unlabelled[key], ensure_ascii=False), file=unlabelled)
    options.report({**scores.report, "unlabelled": len(scores.unlabelled)}, as_json)
