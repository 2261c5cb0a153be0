"""The public Python API. docs/python.md lists all of it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from nlg_plugin.models.cores import limit_threads
from nlg_plugin.wording.reply import Reply

_Path = str | PathLike[str]


def ask(
    question: str,
    *,
    db: str | None = None,
    table: str | None = None,
    rules: _Path | None = None,
    wording: _Path | None = None,
    models: _Path | None = None,
    use_models: bool = True,
) -> Reply:
    """Answer a question from a table; with no options, from the built-in film table."""
    limit_threads()  # before numpy and torch load
    from nlg_plugin.assembly import build_pipeline, open_knowledge

    pipeline = build_pipeline(
        open_knowledge(db, _path(rules), table),
        wording=_path(wording),
        models=_path(models),
        use_models=use_models,
        any_table=True,
    )
    return pipeline.ask(question, table)


def realize(
    facts: Mapping[str, Any] | Sequence[Sequence[str]],
    plan: Sequence[str] | None = None,
    *,
    table: str = "",
    required: Sequence[str] | None = None,
    models: _Path | None = None,
    use_models: bool = True,
) -> Reply:
    """Word `facts` in the order of `plan`, or in the planner's order when there is none."""
    limit_threads()
    from nlg_plugin.assembly import load_models
    from nlg_plugin.planning import realization
    from nlg_plugin.wording.writer import Writer

    writer = Writer(load_models(_path(models)) if use_models else None)
    return realization.realize(writer, facts, plan, table=table, required=required)


def _path(path: _Path | None) -> Path | None:
    return None if path is None else Path(path)
