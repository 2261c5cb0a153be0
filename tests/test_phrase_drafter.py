"""The model that drafts phrases, and the checks on what it writes."""

import json
import random

import pytest
import torch
from bots import bot_with
from ruamel.yaml import YAML
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from nlg_plugin import assembly
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.phrases.encoding import Sampled, Wording
from nlg_plugin.models.phrases.network import Lesson, PhraseNetwork
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.training import phrases
from nlg_plugin.wording.phrase_checks import refusal


@pytest.mark.parametrize(
    "header, says, reason",
    [
        ("length", "{it} is {} metres long.", "adds the unit"),
        ("price", "{it} costs ${}.", "adds the unit"),
        ("length_km", "{it} is {} km long.", None),
        ("age", "{it} is {} years old.", None),
        ("hp_rpm", "{it} has {} horsepower.", "drops 'rpm'"),
        ("hp_rpm", "{it} has peak power at {} rpm.", None),
        ("rating", "{it} is rated {} out of 5.", "adds '5'"),
        ("sold", "{it} is sold.|{it} is not sold.", "another kind"),
    ],
)
def test_what_a_draft_may_not_do(header, says, reason):
    found = refusal(Phrase.parse([says]), Sampled(header, "number", "5"), [header, "hp"])
    assert reason in found if reason else found is None


class Scripted:
    threshold = 0.2

    def __init__(self):
        self.seen = []

    def rows(self, table, columns):
        self.seen += columns
        return [("order", "the {city} order"), ("order", "order {ref}")]

    def wordings(self, table, columns, at):
        belief = 0.1 if columns[at].header == "colour" else 0.9
        return [(Wording("place", ("{it} goes to {}.",)), belief)]


def test_a_draft_is_offered_once_if_trusted_and_the_model_sees_nothing_private(
    cli, write, monkeypatch
):
    rows = "A1,ann,red,Oslo,Norway,x1\nA2,bob,blue,Oslo,Norway,x2\n"
    cli("kb", "load", write("orders.csv", "ref,customer,colour,city,country,token\n" + rows))
    model, rules = Scripted(), write("r.yml", "tables: {orders: {owner: {customer: c}}}")
    monkeypatch.setattr(assembly, "load_phrase_model", lambda _: model)
    hints = YAML(typ="safe").load(cli("profile", "--rules", rules))["tables"]["orders"]
    assert hints["name"] == "order {ref}"
    assert [column for column, hint in hints["columns"].items() if "says" in hint] == ["city"]
    assert [column.header for column in model.seen] == ["ref", "colour", "city", "country"]
    assert not any(column.cell in rows for column in model.seen)


def test_the_shipped_model_drafts_phrases_that_are_then_served(cli, write):
    cli(
        "kb",
        "load",
        write("books.csv", "title,author,pages\nEmma,Jane Austen,474\nUlysses,James Joyce,730\n"),
    )
    rules = write(
        "r.yml", "rules:\n  - {response: a, table: books, plan: [title, author, pages]}\n"
    )
    cli("profile", "--rules", rules, "--write")
    reply = bot_with(rules.read_text()).say("Emma", "a")
    assert reply["text"] == "Emma was written by Jane Austen and has 474 pages."
    assert reply["nlg"]["source"] == "template"


def test_training_and_packed_answers_equal_single_ones(cli, write, root, tmp_path):
    tokenizer = pretrained(AutoTokenizer, "google/flan-t5-base")
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained("t5")
    tokenizer.save_pretrained("t5")
    tables = root / "training/phrases/business.jsonl"
    recipe = {"version": 1, "model": "phrases", "base": "t5", "tables": str(tables), "steps": 2}
    cli("train", "phrases", write("r.yml", json.dumps(recipe | {"batch_size": 2})), "--out", "out")
    network = PhraseNetwork.load(tmp_path / "out")
    lesson = phrases.lesson(phrases.read_tables(tables, "train")[0], random.Random(0))
    lengths = [len(tokenizer(answer)["input_ids"]) for _, answer in lesson.answers]
    with torch.no_grad():
        alone = [network.loss([Lesson(lesson.source, (answer,))]) for answer in lesson.answers]
        mean = sum(loss * length for loss, length in zip(alone, lengths, strict=True)) / sum(
            lengths
        )
        assert torch.allclose(network.loss([lesson]), mean, atol=1e-4)
    cues = ["a:", "a much longer cue than that:"]
    together = network.search(lesson.source, cues, 2)[0][0]
    assert together[1] == pytest.approx(
        network.search(lesson.source, cues[:1], 2)[0][0][1], abs=1e-2
    )
