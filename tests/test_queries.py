"""Compiled queries against a plain Python reference, however the table is stored."""

import operator
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from bots import execute
from version_1 import store_as_version_1

from nlg_plugin.kb import scoped
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.values import ColumnHint
from nlg_plugin.query.query import Condition, Match, Operator, Query, Sort
from nlg_plugin.query.scope import Scope

COMPARE = {
    "below": operator.lt,
    "at_most": operator.le,
    "above": operator.gt,
    "at_least": operator.ge,
}
DAYS = [date(2019, 3, 8), date(2019, 3, 9), date(2020, 1, 31), date(1969, 12, 25)]
MOMENTS = [datetime(2019, 3, 8) + timedelta(hours=hours) for hours in (0, 10, 23.5, 24, 9000)]
# Each column's cells with what they mean, and the type that a database would give it.
COLUMNS = {
    "city": ({text: text.lower() for text in ("Oslo", "OSLO", "Rome", "a b", "ab", "50%")}, "TEXT"),
    "n": ({str(n): n for n in (-3, 0, 7, 40, 2**53, 2**53 + 1)}, "BIGINT"),
    "price": (
        {"$1,200": 1200, "$9.50": Decimal("9.5"), "($4)": -4, "$2k": 2000, "$9.5": 9.5},
        "TEXT",
    ),
    "day": ({day.strftime("%d/%m/%Y"): day for day in DAYS}, "TEXT"),
    "at": ({moment.isoformat(" "): moment for moment in MOMENTS}, "TIMESTAMP"),
    "marked": ({"1": 1, "2.5": 2.5, "10": 10}, "TEXT"),
}
WORDS = {"price": "free", "marked": "-999"}  # text that has no size, and a mark for "unknown"
HINTS = TableHints("t", columns={"marked": ColumnHint(unknown=("-999",))})


def random_rows(rng):
    rows = [
        {c: list(cells)[at % len(cells)] for c, (cells, _) in COLUMNS.items()} for at in range(6)
    ]
    for _ in range(54):
        rows.append(
            {c: rng.choice([*cells, None, WORDS.get(c)]) for c, (cells, _) in COLUMNS.items()}
        )
    return rows


def random_condition(rng):
    column = rng.choice(list(COLUMNS))
    is_ordered = column != "city" and rng.random() < 0.6
    kind = Operator(rng.choice(list(COMPARE) if is_ordered else ["is", "is", "not"]))
    texts = [*COLUMNS[column][0]]
    texts = [text[:10] if column == "at" and text.endswith("00:00:00") else text for text in texts]
    match = Match.LOOSE if column != "city" else rng.choice([Match.EXACT, Match.LOOSE])
    return Condition(column, kind, tuple(rng.sample(texts, rng.randint(1, 2))), match)


def holds(row, condition):
    column, cell = condition.column, row[condition.column]
    if cell is None:
        return False
    meanings = COLUMNS[column][0]

    def pair(value):
        if column == "at" and len(value) == 10:
            return meanings[cell].date(), date.fromisoformat(value)
        return (
            (cell, value) if condition.match is Match.EXACT else (meanings[cell], meanings[value])
        )

    pairs = [pair(value) for value in condition.values] if cell in meanings else []
    if condition.operator in COMPARE:
        return bool(pairs) and all(COMPARE[condition.operator](*two) for two in pairs)
    return any(a == b for a, b in pairs) == (condition.operator is Operator.IS)


def reference(rows, scope, query):
    rows = [row | {"marked": None if row["marked"] == "-999" else row["marked"]} for row in rows]
    rows = [row for row in rows if all(holds(row, c) for c in (*scope, *query.conditions))]
    if query.counts:
        values = {row[query.focus].lower() for row in rows if query.focus and row[query.focus]}
        return [], len(values if query.focus else rows)
    if query.sort:
        column, meanings = query.sort.column, COLUMNS[query.sort.column][0]
        ranked = [row for row in rows if row[column] in meanings]
        ranked.sort(key=lambda row: meanings[row[column]], reverse=query.sort.descending)
        others = [row for row in rows if row[column] not in meanings]
        rows = ranked + sorted(others, key=lambda row: row[column] is None)
    cut = [tuple(row[column] for column in query.columns) for row in rows]
    cut = list(dict.fromkeys(cut)) if query.distinct else cut
    return cut[query.offset :][: query.limit], len(cut)


def store(url, rows, how):
    cells = [list(row.values()) for row in rows]
    if how == "loaded":
        KnowledgeBase(url, create=True).load("t", TableFile(tuple(COLUMNS), iter(cells)))
    elif how == "existing":
        columns = ", ".join(f"{name} {kind}" for name, (_, kind) in COLUMNS.items())
        listed = (", ".join(f"'{c}'" if c else "NULL" for c in row) for row in cells)
        values = ", ".join(f"({at}, {row})" for at, row in enumerate(listed))
        values = values if url.startswith("sqlite") else values.replace("%", "%%")
        execute(
            url,
            f"CREATE TABLE t (id INTEGER PRIMARY KEY, {columns})",
            f"INSERT INTO t VALUES {values}",
        )
    else:
        return store_as_version_1(url, "t", list(COLUMNS), cells, read_only=True)
    return url


@pytest.mark.parametrize("how", ["loaded", "existing", "read-only version 1"])
def test_the_database_gives_what_plain_python_does(database, how, monkeypatch):
    monkeypatch.setattr(scoped, "_FEW", 12)  # so that both ways to distinct rows are taken
    rng = random.Random(0)
    rows, found = random_rows(rng), 0
    with KnowledgeBase(store(database, rows, how)).snapshot() as kb:
        profile = kb.profile(HINTS)
        for _ in range(300):
            scope, conditions = (
                [random_condition(rng) for _ in range(rng.randint(0, n))] for n in (1, 2)
            )
            query = Query(
                tuple(conditions),
                tuple(rng.sample(list(COLUMNS), rng.randint(1, 3))),
                focus=rng.choice([None, "city", "marked"]),
                counts=rng.random() < 0.2,
                distinct=rng.random() < 0.4,
                sort=rng.choice([None, Sort(rng.choice(list(COLUMNS)), rng.random() < 0.5)]),
                limit=rng.choice([None, 1, 5]),
                offset=rng.choice([0, 0, 3, 45]),
            )
            result = kb.within(profile, Scope(tuple(COLUMNS), tuple(scope))).run(query)
            got = [tuple(row.values()) for row in result.rows], result.total
            assert got == reference(rows, scope, query), (scope, query)
            found += bool(result.rows)
    assert found > 100


def test_a_column_outside_the_scope_cannot_be_read_tested_or_sorted_by():
    kb = KnowledgeBase("sqlite://", create=True)
    kb.load("t", TableFile(("a", "b"), iter([["1", "2"]])))
    with kb.snapshot() as snapshot:
        rows = snapshot.within(snapshot.profile(TableHints("t")), Scope(("a",)))
        tested = (Condition("b", Operator.IS, ("2",)),)
        for query in (Query((), ("b",)), Query(tested, ("a",)), Query((), ("a",), sort=Sort("b"))):
            with pytest.raises(scoped.OutOfScope):
                rows.run(query)
