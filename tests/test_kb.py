import csv
import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.english.folding import fold
from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.query.query import Query, seeking
from nlg_plugin.query.scope import Scope

CLEAN = "name,zip,note\nZoë,02134,3.10\nNA,,\n"
ROWS = [{"name": "Zoë", "zip": "02134", "note": "3.10"}, {"name": "NA", "zip": None, "note": None}]


def shown(cli, table="t"):
    return json.loads(cli("kb", "show", table, "--json"))


def find(where, columns, table="cast"):
    with KnowledgeBase(DEFAULT_URL).snapshot() as kb:
        profile = kb.profile(TableHints(table))
        query = Query(seeking(where), tuple(columns), distinct=True, limit=5)
        result = kb.within(profile, Scope(profile.columns)).run(query)
        return result.rows, result.total


def test_a_bad_row_late_in_a_file_is_rolled_back(cli, write):
    cli("kb", "load", write("t.csv", CLEAN))
    bad = write("bad.csv", CLEAN + "a,b,c\n" * 5000 + "a,b,c,d\n")
    for flag in ("--append", "--replace"):
        cli("kb", "load", bad, "--table", "t", flag, fails=True)
    assert shown(cli) == ROWS
    assert len(sa.inspect(sa.create_engine(DEFAULT_URL)).get_table_names()) == 4


def test_replace_append_list_and_drop(cli, write):
    file = write("t.csv", CLEAN)
    cli("kb", "load", file)
    assert "--replace or --append" in cli("kb", "load", file, fails=True)
    cli("kb", "load", write("u.csv", "zip,note,name\n1,2,3\n"), "--table", "t", "--append")
    assert shown(cli) == [*ROWS, {"name": "3", "zip": "1", "note": "2"}]
    other = write("u.csv", "a,b\n1,2\n")
    assert "differ in columns" in cli("kb", "load", other, "--table", "t", "--append", fails=True)
    cli("kb", "load", file, "--replace")
    assert cli("kb", "list") == "t: 2 rows; columns name, zip, note\n"
    assert cli("kb", "show", "t") == CLEAN
    assert "did you mean 't'" in cli("kb", "drop", "tt", fails=True)
    cli("kb", "drop", "t")
    assert cli("kb", "list") == ""


def test_repeated_and_empty_headers_lose_no_cell(cli, write):
    cli("kb", "load", write("t.csv", "a,,a,a_3\n1,2,3,4\n"))
    assert list(shown(cli)[0].values()) == ["1", "2", "3", "4"]


def test_a_mistyped_path_creates_no_database(cli):
    assert "no database at typo.db" in cli("kb", "list", "--db", "sqlite:///typo.db", fails=True)
    assert "SQLAlchemy URL" in cli("kb", "list", "--db", "typo.db", fails=True)
    assert not Path("typo.db").exists()


def test_a_later_format_is_refused(cli, cast):
    with closing(sqlite3.connect("nlg.db")) as database, database:
        database.execute("UPDATE nlg_format SET version = 3")
    assert "upgrade nlg-plugin" in cli("kb", "list", fails=True)


def test_names_and_values_never_become_sql(cli, write):
    name = 'x"; DROP TABLE nlg_tables; --'
    cli("kb", "load", write("t.csv", "a); --,%s :b\n' OR 1=1 --,100%\nx,y\n"), "--table", name)
    assert find({"a); --": ["' or 1=1 --"]}, ["%s :b"], name) == ([{"%s :b": "100%"}], 1)
    assert find({"a); --": ["%"]}, ["%s :b"], name) == ([], 0)


def test_look_ups_ignore_case_and_accents(cast):
    assert find({"name": ["ZOE  kravitz"]}, ["name"]) == ([{"name": "Zoë Kravitz"}], 1)
    assert find({"title": ["alien"]}, ["year"]) == ([{"year": "1979"}], 1)
    assert fold("Søren’s Straße") == "soren's strasse"
    assert fold("ガ") != fold("カ")


def test_a_match_as_written_wins(cli, write):
    cli("kb", "load", write("t.csv", "word,n\nPolish,1\npolish,2\n"))
    for word, numbers in (("polish", ["2"]), ("POLISH", ["1", "2"])):
        reply = json.loads(
            cli("ask", f"what is the n of {word}", "--table", "t", "--no-models", "--json")
        )
        assert [row["n"] for row in reply["rows"]] == numbers


def test_look_ups_use_an_index(cli, write):
    cli("kb", "load", write("t.csv", "a,b\n" + "".join(f"{n},x{n}\n" for n in range(500))))
    sent = []

    def trace(driver, _):
        driver.set_trace_callback(sent.append)

    sa.event.listen(sa.Engine, "connect", trace)
    try:
        find({"b": ["X7"]}, ["a"], "t")
    finally:
        sa.event.remove(sa.Engine, "connect", trace)
    [statement] = (statement for statement in sent if "'x7'" in statement)
    with closing(sqlite3.connect("nlg.db")) as database:
        assert "USING INDEX" in str(database.execute("EXPLAIN QUERY PLAN " + statement).fetchall())


cell = st.text('ab é志",;\t\n|', max_size=6)


@given(st.lists(st.tuples(cell, cell), max_size=8), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("x", "y"), *rows])
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    path.write_bytes(text.getvalue().encode())
    trimmed = [[cell.strip() or None for cell in row] for row in rows]
    with open_table(path) as table:
        assert list(table.rows) == [row for row in trimmed if any(row)]


def test_a_table_is_shown_in_utf_8_under_any_locale(cli, write):
    cli("kb", "load", write("t.csv", "city,country\nŁódź,Poland\n"))
    command = [sys.executable, "-m", "nlg_plugin", "kb", "show", "t"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert output.decode() == "city,country\nŁódź,Poland\n"


def test_csv_spectrum(cli, public_data):
    files = sorted((public_data / "csv_spectrum/csvs").glob("*.csv"))
    assert files
    for file in files:
        cli("kb", "load", file)
        rows = json.loads((public_data / f"csv_spectrum/json/{file.stem}.json").read_bytes())
        assert shown(cli, file.stem) == [{k: v or None for k, v in row.items()} for row in rows]


def test_a_reply_is_printed_under_any_locale():
    command = [
        sys.executable,
        "-m",
        "nlg_plugin",
        "ask",
        "Who played Kanji Watanabe?",
        "--no-models",
    ]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert output.decode().startswith("志村喬 ")


def test_a_shown_cell_is_no_formula(cli, write):
    cli("kb", "load", write("t.csv", "=a,b\n=1+1,-5\n@x,-2+3\n"))
    assert cli("kb", "show", "t") == "'=a,b\n'=1+1,-5\n'@x,'-2+3\n"
    assert shown(cli)[0] == {"=a": "=1+1", "b": "-5"}
