"""Measures how questions are read, as a rule with only a table reads them."""

import itertools
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.models.focus.model import FocusModel
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.query.scope import Scope
from nlg_plugin.reading.question import QuestionReader
from nlg_plugin.training.questions import Asked, read_questions


def held_out(paths: Iterable[Path], split: str) -> list[Asked]:
    """A third of the schemas, by a hash of their names, are for development."""
    questions = (asked for path in paths for asked in read_questions(path))
    return [a for a in questions if (zlib.crc32(a.table.encode()) % 3 == 0) == (split == "dev")]


def evaluate(questions: list[Asked], model: FocusModel) -> dict[str, object]:
    """A reading is right when it asks for the right column, and stops at no word."""
    outcomes: Counter[str] = Counter()
    by_table = sorted(questions, key=lambda asked: id(asked.rows))
    for _, some in itertools.groupby(
        tqdm(by_table, "questions", mininterval=5), lambda a: id(a.rows)
    ):
        asked = list(some)
        name, rows = asked[0].table or "table", asked[0].rows
        kb = KnowledgeBase("sqlite://", create=True)
        kb.load(name, TableFile(tuple(rows[0]), (list(row.values()) for row in rows)))
        with kb.snapshot() as snapshot:
            profile = snapshot.profile(TableHints(name))
            scoped = snapshot.within(
                profile, Scope(profile.columns, named=frozenset(profile.columns))
            )
            reader = QuestionReader(scoped, scoped.samples(are_private=False), model)
            outcomes.update(outcome(one, reader) for one in asked)
    shares = {
        key: round(outcomes[key] / max(1, len(questions)), 4)
        for key in ("right", "wrong_column", "asked_back")
    }
    return {"questions": len(questions), **shares}


def outcome(asked: Asked, reader: QuestionReader) -> str:
    reading = reader.read(asked.text)
    if reading.unknown or reading.unread_logic or reading.unread_ranking:
        return "asked_back"
    column = (
        reader.counted(reading)
        or reader.focus(asked.text, reading, list(reading.query.sought)).column
    )
    return "asked_back" if column is None else "right" if column == asked.focus else "wrong_column"
