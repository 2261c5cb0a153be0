"""The film bot: trained, started by its own command, and spoken to over the REST channel."""

import os
import signal

import pytest
from example_bots import running, speaker

pytestmark = pytest.mark.rasa


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return tmp_path_factory.mktemp("film_bot")


@pytest.fixture(scope="module")
def rasa(root, state):
    with running(root / "examples/film_bot", state, "--deadline", "4.5", "--warm", "300") as client:
        yield client


@pytest.fixture
def say(rasa):
    return speaker(rasa)


def test_a_domain_response(say):
    assert say("hello") == [("Hello! Ask me who played whom.", "domain")]


def test_the_question_decides_the_order(say):
    [(text, source)] = say("Who played Evelyn in Kids in Love?")
    assert (text.startswith("Alma Jodorowsky "), source) == (True, "generator")
    [(text, source)] = say("What role did Alma Jodorowsky play in Kids in Love?")
    assert (text.endswith(" Evelyn."), source) == (True, "generator")


@pytest.mark.parametrize(
    "message, value",
    [
        ("Who played Selina Kyle in The Batman?", "Zoë Kravitz"),
        ("Who played Kanji Watanabe in Ikiru?", "志村喬"),
        ("Who directed 1917?", "1917"),
        ("How long is Amélie?", "122 minutes"),
    ],
)
def test_values_come_through_unchanged(say, message, value):
    [(text, source)] = say(message)
    assert (value in text, source) == (True, "generator"), text


def test_a_form_ends_in_a_rule_with_the_answer_last(say):
    assert say("help me find an actor") == [("Which film?", "domain")]
    assert say("Kids in Love") == [("Which role in Kids in Love?", "domain")]
    [(text, source)] = say("evelyn")
    assert (text.endswith(" Alma Jodorowsky."), source) == (True, "generator")


def test_a_custom_actions_arguments_beat_the_slots(say):
    say("Who directed Heat?")
    tip, (text, source) = say("give me a tip")
    assert tip == ("Today's tip is Ikiru.", "domain")
    assert ("Akira Kurosawa" in text, source) == (True, "generator")


def test_the_keyword_model_words_a_reply(say):
    [(text, source)] = say("book a seat for Tuesday")
    assert (text.startswith("Your seat is reserved "), source) == (True, "keywords"), text
    assert text.endswith(" Tuesday.")


def test_a_click_and_a_place_in_a_list_are_understood(say, rasa):
    sent = {"sender": "clicker", "message": "Who directed Dune?"}
    [asking] = rasa.post("/webhooks/rest/webhook", json=sent).json()
    assert [button["title"] for button in asking["buttons"]] == ["1984", "2021"]
    [(text, _)] = say(asking["buttons"][1]["payload"])
    assert "Denis Villeneuve" in text
    say("which films was Sigourney Weaver in")
    assert "James Cameron" in say("who directed the last one")[0][0]


def test_the_domain_answers_while_the_server_does_not(rasa, state):
    server = int((state / "nlg.pid").read_text())
    os.kill(server, signal.SIGSTOP)
    try:
        sent = rasa.post("/webhooks/rest/webhook", json={"sender": "alone", "message": "hello"})
    finally:
        os.kill(server, signal.SIGCONT)
    assert sent.json()[0]["text"] == "Hello! Ask me who played whom."
    assert "using the domain" in (state / "rasa.log").read_text()


def test_restart_works_though_the_domain_has_no_response_for_it(say):
    say("Who directed Heat?")
    assert say("/restart") == []
    assert say("/ask_director") == [("Which film do you mean?", "plain")]
