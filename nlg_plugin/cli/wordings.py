"""`wording draft` and `check`."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError

if TYPE_CHECKING:
    from nlg_plugin.kb.store import KnowledgeBase
    from nlg_plugin.rasa.validation import Problem
    from nlg_plugin.rules.rule import RuleSet

_MOST_LISTED = 20


def _open(db: str | None, rules: Path | None) -> "tuple[KnowledgeBase, RuleSet]":
    from nlg_plugin.assembly import open_knowledge

    if db and not rules:
        raise NlgError("--db alone has no rules; pass --rules too")
    knowledge = open_knowledge(db, rules)
    assert knowledge.kb is not None
    return knowledge.kb, knowledge.rules


def _tell(problems: "Sequence[Problem]") -> None:
    """And stop, if one is an error."""
    for problem in problems:
        click.echo(f"{'Error' if problem.is_error else 'Warning'}: {problem.message}", err=True)
    if any(problem.is_error for problem in problems):
        raise click.exceptions.Exit(1)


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
@click.option("--sentences", is_flag=True, help="Draft every whole sentence, and no phrases.")
@options.models
@options.device
@options.no_models
def draft(
    db: str | None,
    rules: Path | None,
    path: Path,
    sentences: bool,
    models: Path | None,
    no_models: bool,
) -> None:
    """Write the rules' phrases to a file. Edits and approvals in it are kept."""
    from nlg_plugin.assembly import writer_for
    from nlg_plugin.planning.shapes import needed
    from nlg_plugin.wording import signoff
    from nlg_plugin.wording.writer import Writer

    kb, rule_set = _open(db, rules)
    needs = kb.read(lambda snapshot: needed(snapshot, rule_set))
    requests = [(need.shape, need.request) for need in needs]
    writer = Writer() if no_models else writer_for(rule_set, models)
    added = signoff.draft(path, requests, writer, by_phrase=not sentences)
    click.echo(f"Added {added} entries to {path}. Approve them, then pass --wording {path}.")


@click.command()
@options.db
@options.rules
@options.domain
@options.wording
@click.option("--approved-only", is_flag=True, help="Fail when any wording is not approved.")
@click.option(
    "--tests", type=options.PATH, help="Saved tests.  [default: RULES.tests.yml, if it exists]"
)
@options.models
@options.device
@options.no_models
def check(
    db: str | None,
    rules: Path | None,
    domain: tuple[Path, ...],
    wording: Path | None,
    approved_only: bool,
    tests: Path | None,
    models: Path | None,
    no_models: bool,
) -> None:
    """Validate rules, domain and tables, list unapproved wordings, and run the saved tests."""
    from nlg_plugin.assembly import load_writer
    from nlg_plugin.planning.shapes import needed
    from nlg_plugin.rasa.domain import read_domain
    from nlg_plugin.rasa.keyword_checks import keyword_problems
    from nlg_plugin.rasa.validation import problems
    from nlg_plugin.wording.approved import ApprovedWording, read_approved
    from nlg_plugin.wording.writer import Writer
    from nlg_plugin.workbench.saved_tests import tests_beside

    kb, rule_set = _open(db, rules)
    responses = read_domain(domain) if domain else None
    _tell(kb.read(lambda snapshot: list(problems(snapshot, rule_set, responses))))
    needs = kb.read(lambda snapshot: needed(snapshot, rule_set))
    writer = Writer(approved=read_approved(wording) if wording else ApprovedWording())
    if unsettled := [n for n in needs if n.rule.brief and not writer.settled(n.request)]:
        drafts = not (no_models or approved_only)
        keywords = load_writer(models, generator=False, keywords=drafts)
        _tell(keyword_problems(unsettled, keywords, responses))
    shapes = {need.shape for need in needs if not Writer().settled(need.request)}
    uncovered = {n.shape: n.rule for n in reversed(needs) if not writer.settled(n.request)}
    for shape, rule in itertools.islice(reversed(uncovered.items()), _MOST_LISTED):
        click.echo(f"{rule.origin}: {rule.response}: not approved: {shape}")
    if len(uncovered) > _MOST_LISTED:
        click.echo(f"... and {len(uncovered) - _MOST_LISTED} more.")
    covered = len(shapes) - len(uncovered)
    click.echo(f"The files are valid. {covered} of {len(shapes)} wordings are approved.")
    if not tests and rules and tests_beside(rules).exists():
        tests = tests_beside(rules)
    if tests:
        _run_tests(tests, kb, rule_set, domain, wording)
    if uncovered and approved_only:
        raise NlgError("some wordings are not approved; run `wording draft` and approve them")


def _run_tests(
    path: Path,
    kb: "KnowledgeBase",
    rules: "RuleSet",
    domain: tuple[Path, ...],
    wording: Path | None,
) -> None:
    from nlg_plugin.assembly import Knowledge
    from nlg_plugin.rules.yaml_file import read_yaml
    from nlg_plugin.workbench.saved_tests import Replayer
    from nlg_plugin.workbench.specs import TestsFile

    document, replayer = read_yaml(path), Replayer(Knowledge(kb, rules), domain, wording)
    tests, failed = document.read(TestsFile).tests, 0
    for at, test in enumerate(tests):
        if (said := replayer.reply(test)) != test.reply:
            failed += 1
            fault = f"{test.user!r} got {said!r}, and should get {test.reply!r}"
            click.echo(document.at("tests", at).error(fault))
    click.echo(f"{len(tests) - failed} of {len(tests)} saved tests pass.")
    if failed:
        raise NlgError(f"some replies have changed; mend them, or correct their `reply` in {path}")
