"""Rasa 3.6.21's own output classes send our replies to a stand-in for each service, on loopback."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
from channel_bot import YEARS, bot_on
from test_duckling import at, duckling, of, span

pytestmark = pytest.mark.rasa

# From the services' documentation, and on purpose not from our own table.
LONGEST = {"telegram": 4096, "slack": 4000, "facebook": 2000, "twilio": 1600}


class StandIn(BaseHTTPRequestHandler):
    """Keeps what is posted. Like Telegram, it refuses a payload of over 64 bytes."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        posted = (
            json.loads(body) if "json" in self.headers["Content-Type"] else dict(parse_qsl(body))
        )
        status, answer = 200, {"ok": True, "result": {}, "sid": "SM1"}
        if "reply_markup" in posted and any(
            len(p.encode()) > 64 for p in shown(posted)[1].values()
        ):
            status, answer = 400, {"ok": False, "description": "Bad Request: BUTTON_DATA_INVALID"}
        else:
            self.server.posted.append(posted)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


def shown(posted):
    """A message's text, and the payload for each button's title."""
    if "reply_markup" in posted:
        [row] = json.loads(posted["reply_markup"])["inline_keyboard"]
        return posted["text"], {b["text"]: b["callback_data"] for b in row}
    if "blocks" in posted:
        buttons = posted["blocks"][1]["elements"]
        return posted["text"], {b["text"]["text"]: b["value"] for b in buttons}
    if "message" in posted:
        message = posted["message"].get("attachment", {}).get("payload") or posted["message"]
        return message["text"], {b["title"]: b["payload"] for b in message.get("buttons", ())}
    return posted.get("text") or posted["Body"], {}


class Rasa:
    def __init__(self, process, service):
        self.process, self.service = process, service

    def call(self, *request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def deliver(self, bot, reply):
        """What the service gets. Rasa's own event takes the place of ours in the tracker."""
        self.service.posted.clear()
        event = bot.events[-1] = self.call("send", bot.channel, reply)
        assert "error" not in event, event
        assert event["metadata"]["nlg"]["source"] == "plain"
        return [shown(posted) for posted in self.service.posted]


@pytest.fixture(scope="module")
def rasa(root):
    python = root / "examples/film_bot/.venv-rasa/bin/python"
    if not python.exists():
        subprocess.run([root / "scripts/rasa", "--version"], check=True)
    kept = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}  # no proxy
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as service:
        service.posted = []
        threading.Thread(target=service.serve_forever, daemon=True).start()
        with subprocess.Popen(
            [python, "-I", "-B", root / "tests/rasa_sender.py", str(service.server_port)],
            env={**kept, "RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            yield Rasa(process, service)
        service.shutdown()


def ask(bot, movie, response="utter_director"):
    return bot.say(f"who directed {movie}", response, movie=movie)


def test_a_reply_that_was_not_fitted_is_lost_or_spoilt(rasa, cli):
    bot = bot_on("collector", cli)
    reply = ask(bot, "Hamlet")
    assert "button_data_invalid" in rasa.call("send", "telegram", reply)["error"].lower()
    for bot.channel in ("slack", "facebook"):
        assert rasa.deliver(bot, reply) == [(reply["text"], {})]
    bot.channel = "twilio"
    assert len(rasa.deliver(bot, reply)) == 1 + len(YEARS)


@pytest.mark.parametrize("channel", ["telegram", "slack", "facebook"])
@pytest.mark.parametrize(
    ("movie", "year", "name"),
    [("Dune", "2021", "Denis Villeneuve"), ("Преступление и наказание", "1969", "Lev Kulidzhanov")],
)
def test_buttons_arrive_and_a_click_is_answered(rasa, cli, channel, movie, year, name):
    bot = bot_on(channel, cli)
    [(text, buttons)] = rasa.deliver(bot, ask(bot, movie))
    assert text.startswith(f"Which {movie} do you mean") and len(buttons) == 2
    click = rasa.call("parse", buttons[year])
    bot.intent = click["intent"]["name"]
    reply = bot.parsed(click["text"], "utter_director", click["entities"])
    [(text, _)] = rasa.deliver(bot, reply)
    assert name in text


@pytest.mark.parametrize("channel", ["slack", "facebook", "twilio"])
def test_seven_choices_arrive_as_one_list_that_a_number_answers(rasa, cli, channel):
    bot = bot_on(channel, cli)
    [(text, buttons)] = rasa.deliver(bot, ask(bot, "Hamlet"))
    assert "\n7. 1996\n" in text and "nlg_row" not in text and not buttons
    [(text, _)] = rasa.deliver(bot, bot.say("7", "utter_director"))
    assert "Director 1996" in text


@pytest.mark.parametrize(("channel", "count"), [("telegram", 4), ("facebook", 3), ("twilio", 0)])
def test_a_rules_buttons_arrive_as_far_as_they_fit(rasa, cli, channel, count):
    bot = bot_on(channel, cli)
    [(text, buttons)] = rasa.deliver(bot, bot.say("serials", "utter_genre", genre="Serial"))
    assert len(buttons) == count and "/ask" not in text


@pytest.mark.parametrize("channel", LONGEST)
def test_a_long_reply_arrives_cut_at_a_sentence(rasa, cli, channel):
    bot = bot_on(channel, cli)
    [(text, _)] = rasa.deliver(bot, ask(bot, "Epic", "utter_plot"))
    assert len(text) <= LONGEST[channel]
    assert text.endswith("walks on. The rest is too long to send here.")


@pytest.mark.parametrize(("movie", "word"), [("<!channel>", "!channel"), ("Ping", "!here")])
def test_slack_gets_no_live_mention(rasa, cli, movie, word):
    bot = bot_on("slack", cli)
    [(text, _)] = rasa.deliver(bot, ask(bot, movie))
    assert f"&lt;{word}&gt;" in text and "<" not in text


@pytest.mark.parametrize("details", [at("2019-03", "month"), span(of(1), of(2)), span(of(1))])
def test_our_duckling_entities_are_those_that_rasa_makes(rasa, details):
    _, ours = duckling("shows [like this]", details)
    match = {"body": "like this", "start": 6, "end": 15, "dim": "value"}
    [theirs] = rasa.call("duckling", [{**match, "value": ours["additional_info"]}])
    assert theirs == {**ours, "confidence": 1.0}
