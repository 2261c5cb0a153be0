"""The generator's choice among three sentences on CUDA, against `transformers.generate` in bf16."""

import tempfile
from pathlib import Path

import torch
import transformers

from benchmarks.random_models import write_random_models
from benchmarks.sentence import BEAM, ROUNDS, draw_cases
from benchmarks.timing import medians, report
from nlg_plugin.models.generator import network as seq2seq
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.profile.words import NO_WORDS
from nlg_plugin.wording.composing import compose

STEPS = 16  # about a real sentence's; random weights would never stop


def run() -> None:
    if not torch.cuda.is_available():
        print("  there is no GPU")
        return
    seq2seq.MAX_OUTPUT_TOKENS = STEPS
    cases = draw_cases()
    frames = [(compose(content, NO_WORDS, plan, False).frames * 3)[:3] for content, plan in cases]
    with tempfile.TemporaryDirectory() as scratch:
        generator = Generator.load(write_random_models(Path(scratch)) / "generator")
    rivals = {
        "transformers.generate": lambda at: generator.frames(*cases[at], BEAM),
        "the generator's choice": lambda at: generator.scores(cases[at][0], frames[at]),
    }
    times = medians(rivals, ROUNDS)
    print(f"  {torch.cuda.get_device_name()}, torch {torch.__version__}")
    print(f"  transformers {transformers.__version__}, beam {BEAM}, {STEPS} steps")
    report(times, tuple(times))
    print(f"  peak GPU memory: {torch.cuda.max_memory_allocated() / 1e6:.0f} MB")
