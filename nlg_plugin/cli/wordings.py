"""`wording draft` and `check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError

if TYPE_CHECKING:
    from nlg_plugin.rules import Rule
    from nlg_plugin.wording.approved import Shape
    from nlg_plugin.wording.writer import Order


def _needed(db: str | None, rules: Path | None) -> "dict[Shape, tuple[Rule, Order]]":
    from nlg_plugin import signoff
    from nlg_plugin.assembly import open_knowledge

    if db and not rules:
        raise NlgError("--db alone has no rules; pass --rules too")
    knowledge = open_knowledge(db, rules)
    assert knowledge.kb is not None
    with knowledge.kb.snapshot() as kb:
        return signoff.needed(kb, knowledge.rules)


@click.group()
def wording() -> None:
    """Prepare wording for a team to approve."""


@wording.command()
@options.db
@options.rules
@click.option(
    "--wording", "path", type=options.PATH, default="wording.yml", show_default=True,
    help="File to write or add to.",
)  # fmt: skip
@options.models
@options.no_models
def draft(
    db: str | None, rules: Path | None, path: Path, models: Path | None, no_models: bool
) -> None:
    """Write each rule's wordings to a file. Edits and approvals in it are kept."""
    from nlg_plugin import signoff
    from nlg_plugin.assembly import load_writer
    from nlg_plugin.rules import RuleSet
    from nlg_plugin.wording.writer import Writer

    shapes = _needed(db, rules)
    used = RuleSet(tuple(rule for rule, _ in shapes.values()))
    added = signoff.draft(path, shapes, Writer() if no_models else load_writer(used, models))
    click.echo(f"Added {added} entries to {path}. Approve them, then pass --wording {path}.")


@click.command()
@options.db
@options.rules
@options.domain
@options.wording
@click.option("--approved-only", is_flag=True, help="Fail when any wording is not approved.")
def check(
    db: str | None,
    rules: Path | None,
    domain: Path | None,
    wording: Path | None,
    approved_only: bool,
) -> None:
    """Validate the files, and list the wordings that nobody has approved."""
    from nlg_plugin.domain import read_domain
    from nlg_plugin.wording.approved import ApprovedWording, read_approved

    shapes = _needed(db, rules)
    if domain:
        read_domain(domain)
    approved = read_approved(wording) if wording else ApprovedWording()
    uncovered = [shape for shape in shapes if not approved.texts(shape)]
    for shape in uncovered:
        rule, _ = shapes[shape]
        click.echo(f"{rule.origin}: {rule.response}: not approved: {shape}")
    covered = len(shapes) - len(uncovered)
    click.echo(f"The files are valid. {covered} of {len(shapes)} wordings are approved.")
    if uncovered and approved_only:
        raise NlgError("some wordings are not approved; run `wording draft` and approve them")
