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
@options.models
@options.device
@options.no_models
def profile(
    table: str | None,
    db: str | None,
    rules: Path | None,
    write: bool,
    models: Path | None,
    no_models: bool,
) -> None:
    """Print how a table is understood, with drafted phrases, as hints for a rules file."""
    from ruamel.yaml.comments import CommentedMap

    from nlg_plugin.assembly import load_phrase_model, open_knowledge
    from nlg_plugin.rules.yaml_file import read_yaml, write_yaml, yaml_text
    from nlg_plugin.wording.profile_hints import add_profile

    if write and not rules:
        raise NlgError("--write has no file to add to; pass --rules")
    knowledge = open_knowledge(db, rules, table)
    assert knowledge.kb is not None
    document = read_yaml(knowledge.path).value if knowledge.path else CommentedMap()
    tables = document.setdefault("tables", CommentedMap())
    with knowledge.kb.snapshot() as kb:
        ruled = [name for name in knowledge.rules.tables if rules]
        names = [kb.table(table).name] if table else ruled or list(kb.tables())
        model = None if no_models else load_phrase_model(models)
        for name in names:
            add_profile(tables.setdefault(name, CommentedMap()), kb, knowledge.rules, name, model)
    if write and rules:
        write_yaml(rules, document, "--rules")
        click.echo(f"Added to {rules}. Read each `name` and `says`: they are served as written.")
    else:
        click.echo(yaml_text({"tables": {name: tables[name] for name in names}}), nl=False)
