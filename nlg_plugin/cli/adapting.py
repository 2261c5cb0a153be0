"""`adapt`."""

import random
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError

if TYPE_CHECKING:
    from nlg_plugin.training.corpus import Example
    from nlg_plugin.wording.drafting import Drafter

_FEWEST = 5


@click.command()
@click.argument("file", type=options.PATH)
@click.option(
    "--out", type=options.PATH, default="models", show_default=True, help="Folder to write."
)
@click.option("--table", help="The loaded table that the sentences are about.")
@options.db
@options.rules
@click.option(
    "--hold-out", type=click.IntRange(0), default=5, show_default=True,
    help="Sentences to keep back and compare on; a fifth of them at most.",
)  # fmt: skip
@click.option(
    "--steps", type=click.IntRange(1), default=50, show_default=True, help="Batches of 8."
)
@options.models
@options.device
def adapt(
    file: Path,
    out: Path,
    table: str | None,
    db: str | None,
    rules: Path | None,
    hold_out: int,
    steps: int,
    models: Path | None,
) -> None:
    """Teach the models your style, from sentences (CSV or JSON Lines) or approved wording."""
    from nlg_plugin.assembly import forget_models, load_models, model_folders
    from nlg_plugin.training import adaptation

    examples, starts = _examples(file, table, db, rules), model_folders(models)
    if len(examples) < _FEWEST:
        raise NlgError(
            f"{file} has {len(examples)} usable sentences; write or approve at least {_FEWEST}"
        )
    if any(starts[kind].resolve() == (out / kind).resolve() for kind in adaptation.KINDS):
        raise NlgError(f"{out} holds the models to start from; pass another --out")
    options.make_folder(out)
    random.Random(0).shuffle(examples)
    held = examples[: min(hold_out, len(examples) // 5)]
    before = _worded(held, load_models(models))
    adaptation.adapt(examples[len(held) :], starts, steps, out)
    forget_models()
    after = _worded(held, load_models(out))
    for (content, frame), old, new in zip(held, before, after, strict=True):
        click.echo(f"yours:  {frame.fill(content.facts)}\nbefore: {old}\nafter:  {new}\n")
    click.echo(f"Learnt from {len(examples) - len(held)} sentences. Serve with --models {out}")


def _examples(file: Path, table: str | None, db: str | None, rules: Path | None) -> "list[Example]":
    from nlg_plugin.assembly import open_knowledge
    from nlg_plugin.query.scope import Scope
    from nlg_plugin.training import taught
    from nlg_plugin.training.datasets.own import read_pairs

    is_wording = file.suffix.lower() in (".yml", ".yaml")
    if not (is_wording or table or db or rules):
        return taught.from_pairs(read_pairs(file))
    if is_wording and db and not rules:
        raise NlgError("approved wording needs the rules that it was drafted for; pass --rules")
    knowledge = open_knowledge(db, rules, table)
    assert knowledge.kb is not None
    with knowledge.kb.snapshot() as kb:
        if is_wording:
            return taught.from_approved(file, kb, knowledge.rules)
        name, *others = [table] if table else list(kb.tables()) or [""]
        if others:
            raise NlgError("the database has several tables; name the sentences' with --table")
        profile = kb.profile(knowledge.rules.hints.of(name))
        samples = kb.within(profile, Scope(profile.columns)).samples(are_private=True)
    return taught.from_pairs(read_pairs(file, replace(samples.hints, subject=samples.subject)))


def _worded(examples: "list[Example]", drafter: "Drafter") -> list[str]:
    from nlg_plugin.wording.request import request_for
    from nlg_plugin.wording.writer import Writer

    replies = (Writer(drafter).write(request_for(content, None)) for content, _ in examples)
    return [f"{reply.text}  [{reply.source}]" for reply in replies]
