"""A new sentence on the serving engine, against `transformers.generate` with the same weights."""

import random
from pathlib import Path

from benchmarks.timing import medians, report
from nlg_plugin.assembly import load_models
from nlg_plugin.models.adapters import pick_device
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.training.answers import read_answers
from nlg_plugin.wording.drafting import CANDIDATES

ROUNDS = 20


def draw_cases() -> list[tuple[Content, Plan]]:
    answers = random.Random(0).sample(read_answers(Path("training/answers"), "dev"), ROUNDS + 1)
    return [(content, frame.plan) for content, frame in answers]


def run() -> None:
    cases = draw_cases()
    network, drafter = Seq2Seq.load(SHIPPED / "generator").to(pick_device()), load_models(None)
    stock = Generator(network.tokenizer, network)
    times = medians(
        {
            "transformers.generate": lambda at: stock.frames(*cases[at], CANDIDATES),
            "our engine": lambda at: drafter.generator.frames(*cases[at], CANDIDATES),
            "our engine, planner and checks": lambda at: drafter.draft(cases[at][0], None, 1),
        },
        ROUNDS,
    )
    print(f"  on {pick_device()}, beam {CANDIDATES}")
    report(times, *(("transformers.generate", ours) for ours in list(times)[1:]))
