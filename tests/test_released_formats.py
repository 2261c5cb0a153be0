"""Files as each format version stored them. Add versions here, and never edit one."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from version_1 import store_as_version_1

import nlg_plugin


def test_version_1(root, cli):
    folder = root / "tests/released/v1"
    with closing(sqlite3.connect("nlg.db")) as database:
        database.executescript((folder / "kb.sql").read_text())
    files = {"rules": folder / "rules.yml", "wording": folder / "wording.yml"}
    reply = nlg_plugin.ask("What is the symbol of IRON?", use_models=False, **files)
    assert (reply.text, reply.source) == ("The chemical symbol of Iron is Fe.", "approved")
    assert "Iron,Fe,26,1538,,True\n" in cli("kb", "show", "elements")


def test_model_folders_of_version_1(root):
    facts = {"title": "Heat", "director": "Michael Mann"}
    reply = nlg_plugin.realize(facts, table="films", models=root / "tests/released/v1/models")
    assert reply.source == "generator"
    assert all(value in reply.text for value in facts.values())


def test_version_2(root, cli):
    with closing(sqlite3.connect("nlg.db")) as database:
        database.executescript((root / "tests/released/v2/kb.sql").read_text(encoding="utf-8"))
    reply = nlg_plugin.ask(
        "Which parcel has the highest weight?", table="parcels", use_models=False
    )
    assert reply.rows == ({"name": "Désk", "weight": "14 kg"},)
    assert "Lamp,900 g,25/12/2019,red; blue\n" in cli("kb", "show", "parcels")


HEADERS = ["name", "population"]
ROWS = [[f"Town {n}", f"{n * 37 % 5000:,}"] for n in range(5000)]


def is_whole(cli, url):
    shown = json.loads(cli("kb", "show", "towns", "--db", url, "--json"))
    top = nlg_plugin.ask("Which town has the highest population?", db=url, use_models=False)
    return [list(row.values()) for row in shown] == ROWS and top.rows[0]["population"] == "4,999"


def version_of(url):
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        return connection.exec_driver_sql("SELECT version FROM nlg_format").scalar()


@pytest.mark.parametrize("read_only", [False, True])
def test_version_1_is_upgraded_if_it_can_be_written(database, cli, read_only):
    url = store_as_version_1(database, "towns", HEADERS, ROWS, read_only=read_only)
    assert is_whole(cli, url)
    assert version_of(database) == (1 if read_only else 2)


@pytest.mark.parametrize("after", ["INSERT INTO nlg_rows", "CREATE INDEX", "DROP TABLE"])
def test_a_killed_upgrade_loses_nothing(database, cli, after):
    store_as_version_1(database, "towns", HEADERS, ROWS)
    code = f"""
import os, sqlalchemy as sa
from nlg_plugin.kb.store import KnowledgeBase

def kill(connection, cursor, statement, *rest):
    if {after!r} in statement:
        os.kill(os.getpid(), 9)

sa.event.listen(sa.Engine, "after_cursor_execute", kill)
KnowledgeBase({database!r})
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == -9
    assert version_of(database) == 1
    assert is_whole(cli, database)
    assert len(sa.inspect(sa.create_engine(database, poolclass=sa.NullPool)).get_table_names()) == 4
