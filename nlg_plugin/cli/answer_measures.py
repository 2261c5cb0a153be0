"""`evaluate answers` and `evaluate spider`: whole replies to other people's questions."""

import json
import tempfile
from pathlib import Path
from typing import TextIO

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError


@click.command()
@click.argument("questions", type=options.PATH)
@click.option("--tables", type=options.PATH, help="Their folder.  [default: tables, beside them]")
@click.option("--labels", type=options.PATH, help="Outcomes that overrule the automatic ones.")
@click.option(
    "--replies", type=click.File("w", encoding="utf-8"), help="Write each reply to this file."
)
@options.models
@options.device
@options.no_models
@options.as_json
def answers(
    questions: Path,
    tables: Path | None,
    labels: Path | None,
    replies: TextIO | None,
    models: Path | None,
    no_models: bool,
    as_json: bool,
) -> None:
    """The shares of right and of wrong replies, through the server, with no hints."""
    from tqdm import tqdm

    from nlg_plugin.evaluation import answer_scores as scores
    from nlg_plugin.evaluation.wording_cases import read_labels
    from nlg_plugin.server.trial import on_trial
    from nlg_plugin.training.json_lines import read_records

    asked, known = (
        read_records(questions, scores.Question.of),
        read_labels(labels) if labels else {},
    )
    folder, outcomes, labelled = tables or questions.parent / "tables", [], 0
    files = {question.table: folder / f"{question.table}.csv" for question in asked}
    if missing := [file for file in files.values() if not file.exists()]:
        raise NlgError(f"{missing[0]} is missing; save the table there, or pass --tables")
    with tempfile.TemporaryDirectory() as scratch:
        with on_trial(files, Path(scratch), models, use_models=not no_models) as ask:
            for question in tqdm(asked, "questions", mininterval=5):
                reply = ask(question.table, question.text)["text"]
                key = question.key(reply)
                outcome = scores.Outcome(known.get(key) or scores.outcome(question, reply))
                outcomes.append((question, outcome))
                labelled += key in known
                if replies:
                    record = {**question.record, "reply": reply, "key": key, "outcome": outcome}
                    replies.write(json.dumps(record, ensure_ascii=False) + "\n")
    options.report({**scores.figures(outcomes), "labelled": labelled}, as_json)


@click.command()
@options.models
@options.device
@options.no_models
@options.as_json
def spider(models: Path | None, no_models: bool, as_json: bool) -> None:
    """Right, declined and wrong answers to Spider's dev questions, in NLG_PLUGIN_DATA."""
    from nlg_plugin.assembly import load_readers
    from nlg_plugin.evaluation import spider_scores
    from nlg_plugin.training.schedule import public_data

    folder, readers = public_data() / "spider", load_readers(models, trained=not no_models)
    options.report(spider_scores.evaluate(folder, readers), as_json)


COMMANDS = (answers, spider)
