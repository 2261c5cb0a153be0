"""Part of a name in a column that is too large to keep, through the database's own index."""

import pytest
from bots import bot_with, execute

from nlg_plugin.kb import value_search

PEOPLE = (
    'CREATE TABLE people (id INTEGER PRIMARY KEY, "full name" VARCHAR(80), town TEXT, team TEXT)',
    "INSERT INTO people VALUES (1, 'Ada Lovelace', 'London', 'a'), (2, 'Alan Turing', 'Wilmslow',"
    " 'a'), (3, 'Grace Hopper', 'Arlington', 'b')",
)
VIRTUAL = "CREATE VIRTUAL TABLE words USING"
FILLED = "INSERT INTO words (words) VALUES ('rebuild')"
INDEXES = {
    "sqlite": [
        (f"{VIRTUAL} fts5(\"full name\", content='people')", FILLED),
        (f'{VIRTUAL} FTS5("full name", content=people, content_rowid=id)', FILLED),
    ],
    "postgresql": [
        ("CREATE INDEX ON people USING gin (to_tsvector('english', \"full name\"))",),
        ("CREATE EXTENSION pg_trgm", 'CREATE INDEX ON people USING gin ("full name" gin_trgm_ops)'),
    ],
}
RULE = "rules: [{response: a, table: people, where: {full name: v, team: {value: a}}, focus: town}]"


@pytest.mark.parametrize("kind", [0, 1])
def test_the_index_finds_it_with_no_scan_and_only_in_the_scope(database, monkeypatch, kind):
    monkeypatch.setattr(value_search, "MOST_KEPT", 1)
    monkeypatch.setattr(value_search.ValueSearch, "_like", lambda *_: [])
    execute(database, *PEOPLE, *INDEXES[database.partition(":")[0].partition("+")[0]][kind])
    bot = bot_with(RULE, db=database)
    assert "Wilmslow" in bot.text("/ask", "a", v="turing")
    assert "Arlington" not in bot.text("/ask", "a", v="hopper")
    assert "Wilmslow" not in bot.text("/ask", "a", v='lovelace" OR "turing')
