"""Files as people save them."""

import datetime
import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.kb.files import json_rows, limits, table_file
from nlg_plugin.kb.files.table_file import TableFile, open_table
from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase

CLEAN = "name,zip,note\nZoë,02134,3.10\nNA,,\n"
ROWS = [{"name": "Zoë", "zip": "02134", "note": "3.10"}, {"name": "NA", "zip": None, "note": None}]
OBJECTS = '{"name": "Zoë", "zip": "02134", "note": 3.10}', '{"name": " NA ", "zip": null}'


def shown(cli, table="t"):
    return json.loads(cli("kb", "show", table, "--json"))


@pytest.mark.parametrize(
    "name, content, flags",
    [
        ("t.csv", CLEAN, []),
        ("t.csv", CLEAN.encode("utf-8-sig"), []),
        ("t.csv", CLEAN.encode("utf-16"), []),
        ("t.csv", CLEAN.encode("utf-16-le"), ["--encoding", "utf-16-le"]),
        ("t.csv", CLEAN.encode("cp1252"), []),
        ("t.csv", CLEAN.encode("mac-roman"), ["--encoding", "mac-roman"]),
        ("t.csv", CLEAN.replace("\n", "\r\n"), []),
        ("t.csv", CLEAN.replace(",", ";"), []),
        ("t.csv", CLEAN.replace(",", ";").replace(".", ","), []),
        ("t.csv", CLEAN.replace("3.10", '"3,10"'), ["--decimal", "comma"]),
        ("t.csv", "sep=;\n" + CLEAN.replace(",", ";"), []),
        ("t.tsv", CLEAN.replace(",", "\t"), []),
        ("t.csv", "\n name , zip , note \n,,\n Zoë , 02134 , 3.10 \nNA\n\n", []),
        ("t.csv", "People,,\nAs of May\n\n" + CLEAN, []),
        ("t.csv", "Made on,1 May\n" + CLEAN, ["--skip", "1"]),
        ("t.csv.gz", gzip.compress(CLEAN.encode()), []),
        ("t.json", "[{},\n{}]".format(*OBJECTS).encode("utf-8-sig"), []),
        ("t.json", '{{"people": [{}, {}], "count": 2}}'.format(*OBJECTS), []),
        ("t.jsonl.gz", gzip.compress("\n\n".join(OBJECTS).encode()), []),
    ],
)
def test_each_gives_the_rows_of_a_clean_file(cli, write, name, content, flags):
    cli("kb", "load", write(name, content), *flags)
    assert shown(cli) == ROWS


def test_a_workbook_gives_cells_as_it_shows_them(cli):
    book = openpyxl.Workbook()
    for row in (["People"], [], ["name", "zip", "note"], ["Zoë", 2134, 3.1], ["NA"]):
        book.active.append(row)
    book.active["B4"].number_format, book.active["C4"].number_format = "00000", "0.00"
    other = book.create_sheet("more")
    other.append(["day", "share", "sum"])
    other.append([datetime.date(2019, 3, 8), 0.07, 0.1 + 0.2])
    other["B2"].number_format = "0%"
    book.save("t.xlsx")
    cli("kb", "load", "t.xlsx")
    assert shown(cli) == ROWS
    cli("kb", "load", "t.xlsx", "--sheet", "more", "--replace")
    assert shown(cli) == [{"day": "2019-03-08", "share": "7%", "sum": "0.3"}]
    assert "did you mean 'more'" in cli("kb", "load", "t.xlsx", "--sheet", "mor", fails=True)


def test_a_comma_that_may_part_thousands_is_kept_with_a_warning(cli, write, caplog):
    cli("kb", "load", write("t.csv", "a;b\nx;1,234\n"))
    assert shown(cli) == [{"a": "x", "b": "1,234"}]
    assert "--decimal comma" in caplog.text


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("bad.csv", "имя,город\nЗоя,Москва\n".encode("cp1251"), "--encoding"),
        ("bad.csv", "name,,\n1,2,3\n4,5,6\n", "--skip 0"),
        ("bad.csv", CLEAN + "a,b,c,d\n", "bad.csv:4: 4 cells under 3 headers"),
        ("bad.csv", CLEAN + 'a,"b\nc,d\n', "bad.csv:4: not valid CSV"),
        ("bad.csv", "", "is empty"),
        ("bad.csv", "name,zip,note\n", "has no rows"),
        ("bad.csv.gz", gzip.compress(CLEAN.encode())[:-9], "cannot read"),
        ("bad.json", '[{"a": 1},\n{"a": 2}', "bad.json:2: not valid JSON"),
        ("bad.jsonl", '{"a": 1}\n[2]', "bad.jsonl:2: write each row as an object"),
        ("bad.xlsx", CLEAN, "not a sound xlsx file"),
    ],
)
def test_a_bad_file_names_the_fix_and_leaves_the_old_table(cli, write, name, content, message):
    cli("kb", "load", write("t.csv", CLEAN))
    bad = write(name, content)
    assert message in cli("kb", "load", bad, "--table", "t", "--replace", fails=True)
    assert shown(cli) == ROWS


def test_limits(cli, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    bomb = write("t.csv.gz", gzip.compress(b"a,b\n" * 10**6))
    assert "holds over 1 MB" in cli("kb", "load", bomb, fails=True)
    monkeypatch.setattr(table_file, "MAX_ROWS", 1)
    assert "over 1 rows" in cli("kb", "load", write("t.csv", CLEAN), fails=True)


def test_a_reader_sees_the_old_rows_throughout_a_long_load(cli, write):
    cli("kb", "load", write("t.csv", CLEAN))
    reader, seen = KnowledgeBase(DEFAULT_URL), []

    def rows():
        yield from ([f"{n:0200}"] for n in range(20_000))  # more than SQLite's cache holds
        seen.extend(reader.read(lambda kb: list(kb.as_stored("t").each())))

    KnowledgeBase(DEFAULT_URL).load("t", TableFile(("n",), rows()), "replace")
    assert seen == ROWS
    assert reader.read(lambda kb: kb.table("t").size) == 20_000


def test_a_killed_load_leaves_the_old_table(cli, write):
    cli("kb", "load", write("t.csv", CLEAN))
    write("big.csv", "a,b\n" + "some text,more text\n" * 2_000_000)
    command = [
        sys.executable,
        "-m",
        "nlg_plugin",
        "kb",
        "load",
        "big.csv",
        "--table",
        "t",
        "--replace",
    ]
    with subprocess.Popen(command) as load:
        log = Path("nlg.db-wal")
        while load.poll() is None and not (log.exists() and log.stat().st_size > 10**6):
            time.sleep(0.02)
        load.kill()
    assert load.returncode < 0
    assert shown(cli) == ROWS


@given(
    st.lists(
        st.dictionaries(st.sampled_from("abc"), st.text('x{}[],"\\\né', min_size=1), min_size=1),
        min_size=1,
    ),
    st.booleans(),
)
def test_json_is_read_back_across_any_chunk_boundary(tmp_path_factory, objects, as_lines):
    objects = [{key: f"<{text}>" for key, text in row.items()} for row in objects]
    path = tmp_path_factory.mktemp("json") / "t.json"
    path.write_text(
        "\n".join(map(json.dumps, objects)) if as_lines else json.dumps(objects, indent=1)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_CHUNK", 7)
        with open_table(path) as table:
            rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    assert [{key: cell for key, cell in row.items() if cell} for row in rows] == objects


def test_the_public_tables_are_read_whole(public_data):
    sizes = {}
    for path in sorted((public_data / "tables").glob("*.csv*")):
        with open_table(path) as table:
            sizes[path.name] = sum(1 for _ in table.rows)
        lines = (gzip.open if path.suffix == ".gz" else open)(path, "rb")
        with lines:
            assert sizes[path.name] == len(lines.read().splitlines()) - 1, path.name
    assert sizes["cities_large.csv.gz"] == 155_210


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_encoding_of_a_long_file_may_show_late(write, encoding):
    text = "name,city\n" + "Ann Lee,Oslo\n" * 100_000 + "Zoë Roy,Besançon\n" + "Bo,Rome\n" * 200_000
    with open_table(write("t.csv", text.encode(encoding))) as table:
        assert list(table.rows)[100_000] == ["Zoë Roy", "Besançon"]
