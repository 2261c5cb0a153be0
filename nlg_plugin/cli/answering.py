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
@options.device
@options.no_models
@click.option("--explain", is_flag=True, help="Show the rule, rows, plan and candidates.")
@options.as_json
def ask(question: str, no_models: bool, explain: bool, as_json: bool, **sources: Any) -> None:
    """Answer one question without Rasa. With no options, from the built-in film table."""
    reply = api.ask(question, use_models=not no_models, **sources)
    if as_json:
        explanation = {"explanation": reply.explanation} if explain else {}
        buttons = {"buttons": reply.buttons} if reply.buttons else {}
        record = {"source": reply.source, "plan": reply.plan, "rows": reply.rows}
        options.echo_json({"text": reply.text, **record, **buttons, **explanation})
    elif explain:
        click.echo("\n".join([*reply.explanation, f"source: {reply.source}", "", reply.text]))
    else:
        click.echo(reply.text)


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@options.models
@options.device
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
@options.device
@options.no_models
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@options.port("Port.")
@click.option(
    "--workers", default=1, show_default=True, type=click.IntRange(1, 64), help="Processes."
)
@click.option(
    "--deadline",
    default=2.0,
    show_default=True,
    type=click.FloatRange(0.01, 300),
    help="Seconds for a reply.",
)
@click.option(
    "--max-body",
    default=32.0,
    show_default=True,
    type=click.FloatRange(0.001, 10_000),
    help="Largest request, in MB.",
)
@click.option(
    "--warm",
    default=30.0,
    show_default=True,
    type=click.FloatRange(0, 86_400),
    help="Seconds to wait at the start for the rules' wordings.",
)
def serve(
    approved_only: bool,
    no_models: bool,
    host: str,
    port: int,
    workers: int,
    max_body: float,
    **rest: Any,
) -> None:
    """Serve Rasa's NLG protocol at POST /nlg. With no options, the built-in demo."""
    from nlg_plugin.server import process
    from nlg_plugin.server.settings import Settings

    use_models = not (no_models or approved_only)
    settings = Settings(
        use_models=use_models,
        uses_reader=not no_models,
        approved_only=approved_only,
        max_body=int(max_body * 10**6),
        **rest,
    )
    process.serve(settings, host, port, workers)
