"""The peak memory of a server with every model, and of its child processes. Linux only."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.questions import bodies, products
from benchmarks.server import SERVE, made_up_titles, poster, started

KEYWORD_RULE = """\
  - {response: utter_by, table: cast, where: {title: movie},
     keywords: ["{title}", direct, "{director}"]}
"""


def children(pid: int) -> Iterator[int]:
    for listed in Path(f"/proc/{pid}/task").glob("*/children"):
        yield from map(int, listed.read_text().split())


def megabytes(pid: int, field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) // 1000 if found else 0


class Peaks:
    """Of the server that this process has started, since the last report."""

    def __init__(self) -> None:
        self.child = self.together = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def report(self, state: str, server: int) -> None:
        own = megabytes(server, "VmHWM")
        print(f"  {state}: {own} MB; a child {self.child}; together {self.together}", flush=True)
        self.child = self.together = 0
        Path(f"/proc/{server}/clear_refs").write_text("5")  # resets its peak

    def _watch(self) -> None:
        while True:
            time.sleep(0.1)
            with suppress(OSError):
                for server in children(os.getpid()):
                    # Until it has run its own program, a child shows its parent's memory.
                    own = Path(f"/proc/{server}/cmdline").read_bytes()
                    jobs = [
                        c
                        for c in children(server)
                        if Path(f"/proc/{c}/cmdline").read_bytes() != own
                    ]
                    self.child = max([self.child, *(megabytes(job, "VmHWM") for job in jobs)])
                    now = sum(megabytes(pid, "VmRSS") for pid in (server, *jobs))
                    self.together = max(self.together, now)


def ask(port: int, table: str, questions: list[str]) -> None:
    post = poster(port, bodies(table, questions), "generator", reconnect=True)
    for at in range(len(questions)):
        post(at)


def run() -> None:
    if sys.platform != "linux":
        print("  memory is measured on Linux only")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, db, names = Path(scratch), f"sqlite:///{scratch}/kb.db", made_up_titles(200)
        rows = (",".join(map(str, row)) for row in products(15, names))
        (folder / "products.csv").write_text("\n".join(rows), encoding="utf-8")
        for file in ("nlg_plugin/demo/cast.csv", folder / "products.csv"):
            load = [*SERVE[:-1], "kb", "load", file, "--db", db]
            subprocess.run(load, check=True, capture_output=True)
        rules = Path("nlg_plugin/demo/rules.yml").read_text(encoding="utf-8") + KEYWORD_RULE
        (folder / "rules.yml").write_text(rules, encoding="utf-8")
        serve = [*SERVE, "--db", db, "--rules", folder / "rules.yml", "--warm", "1200"]
        peaks, cache = Peaks(), folder / "cache"
        with started([*serve, "--deadline", "60", "--port"], NLG_PLUGIN_CACHE=str(cache)) as (
            port,
            pid,
            _,
        ):
            peaks.report("a first start, which converts the models", pid)
            ask(port, "kb", ["Who directed Heat?", "Tell me about Alien"] * 100)
            peaks.report("200 questions", pid)
            worded = len([*(cache / "wordings").iterdir()])
            rules += "  - {response: utter_products, table: products}\n"
            (folder / "rules.yml").write_text(rules, encoding="utf-8")
            while len([*(cache / "wordings").iterdir()]) == worded:
                time.sleep(0.5)
            ask(port, "products", [f"what is the price of {name}" for name in names])
            peaks.report("a new table of 15 columns, drafted while serving", pid)
