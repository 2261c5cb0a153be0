import json
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import nlg_plugin
from nlg_plugin.rules.yaml_file import read_yaml
from nlg_plugin.server import process
from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

RULES = """\
tables: {cast: {subject: title}}
rules:
  - {response: utter_year, table: cast, where: {title: movie}, focus: year, answer: last}
"""
MORE = "  - {response: utter_who, table: cast, where: {role: role}, focus: name, answer: first}\n"
FILES = ("--rules", "rules.yml", "--wording", "wording.yml")


@pytest.fixture
def drafted(cli, cast, write):
    write("rules.yml", RULES)
    cli("wording", "draft", *FILES, "--sentences", "--no-models")


def edit(old, new):
    path = Path("wording.yml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def entries():
    return read_yaml(Path("wording.yml"), plain=True).value["wordings"]


@pytest.fixture
def served(cli, monkeypatch):
    def served(*flags):
        apps = []
        monkeypatch.setattr(process, "serve", lambda s, *_: apps.append(create_app(Service(s))))
        cli("serve", *FILES, "--deadline", "100", *flags)
        client = TestClient(apps[0])

        def reply(movie="Heat", turns=0):
            tracker = {"events": [{"event": "user"}] * turns}
            body = {"response": "utter_year", "arguments": {"movie": movie}, "tracker": tracker}
            message = client.post("/nlg", json=body).json()
            return message["text"], message["nlg"]["source"]

        return reply

    return served


def test_a_draft_has_placeholders_a_sample_and_no_approval(cli, cast, write, drafter):
    write("rules.yml", RULES)
    cli("wording", "draft", *FILES, "--sentences")
    [entry] = entries()
    assert entry["options"][0]["drafted_by"] == "generator"
    for option in entry["options"]:
        assert option["text"].format(title="Kids in Love", year=2016) == option["sample"]
        assert option["approved"] is False


def test_approved_wording_comes_first_and_only_when_approved(drafted, served, drafter):
    edit("The year of {title} is {year}.", "We got {title} in {year}!")
    assert served()()[1] == "generator"
    assert served("--approved-only")() == ("The year of Heat is 1995.", "plain")
    edit("approved: false", "approved: true")
    assert served()() == ("We got Heat in 1995!", "approved")
    assert served("--approved-only")("Alien") == ("We got Alien in 1979!", "approved")


def test_drafting_again_keeps_edits_and_adds_what_is_new(cli, drafted, write):
    edit("approved: false", "approved: true  # checked by legal")
    edit("text: The year of", "text: The release year of")
    before = Path("wording.yml").read_text()
    assert "Added 0 " in cli("wording", "draft", *FILES, "--sentences", "--no-models")
    write("rules.yml", RULES + MORE)
    assert "Added 2 " in cli("wording", "draft", *FILES, "--sentences", "--no-models")
    assert Path("wording.yml").read_text().startswith(before)
    assert [entry.get("several") for entry in entries()] == [None, None, ["name"]]


def test_check_lists_what_is_not_covered(cli, drafted):
    assert "rules.yml:3: utter_year: not approved: table: cast" in cli("check", *FILES)
    assert "not approved" in cli("check", *FILES, "--approved-only", fails=True)
    edit("approved: false", "approved: true")
    assert "1 of 1 wordings are approved" in cli("check", *FILES, "--approved-only")


@pytest.mark.parametrize(
    "old, new, message",
    [
        (" is {year}.", " is unknown.", "does not state {year}"),
        ("{year}", "{yaer}", "did you mean 'year'"),
        ("approved: true", "approved: yes", "must be true or false"),
        ("version: 2", "version: 3", "upgrade nlg-plugin"),
    ],
)
def test_a_bad_edit_is_named_and_the_file_is_kept(cli, drafted, old, new, message):
    edit("approved: false", "approved: true")
    edit(old, new)
    assert message in cli("check", *FILES, fails=True)
    assert new in Path("wording.yml").read_text()


def test_empty_cells_and_yes_no_columns_are_covered(cli, write, root):
    cli("kb", "load", root / "kb/elements.csv")
    rule = "{response: r, table: elements, where: {name: e}, focus: is_metal, say: [discovered_by]}"
    write("rules.yml", f"rules: [{rule}]")
    cli("wording", "draft", *FILES, "--sentences", "--no-models")
    edit("approved: false", "approved: true")
    options = {"rules": "rules.yml", "wording": "wording.yml", "use_models": False}
    iron, nitrogen = (nlg_plugin.ask(f"Is {e} a metal?", **options) for e in ("iron", "nitrogen"))
    assert (iron.text, iron.source) == ("Yes, Iron is metal.", "approved")
    assert (nitrogen.source, nitrogen.text.endswith("is not metal.")) == ("approved", True)


def test_variety_is_repeatable_and_moves_with_the_conversation(drafted, served, write, drafter):
    write("rules.yml", RULES.replace("answer: last", "say: [director], variety: 2"))
    reply = served()
    said = [reply(turns=turns) for turns in range(4)]
    assert {source for _, source in said} == {"generator"}
    assert said[0] != said[1]
    assert said[:2] == said[2:]


PARCELS = "ref,weight_kg,city,is_fragile,carrier,items\nA1,14,Oslo,yes,DHL,2\nB2,3,Rome,no,UPS,1\n"
PARCEL_RULES = """\
tables: {parcels: {subject: ref}}
rules:
  - {response: a, table: parcels, where: {ref: ref}, focus: carrier, say: [is_fragile, items]}
  - {response: b, table: parcels}
"""


@pytest.mark.parametrize("flags", [(), ("--no-models",)])
def test_a_table_is_signed_off_in_a_line_a_column(cli, write, flags):
    cli("kb", "load", write("parcels.csv", PARCELS))
    write("rules.yml", PARCEL_RULES)
    assert "Added 6 " in cli("wording", "draft", *FILES, *flags)
    assert "not approved" in cli("check", *FILES, "--approved-only", fails=True)
    edit("approved: false", "approved: true")
    cli("check", *FILES, "--approved-only")
    assert "Added 0 " in cli("wording", "draft", *FILES, *flags)


def test_approved_phrases_are_joined_and_an_unapproved_one_is_not_said(cli, write):
    cli("kb", "load", write("parcels.csv", PARCELS))
    write("rules.yml", PARCEL_RULES)
    columns = {
        "carrier": {"says": "{it} goes by {}.", "approved": True},
        "is_fragile": {"says": "{it} may break.|{it} is sturdy.", "approved": True},
        "items": {"says": "{it} holds {} things.", "approved": True},
        "city": {"says": "{it} was stolen in {}.", "approved": False},
    }
    group = {"table": "parcels", "row": {"name": "parcel {ref}", "approved": True}}
    write("wording.yml", json.dumps({"version": 2, "phrases": [group | {"columns": columns}]}))
    options = {"rules": "rules.yml", "wording": "wording.yml", "use_models": False}
    reply = nlg_plugin.ask("What is the carrier of B2?", **options)
    assert reply.text == "Parcel B2 is sturdy, holds 1 thing and goes by UPS."
    assert reply.source == "approved"
    reply = nlg_plugin.ask("What is the city of B2?", **options)
    assert (reply.text, reply.source) == ("Parcel B2 is in Rome.", "plain")


def test_no_sample_is_of_a_row_that_no_rule_reads(cli, write):
    cli("kb", "load", write("t.csv", "name,status,price\nSecret,draft,9\nAce,live,1\nBee,old,2\n"))
    rule = "{response: %s, table: t, where: {name: n, status: {value: %s}}, focus: price}"
    write("rules.yml", f"rules: [{rule % ('a', 'live')}, {rule % ('b', 'old')}]")
    cli("wording", "draft", *FILES, "--no-models")
    assert "Secret" not in Path("wording.yml").read_text()


def test_a_row_is_not_described_in_words_that_nobody_approved(cli, cast, write):
    write("rules.yml", "rules: [{response: a, table: cast}]")
    settings = Settings(rules=Path("rules.yml"), use_models=False, approved_only=True)
    body = {"response": "a", "tracker": {"latest_message": {"text": "tell me about Heat"}}}
    reply = TestClient(create_app(Service(settings))).post("/nlg", json=body).json()
    assert reply["text"].startswith("What would you like to know: the year")
