"""Teaching the shipped models a user's style."""

import json
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from nlg_plugin.assembly import open_knowledge
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.words import NO_WORDS
from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings
from nlg_plugin.training import taught
from nlg_plugin.training.datasets.own import read_pairs
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.request import request_for
from nlg_plugin.wording.stock import Stock, read_taught
from nlg_plugin.wording.writer import Writer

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


def worded(stock, *columns):
    hints, row = (
        TableHints(""),
        {"name": "Kin"} | {c: "5" if c == "price" else "x" for c in columns},
    )
    content = hints.content(hints.facts(row), "name", None, None)
    drafter = Drafter(None, None, SimpleNamespace(words=lambda _: NO_WORDS), stock)
    return Writer(drafter).write(request_for(content, tuple(range(len(row))))).text


def test_an_opener_goes_with_any_column_and_a_phrase_only_with_its_own(examples):
    texts = ["Honestly, Zen nestles in Oslo.", "Honestly, Zen is Ada's.", "Honestly, Zen costs 12."]
    stock = Stock.of(examples(*texts))
    assert worded(stock, "city") == "Honestly, Kin nestles in x."
    assert worded(stock, "price", "city") == "Honestly, Kin costs 5 and nestles in x."
    assert worded(stock, "phone") == "Honestly, the phone number of Kin is x."


def test_what_version_1_was_taught_is_still_said(tmp_path):
    idioms = {"name (text), city (text)": ["{} nestles in {}."]}
    idioms["name (text), fee (number)"] = ["{} costs {}."]
    (tmp_path / "lexicon.json").write_text(json.dumps({"idioms": idioms, "style": []}))
    assert worded(read_taught(tmp_path, tmp_path), "town") == "Kin nestles in x."
    assert worded(read_taught(tmp_path, tmp_path), "fee") == "Kin's fee is x."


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
