"""The CUDA path, on the shipped architectures with random base weights."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from starlette.testclient import TestClient

from benchmarks.random_models import write_random_models
from nlg_plugin.assembly import load_models
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.judge.model import Judge
from nlg_plugin.models.reader.network import ReaderNetwork
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.server.app import create_app
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

HINTS = TableHints("films")
ROWS = [
    {"title": "Heat " * n, "director": "Michael Mann", "year": str(1990 + n)} for n in range(1, 13)
]
CONTENTS = [HINTS.content(HINTS.facts(row), "title", "director", "first") for row in ROWS]
PLAN = (1, 0, 2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_random_models(tmp_path_factory.mktemp("random"))


def test_the_models_agree_with_the_cpu(folder):
    drafter, content = load_models(folder), CONTENTS[0]
    planner, scorer = drafter.planner, Judge.load(folder / "judge").scorer
    assert planner.head.weight.is_cuda and scorer.head.weight.is_cuda
    assert planner.plans(content, PLAN, 2) == copy.deepcopy(planner).cpu().plans(content, PLAN, 2)
    frames = [Frame(("", " directed ", " in ", "."), PLAN)]
    on_cpu = copy.deepcopy(scorer).cpu().logits([(content, frames[0])])
    assert torch.allclose(scorer.logits([(content, frames[0])]).cpu(), on_cpu, atol=1e-3)
    network = Seq2Seq.load(folder / "generator")
    expected = Generator(network.tokenizer, network).scores(content, frames)
    assert drafter.generator.scores(content, frames) == pytest.approx(expected, rel=0.1)


def test_the_reader_agrees_with_the_cpu(folder):
    network, words = ReaderNetwork.load(folder / "reader"), [["who", "directed", "Heat"]]
    with torch.no_grad():
        on_cpu = network.reading.words(words)
        on_gpu = network.cuda().reading.words(words)
    assert on_gpu.is_cuda and torch.allclose(on_gpu.cpu(), on_cpu, atol=1e-2)


def test_the_server_runs_every_model_that_writes(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("NLG_PLUGIN_CACHE", str(tmp_path))
    client = TestClient(
        create_app(Service(Settings(models=folder, deadline=100, uses_reader=False)))
    )

    def ask(question):
        body = {"response": "utter_kb", "tracker": {"latest_message": {"text": question}}}
        return client.post("/nlg", json=body).json()

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(ask, ["Who directed Heat?", "When did Alien come out?"] * 3))
    assert [reply["nlg"]["source"] for reply in replies] == ["generator"] * 6
    assert "Michael Mann" in replies[0]["text"]
    assert client.get("/health").json()["models"] == "ready"


def test_a_generator_trains_with_reinforcement_and_is_scored(folder, cli, write):
    pair = {"facts": [["Ada", "mentor", "Bo"], ["Bo", "city", "Oslo"]], "text": "Ada, Bo, Oslo."}
    write("pairs.jsonl", json.dumps(pair))
    recipe = {"version": 1, "model": "generator", "base": str(folder / "bases/generator")}
    recipe |= {"pairs": "pairs.jsonl", "input": "data_then_plan", "steps": 3}
    cli("train", "generator", write("r.yml", json.dumps(recipe | {"reinforce": {"after": 1}})))
    tensors = load_file("runs/generator/weights.safetensors")
    assert all(tensor.isfinite().all() for tensor in tensors.values())
    assert any(tensor.any() for name, tensor in tensors.items() if "lora_B" in name)
    for kind in ("planner", "judge"):
        Path("runs", kind).symlink_to(folder / kind)
    scored = ("--data", "pairs.jsonl", "--models", Path("runs").resolve(), "--json")
    assert json.loads(cli("evaluate", "pairs", *scored))["inputs"] == 1
