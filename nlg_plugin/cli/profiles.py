"""`profile`."""

from pathlib import Path

import click

from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError


@click.command()
@click.argument("table", required=False)
@options.db
@options.rules
@click.option("--write", is_flag=True, help="Add it to the rules file, keeping what is there.")
@click.option("--llm", metavar="URL", help="Draft with your own OpenAI-compatible server.")
@click.option("--llm-model", metavar="NAME", help="The model to ask that server for.")
@options.models
@options.device
@options.no_models
def profile(
    table: str | None,
    db: str | None,
    rules: Path | None,
    write: bool,
    llm: str | None,
    llm_model: str | None,
    models: Path | None,
    no_models: bool,
) -> None:
    """Print how a table is understood, with drafted phrases, as hints for a rules file."""
    from ruamel.yaml.comments import CommentedMap

    from nlg_plugin.assembly import load_phrase_drafter, open_knowledge
    from nlg_plugin.planning.voice import sheets_of
    from nlg_plugin.profile.sheet import Sheet
    from nlg_plugin.profile.words import NO_WORDS
    from nlg_plugin.rules.offering import rule_for_asking
    from nlg_plugin.rules.yaml_file import read_yaml, write_yaml, yaml_text
    from nlg_plugin.wording.llm_client import LlmClient
    from nlg_plugin.wording.llm_drafting import LlmDrafter
    from nlg_plugin.wording.profile_hints import add_profile

    if write and not rules:
        raise NlgError("--write has no file to add to; pass --rules")
    if llm_model and not llm:
        raise NlgError("--llm-model names no server; pass --llm URL too")
    own_model = None if llm is None else LlmClient(llm, llm_model)
    local = None if no_models or own_model else load_phrase_drafter(models)
    drafter = LlmDrafter(own_model) if own_model else local
    knowledge = open_knowledge(db, rules, table)
    assert knowledge.kb is not None
    document = read_yaml(knowledge.path).value if knowledge.path else CommentedMap()
    tables = document.setdefault("tables", CommentedMap())
    with knowledge.kb.snapshot() as kb:
        ruled = [name for name in knowledge.rules.hints.tables if rules]
        names = [kb.table(table).name] if table else ruled or list(kb.tables())
        asking = [rule_for_asking(knowledge.rules, name) for name in names]
        profiles = [kb.view(rule.view, knowledge.rules.hints) for rule in asking]
        sheets = [sheets_of(kb, knowledge.rules, rule) for rule in asking]
    for profile, both in zip(profiles, sheets, strict=True):
        # With a `subject`, a phrase is said of that column alone.
        sheet = (both.of_subjects if profile.hints.subject else None) or both.whole
        if own_model and sheet.columns:
            if not rules:  # which alone can say whose rows these are
                sheet = Sheet.without_rows(profile, list(sheet.columns))
            is_real = rules and not profile.is_private
            cells = "up to three cells of each" if is_real else "made-up cells"
            sent = f"{len(sheet.columns)} headers of {profile.name!r}, their kinds and {cells}"
            click.echo(f"Sending to {own_model.address}: {sent}.", err=True)
        words = drafter.words(sheet) if drafter else NO_WORDS
        hints = tables.setdefault(profile.name, CommentedMap())
        add_profile(hints, profile, knowledge.rules, words)
    if write and rules:
        write_yaml(rules, document, "--rules")
        click.echo(f"Added to {rules}. Read each `name` and `says`: they are served as written.")
    else:
        click.echo(yaml_text({"tables": {name: tables[name] for name in names}}), nl=False)
