import json
import random
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.generator import encoding
from nlg_plugin.models.planner.model import Planner
from nlg_plugin.training import corpus
from nlg_plugin.training.corruption import Corrupter
from nlg_plugin.training.public import public_examples
from nlg_plugin.training.specs import read_recipe

BERT = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def schemas(root):
    return corpus.read_schemas(root / "training/frames")


@pytest.fixture(scope="module")
def tokenizer():
    return pretrained(AutoTokenizer, "google/flan-t5-base")


@pytest.fixture
def recipe(root, write):
    Path("frames").mkdir()
    shutil.copy(root / "training/frames/media.jsonl", "frames")

    def recipe(model, base=BERT, more=""):
        settings = f"model: {model}\nbase: {base}\nsteps: 4\nbatch_size: 4\nsave_every: 2\n"
        return write("recipe.yml", f"version: 1\nframes: frames\n{settings}{more}")

    return recipe


def test_a_resumed_run_equals_an_unbroken_one(cli, recipe, monkeypatch):
    cli("train", "planner", recipe("planner"), "--out", "whole")
    loss, calls = Planner.loss, []

    def interrupted(self, batch):
        calls.append(batch)
        if len(calls) == 3:
            raise InterruptedError
        return loss(self, batch)

    monkeypatch.setattr(Planner, "loss", interrupted)
    with pytest.raises(InterruptedError):
        cli("train", "planner", "recipe.yml", "--out", "broken")
    cli("train", "planner", "recipe.yml", "--out", "broken")
    assert len(calls) == 5
    whole, broken = (load_file(f"{name}/weights.safetensors") for name in ("whole", "broken"))
    assert all(torch.equal(whole[name], broken[name]) for name in whole)
    assert any(tensor.any() for name, tensor in whole.items() if "lora_B" in name)
    changed = recipe("planner", more="seed: 1")
    with pytest.raises(AssertionError, match="holds a run with another `seed`"):
        cli("train", "planner", changed, "--out", "whole")


def test_a_users_own_generator_is_trained_and_served(cli, recipe, tokenizer, monkeypatch, drafter):
    config = T5Config(d_model=16, d_ff=16, d_kv=8, num_heads=2, num_layers=1)
    config.decoder_start_token_id = 0
    T5ForConditionalGeneration(config).save_pretrained("tiny")
    tokenizer.save_pretrained("tiny")
    monkeypatch.setenv("NLG_PLUGIN_CACHE", "cache")
    folder = Path(cli("train", "generator", recipe("generator", "tiny")).strip()).resolve()
    reply = json.loads(cli("ask", "Who directed Heat?", "--models", folder, "--json", "--explain"))
    # Four steps teach it nothing, but it can only choose among true sentences.
    assert (reply["source"], reply["text"]) == ("generator", "Michael Mann directed Heat.")


def test_the_judge_trains_on_labelled_mistakes(cli, recipe, root):
    cli(
        "train", "judge", recipe("judge", more=f"labelled: {root}/training/mistakes/labelled.jsonl")
    )
    assert load_file("runs/judge/weights.safetensors")["head.weight"].shape[0] == 2


def test_a_bad_recipe_or_frame_is_named(cli, recipe, write):
    assert "run `train judge`" in cli("train", "planner", recipe("judge"), fails=True)
    assert "did you mean 'seed'" in cli(
        "train", "judge", recipe("judge", more="sed: 1"), fails=True
    )
    write("frames/bad.jsonl", "\n{}")
    assert "bad.jsonl:2: bad record" in cli("train", "judge", recipe("judge"), fails=True)


def test_the_corpus_is_split_by_schema(schemas):
    assert len(schemas) >= 600
    names = [
        {s.table for s in schemas if corpus.split_of(s.table) == split}
        for split in ("train", "dev", "test")
    ]
    assert all(names)
    assert sum(map(len, names)) == len(set().union(*names))


def test_targets_decode_to_the_frames_they_came_from(schemas, tokenizer):
    for _, frame in corpus.examples(schemas[::20], random.Random(0)):
        tokens = encoding.generator_target(tokenizer, frame)
        assert encoding.generator_frame(tokens, frame.plan) == frame


def test_corruption_changes_the_sentence_and_keeps_its_markers(schemas):
    rng = random.Random(0)
    examples = list(corpus.examples(schemas[::20], rng))
    corrupter = Corrupter(examples)
    pairs = [(frame, corrupter.corrupt(content, frame, rng)) for content, frame in examples]
    made = [(true, false) for true, false in pairs if false]
    assert len(made) > len(pairs) / 2
    assert all(false != true and len(set(false.plan)) == len(true.plan) for true, false in made)


def test_the_shipped_recipe_finds_its_public_data(root, public_data):
    shipped = read_recipe(root / "training/generator.yml", "generator")
    examples = public_examples(shipped, random.Random(0))
    assert len(examples) > 1000
    assert {"", "restaurants", "video games"} <= {content.table for content, _ in examples}
