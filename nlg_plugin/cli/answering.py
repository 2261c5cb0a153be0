"""`ask`, `realize` and `serve`."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import click

from nlg_plugin import api
from nlg_plugin.cli import options
from nlg_plugin.errors import NlgError, suggest

_RECORD_KEYS = ("facts", "plan", "table", "required")


@click.command()
@click.argument("question")
@options.db
@click.option("--table", help="Table to answer from.  [default: the one that fits best]")
@options.rules
@options.wording
@options.models
@options.no_models
@click.option("--explain", is_flag=True, help="Show the rule, rows, plan and candidates.")
@options.as_json
def ask(question: str, no_models: bool, explain: bool, as_json: bool, **sources: Any) -> None:
    """Answer one question without Rasa. With no options, from the built-in film table."""
    reply = api.ask(question, use_models=not no_models, **sources)
    if as_json:
        explanation = {"explanation": reply.explanation} if explain else {}
        options.echo_json({"text": reply.text, **reply.to_rasa()["nlg"], **explanation})
    elif explain:
        click.echo("\n".join([*reply.explanation, f"source: {reply.source}", "", reply.text]))
    else:
        click.echo(reply.text)


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@options.models
@options.no_models
def realize(file: BinaryIO, models: Path | None, no_models: bool) -> None:
    """Word facts, as JSON Lines in and out.

    \b
    In:  {"facts": {"name": "Iron", "symbol": "Fe"}, "plan": ["symbol", "name"]}
    Out: {"text": ..., "plan": ..., "source": ...}
    """
    from nlg_plugin.assembly import load_models

    if not no_models:
        load_models(models)  # so that a model's failure is not blamed on a line
    failed = False
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            reply = api.realize(**_record(line), models=models, use_models=not no_models)
        except NlgError as error:
            failed = True
            click.echo(f"Error: line {number}: {error}", err=True)
            options.echo_json({"error": str(error)})
        else:
            options.echo_json({"text": reply.text, "plan": reply.plan, "source": reply.source})
    if failed:
        raise click.exceptions.Exit(1)


def _record(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line, parse_float=str)  # 3.10 stays 3.10
        json.dumps(record, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise NlgError("not valid JSON; write one object a line, in UTF-8") from error
    if not isinstance(record, dict) or "facts" not in record:
        raise NlgError('there is no `facts`; write {"facts": {"name": "Iron", "symbol": "Fe"}}')
    for key in record.keys() - _RECORD_KEYS - {"id"}:
        raise NlgError(f"unknown key {key!r}; {suggest(key, _RECORD_KEYS)}")
    return {key: record[key] for key in _RECORD_KEYS if key in record}


@click.command()
@options.db
@options.rules
@options.domain
@options.wording
@click.option("--approved-only", is_flag=True, help="Never serve a model's unapproved wording.")
@options.models
@options.no_models
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option(
    "--port", default=5056, show_default=True, type=click.IntRange(0, 65535), help="Port."
)
def serve(
    db: str | None,
    rules: Path | None,
    domain: Path | None,
    wording: Path | None,
    approved_only: bool,
    models: Path | None,
    no_models: bool,
    host: str,
    port: int,
) -> None:
    """Serve Rasa's NLG protocol at POST /nlg. With no options, the built-in demo."""
    from nlg_plugin import server
    from nlg_plugin.assembly import DEMO, Knowledge, build_responder, open_knowledge
    from nlg_plugin.rules import RuleSet

    if db and not rules:
        open_knowledge(db, None)
        if not domain:
            raise NlgError("--db alone has nothing to answer; pass --rules too")
    if domain and not rules:
        knowledge = Knowledge(None, RuleSet())
    else:
        knowledge = open_knowledge(db, rules)
    responder = build_responder(
        knowledge,
        domain=domain or (None if rules else DEMO / "domain.yml"),
        wording=wording,
        models=models,
        use_models=not (no_models or approved_only),
    )
    server.serve(responder, host, port)
