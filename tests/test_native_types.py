"""An existing database's own types, and the limits of its tables."""

import json

import pytest
from bots import bot_with, execute

import nlg_plugin
from nlg_plugin.kb import loading, value_search
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.profile.inference import Survey


@pytest.fixture
def server(postgres):
    return postgres.new_database()


def table_of(url, kind, *cells):
    """Rows named A, B and so on."""
    rows = ", ".join(f"('{name}', {cell})" for name, cell in zip("ABCDEF", cells, strict=False))
    execute(
        url, f"CREATE TABLE t (name TEXT PRIMARY KEY, x {kind})", f"INSERT INTO t VALUES {rows}"
    )

    def found(value=None, rule="where: {x: v}"):
        bot = bot_with(f"rules: [{{response: a, table: t, plan: [name], {rule}}}]", db=url)
        reply = bot.say("/ask", "a", **({} if value is None else {"v": value}))
        assert "Sorry" not in reply["text"]
        return "".join(row["name"] for row in reply["nlg"]["rows"])

    return found


def test_a_timestamp_is_on_its_day(database):
    found = table_of(database, "TIMESTAMP", "'2019-03-08 10:00'", "'2019-03-09 00:00:00'", "NULL")
    assert found("2019-03-08") == found("March 8, 2019") == found("2019-03-08 10:00") == "A"
    assert found("2019-03-08", "where: {x: {above: v}}") == "B"
    assert found("2019-03-08", "where: {x: {at_most: v}}") == "A"
    assert found("2019") == "AB"


def test_a_time_is_found_as_people_say_it(database):
    found = table_of(database, "TIME", "'17:30:00'", "'05:30:00'")
    assert (found("5:30 pm"), found("6 am", "where: {x: {below: v}}")) == ("A", "B")


def test_large_numbers_compare_exactly(database):
    found = table_of(database, "NUMERIC", 9007199254740992, 9007199254740993)
    assert found("9007199254740992", "where: {x: {above: v}}") == "B"


@pytest.mark.parametrize("value", ["40000", "1e40", "4.5", "abc", "9" * 50])
def test_a_value_that_the_column_cannot_hold_finds_no_row(database, value):
    assert table_of(database, "SMALLINT", 4, 5)(value) == ""


def test_a_real_equals_what_it_shows(database):
    found = table_of(database, "REAL", 4.1, 4.5)
    assert (found("4.1"), found("4.1", "where: {x: {at_least: v}}")) == ("A", "AB")


def test_an_interval_sorts_by_its_length(server):
    found = table_of(server, "INTERVAL", "'10 days'", "'9 hours'", "'2 days'")
    assert (found(rule="sort: x"), found("3 days", "where: {x: {below: v}}")) == ("BCA", "BC")


def test_an_enum_sorts_in_its_own_order(server):
    execute(server, "CREATE TYPE level AS ENUM ('low', 'medium', 'high')")
    found = table_of(server, "level", "'high'", "'low'", "'medium'")
    assert (found(rule="sort: x"), found("Medium"), found("urgent")) == ("BCA", "C", "")


def test_a_zoned_timestamp_and_a_uuid(server):
    found = table_of(server, "TIMESTAMPTZ", "'2019-03-08 08:00+01'", "'2019-03-08 09:00+09'")
    assert (found(rule="sort: x"), found("2019-03-08T02:00:00+02:00")) == ("BA", "B")
    execute(server, "DROP TABLE t")
    key = "123e4567-e89b-12d3-a456-426614174000"
    found = table_of(server, "UUID", f"'{key}'")
    assert (found(key.upper()), found("123")) == ("A", "")


def test_an_array_is_a_list(server):
    found = table_of(server, "TEXT[]", """'{red,"dark blue"}'""", "'{blue}'", "'{}'")
    assert (found("red"), found("Blue"), found("dark blue")) == ("A", "B", "A")
    bot = bot_with("rules: [{response: a, table: t, where: {name: n}, focus: x}]", db=server)
    assert bot.text("/ask", "a", n="A").endswith(" red and dark blue.")


def test_sqlites_loose_types():
    url = "sqlite:///e.db"
    found = table_of(url, "BOOLEAN", "'true'", 0, 1, "'False'")
    assert (found("yes"), found("no")) == ("AC", "BD")
    execute(url, "DROP TABLE t")
    assert table_of(url, "STRING", "'Oslo'", "'Rome'")("oslo") == "A"
    for odd, order in (("'NA'", "CAB"), ("'1,200'", "BCA")):
        execute(url, "DROP TABLE t")
        assert table_of(url, "INTEGER", 5, odd, 40)(rule="sort: -x") == order


def test_a_table_of_only_bytes_is_passed_over(cli):
    execute("sqlite:///e.db", "CREATE TABLE blobs (data BLOB)")
    table_of("sqlite:///e.db", "INTEGER", 7)
    url = "sqlite:///file:e.db?mode=ro&uri=true"
    assert nlg_plugin.ask("what is the x of A", db=url, use_models=False).text.endswith(" 7.")
    assert cli("kb", "list", "--db", url) == "t: 1 rows; columns name, x\n"


def test_a_padded_cell_equals_the_value_that_code_gives(database):
    assert (
        table_of(database, "TEXT", "'Astor '", "'astor'")(rule="where: {x: {value: Astor}}") == "A"
    )


def test_a_new_row_is_found_at_once(database):
    table_of(database, "TEXT", "'Oslo'")
    bot = bot_with("rules: [{response: utter_kb, table: t}]", db=database)
    assert "Oslo" in bot.text("what is the x of A")
    execute(database, "INSERT INTO t VALUES ('Zed', 'Lima')")
    assert bot.text("what is the x of Zed") == "Zed's x is Lima."
    assert "Zed" in bot.text("which name has the x Lima")


@pytest.mark.parametrize("typed", ["Lisbon", "LISBON", "lIsbon", "Lisbom", "Lsibon"])
def test_a_column_with_too_many_values_to_keep_is_searched_in_place(database, monkeypatch, typed):
    monkeypatch.setattr(value_search, "MOST_KEPT", 1)
    assert table_of(database, "TEXT", "'Oslo'", "'Lisbon'", "'Rome'")(typed) == "B"
    rows = iter([["Oslo", "1"], ["Lisbon", "2"]])
    KnowledgeBase(database, create=True).load("u", TableFile(("name", "n"), rows))
    bot = bot_with("rules: [{response: a, table: u, where: {name: v}, focus: n}]", db=database)
    assert bot.text("/ask", "a", v=typed) == "Lisbon's n is 2."


def test_mysql_gets_no_more_indexes_than_it_allows():
    surveys = [Survey(f"c{n}") for n in range(70)]
    assert sum(column.has_key for column in loading._layout(surveys, "mysql")) == 60


def test_a_wide_table_loads_or_is_refused_before_anything_is_written(server, cli, write):
    def wide(width):
        rows = (
            [f"{word} number {n} of this row" for n in range(width)] for word in ("c", "A", "B")
        )
        return write("t.csv", "".join(",".join(row) + "\n" for row in rows))

    assert "room for 329" in cli("kb", "load", wide(400), "--db", server, fails=True)
    cli("kb", "load", wide(300), "--db", server)
    assert len(json.loads(cli("kb", "show", "t", "--db", server, "--json"))[1]) == 300
    last, first = "c number 299 of this row", "c number 0 of this row"
    bot = bot_with(
        f"rules: [{{response: a, table: t, where: {{{last}: v}}, focus: {first}}}]", db=server
    )
    assert "B number 0" in bot.text("/ask", "a", v="b NUMBER 299 of this row")
