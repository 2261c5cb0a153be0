"""Teaching the shipped models a user's style."""

import json

import pytest
from starlette.testclient import TestClient

from nlg_plugin.assembly import open_knowledge
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.judge.lexicon import Lexicon
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings
from nlg_plugin.training import taught
from nlg_plugin.training.datasets.own import read_pairs

HEADER = "name,city,owner,price,phone,text\n"


@pytest.fixture
def examples(write):
    def examples(*texts):
        rows = "".join(f'Zen,Oslo,Ada,12,555-01,"{text}"\n' for text in texts)
        return taught.from_pairs(read_pairs(write("p.csv", HEADER + rows)))

    return examples


def test_a_sentence_teaches_only_the_facts_that_it_states(examples):
    [(content, frame)] = examples("Sure! In Oslo I like Zen.")
    assert frame.show(content.facts) == "Sure! In {city} I like {name}."
    assert (len(content.facts), content.subject) == (2, 0)


@pytest.mark.parametrize(
    "text, reason",
    [
        ("Zen is in Norway.", "does not state its values"),
        ("Zen is in Oslo, and Zen is good.", "states a value twice"),
        ("Zen is in Oslo since 1999.", "adds a number"),
    ],
)
def test_a_sentence_that_could_not_be_served_is_left_out_and_named(examples, caplog, text, reason):
    assert len(examples("Zen is in Oslo.", text)) == 1
    assert "p.csv:3: left out" in caplog.text and reason in caplog.text


def test_a_word_of_style_goes_with_any_column_and_another_only_with_its_own(examples):
    texts = ["Honestly, Zen nestles in Oslo.", "Honestly, Ada owns Zen.", "Honestly, Zen costs 12."]
    lexicon = Lexicon.read(SHIPPED / "judge").taught(examples(*texts))

    def refusal(text, column):
        hints, row = TableHints(""), {"name": "Kin", column: "x"}
        content = hints.content(hints.facts(row), "name", None, None)
        return lexicon.refusal(content, Frame.parse(text, list(row)))

    assert refusal("Honestly, the phone of {name} is {phone}.", "phone") is None
    assert refusal("{name} nestles in {city}.", "city") is None
    assert refusal("{name} nestles in {phone}.", "phone") == "no column accounts for 'nestles'"


def test_only_approved_wording_is_learnt(write):
    entry = {"table": "cast", "states": ["title", "year"], "focus": "year", "answer": "last"}
    texts = {"{title} premiered in {year}.": True, "{title}: {year}.": False}
    entry["options"] = [{"text": text, "approved": approved} for text, approved in texts.items()]
    path = write("w.yml", json.dumps({"version": 1, "wordings": [entry]}))
    knowledge = open_knowledge(None, None)
    [(content, frame)] = knowledge.kb.read(
        lambda kb: taught.from_approved(path, kb, knowledge.rules)
    )
    assert (frame.fill(content.facts), content.pin) == ("Kids in Love premiered in 2016.", "last")


def test_too_few_sentences_or_the_same_folder(cli, write, root):
    few = write("p.csv", HEADER + "Zen,Oslo,,,,Zen is in Oslo.")
    assert "has 1 usable sentences" in cli("adapt", few, fails=True)
    onto_itself = (root / "examples/film_style.csv", "--table", "cast", "--out", SHIPPED)
    assert "pass another --out" in cli("adapt", *onto_itself, fails=True)


@pytest.mark.full_size
def test_the_server_takes_the_adapted_models(cli, root, tmp_path, monkeypatch, drafter):
    monkeypatch.setenv("NLG_PLUGIN_CACHE", str(tmp_path / "cache"))
    shown = cli("adapt", root / "examples/film_style.csv", "--table", "cast", "--steps", 35)
    assert shown.count("before: ") == shown.count("after: ") == 5
    client = TestClient(create_app(Service(Settings(models=tmp_path / "models", deadline=300))))
    reply = client.post(
        "/nlg", json={"response": "utter_year", "arguments": {"movie": "Heat"}}
    ).json()
    assert reply["nlg"]["source"] == "generator"
    assert reply["text"].endswith("Heat hit cinemas in 1995.")
