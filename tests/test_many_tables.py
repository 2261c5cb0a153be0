"""A question under many `tables` is read against a few, and gets the reply that all would give."""

import pytest
from bots import bot_with, execute

from nlg_plugin.dialogue import shortlist
from nlg_plugin.reading.question import QuestionReader

DB = "sqlite:///many.db"
ANIMALS = "otter heron badger lynx bison gecko marten osprey walrus puffin jackal wombat".split()
TABLES = [*(f"{animal}s" for animal in ANIMALS), "parcels", "notes"]
RULES = f"""
tables: {{notes: {{owner: {{customer: customer}}}}}}
rules: [{{response: a, tables: [{", ".join(TABLES)}]}}]
"""
DOMAIN = "slots: {customer: {mappings: [{type: custom}]}}"


@pytest.fixture
def read(monkeypatch):
    """Makes the tables. It gives the names of those that a question is read against."""
    statements = [
        "CREATE TABLE parcels (parcel_id INTEGER PRIMARY KEY, weight INTEGER)",
        "INSERT INTO parcels VALUES (70412, 3)",
        "CREATE TABLE notes (name TEXT, weight INTEGER, customer TEXT)",
        "INSERT INTO notes VALUES ('Memo', 1, 'ann'), ('Secret Plan', 2, 'bob')",
    ]
    for at, animal in enumerate(ANIMALS):
        statements += [
            f"CREATE TABLE {animal}s (name TEXT, weight INTEGER, city TEXT)",
            f"INSERT INTO {animal}s VALUES ('{animal[::-1].title()}', {at + 20}, 'Oslo')",
        ]
    execute(DB, *statements)
    names, whole = [], QuestionReader.read

    def watched(reader, *arguments):
        names.append(reader._rows.profile.name)
        return whole(reader, *arguments)

    monkeypatch.setattr(QuestionReader, "read", watched)
    return names


def replies(*questions, **slots):
    bot = bot_with(RULES, DOMAIN, db=DB)
    bot.slots.update(slots)
    return [bot.text(question, "a") for question in questions]


def test_only_a_few_tables_are_read(read):
    assert replies("What is the weight of Tabmow?") == ["The weight of Tabmow is 31."]
    assert len(read) == shortlist.MOST_SHORTLISTED


def test_the_replies_are_those_of_reading_every_table(read, monkeypatch):
    questions = [
        "What is the weight of Lakcaj?",
        "Which city is it in?",
        "What is the weight of Tabmwo?",
        "How many puffins are there?",
        "What is the weight of 70412?",
        "What is the weight of Nobody Known?",
    ]
    shortlisted = replies(*questions)
    assert "Oslo" in shortlisted[1] and " 3" in shortlisted[4]
    monkeypatch.setattr(shortlist, "MOST_SHORTLISTED", len(TABLES))
    assert shortlisted == replies(*questions)


def test_another_users_row_does_not_shortlist_its_table(read):
    question = "What is the weight of Secret Plan?"
    assert replies(question, customer="bob") == ["The weight of Secret Plan is 2."]
    assert "notes" in read[: shortlist.MOST_SHORTLISTED]
    read.clear()
    assert replies(question, customer="ann") == ['I couldn\'t find "Secret Plan".']
    assert "notes" not in read[: shortlist.MOST_SHORTLISTED]
