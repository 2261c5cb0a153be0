"""Questions that the trained reader reads, over HTTP: narrow and wide tables, small and large."""

import csv
import gzip
import itertools
import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.server import SERVE, made_up_titles, poster, started
from benchmarks.timing import medians, report
from nlg_plugin.training.schedule import public_data

ROUNDS = 200

_MEASURES = "price weight height width depth speed rating range power volume age".split()
_QUALIFIERS = (
    "front rear upper lower inner outer summer winter spring autumn morning evening north south "
    "east west first second third final gross net peak idle rated tested listed planned actual "
    "daily weekly monthly yearly urban rural indoor outdoor wet dry hot cold new used spare main"
).split()


def products(width: int, names: Sequence[str]) -> list[list[object]]:
    """One column in five holds words."""
    qualified = (f"{a} {b}" for b in _MEASURES for a in _QUALIFIERS)
    headers, rng = [*itertools.islice([*_MEASURES, *qualified], width - 1)], random.Random(0)
    rows: list[list[object]] = [
        [name, *(rng.choice(_QUALIFIERS) if at % 5 == 4 else rng.randrange(1, 900)
                 for at in range(len(headers)))]
        for name in names
    ]  # fmt: skip
    return [["name", *headers], *rows]


def bodies(table: str, questions: Iterable[str]) -> list[bytes]:
    trackers = ({"latest_message": {"text": question}} for question in questions)
    return [json.dumps({"response": f"utter_{table}", "tracker": t}).encode() for t in trackers]


def run() -> None:
    with gzip.open(public_data() / "tables/cities_large.csv.gz", "rt", encoding="utf-8") as file:
        header, *cities = csv.reader(file)
    words = Counter(word for city, *_ in cities for word in city.split())
    few, names = random.Random(0).sample(cities, 1000), made_up_titles(ROUNDS + 1)
    lasts = (city.split()[-1] for city, *_ in few if " " in city)
    parts = [word for word in lasts if words[word] == 1 and word.isalpha() and len(word) > 5]
    tables = {"narrow": products(15, names), "wide": products(500, names)}
    tables |= {"towns": [header, *few], "cities": [header, *cities]}
    priced = [f"how much does the {name} cost" for name in names]
    peopled = [f"what is the population of {part}" for part in parts]
    with tempfile.TemporaryDirectory() as scratch:
        folder, db = Path(scratch), f"sqlite:///{scratch}/kb.db"
        for name, rows in tables.items():
            with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
            load = [*SERVE[:-1], "kb", "load", folder / f"{name}.csv", "--db", db]
            subprocess.run(load, check=True, capture_output=True)
        rules = [{"response": f"utter_{name}", "table": name} for name in tables]
        (folder / "rules.yml").write_text(json.dumps({"rules": rules}))
        (folder / "domain.yml").write_text("responses: {utter_static: [{text: Hello.}]}")
        files = ["--db", db, "--rules", folder / "rules.yml", "--domain", folder / "domain.yml"]
        # A warm wording is only looked up, so the models that write are left out.
        with started([*SERVE, *files, "--approved-only", "--warm", "600", "--port"]) as (port, *_):
            rivals = {
                label: poster(port, bodies(table, questions), source, reconnect=True)
                for label, table, questions, source in (
                    ("static", "static", priced, "domain"),
                    ("15 columns", "narrow", priced, "plain"),
                    ("1,000 rows", "towns", peopled, "plain"),
                    ("500 columns", "wide", [f"{q}?" for q in priced], "plain"),
                    ("155,210 rows", "cities", [f"{q}?" for q in peopled], "plain"),
                )
            }
            ratios = ("15 columns", "static"), ("500 columns", "15 columns")
            report(medians(rivals, ROUNDS), *ratios, ("155,210 rows", "1,000 rows"))
