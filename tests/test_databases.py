"""Loaded and existing tables, on SQLite and on PostgreSQL."""

import json
import threading

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import nlg_plugin
from nlg_plugin.assembly import DEMO
from nlg_plugin.kb.connections import DatabaseError
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.near_values import NearValues
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.values import ColumnHint
from nlg_plugin.query.query import Query, seeking
from nlg_plugin.query.scope import Scope

SHOP = [
    'CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, "Unit Price" NUMERIC(6, 2), '
    "in_stock BOOLEAN, added DATE)",
    "INSERT INTO products VALUES (2, 'Crème Pot', 12.25, TRUE, '2020-01-02'), "
    "(1, 'Kettle', 9.75, FALSE, '2021-03-04'), (3, ' Lamp ', NULL, TRUE, NULL)",
    "CREATE VIEW stocked AS SELECT name, added FROM products WHERE in_stock",
]


@pytest.fixture
def shop(database):
    with sa.create_engine(database, poolclass=sa.NullPool).begin() as connection:
        for statement in SHOP:
            connection.exec_driver_sql(statement)
    return database


def ask(question, db, table):
    return nlg_plugin.ask(question, db=db, table=table, use_models=False).text


def test_existing_tables_and_views_are_served_without_loading(shop, cli):
    assert ask("What is the unit price of creme pot?", shop, "products").endswith(
        "Crème Pot is 12.25."
    )
    assert ask("What is the unit price of Ketle?", shop, "products").endswith("Kettle is 9.75.")
    assert ask("Is kettle in stock?", shop, "products") == "No, Kettle is not in stock."
    assert ask("What is the unit price of lamp?", shop, "products").startswith("I don't know")
    assert "Crème Pot has the highest unit price, at 12.25" in ask(
        "Which product has the highest unit price?", shop, "products"
    )
    assert ask("When was Crème Pot added?", shop, "stocked").endswith(" January 2, 2020.")
    assert [t["rows"] for t in json.loads(cli("kb", "list", "--db", shop, "--json"))] == [3, 2]
    assert sa.inspect(sa.create_engine(shop, poolclass=sa.NullPool)).get_table_names() == [
        "products"
    ]


def test_they_are_never_written(shop, cli, write):
    file = write("products.csv", "a\n1\n")
    assert "only read" in cli("kb", "load", file, "--db", shop, "--replace", fails=True)
    assert "only read" in cli("kb", "drop", "products", "--db", shop, fails=True)
    with pytest.raises(DatabaseError, match=r"read.?only"), KnowledgeBase(shop).snapshot() as kb:
        kb._transaction.connection.exec_driver_sql("DELETE FROM products")


def test_a_loaded_table_with_unknown_marks(database, cli, write):
    cli("kb", "load", DEMO / "cast.csv", "--db", database)
    rules = write(
        "r.yml", "tables: {cast: {subject: title, columns: {director: {unknown: Michael Mann}}}}"
    )
    options = {"db": database, "rules": rules, "use_models": False}
    assert nlg_plugin.ask("who directed amelie", **options).text.startswith("Jean-Pierre Jeunet ")
    assert nlg_plugin.ask("Who directed Heat?", **options).text.startswith("I don't know")
    assert nlg_plugin.ask("Who directed Dune?", **options).text.startswith("Which Dune")


def test_a_reader_sees_old_rows_or_new_and_never_a_mix(database):
    def load(version):
        rows = ([str(version), str(n)] for n in range(300))
        KnowledgeBase(database, create=True).load("t", TableFile(("version", "n"), rows), "replace")

    load(0)
    reader, seen = KnowledgeBase(database), set()
    loading = threading.Thread(target=lambda: [load(version) for version in range(1, 6)])
    loading.start()
    while loading.is_alive():
        rows = reader.read(lambda kb: list(kb.as_stored("t").each()))
        seen.add((len(rows), len({row["version"] for row in rows})))
    assert seen == {(300, 1)}
    assert reader.read(lambda kb: next(kb.as_stored("t").each()))["version"] == "5"


names = st.text("abc", min_size=4, max_size=10)


@given(st.lists(names, max_size=30), names)
def test_the_nearest_values_are_those_that_brute_force_finds(values, typed):
    distances = {value: OSA.distance(value, typed) for value in values}
    best = min([*distances.values(), 1 if len(typed) < 9 else 2])
    assert set(next(NearValues(values).by_distance(typed), [])) == {
        v for v in values if distances[v] == best
    }


@given(
    st.integers(0, 999),
    st.integers(0, 999),
    st.sampled_from(["Apollo {}", "B{} vitamin", "Route 1.{}"]),
)
def test_no_number_is_taken_for_another(a, b, pattern):
    assert any(NearValues([pattern.format(a)]).by_distance(pattern.format(b))) == (a == b)


def test_values_are_found_in_any_column_of_a_wide_table(database):
    kb, columns = KnowledgeBase(database, create=True), tuple(f"c{n}" for n in range(70))
    kb.load("wide", TableFile(columns, iter([[f"Value {n}%" for n in range(69)] + ["n/a"]])))
    phrases = [f"value {n}%" for n in range(0, 100, 2)] + ["N/A"]
    with kb.snapshot() as snapshot:
        hints = TableHints("wide", columns={"c69": ColumnHint(unknown=("n/a",))})
        rows = snapshot.within(snapshot.profile(hints), Scope(columns))
        held = rows.values.columns_holding(phrases)
        assert held == {f"value {n}%": [f"c{n}"] for n in range(0, 69, 2)}
        assert rows.run(Query(seeking({"c0": ["value 0%"]}), ("c69",))).rows == [{"c69": None}]


def test_a_reader_that_keeps_its_connection_sees_each_change(database):
    writer = KnowledgeBase(database, create=True)
    reader, seen = KnowledgeBase(database), []
    for cell, how in (("a", "refuse"), ("b", "replace"), ("c", "append")):
        writer.load("t", TableFile(("x",), iter([[cell]])), how)
        seen.append(reader.read(lambda kb: list(kb.as_stored("t").each())))
    assert seen == [[{"x": "a"}], [{"x": "b"}], [{"x": "b"}, {"x": "c"}]]
