"""Loads a dropped file as a table, and reports how far it is."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.table_file import (
    TableFile,
    Treatment,
    default_table_name,
    open_table,
    sheet_names,
)
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.workbench import Json, tables
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.project import Project


class Reading(BaseModel):
    """The options of `kb load`."""

    table: str | None = None
    replace: bool = False
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    skip: Annotated[int, Field(ge=0)] | None = None
    header_rows: Annotated[int, Field(ge=1, le=5)] | None = None
    totals: Treatment | None = None
    headings: Treatment | None = None
    decimal: Literal["point", "comma"] | None = None


def load(bench: Bench, file: Path, reading: Reading) -> Json:
    """A file that is dropped on the demo starts a project in the working folder."""
    try:
        with _notes() as notes:
            name = _load(bench, file, reading)
    except NlgError as error:
        raise NlgError(str(error).replace(str(file), file.name)) from error
    finally:
        bench.progress = {}
    sheets = []
    with suppress(NlgError):  # it is no workbook
        sheets = sheet_names(file)
    return {
        "table": name,
        "notes": [note.replace(str(file), file.name) for note in notes],
        "otherSheets": [one for one in sheets if one != (reading.sheet or sheets[0])],
    }


def _load(bench: Bench, file: Path, reading: Reading) -> str:
    project, name = bench.project, reading.table or reading.sheet or default_table_name(file)
    if project.is_demo:
        project = Project.of(None, None, None)
    elif project.borrows_table:
        raise NlgError(f"{project.rules} is for the built-in table; start the workbench with --db")
    options = reading.model_dump(exclude={"table", "replace"})
    with open_table(file, **options) as source:
        if reading.replace and project.has_database:
            _check_columns(project, name, source)
        counted = replace(source, rows=_counted(bench, source))
        if_exists: Literal["replace", "refuse"] = "replace" if reading.replace else "refuse"
        KnowledgeBase(project.db, create=True).load(name, counted, if_exists)
    with bench.current():
        if project is not bench.project:
            bench.open(project)
        bench.forget_tables()
    with bench.current():
        try:
            if not bench.rules.on(name):
                tables.answer_from(bench, name)
        except NlgError as error:
            logging.getLogger(__name__).warning("No rule was added: %s.", error)
    return name


def _check_columns(project: Project, name: str, source: TableFile) -> None:
    trial = Bench(project, use_models=False)
    with trial.current():
        try:
            trial.rules_from(trial.rules_file.data, {name: source})
        except NlgError as error:
            raise NlgError(f"the rules would not fit the new table: {error}") from error


def _counted(bench: Bench, source: TableFile) -> Iterator[list[str | None]]:
    count = 0
    for count, row in enumerate(source.rows, 1):
        bench.progress = {"stage": "reading", "rows": count}
        yield row
    bench.progress = {"stage": "profiling", "rows": count}


@contextmanager
def _notes() -> Iterator[list[str]]:
    """What the loader logs, such as the totals that it left out."""
    notes, thread = list[str](), threading.get_ident()

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(record.getMessage())

    logger, keeper = logging.getLogger("nlg_plugin"), Keeper()
    logger.addHandler(keeper)
    try:
        yield notes
    finally:
        logger.removeHandler(keeper)
