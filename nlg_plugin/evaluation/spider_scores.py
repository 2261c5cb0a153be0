"""Asks Spider's dev questions of whole databases, and sets our query's rows against its SQL's."""

import sqlite3
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from nlg_plugin.dialogue.asking import best_answer
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.dialogue.understood import Readers
from nlg_plugin.english.numbers import read_number
from nlg_plugin.evaluation.answer_scores import Outcome
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.query.query import Query
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.spider import Beyond, read_databases, read_sql

_ALL = 100_000  # groups

Rows = Iterable[Sequence[object]]


def evaluate(folder: Path, readers: Readers) -> dict[str, object]:
    """Questions whose SQL does not run on the rebuilt databases are left out."""
    databases, by_database = read_databases(folder), defaultdict(list)
    for record in read_records(folder / "dev.jsonl.gz", dict):
        by_database[record["db_id"]].append(record)
    outcomes: dict[bool, Counter[Outcome]] = {True: Counter(), False: Counter()}
    with tempfile.TemporaryDirectory() as scratch:
        for name in tqdm(sorted(by_database.keys() & databases), "databases", mininterval=5):
            (file := Path(scratch, f"{name}.sqlite")).write_bytes(databases[name])
            kb, rules = KnowledgeBase(f"sqlite:///{file}"), RuleSet()
            with closing(sqlite3.connect(file)) as connection, kb.snapshot() as snapshot:
                for record in by_database[name]:
                    try:
                        wanted = connection.execute(record["query"]).fetchall()
                    except sqlite3.Error:
                        continue
                    got = _outcome(record["question"], wanted, snapshot, rules, readers)
                    outcomes[_is_expressible(record["query"])][got] += 1
    return {
        kind: {"questions": counts.total(), **{str(one): counts[one] for one in Outcome}}
        for kind, counts in (("expressible", outcomes[True]), ("others", outcomes[False]))
    }


def _is_expressible(sql: str) -> bool:
    try:
        read_sql(sql)
    except Beyond:
        return False
    return True


def _outcome(
    question: str, wanted: Rows, kb: Snapshot, rules: RuleSet, readers: Readers
) -> Outcome:
    rule, message = best_answer(kb, list(kb.tables()), rules, Turn("", question), readers)
    if not (message.trace and message.trace.query) or "pending" in message.memory:
        return Outcome.DECLINED
    profile = kb.view(rule.view, rules.hints)
    ways = _results(message.trace.query, kb.within(profile, Scope(profile.columns)))
    return Outcome.RIGHT if any(_plain(rows) == _plain(wanted) for rows in ways) else Outcome.WRONG


def _results(query: Query, rows: ScopedRows) -> list[Rows]:
    """All the rows, of which a reply gives the first. A group may have its number or not."""
    if query.group:
        is_ranking = query.sort and query.sort.column != query.group
        whole = replace(query, columns=(query.group,), limit=query.limit if is_ranking else _ALL)
        groups = [(g.cells[query.group], g.totals.of(query.aggregate)) for g in rows.groups(whole)]
        return [groups, [group[:1] for group in groups]]
    if query.counts:
        return [[(rows.count(query.conditions, query.focus),)]]
    if query.aggregate and query.focus:
        totals = rows.totals(query.conditions, query.focus)
        return [[(totals.of(query.aggregate) if totals.sizes else None,)]]
    columns = query.asked or ((query.focus,) if query.focus else rows.scope.columns)
    found = rows.run(Query(query.conditions, columns, sort=query.sort, limit=query.limit)).rows
    return [[list(row.values()) for row in found]]


def _plain(rows: Rows) -> set[frozenset[str]]:
    """Without order or repeats, and with numbers to two places."""

    def text(cell: object) -> str:
        written = "" if cell is None else str(cell).strip()
        return f"{number.size:.2f}" if (number := read_number(written)) else written.lower()

    return {frozenset(map(text, row)) for row in rows}
