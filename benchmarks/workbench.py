"""The workbench's processor time with 200 tables or 500 columns, against a table of 10."""

import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from starlette.testclient import TestClient

from benchmarks.timing import medians, report
from nlg_plugin.workbench.app import create_app
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.project import Project

ROWS, ROUNDS = 100, 3
SIZES = {"10 columns": (1, 10), "200 tables": (200, 10), "500 columns": (1, 500)}
TABLE = "table_0"
QUESTION = {"user": "What is the measure 3 of Thing 4?", "response": "utter_answer"}

Call = Callable[..., dict]


def opened(folder: Path, tables: int, columns: int) -> Call:
    """One rule answers from every table."""
    folder.mkdir()
    url, chance = f"sqlite:///{folder / 'nlg.db'}", random.Random(0)
    names = [f"table_{at}" for at in range(tables)]
    measures = ", ".join(f"measure_{at} INTEGER" for at in range(1, columns))
    rows = [(f"Thing {at}", *chance.choices(range(1000), k=columns - 1)) for at in range(ROWS)]
    with closing(sqlite3.connect(folder / "nlg.db")) as db, db:
        db.execute("BEGIN")
        for name in names:
            db.execute(f"CREATE TABLE {name} (name TEXT, {measures})")
            db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * columns)})", rows)
    rules = folder / "rules.yml"
    rules.write_text(f"rules:\n  - {{response: utter_answer, tables: [{', '.join(names)}]}}\n")
    bench = Bench(Project.of(url, rules, None), use_models=False)
    client = TestClient(create_app(bench), "http://127.0.0.1")

    def call(job: str, **arguments: object) -> dict:
        response = client.post(
            f"/api/{job}", json=arguments, headers={"X-Revision": bench.revision}
        )
        return response.raise_for_status().json()

    call("overview")
    return call


def first_visits(call: Call) -> dict[str, float]:
    """Milliseconds, each taken once. The first table's phrases are then all approved."""
    visits = {
        "first Start": lambda: call("describe", table=TABLE),
        "first Fix": lambda: call("phrases", table=TABLE),
        "first Keep": lambda: call("readiness"),
        "first question": lambda: call("say", events=[], steps=[QUESTION]),
    }
    times = {}
    for name, visit in visits.items():
        started = time.process_time()
        visit()
        times[name] = (time.process_time() - started) * 1000
    call("approve_all", table=TABLE, digest=call("phrases", table=TABLE)["digest"])
    return times


def jobs(call: Call) -> dict[str, Callable[[int], object]]:
    """Each is all that the page asks for it."""
    line = {"table": TABLE, "id": "column 0 measure_1", "label": "measure 1"}

    def save(at: int) -> None:
        call("save_line", **line, text=f"{{it}} scored {{}} in round {at}.", approved=True)
        call("phrases", table=TABLE)

    def hide(at: int) -> None:
        call("hide", table=TABLE, column="measure_2", hidden=bool(at % 2))
        call("phrases", table=TABLE)

    return {
        "open Start": lambda _: (call("overview"), call("describe", table=TABLE)),
        "open Fix": lambda _: (call("overview"), call("phrases", table=TABLE)),
        "open Keep": lambda _: (call("overview"), call("readiness")),
        "ask a question": lambda _: call("say", events=[], steps=[QUESTION]),
        "live samples": lambda at: call("sample", **line, text=f"{{it}} has {{}} of {at}."),
        "save a phrase": save,
        "hide a column": hide,
    }


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        first_visits(opened(Path(scratch) / "imports", 1, 5))
        calls = {name: opened(Path(scratch) / name, *size) for name, size in SIZES.items()}
        firsts = {size: first_visits(call) for size, call in calls.items()}
        for visit in firsts["10 columns"]:
            compare({f"{visit}, {size}": each[visit] for size, each in firsts.items()})
        sized = {size: jobs(call) for size, call in calls.items()}
        for job in sized["10 columns"]:
            rivals = {f"{job}, {size}": each[job] for size, each in sized.items()}
            compare(medians(rivals, ROUNDS, time.process_time))


def compare(times: dict[str, float]) -> None:
    small, *large = times
    report(times, *((name, small) for name in large))
