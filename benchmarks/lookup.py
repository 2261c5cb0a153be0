"""Look-ups in GeoNames' cities against the same in 1,000 of its rows, and loading ten times it."""

import csv
import gzip
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import medians, report
from nlg_plugin.assembly import build_pipeline, open_knowledge
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.training.schedule import public_data

ROUNDS = 200


def load(rows: list[list[str]], copies: int, name: str, folder: Path) -> None:
    """Copies after the first get a made-up syllable, so that their names are new."""
    header, *cities = rows
    endings = ["", *(" " + "".join(pair) for pair in itertools.product("bkm", "aou"))][:copies]
    with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        renamed = ([city + ending, *rest] for ending in endings for city, *rest in cities)
        csv.writer(file).writerows(itertools.chain([header], renamed))
    # A process's peak includes its parent's at the fork, so the load is a grandchild.
    command = [sys.executable, "-m", "nlg_plugin", "kb", "load", f"{name}.csv"]
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    began = time.perf_counter()
    output = subprocess.run(
        [sys.executable, "-c", measure, *command], cwd=folder, check=True, capture_output=True
    )
    seconds = time.perf_counter() - began
    megabytes = int(output.stdout.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"  load {len(cities) * copies:,} rows: {seconds:.1f} s, {megabytes:.0f} MB",
        flush=True,
    )


def resident_megabytes() -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1000


def run() -> None:
    with gzip.open(public_data() / "tables/cities_large.csv.gz", "rt", encoding="utf-8") as file:
        header, *cities = csv.reader(file)
    rng, counts = random.Random(0), Counter(city[0] for city in cities)
    few = rng.sample(cities, 1000)
    names = [city for city, *_ in few if counts[city] == 1 and city.isalpha() and len(city) > 5]
    typos = [name[:2] + name[3] + name[2] + name[4:] for name in names if name[2] != name[3]]
    with tempfile.TemporaryDirectory() as scratch:
        folder, tables = (
            Path(scratch),
            {"small": (few, 1), "large": (cities, 1), "tenfold": (cities, 10)},
        )
        for name, (rows, copies) in tables.items():
            load([header, *rows], copies, name, folder)
        rules = [
            f"{{response: {t}, table: {t}, where: {{city: city}}, focus: population}}"
            for t in tables
        ]
        (folder / "rules.yml").write_text(f"rules: [{', '.join(rules)}]")
        pipeline = build_pipeline(
            open_knowledge(f"sqlite:///{folder}/nlg.db", folder / "rules.yml"), use_models=False
        )
        answered: Counter[str] = Counter()

        def asker(table: str, kind: str, values: list[str]) -> Callable[[int], None]:
            def ask(at: int) -> None:
                reply = pipeline.respond(Turn(table, entities={"city": [values[at]]}))
                answered[f"{kind}, {table}"] += bool(reply["nlg"]["rows"])

            return ask

        for table in tables:
            began, before = time.perf_counter(), resident_megabytes()
            asker(table, "first", typos)(0)
            grown = resident_megabytes() - before
            print(f"  first typo, {table}: {time.perf_counter() - began:.1f} s, {grown:+.0f} MB")
        kinds = {"exact": names, "misspelt": typos}
        times = {}
        for kind, values in kinds.items():
            times |= medians({f"{kind}, {t}": asker(t, kind, values) for t in tables}, ROUNDS)
        report(
            times, *((f"{kind}, {t}", f"{kind}, small") for kind in kinds for t in list(tables)[1:])
        )
        print(
            "  answered:",
            ", ".join(f"{name} {answered[name] / (ROUNDS + 1):.0%}" for name in times),
        )
