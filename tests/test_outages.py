"""A slow, locked or stopped database."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from bots import bot_with, execute
from starlette.testclient import TestClient
from test_production import SORRY, eventually

from nlg_plugin.kb import memory
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

TABLES = [
    statement
    for name in ("good", "bad")
    for statement in (
        f"CREATE TABLE {name} (name TEXT PRIMARY KEY, city TEXT)",
        f"INSERT INTO {name} VALUES ('Zen', 'Oslo')",
    )
]
RULES = """rules:
  - {response: good, table: good, where: {name: name}, focus: city}
  - {response: bad, table: bad, where: {name: name}, focus: city}
"""


@pytest.fixture
def serve(write):
    def serve(url, deadline):
        settings = Settings(url, write("r.yml", RULES), use_models=False, deadline=deadline)
        return TestClient(create_app(Service(settings)))

    return serve


def said(client, table):
    return client.post("/nlg", json={"response": table, "arguments": {"name": "Zen"}}).json()[
        "text"
    ]


def test_a_locked_table_stops_no_other_and_its_statements_are_cancelled(postgres, serve):
    url = postgres.new_database()
    execute(url, *TABLES)
    client, engine = serve(url, 2), sa.create_engine(url, poolclass=sa.NullPool)
    answer = said(client, "bad")

    def waiting():
        with engine.connect() as connection:
            return connection.exec_driver_sql(
                "SELECT count(*) FROM pg_locks WHERE NOT granted"
            ).scalar()

    with engine.begin() as locking, ThreadPoolExecutor(8) as pool:
        locking.exec_driver_sql("LOCK TABLE bad")
        stuck = [pool.submit(said, client, "bad") for _ in range(8)]
        eventually(lambda: waiting() == 4)
        assert said(client, "good") == answer != SORRY
        assert {reply.result() for reply in stuck} == {SORRY}
        eventually(lambda: waiting() == 0)
    assert said(client, "bad") == answer
    assert 'nlg_fallbacks_total{reason="database"} 8' in client.get("/metrics").text


def test_sqlite_cancels_a_statement_that_never_ends(serve):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    url = "sqlite:///e.db"
    execute(url, *TABLES)
    client = serve(url, 0.5)
    answer = said(client, "bad")
    execute(url, "DROP TABLE bad", f"CREATE VIEW bad AS SELECT 'Zen' AS name, ({endless}) AS city")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(said, [client] * 4, ["bad"] * 4)) == {SORRY}
    execute(url, "DROP VIEW bad", *TABLES[2:])  # which a running statement would block
    assert said(client, "bad") == answer != SORRY


def test_a_stopped_database_shows_in_health_and_in_the_metrics(postgres, serve):
    url = postgres.new_database()
    execute(url, *TABLES)
    client = serve(url, 5)
    assert client.get("/health").json() == {"status": "ready", "models": "off", "database": "up"}
    postgres.stop()
    try:
        assert said(client, "good") == SORRY
        health, metrics = client.get("/health").json(), client.get("/metrics").text
    finally:
        postgres.start()
    assert (health["status"], health["database"]) == ("degraded", "down")
    assert 'nlg_fallbacks_total{reason="database"} 1' in metrics and "nlg_database_up 0" in metrics
    assert client.get("/health").json()["database"] == "up"


def test_no_request_waits_for_what_is_read_again(monkeypatch):
    url, release, read = "sqlite:///e.db", threading.Event(), memory.Memory._read
    execute(url, *TABLES)
    bot, readers = bot_with(RULES, db=url), set()
    first = bot.text("/ask", "good", name="zen")
    execute(url, "INSERT INTO good VALUES ('Yoshi', 'Rome')")

    def held_up(*arguments):
        readers.add(threading.current_thread().name)
        assert release.wait(60)
        return read(*arguments)

    monkeypatch.setattr(memory, "FRESH_SECONDS", 0)
    monkeypatch.setattr(memory, "_REST", 0)
    monkeypatch.setattr(memory.Memory, "_read", held_up)
    assert bot.text("/ask", "good", name="zen") == first
    eventually(lambda: readers)
    assert readers == {"refreshing"}
    release.set()
    eventually(lambda: "Rome" in bot.text("/ask", "good", name="Yoshy"))


def test_a_second_load_waits_and_says_so(database, caplog):
    first, second = (KnowledgeBase(database, create=True) for _ in range(2))
    later = threading.Thread(target=second.load, args=("b", TableFile(("x",), iter([["2"]]))))

    def rows():
        later.start()
        eventually(lambda: "Another load is running" in caplog.text)
        yield ["1"]

    first.load("a", TableFile(("x",), rows()))
    later.join()
    assert first.read(lambda kb: list(kb.tables())) == ["a", "b"]


def test_a_reader_waits_out_a_short_lock(serve):
    execute("sqlite:///e.db", *TABLES)
    client = serve("sqlite:///e.db", 30)
    with closing(sqlite3.connect("e.db", check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.3, other.rollback).start()
        assert "Oslo" in said(client, "good")


def test_a_body_of_many_small_values_is_refused_unparsed(serve):
    execute("sqlite:///e.db", *TABLES)
    client = serve("sqlite:///e.db", 5)
    body = json.dumps({"response": "good", "tracker": {"events": "?"}})
    refused = client.post("/nlg", content=body.replace('"?"', "[" + "{}," * 10**7 + "{}]"))
    assert (refused.status_code, "too many values" in refused.text) == (413, True)
