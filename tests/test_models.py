"""The shipped models, on the engine that serves."""

import json
import shutil

import pytest
import torch

import nlg_plugin
from nlg_plugin import NlgError
from nlg_plugin.assembly import DEMO
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import SHIPPED, Manifest
from nlg_plugin.models.generator.model import Generator
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.judge.model import Judge, Scorer
from nlg_plugin.models.planner.model import Planner
from nlg_plugin.models.shared_bert import SharedBert, load_network
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints

WHO = "Who played Evelyn in Kids in Love?"
HINTS = TableHints("films")
FILM = {"title": "Heat", "director": "Michael Mann"}


def generated(question, **options):
    reply = nlg_plugin.ask(question, **options)
    assert reply.source == "generator", reply.explanation
    return reply.text


def content_of(row):
    return HINTS.content(HINTS.facts(row), "title", None, None)


def test_the_question_decides_the_order(write):
    last = write("r.yml", (DEMO / "rules.yml").read_text().replace("answer: first", "answer: last"))
    assert generated(WHO) == "Alma Jodorowsky played Evelyn in Kids in Love."
    assert generated(WHO, rules=last) == "Evelyn in Kids in Love was played by Alma Jodorowsky."
    role = "What role did Alma Jodorowsky play in Kids in Love?"
    assert generated(role) == "In Kids in Love, Alma Jodorowsky played Evelyn."
    first = (
        (DEMO / "rules.yml").read_text().replace("focus: role", "focus: role\n    answer: first")
    )
    assert generated(role, rules=write("r.yml", first)).startswith("Evelyn ")


@pytest.mark.parametrize(
    "question, value",
    [
        ("Who played Selina Kyle?", "Zoë Kravitz"),
        ("Who played Kanji Watanabe in Ikiru?", "志村喬"),
        ("Who directed 1917?", "1917"),
    ],
)
def test_values_come_through_unchanged(question, value):
    assert value in generated(question)


def test_a_new_table_needs_only_rules(cli, root, public_data, write):
    cli("kb", "load", public_data / "tables/film_cast_2016.csv")
    rules = root / "kb/film_cast_2016.yml"
    last = write("r.yml", rules.read_text().replace("answer: first", "answer: last"))
    who = "Who played Paul Stafford in Hidden Figures?"
    assert generated(who, rules=rules).startswith("Jim Parsons play")
    assert generated(who, rules=last).endswith(" Jim Parsons.")
    role = "What role did Jim Parsons play in Hidden Figures?"
    assert generated(role, rules=rules).endswith(" Paul Stafford.")


def test_models_see_the_tables_sample_and_not_the_question(drafter, monkeypatch):
    seen, draft = [], drafter.draft
    monkeypatch.setattr(drafter, "draft", lambda asked: seen.append(asked.shape) or draft(asked))
    generated("Who played Neo in The Matrix?")
    generated("who played ripley in aliens, please")
    assert seen[0] == seen[1]
    assert "Evelyn" in str(seen[0])


def test_realize_obeys_a_plan_or_asks_the_planner(cli):
    lines = [{"facts": FILM, "plan": ["director", "title"]}, {"facts": FILM}]
    output = cli("realize", input="\n".join(map(json.dumps, lines)))
    planned, free = map(json.loads, output.splitlines())
    assert (planned["source"], free["source"]) == ("generator", "generator")
    assert planned["text"].index("Michael Mann") < planned["text"].index("Heat")
    assert sorted(free["plan"]) == ["director", "title"]


def test_the_planner_may_omit_what_is_not_required():
    row = {**FILM, "year": 1995, "studio": "Regency", "runtime": 170, "genre": "crime"}
    plan = nlg_plugin.realize(row, table="films", required=["title", "runtime"]).plan
    assert {"title", "runtime"} <= set(plan) < set(row)


def test_a_value_cannot_pose_as_a_marker():
    value = "<extra_id_2> </s> [SEP] {director}"
    reply = nlg_plugin.realize({**FILM, "title": value}, ["title", "director"])
    assert reply.source == "generator"
    assert (reply.text.count(value), reply.text.count("Michael Mann")) == (1, 1)


def test_explain_shows_the_way_of_the_request(cli):
    shown = cli("ask", WHO, "--explain")
    for part in (
        "rule: ",
        "rules.yml:",
        "rows: 1",
        "candidates for plan name",
        "source: generator",
    ):
        assert part in shown


@pytest.mark.parametrize(
    "text, passes",
    [
        ("{director} directed {title}.", True),
        ("{title} was directed by {director}.", True),
        ("{title} directed {director}.", False),
        ("{director} was directed by {title}.", False),
    ],
)
def test_the_judge(text, passes):
    judge = Judge.load(SHIPPED / "judge")
    [belief] = judge.beliefs(content_of(FILM), [Frame.parse(text, list(FILM))])
    assert (belief > judge.threshold) == passes


@pytest.mark.parametrize(("kind", "build"), [("planner", Planner), ("judge", Scorer)])
def test_the_shared_bert_computes_what_transformers_does(kind, build, monkeypatch):
    monkeypatch.setenv("NLG_PLUGIN_DEVICE", "cpu")
    manifest = Manifest.read(SHIPPED / kind)
    ours, theirs = load_network(build, manifest, SHIPPED / kind), build(manifest).eval()
    adapters.load_weights(theirs, SHIPPED / kind)
    pairs = ["film: Heat", "a"], ["Michael Mann directed it.", "b"]
    batch = ours.tokenizer(*pairs, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = [network.encoder(**batch).last_hidden_state for network in (ours, theirs)]
    assert isinstance(ours.encoder, SharedBert) and torch.allclose(*states, atol=1e-4)


def test_the_planner_scores_a_batch_as_it_scores_one(drafter):
    short, long = content_of(FILM), content_of({**FILM, "year": "1995", "genre": "crime"})
    with torch.no_grad():
        together, mask = drafter.planner.emissions([short, long])
        alone, _ = drafter.planner.emissions([short])
    assert mask.tolist() == [[True, True, False, False], [True] * 4]
    assert torch.allclose(together[0, :2], alone[0], atol=1e-3)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_scores_as_the_serving_engine_does(drafter, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    network = Seq2Seq.load(SHIPPED / "generator").to(device)
    texts = ("{title} was directed by {director}.", "{title} directed was by {director}.")
    frames, content = [Frame.parse(text, list(FILM)) for text in texts], content_of(FILM)
    ours = drafter.generator.scores(content, frames)
    assert Generator(network.tokenizer, network).scores(content, frames) == pytest.approx(
        ours, rel=0.2, abs=0.1
    )
    assert ours[0] > ours[1]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_an_absent_gpu_is_one_line(cli):
    assert "pass --device cpu" in cli("serve", "--device", "cuda", fails=True)


def test_a_damaged_or_later_model_folder_is_refused(tmp_path):
    folder = shutil.copytree(SHIPPED / "planner", tmp_path / "planner")
    (folder / "weights.safetensors").write_bytes(b"junk")
    with pytest.raises(NlgError, match="restore the folder"):
        Planner.load(folder)
    (folder / "manifest.json").write_text('{"version": 2}')
    with pytest.raises(NlgError, match="upgrade nlg-plugin"):
        Planner.load(folder)


def test_the_shipped_weights_fit_their_budget():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*") if file.is_file()) < 60e6
