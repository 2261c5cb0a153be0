"""A million rows and 500 columns, loaded and existing.

It uses SQLite, and PostgreSQL too if NLG_PLUGIN_BENCHMARK_DB holds the URL of an empty database.
"""

import os
import random
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import sqlalchemy as sa

from benchmarks.timing import medians, report
from nlg_plugin.assembly import build_pipeline, open_knowledge
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.query.query import Condition, Match, Operator, Query, Sort
from nlg_plugin.query.scope import Scope

SIZES = {"tenth": 100_000, "million": 1_000_000}
ROUNDS = 15
COLUMNS = {"name": sa.Text, "region": sa.Text, "population": sa.Integer}


def towns(count: int) -> Iterator[list[str | None]]:
    rng = random.Random(0)
    return ([f"Town {n}", f"R{n % 5}", str(rng.randrange(10**8))] for n in range(count))


def create(engine: sa.Engine, name: str, kinds: dict[str, type], rows: Iterator[list]) -> None:
    columns = (sa.Column(column, kind) for column, kind in kinds.items())
    table = sa.Table(name, sa.MetaData(), sa.Column("id", sa.Integer, primary_key=True), *columns)
    with engine.begin() as connection:
        table.create(connection)
        connection.execute(table.insert(), [dict(zip(kinds, row, strict=True)) for row in rows])
        connection.exec_driver_sql(f"ANALYZE {name}")


def asker(url: str, rules: Path) -> Callable[[str, str], Callable[[int], None]]:
    pipeline = build_pipeline(open_knowledge(url, rules), use_models=False)

    def ask(response: str, text: str) -> Callable[[int], None]:
        def once(_: int) -> None:
            assert pipeline.respond(Turn(response, text))["nlg"]["rows"]

        return once

    return ask


def looker(kb: KnowledgeBase, case: str) -> Callable[[int], None]:
    """The query alone, in its own transaction, with no turn read and no sentence written."""
    reach, how = case.split()
    hints, some = TableHints(f"{how}_million"), reach == "some"
    region = (Condition("region", Operator.IS, ("R1",), Match.EXACT),)
    scope = Scope(tuple(COLUMNS), region if some else ())
    query = Query((), ("name", "population"), sort=Sort("population", True), limit=3, totalled=some)

    def once(_: int) -> None:
        assert kb.read(
            lambda snapshot: snapshot.within(snapshot.profile(hints), scope).run(query)
        ).rows

    return once


def ranked(url: str, folder: Path) -> None:
    engine, kb = sa.create_engine(url), KnowledgeBase(url, create=True)
    storage, rules = {}, []
    for size, count in SIZES.items():
        loaded = kb.load(f"loaded_{size}", TableFile(tuple(COLUMNS), towns(count)))
        storage[size] = loaded.sql.name
        create(engine, f"existing_{size}", COLUMNS, ([a, b, int(c)] for a, b, c in towns(count)))
    for table in (f"{how}_{size}" for how in ("loaded", "existing") for size in SIZES):
        rule = f"table: {table}, focus: name, sort: -population, limit: 3"
        rules.append(f"{{response: all {table}, {rule}}}")
        rules.append(f"{{response: some {table}, {rule}, where: {{region: {{value: R1}}}}}}")
    (folder / "rules.yml").write_text(f"rules: [{', '.join(rules)}]")
    ask, stored = asker(url, folder / "rules.yml"), storage["million"]
    ours = f"SELECT text_0, text_2 FROM {stored} {{}} ORDER BY size_2 DESC, id LIMIT 3"
    theirs = "SELECT name, population FROM existing_million {} ORDER BY population DESC, id LIMIT 3"
    by_hand = {
        "all loaded": [ours.format("")],
        "some loaded": [
            ours.format("WHERE key_1 = 'r1' AND text_1 = 'R1'"),
            f"SELECT count(*) FROM {stored} WHERE key_1 = 'r1' AND text_1 = 'R1'",
        ],
        "all existing": [theirs.format("")],
        "some existing": [
            theirs.format("WHERE region = 'R1'"),
            "SELECT count(*) FROM existing_million WHERE region = 'R1'",
        ],
    }
    with engine.connect() as connection:
        for case, statements in by_hand.items():

            def directly(_: int, statements: list[str] = statements) -> None:
                assert all(connection.exec_driver_sql(sql).all() for sql in statements)
                connection.rollback()

            rivals = {
                f"{case}: SQL": directly,
                f"{case}: look-up": looker(kb, case),
                f"{case}: reply": ask(f"{case}_million", ""),
            }
            ratios = [(f"{case}: {ours}", f"{case}: SQL") for ours in ("look-up", "reply")]
            report(medians(rivals, ROUNDS), *ratios)
    for how in ("loaded", "existing"):
        for size in SIZES:
            question = ask(f"some {how}_{size}", "")
            question(0)
            tracemalloc.start()
            question(0)
            print(
                f"  peak of a reply, {how} {size}: {tracemalloc.get_traced_memory()[1] // 1000} kB"
            )
            tracemalloc.stop()


def wide(url: str, folder: Path) -> None:
    widths = (50, 500)
    for width in widths:
        kinds = {"name": sa.Text, "color": sa.Text} | {f"c{n}x": sa.Text for n in range(width - 2)}
        rows = (
            [f"Item {n}", "red", *(f"v{(n + c) % 9}" for c in range(width - 2))] for n in range(500)
        )
        create(sa.create_engine(url), f"wide{width}", kinds, rows)
    rules = ", ".join(f"{{response: w{width}, table: wide{width}}}" for width in widths)
    (folder / "rules.yml").write_text(f"rules: [{rules}]")
    ask = asker(url, folder / "rules.yml")
    rivals = {f"{w} columns": ask(f"w{w}", "what is the color of Item 7?") for w in widths}
    report(medians(rivals, 50), ("500 columns", "50 columns"))


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        urls = [f"sqlite:///{scratch}/kb.db", os.environ.get("NLG_PLUGIN_BENCHMARK_DB")]
        for url in filter(None, urls):
            print(f"  {sa.make_url(url).get_backend_name()}", flush=True)
            ranked(url, Path(scratch))
            wide(url, Path(scratch))
