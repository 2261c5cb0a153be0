"""Starts an example by its own command, and speaks to it over Rasa's REST channel."""

import os
import signal
import subprocess
import time
import uuid
from contextlib import contextmanager

import httpx
from postgres import free_port


@contextmanager
def running(example, state, *serve_options):
    """Yields a client of the bot's Rasa server."""
    ports = {name: str(free_port()) for name in ("RASA_PORT", "NLG_PORT", "ACTIONS_PORT")}
    log = state / "run.log"
    with log.open("w") as output:
        bot = subprocess.Popen(
            [example / "run", *serve_options],
            env={**os.environ, **ports, "BOT_STATE": str(state)},
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 900
        while "The bot is ready" not in log.read_text():
            assert bot.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(1)
        url = f"http://127.0.0.1:{ports['RASA_PORT']}"
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            yield client
    finally:
        if bot.poll() is None:
            os.killpg(bot.pid, signal.SIGTERM)
        bot.wait(60)


def speaker(rasa):
    """Opens a conversation, and returns the function that speaks in it."""
    sender = uuid.uuid4().hex

    def say(message):
        """Returns each reply's text with the source that Rasa stored for it."""
        sent = rasa.post("/webhooks/rest/webhook", json={"sender": sender, "message": message})
        texts = [reply["text"] for reply in sent.json()]
        events = rasa.get(f"/conversations/{sender}/tracker").json()["events"]
        sources = [e["metadata"]["nlg"]["source"] for e in events if e["event"] == "bot"]
        return list(zip(texts, sources[len(sources) - len(texts) :], strict=True))

    return say
