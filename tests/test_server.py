"""Rasa's recorded requests, against the ASGI app."""

import gzip
import json
import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient

from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

RECORDS = Path(__file__).parent / "rasa_records"
REQUESTS = json.loads(gzip.decompress((RECORDS / "requests.json.gz").read_bytes()))
STOCK = json.loads((RECORDS / "stock_replies.json").read_bytes())
TYPES = {"text": str, "image": str, "custom": dict, "attachment": dict, "nlg": dict}
TYPES |= {"buttons": list, "elements": list, "quick_replies": list, "metadata": dict}
RULES = """
tables: {cast: {subject: title, columns: {name: {label: actor}}}}
rules:
  - {response: utter_actor, table: cast, where: {role: character, title: movie}, focus: name}
  - {response: utter_year, table: cast, where: {title: movie}, focus: year}
  - {response: utter_compare, table: cast, where: {title: movie}, focus: year}
  - {response: utter_kwargs, table: cast, where: {name: actor_name}, plan: [name, role, title],
     text: "{name} played {role} in {year}."}
  - {response: utter_kb, table: cast}
"""


def client_of(rules=None, **options):
    service = Service(Settings(rules=rules, domain=RECORDS / "domain", deadline=100, **options))
    return TestClient(create_app(service))


@pytest.fixture(scope="module")
def domain_only():
    return client_of()


@pytest.fixture(scope="module")
def with_rules(tmp_path_factory):
    rules = tmp_path_factory.mktemp("rules") / "rules.yml"
    rules.write_text(RULES)
    return client_of(rules, use_models=False)


def post(client, body):
    response = client.post("/nlg", content=json.dumps(body))
    assert response.status_code == 200
    assert all(isinstance(value, TYPES[key]) for key, value in response.json().items())
    return response.json()


@pytest.mark.parametrize("name", REQUESTS)
def test_every_recorded_request_gets_a_valid_reply(with_rules, name):
    reply = post(with_rules, REQUESTS[name])
    assert reply == {} or reply["nlg"]["source"] in ("domain", "plain", "template")


@pytest.mark.parametrize("name", sorted(STOCK.keys() & REQUESTS.keys()))
def test_domain_responses_equal_rasas_own(domain_only, name):
    reply, stock = post(domain_only, REQUESTS[name]), STOCK[name]["builtin_templates_reply"]
    if not stock:
        assert reply == {}
        return
    assert reply.pop("nlg") == {"source": "domain"}
    if stock[0].get("text") in ("Hello!", "Hi there!"):
        assert reply["text"] in ("Hello!", "Hi there!")
    elif name == "elements_quick_replies":  # the REST channel turns both into buttons
        assert reply["quick_replies"] == stock[0]["buttons"]
        assert reply["elements"][0]["title"] == "{movie}"
    else:
        reply.pop("metadata", None)
        assert reply == {key: value for message in stock for key, value in message.items()}


@pytest.mark.parametrize(
    "name, text",
    [
        (
            "who_played_character_movie",
            "Keanu Reeves is the actor of The Matrix (role Neo).",
        ),
        (
            "stale_slot_movie_from_previous_turn",
            "Sigourney Weaver is the actor of the entry with the role Ripley.",
        ),
        ("pronoun_it_no_entities", "The year of The Matrix is 1999."),
        ("unicode_entity", "The year of Amélie is 2001."),
        ("button_payload_intent", "The year of Heat is 1995."),
        ("long_200_turns", "The year of Heat is 1995."),
        ("unknown_entity", 'I couldn\'t find "Gandalf" or "Hobbit".'),
        ("unset_slots", "Which role or title do you mean?"),
        ("action_kwargs", "Keanu Reeves played Neo in 1999."),
        ("two_values_same_entity", "The year of Heat is 1995. The year of Alien is 1979."),
    ],
)
def test_rules_answer_recorded_requests(with_rules, name, text):
    assert post(with_rules, REQUESTS[name])["text"] == text


def test_the_generator_words_a_recorded_request(write, drafter):
    client = client_of(write("rules.yml", RULES))
    reply = post(client, REQUESTS["who_played_character_movie"])
    assert reply["text"].startswith("Keanu Reeves ")
    assert reply["nlg"]["source"] == "generator"
    assert reply["nlg"]["plan"][0] == "name"
    assert reply["nlg"]["rows"] == [{"name": "Keanu Reeves", "role": "Neo", "title": "The Matrix"}]


def test_an_argument_beats_an_entity_and_a_slot(with_rules):
    request = {**REQUESTS["unicode_entity"], "arguments": {"movie": 1917.0}}
    assert post(with_rules, request)["text"] == "The year of 1917 is 2019."


def test_old_rasa_names_the_response_in_template(domain_only):
    assert post(domain_only, {"template": "utter_default"})["text"] == "Sorry?"


def test_an_unknown_response_is_silence_and_a_log_line(domain_only, caplog):
    assert post(domain_only, {"response": "utter_nope\nforged"}) == {}
    assert r"'utter_nope\nforged'" in caplog.text


def test_a_lost_table_still_gets_200(cli, cast, write, caplog):
    client = client_of(write("rules.yml", RULES), use_models=False)
    cli("kb", "drop", "cast")
    reply = post(client, REQUESTS["unicode_entity"])
    assert (reply["text"], reply["nlg"]["plan"]) == ("Sorry, I can't look that up right now.", [])
    assert "unknown table 'cast'" in caplog.text


def test_a_replaced_table_is_served_at_once(cli, cast, write, caplog):
    client = client_of(write("rules.yml", RULES), use_models=False)
    assert "2001" in post(client, REQUESTS["unicode_entity"])["text"]
    cli("kb", "load", write("cast.csv", "title,year\nAmélie,2002\n"), "--replace")
    assert "2002" in post(client, REQUESTS["unicode_entity"])["text"]
    assert "Sorry" in post(client, REQUESTS["lowercase_entities"])["text"]
    assert "no longer has the column 'name'" in caplog.text


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a{\0\ud800 ", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["movie", "entity", "value", "name", "event"]), inner)
    ),
    max_leaves=6,
)


@given(st.sampled_from(["utter_year", "utter_buttons", "utter_kb"]), st.lists(anything, min_size=6))
def test_odd_requests_never_fail(with_rules, response, values):
    message = dict(zip(("text", "entities", "intent"), values, strict=False))
    tracker = {"latest_message": message, "slots": {"movie": values[3]}, "events": values[4]}
    reply = post(with_rules, {"response": response, "tracker": tracker, "arguments": values[5]})
    assert "look that up right now" not in reply["text"]


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b'{"response": 1}', b"\xff", b"[" * 100_000])
def test_a_malformed_body_gets_400(domain_only, body):
    assert domain_only.post("/nlg", content=body).status_code == 400


def test_health_metrics_and_a_wrong_path(domain_only, caplog):
    post(domain_only, REQUESTS["greet_variation_id"])
    assert domain_only.get("/health").status_code == 200
    assert 'nlg_replies_total{source="domain"}' in domain_only.get("/metrics").text
    assert domain_only.post("/webhook").status_code == 404
    assert "endpoints.yml with /nlg" in caplog.text


def test_a_port_in_use_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = cli("serve", "--no-models", "--port", taken.getsockname()[1], fails=True)
    assert "pass another --host or --port" in error
