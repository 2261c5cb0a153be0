"""The server over loopback, with requests that Rasa really sent."""

import asyncio
import copy
import gzip
import http.client
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.timing import medians, report
from nlg_plugin.models.folder import cache_folder

RECORDS = Path("tests/rasa_records")
RASA_PYTHON = Path("examples/film_bot/.venv-rasa/bin/python")
SERVE = [sys.executable, "-m", "nlg_plugin", "serve"]
ROUNDS, LOAD_SECONDS = 1000, 3


@contextmanager
def started(command: list[Any], **environment: str) -> Iterator[tuple[int, int, float]]:
    """The port, the process's id, and the seconds until it was ready."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    process = subprocess.Popen(
        [*command, str(port)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        while health(port) is None:
            assert process.poll() is None, f"{command} stopped"
            time.sleep(0.02)
        yield port, process.pid, time.perf_counter() - began
    finally:
        process.terminate()
        process.wait()


def health(port: int) -> Any:
    try:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health")
        return json.load(connection.getresponse())
    except ConnectionError:
        return None


def poster(
    port: int, bodies: list[bytes], source: str | None, *, reconnect: bool
) -> Callable[[int], None]:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    turns = itertools.cycle(bodies)

    def post(_: int) -> None:
        connection.request("POST", "/nlg", next(turns), {"Content-Type": "application/json"})
        reply = json.load(connection.getresponse())
        assert reply["text"] and reply.get("nlg", {}).get("source") == source, reply
        if reconnect:
            connection.close()

    return post


async def load(port: int, body: bytes, clients: int) -> list[float]:
    request = (
        f"POST /nlg HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
    )
    times, end = [], time.perf_counter() + LOAD_SECONDS

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < end:
            writer.write(request)
            [length] = re.findall(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
            assert b'"generator"' in await reader.readexactly(int(length))
            times.append(time.perf_counter() - sent)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return sorted(times)


def made_up_titles(count: int) -> list[str]:
    syllables = [consonant + vowel for consonant in "bdklmnrstv" for vowel in "aiou"]
    return ["".join(parts).title() + "x" for parts in itertools.product(syllables, repeat=3)][
        :count
    ]


def about(request: dict[str, Any], titles: list[str]) -> list[bytes]:
    text = json.dumps(request, ensure_ascii=False)
    return [text.replace("Amélie", title).encode() for title in titles]


def run() -> None:
    recorded = json.loads(gzip.decompress((RECORDS / "requests.json.gz").read_bytes()))
    short = recorded["unicode_entity"]
    static, kb = (json.dumps(r).encode() for r in ({**short, "response": "utter_default"}, short))
    question = copy.deepcopy({**short, "response": "utter_kb"})
    question["tracker"]["latest_message"]["entities"] = []
    titles = made_up_titles(4 * (ROUNDS + 1))  # so that no row is asked for twice
    long = json.dumps(recorded["long_200_turns"]).encode()
    with ExitStack() as running:
        scratch = Path(running.enter_context(tempfile.TemporaryDirectory()))
        for converted in cache_folder().glob("*-int8-*"):  # converting is not starting
            (scratch / converted.name).symlink_to(converted)
        db = f"sqlite:///{scratch}/kb.db"
        more = "".join(
            f"{1950 + at % 70},Ann Lee,Bo,{t},Cy Day,90\n" for at, t in enumerate(titles)
        )
        cast = Path("nlg_plugin/demo/cast.csv").read_text(encoding="utf-8") + more
        (scratch / "cast.csv").write_text(cast, encoding="utf-8")
        subprocess.run(
            [*SERVE[:-1], "kb", "load", scratch / "cast.csv", "--db", db],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        ours = [
            *SERVE,
            "--db",
            db,
            "--rules",
            "nlg_plugin/demo/rules.yml",
            "--domain",
            RECORDS / "domain",
            "--warm",
            "600",
            "--port",
        ]
        with started(ours, NLG_PLUGIN_CACHE=str(scratch)) as (*_, cold):
            shapes = len(list((scratch / "wordings").iterdir()))
        port, _, warm = running.enter_context(started(ours, NLG_PLUGIN_CACHE=str(scratch)))
        print(f"  start: {cold:.1f} s cold, wording {shapes} shapes; {warm:.1f} s warm")
        while health(port)["models"] == "loading":
            time.sleep(0.2)

        rasa_port = None
        if RASA_PYTHON.exists():
            rasa = [RASA_PYTHON, "benchmarks/rasa_templates.py", RECORDS / "domain"]
            rasa_port = running.enter_context(started(rasa))[0]
        else:
            print("  Rasa is not installed; run examples/film_bot/run once to compare with it")
        for at, reconnect in enumerate((True, False)):
            print("  a connection each, as Rasa makes" if reconnect else "  one connection")
            requests = {
                "static": (port, [static], "domain"),
                "warm KB": (port, about(short, titles[at::4]), "generator"),
                "question": (port, about(question, titles[at + 2 :: 4]), "generator"),
                **({"Rasa's templates": (rasa_port, [static], None)} if rasa_port else {}),
            }
            posters = {name: poster(*r, reconnect=reconnect) for name, r in requests.items()}
            long_one = {"200 turns": poster(port, [long], "generator", reconnect=reconnect)}
            report(
                medians(posters, ROUNDS) | medians(long_one, ROUNDS // 10),
                ("warm KB", "static"),
                ("question", "static"),
                ("static", "Rasa's templates"),
                ("200 turns", "warm KB"),
            )
        for clients in (1, 16, 64):
            times = asyncio.run(load(port, kb, clients))
            rate = len(times) / LOAD_SECONDS
            p99 = times[len(times) * 99 // 100] * 1000
            print(f"  {clients:2} clients: {rate:5.0f} replies a second, p99 {p99:.1f} ms")
