"""The server under failure: in process with scripted models, and as real processes on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from conversation import Conversation
from hypothesis import given
from hypothesis import strategies as st
from postgres import free_port
from starlette.testclient import TestClient

from nlg_plugin import NlgError
from nlg_plugin.assembly import DEMO
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.models import disk_cache
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.planning.message import Message
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.words import NO_WORDS
from nlg_plugin.server import model_queue, service, wording_cache
from nlg_plugin.server.app import create_app
from nlg_plugin.server.auth import read_credentials
from nlg_plugin.server.settings import Settings
from nlg_plugin.wording.request import Candidate, Draft

RULES = """\
rules: [{response: utter_year, table: cast, where: {title: movie}, focus: year}]
tables: {cast: {subject: title}}
"""
PLAIN, SORRY = "The year of Heat is 1995.", "Sorry, I can't look that up right now."


def body(movie="Heat", response="utter_year"):
    return {"response": response, "arguments": {"movie": movie}}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Models:
    """Words any two facts, after doing whatever `before` does."""

    def __init__(self):
        self.calls, self.before = 0, lambda: None

    def draft(self, order):
        self.calls += 1
        self.before()
        plan = (0, 1) if order.sample.pin == "first" else (1, 0)
        frame = Frame(("", " ~ ", "."), plan)
        return Draft((frame,), (Candidate(frame, "adds a name: 'Secret'"),))

    def words(self, sheet):
        return NO_WORDS


@pytest.fixture
def models(monkeypatch, tmp_path):
    models = Models()
    monkeypatch.setenv("NLG_PLUGIN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(service, "load_writer", lambda *_, **__: models)
    monkeypatch.setattr(service, "load_phrase_drafter", lambda _: models)
    return models


@pytest.fixture
def start(write):
    services = []

    def start(warm=False, environment=(), **settings):
        services.append(service.Service(Settings(rules=write("r.yml", RULES), **settings)))
        if warm:
            services[-1].start()
        return TestClient(create_app(services[-1], read_credentials(dict(environment))))

    yield start
    for started in services:
        started.stop()


def said(client, *arguments):
    response = client.post("/nlg", json=body(*arguments))
    assert response.status_code == 200
    return response.json()["text"], response.json()["nlg"]["source"]


def test_a_shape_is_worded_once_at_the_start_and_kept_across_restarts(start, models):
    client, warmed = start(warm=True), models.calls
    assert said(client) == ("Heat ~ 1995.", "generator")
    assert said(client, "Alien") == ("Alien ~ 1979.", "generator")
    assert said(start(warm=True)) == ("Heat ~ 1995.", "generator")
    assert models.calls == warmed > 0
    assert 'nlg_rejections_total{reason="adds a name"}' in client.get("/metrics").text
    assert "nlg_request_seconds_count 2" in client.get("/metrics").text


def test_other_models_or_a_damaged_cache_are_worded_again(start, models, tmp_path):
    said(start())
    for file in (tmp_path / "cache/wordings").iterdir():
        file.write_text(file.read_text().replace("~", "was not made in"))
    assert (said(start()), models.calls) == (("Heat ~ 1995.", "generator"), 2)
    other = shutil.copytree(SHIPPED / "planner", tmp_path / "planner")
    (other / "weights.safetensors").write_bytes(b"other")
    said(start(models=other))
    assert models.calls == 3


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "MOST_ENTRIES", 20)
    cache = wording_cache.WordingCache(tmp_path / "w", "")
    for key in range(101):
        cache.put(key, Draft((), ()))
    assert len(list((tmp_path / "w").iterdir())) <= 20


def test_a_model_that_raises_gives_the_fallback_and_shows_in_health(start, models, caplog):
    models.before = lambda: 1 / 0
    client = start()
    assert said(client) == (PLAIN, "plain")
    assert client.get("/health").json()["models"] == "failed"
    assert "A model failed" in caplog.text


def test_a_model_that_hangs_gives_the_fallback_until_it_is_done(start, models):
    release = threading.Event()
    models.before = release.wait
    client = start(deadline=0.5)
    assert said(client) == (PLAIN, "plain")
    assert 'nlg_fallbacks_total{reason="deadline"} 1' in client.get("/metrics").text
    release.set()
    eventually(lambda: said(client)[1] == "generator")


def test_a_full_queue_gives_the_fallback(start, models, monkeypatch):
    monkeypatch.setattr(model_queue, "MOST_WAITING", 0)
    client = start()
    assert said(client) == (PLAIN, "plain")
    assert 'nlg_fallbacks_total{reason="queue"} 1' in client.get("/metrics").text


def test_a_database_that_hangs_blocks_nothing_else(start, monkeypatch):
    client, release = start(deadline=0.2, use_models=False), threading.Event()
    monkeypatch.setattr(KnowledgeBase, "read", lambda *_: release.wait() and Message())
    assert said(client) == (SORRY, "plain")
    assert client.get("/health").status_code == 200
    release.set()


def test_a_damaged_model_file_gives_the_fallback(start, tmp_path, caplog):
    folder = shutil.copytree(SHIPPED / "planner", tmp_path / "planner")
    (folder / "weights.safetensors").write_bytes(b"junk")
    client = start(models=folder, deadline=100)
    assert (said(client), client.get("/health").json()["models"]) == ((PLAIN, "plain"), "failed")
    assert "restore the folder" in caplog.text


def test_files_reload_and_a_bad_edit_keeps_the_last_good_set(start, write, caplog, monkeypatch):
    monkeypatch.setattr(service, "RELOAD_SECONDS", 0.02)
    domain = write("d.yml", "responses: {utter_hi: [{text: one}]}")
    wording = write("w.yml", "version: 1\nwordings: []")
    client = start(warm=True, use_models=False, domain=domain, wording=wording)
    write("d.yml", "responses: {utter_hi: [{text: two}]}")
    eventually(lambda: said(client, "", "utter_hi")[0] == "two")
    entry = {"table": "cast", "states": ["title", "year"], "focus": "year", "answer": "last"}
    entry["options"] = [{"text": "{title}: {year}", "approved": True}]
    write("w.yml", json.dumps({"version": 1, "wordings": [entry]}))
    eventually(lambda: said(client) == ("Heat: 1995", "approved"))
    write("r.yml", RULES.replace("focus: year", "focus: yaer"))
    eventually(lambda: "Kept the last good files: r.yml:1: unknown column" in caplog.text)
    assert said(client) == ("Heat: 1995", "approved")
    write("r.yml", RULES.replace("focus: year", "focus: runtime"))
    eventually(lambda: said(client)[0] == "The runtime of Heat is 170.")


@pytest.mark.parametrize(
    "variable, value, right, wrong",
    [
        ("TOKEN", "s3cret é", {"params": {"token": "s3cret é"}}, {"params": {"token": "s3cret"}}),
        ("BASIC_AUTH", "me:s3cret", {"auth": ("me", "s3cret")}, {"auth": ("you", "s3cret")}),
        (
            "AUTH_HEADER",
            "X-Key: s3cret",
            {"headers": {"x-key": "s3cret"}},
            {"headers": {"x-key": "s3cret2"}},
        ),
    ],
)
def test_authentication(start, caplog, variable, value, right, wrong):
    client = start(environment={f"NLG_PLUGIN_{variable}": value}, use_models=False)
    assert client.post("/nlg", json=body("Private Words"), **right).status_code == 200
    assert client.post("/nlg", json=body(), **wrong).status_code == 401
    assert client.post("/nlg", json=body()).status_code == 401
    ours = [r.getMessage() for r in caplog.records if r.name.startswith("nlg_plugin")]
    assert "in endpoints.yml" in ours[0]
    assert not any("s3cret" in line or "Private" in line for line in ours)
    with pytest.raises(NlgError, match="is empty"):
        read_credentials({f"NLG_PLUGIN_{variable}": ""})


def test_oversized_and_over_deep_bodies(start):
    client = start(max_body=5000, use_models=False)
    assert client.post("/nlg", json=body("x" * 5000)).status_code == 413
    assert client.post("/nlg", content=iter([b" " * 4000] * 2)).status_code == 413
    deep = json.dumps(body("?")).replace('"?"', "[" * 500 + "]" * 500)
    assert client.post("/nlg", content=deep).status_code == 400


def test_a_huge_tracker_gets_the_answer_of_a_short_one(start):
    client = start(use_models=False)
    tracker = {"events": [{"event": "user", "text": "x" * 1000}] * 5000}
    assert client.post("/nlg", json={**body(), "tracker": tracker}).json()["text"] == PLAIN


@pytest.fixture(scope="module")
def demo():
    return TestClient(create_app(service.Service(Settings(use_models=False))))


@given(st.data())
def test_a_damaged_request_gets_an_answer_or_a_400(demo, data):
    spoken = {"event": "bot", "metadata": {"nlg": {"rows": [{"title": "Dune"}], "pending": "year"}}}
    message = {"text": 'when was the first one over 3 /a{"nlg_row": {"title": "Heat"}}'}
    text = json.dumps(
        {
            "response": "utter_kb",
            "tracker": {"latest_message": message, "events": [spoken, {"event": "user"}]},
        }
    )
    at = data.draw(st.integers(0, len(text)))
    junk = data.draw(
        st.sampled_from(["", "[", "{", "1", '"', "null", "\\u0000", "\\ud800", "/", " "])
    )
    response = demo.post(
        "/nlg", content=text[:at] + junk + text[at + data.draw(st.integers(0, 12)) :]
    )
    assert response.status_code in (200, 400)
    assert response.json().get("text") != SORRY


@contextmanager
def served(*options, **environment):
    port = free_port()
    command = [sys.executable, "-m", "nlg_plugin", "serve", "--port", str(port), *options]
    log = Path(f"{port}.log")
    with log.open("w") as output:
        process = subprocess.Popen(command, env={**os.environ, **environment}, stderr=output)
    try:
        eventually(lambda: "Serving on" in log.read_text() or process.poll() is not None, 120)
        assert process.poll() is None, log.read_text()
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False
        ) as client:
            yield client, process, log
    finally:
        process.terminate()
        process.wait(30)


def test_postgresql_stopped_and_restarted_under_load(postgres, cli, write):
    url = postgres.new_database()
    cli("kb", "load", DEMO / "cast.csv", "--db", url)
    with served("--rules", write("r.yml", RULES), "--no-models", NLG_PLUGIN_DB=url) as (client, *_):
        with ThreadPoolExecutor(4) as pool:
            load = [pool.submit(said, client) for _ in range(200)]
            load[20].result()
            postgres.stop()
            try:
                assert said(client)[0] == SORRY
            finally:
                postgres.start()
        assert {reply.result()[0] for reply in load} <= {PLAIN, SORRY}
        assert [said(client)[0] for _ in range(8)] == [PLAIN] * 8


class Replica:
    def __init__(self, client):
        self.client = client

    def respond(self, request):
        return self.client.post("/nlg", json=request).json()


def test_a_conversation_alternates_between_replicas(postgres, cli):
    url = postgres.new_database()
    cli("kb", "load", DEMO / "cast.csv", "--db", url)
    options = ("--db", url, "--rules", DEMO / "rules.yml", "--no-models")
    with served(*options) as (one, *_), served(*options, "--workers", "2") as (two, *_):
        bot = Conversation(Replica(one), Replica(two))
        assert "Alien and Aliens" in bot.text("Which films was Sigourney Weaver in?")
        assert "James Cameron" in bot.text("who directed the second one")
        assert "155 minutes" in bot.click(bot.say("How long is Dune?"), "2021")["text"]
        assert "Denis Villeneuve" in bot.text("who directed it")
        assert 'nlg_replies_total{source="plain"} 3' in two.get("/metrics").text


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_lets_a_request_in_flight_finish(workers):
    content = json.dumps(body()).encode()
    with served("--no-models", "--workers", workers) as (client, process, _):
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
            head = "POST /nlg HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n"
            head += f"Content-Length: {len(content)}"
            connection.sendall(head.encode() + b"\r\n\r\n")
            assert b" 100 " in connection.recv(1000)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.7)
            connection.sendall(content)
            assert b"1995" in connection.makefile("rb").read()
        assert process.wait(30) == 0


def test_no_network_on_first_use_gives_the_fallback(tmp_path):
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    with served(NLG_PLUGIN_CACHE=str(tmp_path), **offline) as (client, _, log):
        assert said(client) == ("The release year of Heat is 1995.", "plain")
        eventually(lambda: client.get("/health").json()["models"] == "failed")
    assert "connect to huggingface.co once" in log.read_text()


def test_listening_beyond_loopback_without_a_secret_is_warned_of(monkeypatch, cli, caplog):
    monkeypatch.setattr("nlg_plugin.server.process._run", lambda _, listener, __: listener.close())
    cli("serve", "--no-models", "--host", "0.0.0.0", "--port", "0")
    assert "set NLG_PLUGIN_TOKEN" in caplog.text
