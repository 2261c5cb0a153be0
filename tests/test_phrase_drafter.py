"""The model that drafts phrases, and the checks on what it writes."""

import json
import random
import re

import pytest
import torch
from bots import bot_with
from ruamel.yaml import YAML
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from nlg_plugin import assembly
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.phrases.encoding import Wording
from nlg_plugin.models.phrases.model import Drawn
from nlg_plugin.models.phrases.network import Lesson, PhraseNetwork
from nlg_plugin.models.phrases.selector import Attested, Selector
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.training import phrases
from nlg_plugin.wording.phrase_checks import refusal
from nlg_plugin.wording.phrase_drafting import PhraseDrafter


@pytest.mark.parametrize(
    "header, says, reason",
    [
        ("length", "{it} is {} metres long.", "adds the unit"),
        ("price", "{it} costs ${}.", "adds the unit"),
        ("length_km", "{it} is {} km long.", None),
        ("age", "{it} is {} years old.", None),
        ("length_km", "{it} is {} miles long.", "adds the unit"),
        ("hp_2019", "{it} has {} horsepower.", "drops '2019'"),
        ("state", "{it} is open and {}.", "only some rows"),
        ("rating", "{it} is rated {} out of 5.", "adds '5'"),
        ("sold", "{it} is sold.|{it} is not sold.", "another kind"),
    ],
)
def test_what_a_draft_may_not_do(header, says, reason):
    rows = [{header: cell, "hp": "1"} for cell in (("open", "shut") if header == "state" else "57")]
    found = refusal(Phrase.parse([says]), header, Sheet.of(TableHints("t"), [header, "hp"], rows))
    assert reason in found if reason else found is None


def test_a_word_gets_no_unit():
    sheet = Sheet.of(TableHints("pets"), ["name", "age"], [{"name": "Rex", "age": "Baby"}])
    assert "unit" in refusal(Phrase.parse(["{it} is {} years old."]), "age", sheet)


class Scripted:
    """It offers one phrase for every column, and believes in it for all but `colour`."""

    def __init__(self):
        self.seen = []

    def drawn(self, sheet):
        self.seen.append(sheet)
        wording = Wording("place", ("{it} goes to {}.",))
        return Drawn(
            [("order", "the {city} order", 0.5), ("order", "order {ref}", 0.4)],
            {key: [(wording, 0.1 if key == "colour" else 0.9)] for key in sheet.columns},
        )


@pytest.fixture
def scripted(cli, write, monkeypatch):
    rows = "A1,ann,red,Oslo,Norway,Viken,x1\nA2,bob,blue,Oslo,Norway,Viken,x2\n"
    cli("kb", "load", write("orders.csv", "ref,customer,colour,city,country,area,token\n" + rows))
    weights = {"phrase: bias": 5}, {"bias": 2, "belief": -10, "label: bias": 20}
    drafter = PhraseDrafter(Scripted(), Selector(*weights, Attested({}, {}, {}, {})))
    monkeypatch.setattr(assembly, "load_phrase_drafter", lambda _: drafter)
    return drafter.model


def profiled(cli, write, hints):
    rules = write("r.yml", f"tables: {{orders: {hints}}}")
    return YAML(typ="safe").load(cli("profile", "--rules", rules))["tables"]["orders"]


def test_a_draft_is_offered_once_if_trusted_and_a_name_tells_rows_apart(scripted, cli, write):
    hints = profiled(cli, write, "{columns: {customer: {hidden: true}}}")
    assert hints["name"] == "order {ref}"
    phrased = [column for column, hint in hints["columns"].items() if "says" in hint]
    assert len(phrased) <= 1 and "colour" not in phrased
    assert profiled(cli, write, "{subject: customer}")["columns"]["ref"]["says"]


def test_the_model_sees_nothing_private(scripted, cli, write):
    profiled(cli, write, "{owner: {customer: c}}")
    [sheet] = scripted.seen
    assert list(sheet.columns) == ["ref", "colour", "city", "country", "area"]
    assert not re.search("A1'|red|Oslo|Viken", str([sheet.columns, sheet.rows, sheet.facts]))


def test_the_shipped_model_drafts_phrases_that_are_then_served(cli, write):
    cli(
        "kb",
        "load",
        write("books.csv", "title,author,pages\nEmma,Jane Austen,474\nUlysses,James Joyce,730\n"),
    )
    rules = write(
        "r.yml", "rules:\n  - {response: a, table: books, plan: [title, author, pages]}\n"
    )
    drafted = bot_with(rules.read_text(), use_models=True).say("Emma", "a")
    cli("profile", "--rules", rules, "--write")
    own = bot_with(rules.read_text()).say("Emma", "a")
    assert drafted["text"] == own["text"] == "Emma was written by Jane Austen and has 474 pages."
    assert (drafted["nlg"]["source"], own["nlg"]["source"]) == ("generator", "template")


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
