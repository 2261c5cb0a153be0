"""A new sentence against `transformers.generate`, and the time to draft a table's words."""

import os
import random
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks.timing import medians, report
from nlg_plugin.assembly import load_models
from nlg_plugin.models.adapters import pick_device
from nlg_plugin.models.folder import CACHE_VARIABLE, SHIPPED, cache_folder
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.phrases.model import PhraseModel
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.training.answers import read_answers
from nlg_plugin.training.phrases import read_tables
from nlg_plugin.wording.request import request_for

ROUNDS, BEAM, COLUMNS = 20, 8, 15


def draw_cases() -> list[tuple[Content, Plan]]:
    """Of three facts or more, since two often leave the models nothing to choose."""
    answers = [a for a in read_answers(Path("training/answers"), "dev") if len(a[0].facts) > 2]
    return [(content, f.plan) for content, f in random.Random(0).sample(answers, ROUNDS + 1)]


def run() -> None:
    cases = draw_cases()
    network, drafter = Seq2Seq.load(SHIPPED / "generator").to(pick_device()), load_models(None)
    stock = Generator(network.tokenizer, network)
    requests = [request_for(content, None) for content, _ in cases]
    for request in requests:  # which happens once a table, and is timed below
        drafter.words(request.sample, request.words, request.sheet)
    rivals = {
        "transformers.generate": lambda at: stock.frames(*cases[at], BEAM),
        "plan, grammar and the generator's choice": lambda at: drafter.draft(requests[at]),
    }
    times = medians(rivals, ROUNDS)
    print(f"  on {pick_device()}, beam {BEAM}")
    report(times, tuple(times))
    _time_a_table()


def _time_a_table() -> None:
    tables = read_tables(Path("training/phrases"), "dev")
    row = dict([(c.header, c.cell) for table in tables for c in table.columns][:COLUMNS])
    with tempfile.TemporaryDirectory() as scratch:
        for converted in cache_folder().glob("phrases-int8-*"):
            Path(scratch, converted.name).symlink_to(converted)
        with mock.patch.dict(os.environ, {CACHE_VARIABLE: scratch}):
            started = time.perf_counter()
            PhraseModel(SHIPPED / "phrases").drawn(Sheet.of(TableHints("t"), list(row), [row]))
    print(f"  drafting a table of {len(row)} columns: {time.perf_counter() - started:.1f} s")
