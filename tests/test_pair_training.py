"""Training on pairs of facts and text: the paper's method, on tiny models but for its recipes."""

import gzip
import itertools
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from postgres import free_port
from safetensors.torch import load_file
from torchcrf import CRF
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

import nlg_plugin
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.planner.order_scores import all_orders, order_scores
from nlg_plugin.models.planner.predicate_scores import PredicateScores
from nlg_plugin.models.text_generator import encoding as text_encoding
from nlg_plugin.models.text_generator.network import TextNetwork
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.triples import triple_fact
from nlg_plugin.training import pair_training, reinforce
from nlg_plugin.training.datasets.totto import read_totto
from nlg_plugin.training.specs import read_recipe

TRIPLES = [["Ada", "mentor", "Bo"], ["Bo", "city", "Oslo"]]
TEXTS = ["Ada learnt from Bo, of Oslo.", "In Oslo lives the mentor of Ada, Bo."]
GRAPH = Content(tuple(triple_fact(*triple) for triple in TRIPLES))
TINY = {
    "t5": (
        "google/flan-t5-base",
        {"d_model": 64, "d_ff": 64, "num_layers": 1, "num_decoder_layers": 1},
    ),
    "bart": (
        "facebook/bart-base",
        {
            "d_model": 48,
            "encoder_layers": 1,
            "decoder_layers": 1,
            "encoder_ffn_dim": 64,
            "decoder_ffn_dim": 64,
        },
    ),
    "bert": (
        "sentence-transformers/all-MiniLM-L6-v2",
        {"hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 1},
    ),
}


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bases")
    torch.manual_seed(0)
    for kind, (name, sizes) in TINY.items():
        config = pretrained(AutoConfig, name)
        config.update(sizes)
        architecture = AutoModel if kind == "bert" else AutoModelForSeq2SeqLM
        model = architecture.from_config(config)
        for key, weight in model.named_parameters():
            if "relative_attention_bias" in key:  # or so small a T5 is slow to notice word order
                torch.nn.init.normal_(weight, std=3)
        model.save_pretrained(folder / kind)
        pretrained(AutoTokenizer, name).save_pretrained(folder / kind)
    return folder


@pytest.fixture
def recipe(bases, write, monkeypatch):
    monkeypatch.setenv("NLG_PLUGIN_CACHE", "cache")
    write("p.jsonl", json.dumps({"facts": TRIPLES, "text": TEXTS}))

    def recipe(model, base, **keys):
        usual = {"version": 1, "model": model, "base": str(bases / base), "lora_rank": 0}
        corpus = {} if "totto" in keys else {"pairs": "p.jsonl"}
        return write("r.yml", json.dumps(usual | corpus | {"steps": 4, "save_every": 2} | keys))

    return recipe


def weights(folder):
    return torch.load(f"{folder}/checkpoint.pt")["model"]


@pytest.mark.parametrize("kind", TINY)
def test_a_base_without_its_tokenizer_is_refused(bases, write, kind):
    write("config.json", (bases / kind / "config.json").read_text())
    with pytest.raises(nlg_plugin.NlgError, match="tokenizer's files are missing"):
        pretrained(AutoTokenizer, str(Path.cwd()))


def test_the_inputs_of_a_free_text_generator(bases):
    tokenizer = pretrained(AutoTokenizer, str(bases / "t5"))

    def source(form, content=GRAPH):
        ids = text_encoding.text_input(tokenizer, form, content, (1, 0))
        assert len(ids) <= text_encoding.MAX_SOURCE_TOKENS
        return tokenizer.decode(ids, skip_special_tokens=True)

    assert source("data") == "Ada | mentor | Bo ; Bo | city | Oslo"
    assert source("data_then_plan") == source("data") + " | plan: city ; mentor"
    assert source("data_in_plan_order") == "Bo | city | Oslo ; Ada | mentor | Bo"
    assert source("data_then_plan", Content(GRAPH.facts * 99)).endswith("plan: city ; mentor")
    hostile = Content((triple_fact("</s>", "a | b", "<extra_id_1>"),) * 2)
    assert source("data", hostile).count("|") == 4


@pytest.mark.parametrize("base, rate", [("bart", 0.01), ("t5", 0.005)])
def test_a_trained_generator_words_triples_in_the_order_of_the_plan(cli, recipe, base, rate):
    settings = recipe(
        "generator", base, input="data_in_plan_order", steps=150, learning_rate=rate, save_every=150
    )
    folder = Path(cli("train", "generator", settings).strip()).resolve()
    for plan, text in zip((["mentor", "city"], ["city", "mentor"]), TEXTS, strict=True):
        reply = nlg_plugin.realize(TRIPLES, plan, models=folder)
        assert (reply.text, reply.source, list(reply.plan)) == (text, "generator", plan)
    # It knows no other names, and the checks see that.
    reply = nlg_plugin.realize([["Cy", "mentor", "Di"]], models=folder)
    assert reply.text in ("Cy is mentored by Di.", "Cy's mentor is Di.")
    assert "a value is missing" in reply.explanation[0]
    scored = ("evaluate", "pairs", "--data", "p.jsonl", "--json")
    figures = json.loads(cli(*scored, "--models", folder, "--shuffles", 4, "--save", "out"))
    assert (figures["bleu"], figures["adherence_exact"]) == ({"all": 100}, {"all": 1})
    files = [part for n in "1234" for part in ("--outputs", f"out/outputs{n}.txt")]
    assert json.loads(cli(*scored, *files, "--planned", "out/plans.tsv")) == figures


@pytest.mark.parametrize("keys", [{}, {"crf": False}, {"pair_scores": True}])
def test_a_trained_planner_orders_triples(cli, recipe, write, keys):
    write("p.jsonl", json.dumps({"facts": TRIPLES, "text": TEXTS[1]}))
    settings = recipe("planner", "bert", steps=20, learning_rate=0.02, **keys)
    folder = Path(cli("train", "planner", settings).strip()).resolve()
    scored = (
        "evaluate",
        "pairs",
        "--data",
        "p.jsonl",
        "--plans-only",
        "--json",
        "--models",
        folder,
    )
    assert json.loads(cli(*scored))["plan_accuracy"] == {"all": 1}
    has_crf = any(name.startswith("crf") for name in load_file(folder / "weights.safetensors"))
    assert has_crf == keys.get("crf", True)


def test_predicate_scores_carry_an_order_to_other_names_and_inputs():
    def graph(name, *predicates):
        return Content(tuple(triple_fact(name, p, f"{name} {p}") for p in predicates))

    scores = PredicateScores()
    scores.fit(
        [
            (graph("Ada", "birthPlace", "job", "deathPlace"), (0, 1, 2)),
            (graph("Bo", "deathPlace", "job", "birthPlace"), (2, 1, 0)),
        ]
    )
    best = scores(graph("Cy", "job", "deathPlace", "birthPlace").facts).argmax()
    assert best == all_orders(3)[2, 0, 1]


def test_order_scores_are_the_crfs_plus_those_of_the_pairs():
    torch.manual_seed(0)
    crf = CRF(9, batch_first=True)
    emissions, pairs = torch.randn(1, 4, 9), torch.randn(1, 4, 4, 2)
    expected = []
    for order in all_orders(4):
        chain = crf(emissions, torch.tensor([[order.index(key) + 1 for key in range(4)]]))
        before = sum(pairs[0, a, b, 0] for a, b in itertools.combinations(order, 2))
        expected.append(
            chain + before + sum(pairs[0, a, b, 1] for a, b in itertools.pairwise(order))
        )
    scores = order_scores(emissions, pairs, crf)[0]
    assert torch.allclose(scores.softmax(0), torch.stack(expected).softmax(0), atol=1e-5)


def test_the_reward_is_the_bleu_of_the_text_plus_that_of_the_plan():
    pair = reinforce.Pair(GRAPH, (0, 1), TEXTS[0])
    assert reinforce.reward(pair, TEXTS[0]) == pytest.approx(2)
    assert reinforce.reward(pair, "Bo Oslo") > 1 > reinforce.reward(pair, "Oslo Bo")
    assert reinforce.advantages(torch.tensor([[2.0, 1, 0]])).tolist() == [[1.5, 0, -1.5]]


def test_reinforcement_favours_the_sample_that_keeps_the_plan(bases, monkeypatch):
    network = TextNetwork(Manifest("generator", str(bases / "t5"), 0, input="data_then_plan"))
    samples = [text_encoding.text_target(network.tokenizer, text) for text in TEXTS]
    monkeypatch.setattr(network, "sample", lambda *_: samples)
    source, optimizer = network.source(GRAPH, (1, 0)), torch.optim.SGD(network.parameters(), 1e-3)
    before = network.eval().log_likelihoods([source] * 2, samples)
    reinforce.structure_loss(
        network, [reinforce.Pair(GRAPH, (1, 0), "x")], [source], 2, 9
    ).backward()
    optimizer.step()
    wrong, right = network.log_likelihoods([source] * 2, samples) - before
    assert right > wrong


def test_a_resumed_run_with_dropout_and_sampling_equals_an_unbroken_one(cli, recipe, monkeypatch):
    keys = {"input": "data_then_plan", "dropout": True, "reinforce": {"after": 1}, "lora_rank": 2}
    cli("train", "generator", recipe("generator", "bart", **keys), "--out", "whole")
    loss, calls = pair_training.structure_loss, []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise InterruptedError
        return loss(*arguments)

    monkeypatch.setattr(pair_training, "structure_loss", interrupted)
    with pytest.raises(InterruptedError):
        cli("train", "generator", "r.yml", "--out", "broken")
    cli("train", "generator", "r.yml", "--out", "broken")
    whole, broken = weights("whole"), weights("broken")
    assert len(calls) == 5
    assert all(torch.equal(whole[name], broken[name]) for name in whole)


def test_two_processes_learn_what_one_does(cli, recipe, write):
    rows = "".join(f"N{n},C{n},{['N{0} C{0}', 'C{0} N{0}'][n % 2].format(n)}\n" for n in range(7))
    write("p.csv", "name,city,text\n" + rows)
    # Batches of 3, 3 and 1: neither splits evenly, and the last leaves one process without work.
    cli("train", "planner", recipe("planner", "bert", pairs="p.csv", batch_size=3), "--out", "one")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launch += ["--master-addr", "127.0.0.1", "--master-port", str(free_port())]
    train = ["-m", "nlg_plugin", "train", "planner", "r.yml", "--out", "two", "--device", "cpu"]
    ran = subprocess.run([*launch, *train], capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stdout) == (0, "two\n"), ran.stderr
    one, two = weights("one"), weights("two")
    assert all(
        torch.allclose(one[n], two[n], atol=1e-5) for n in ("head.weight", "crf.transitions")
    )


def test_markers_are_learnt_from_pairs_of_rows_only(cli, recipe, write):
    assert "markers cannot word triples" in cli(
        "train", "generator", recipe("generator", "t5"), fails=True
    )
    write("p.csv", "name,city,text\nAda,Oslo,Ada lives in Oslo.")
    on_bart = recipe("generator", "bart", pairs="p.csv")
    assert "markers need a T5" in cli("train", "generator", on_bart, fails=True)
    cli("train", "generator", recipe("generator", "t5", pairs="p.csv"))
    assert Manifest.read(Path("runs/generator")).input is None


@pytest.mark.parametrize(
    "model, keys, message",
    [
        ("generator", {"input": "plan"}, "unknown input 'plan'"),
        ("generator", {"reinforce": {"after": 1}}, "markers always keep the plan"),
        ("generator", {"webnlg": "."}, "a recipe has one corpus"),
        ("planner", {"input": "data"}, "unknown key 'input'"),
        ("planner", {"hold_out": ["Food"]}, "`hold_out` must name"),
    ],
)
def test_a_bad_recipe(cli, recipe, model, keys, message):
    assert message in cli("train", model, recipe(model, "bert", **keys), fails=True)


def test_tottos_path_on_its_68_examples(cli, recipe, write, public_data):
    files = sorted((public_data / "totto").glob("official_sample*/*.jsonl"))
    packed = (public_data / "totto/plangen_tiny/tiny_raw_totto_dev.jsonl.gz").read_bytes()
    data = write("t.jsonl", b"\n".join([*map(Path.read_bytes, files), gzip.decompress(packed)]))
    entries = read_totto(data)
    assert sum(bool(pair_training.usable_pairs(entry)) for entry in entries) == len(entries) == 68
    cli("train", "planner", recipe("planner", "bert", totto="t.jsonl"))
    keys = {"input": "data_then_plan", "batch_size": 2, "reinforce": {"after": 3}}
    cli("train", "generator", recipe("generator", "t5", totto="t.jsonl", **keys))
    options = ("--models", Path("runs").resolve(), "--beam", 1, "--every", 4, "--json")
    figures = json.loads(cli("evaluate", "totto", "--data", data, *options))
    assert (figures["inputs"], figures["reference_plans"]) == (17, "delexicalized")
    assert figures["bleu"]["all"] < 5 < figures["plan_bleu_2"]["all"]


@pytest.mark.full_size
@pytest.mark.parametrize("model", ["planner", "generator"])
def test_the_papers_recipes_run(root, public_data, model):
    paper = read_recipe(root / f"training/paper/webnlg_{model}.yml", model)
    assert (paper.batch_size, paper.rate(0), paper.rate(9999), paper.lora_rank) == (
        64,
        2e-5,
        2e-5,
        0,
    )
    short = replace(paper, steps=2, batch_size=2)
    if model == "generator":
        assert (paper.base, paper.reinforce.after, paper.steps) == (
            "facebook/bart-base",
            10**4,
            15000,
        )
        short = replace(short, reinforce=replace(paper.reinforce, after=1))
    pair_training.train(short, Path("out"))
    base = pretrained(AutoModel, paper.base).state_dict()
    name = next(name for name in reversed(base) if "layer" in name and base[name].dim() == 2)
    [trained] = (tensor for key, tensor in weights("out").items() if key.endswith(name))
    assert 0 < (trained - base[name]).abs().max() < 1e-3
