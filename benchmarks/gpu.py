"""New sentences on CUDA, alone and at once, against `transformers.generate` in bf16."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
import transformers

from benchmarks.random_models import write_random_models
from benchmarks.sentence import ROUNDS, draw_cases
from benchmarks.timing import medians, report
from nlg_plugin.models.generator import graphed_decoder
from nlg_plugin.models.generator import network as seq2seq
from nlg_plugin.models.generator.batching import BATCH
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.wording.drafting import CANDIDATES

STEPS = 16  # about a real sentence's; random weights would never stop


def run() -> None:
    if not torch.cuda.is_available():
        print("  there is no GPU")
        return
    graphed_decoder.MAX_OUTPUT_TOKENS = seq2seq.MAX_OUTPUT_TOKENS = STEPS
    cases = draw_cases()
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_random_models(Path(scratch)) / "generator"
        network = seq2seq.Seq2Seq.load(folder).to("cuda", torch.bfloat16)
        stock, ours = Generator(network.tokenizer, network), Generator.load(folder)
    for case in cases:  # each width of input is recorded once
        ours.frames(*case, CANDIDATES)
    with ThreadPoolExecutor(BATCH) as pool:

        def at_once(at: int) -> None:
            some = (cases * 2)[at % len(cases) :][:BATCH]
            list(pool.map(lambda case: ours.frames(*case, CANDIDATES), some))

        rivals = {
            "transformers.generate": lambda at: stock.frames(*cases[at], CANDIDATES),
            "our engine": lambda at: ours.frames(*cases[at], CANDIDATES),
            f"our engine, {BATCH} at once": at_once,
        }
        times = medians(rivals, ROUNDS)
    print(f"  {torch.cuda.get_device_name()}, torch {torch.__version__}")
    print(f"  transformers {transformers.__version__}, beam {CANDIDATES}, {STEPS} steps")
    report(times, ("transformers.generate", "our engine"), (list(times)[2], "our engine"))
    print(f"  peak GPU memory, both models: {torch.cuda.max_memory_allocated() / 1e6:.0f} MB")
