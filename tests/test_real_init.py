"""From a spreadsheet to a running Rasa bot, with no file edited."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx
import pytest
from postgres import free_port

pytestmark = pytest.mark.rasa

CONVERSATION = [
    ("hello", "Ask me about restaurants"),
    ("What is the phone number of B Star?", "415-933-9900"),
    ("what's its address", "127 Clement Street"),
    ("what kind of food does burma love serve", "Burmese"),
    ("How expensive is Burma Lvoe?", "moderate"),
    ("Does B Star have outdoor seating?", "does not have"),
    ("Which Burmese restaurants are in San Francisco?", "B Star, Burma Love"),
    ("what is the rating of the second one", "4.60"),
    ("Which Burmese restaurant has the highest rating?", "highest"),
    ("How many Burmese restaurants have vegetarian options?", "that have vegetarian options"),
    ("What is the rating of Krusty Krab?", "I couldn't find"),
    ("good afternoon", "Ask me about restaurants"),
    ("help", "For example"),
    ("I want to speak to a human", "I'm a bot"),
    ("sing me a song please", "Sorry"),
    ("cheers, bye", "Goodbye"),
]


def test_restaurants_become_a_bot(root, public_data, cli, tmp_path):
    nlg_port, rasa_port = free_port(), free_port()
    cli("init", public_data / "tables/restaurants.csv", "--port", nlg_port)
    files = ["--rules", "nlg_rules.yml", "--domain", "domain.yml"]
    rasa, environment = root / "scripts/rasa", {**os.environ, "SANIC_HOST": "127.0.0.1"}
    with ExitStack() as running:

        def start(*command):
            process = running.enter_context(
                subprocess.Popen(list(map(str, command)), env=environment)
            )
            running.callback(process.terminate)
            return process

        nlg = start(
            sys.executable,
            "-m",
            "nlg_plugin",
            "serve",
            *files,
            "--port",
            nlg_port,
            "--deadline",
            30,
        )
        subprocess.run([rasa, "train"], check=True)
        bot = start(rasa, "run", "--enable-api", "--interface", "127.0.0.1", "--port", rasa_port)
        client = running.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{rasa_port}", timeout=60, trust_env=False)
        )
        deadline = time.monotonic() + 600
        while True:
            assert (nlg.poll(), bot.poll()) == (None, None) and time.monotonic() < deadline
            with suppress(httpx.TransportError):
                if (
                    client.get("/status").is_success
                    and client.get(f"http://127.0.0.1:{nlg_port}/health").is_success
                ):
                    break
            time.sleep(1)
        for message, expected in CONVERSATION:
            [reply] = client.post(
                "/webhooks/rest/webhook", json={"sender": "me", "message": message}
            ).json()
            assert expected in reply["text"], message
        events = client.get("/conversations/me/tracker").json()["events"]
    assert [e["metadata"]["nlg"]["source"] for e in events if e["event"] == "bot"][1] == "generator"
