"""The shipped reader, on questions that patterns misread."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from nlg_plugin.assembly import build_pipeline, load_readers, open_knowledge
from nlg_plugin.english.word_index import WordIndex
from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.reader.cpu_engine import CpuEngine
from nlg_plugin.models.reader.encoding import columns_of
from nlg_plugin.models.reader.marks import Aim
from nlg_plugin.models.reader.network import ReaderNetwork
from nlg_plugin.profile.samples import Samples
from nlg_plugin.training.marked import marked, read_marked
from nlg_plugin.training.spider import Beyond, read_sql

TABLES = {
    "r": "name,cuisine,city,phone\nEleven,Creative,Lisbon,111\n"
    "Eleven Madison Park,Vegan,New York,222\nThe French Laundry,Contemporary,Yountville,333\n"
    'Odette,French,Singapore,444\nArpege,Seasonal,"Paris, France",555\n',
    "products": "name,category,price,units_in_stock,discontinued,region\n"
    "Chai,Beverages,$18,39,no,Asia\nChang,Beverages,$19,17,no,Asia\nTofu,Produce,$23,35,no,Asia\n"
    "Ikura,Seafood,$31,31,yes,Europe\nLakka,Beverages,$45,57,no,Europe\n",
}
CASES = [
    ("r", "phone number for french laundry", ["333"], ["444"]),
    ("r", "what is the cuisine at eleven madison", ["Vegan"], ["Creative"]),
    ("r", "who is the chef at Odette", ["no information on", "chef"], ["French"]),
    ("r", "city and phone of Odette", ["Singapore", "444"], []),
    ("r", "which restaurants in Lisbon have a terrace", ["can't check", "terrace"], ["Eleven"]),
    ("r", "which restaurants are in paris", ["Arpege"], []),
    ("r", "hi, I was wondering where Odette is", ["Singapore"], []),
    ("r", "non-vegan restaurants", ["Odette", "Arpege"], ["Madison"]),
    ("r", "which restaurants arent in Lisbon", ["Odette", "Madison"], ["Eleven ("]),
    ("r", "phone number for the italian laundry", ["couldn't find"], ["333"]),
    ("products", "how many beverages do you have", ["3"], ["39"]),
    ("products", "what beverages are in stock", ["Chai", "Chang", "Lakka"], ["Tofu"]),
    ("products", "does Chai cost more than $20", ["No, ", "$18"], []),
    ("products", "is Chai a beverage", ["Yes, ", "Beverages"], []),
    ("products", "what is under 20 dollars", ["Chai", "Chang"], ["Tofu"]),
    ("products", "which has the second highest price", ["Ikura"], ["Lakka"]),
    ("products", "how many regions are there", ["2 regions"], []),
    ("products", "which is cheaper, tofu or ikura", ["Tofu ($23) is cheaper"], []),
]


def replies(table):
    pipeline = build_pipeline(open_knowledge(None, None, table), use_models=False)
    pipeline = replace(pipeline, readers=load_readers(None, trained=True))
    return lambda question: pipeline.ask(question, table)


@pytest.mark.parametrize(("table", "question", "said", "unsaid"), CASES)
def test_a_question(cli, write, table, question, said, unsaid):
    cli("kb", "load", write(f"{table}.csv", TABLES[table]))
    reply = replies(table)(question)
    assert all(part in reply.text for part in said), reply.text
    assert not any(part in reply.text for part in unsaid), reply.text
    assert not reply.rows or any(line.startswith("reader: ") for line in reply.explanation)


def test_one_of_many_numbered_columns(cli, write):
    header = ",".join(["name", *(f"metric_{at}" for at in range(60))])
    rows = [",".join([n, *(str(9 if at == top else 1) for at in range(60))]) for n, top in
            (("Alder", 6), ("Birch", 7), ("Cedar", 8))]  # fmt: skip
    cli("kb", "load", write("sites.csv", "\n".join([header, *rows])))
    assert [row["name"] for row in replies("sites")("highest metric 7").rows] == ["Birch"]


def test_the_engine_agrees_with_torch_whatever_else_is_in_the_batch():
    network, engine = ReaderNetwork.load(SHIPPED / "reader"), CpuEngine(SHIPPED / "reader")
    pieces = network.reading.tokenizer(["price", "how much is a night at the old mill"])[
        "input_ids"
    ]
    with torch.no_grad():
        together, alone = network.states(pieces), network.states(pieces[1:])
    assert torch.allclose(together[len(pieces[0]) :], alone, atol=1e-4)
    assert torch.cosine_similarity(engine(pieces), together).min() > 0.97


def test_a_reader_is_trained_on_a_bert_and_then_used(cli, write, root):
    base, questions = "sentence-transformers/all-MiniLM-L6-v2", root / "training/marked/shops_1.txt"
    recipe = f"{{version: 1, model: reader, base: {base}, marked: {questions}, steps: 2}}"
    cli("train", "reader", write("reader.yml", recipe))
    reader = load_readers(Path("runs"), trained=True).trained
    beliefs = reader.read(
        "who is it", "cast", columns_of(Samples.without_rows(["a"]), ["a"]), WordIndex({})
    )
    assert reader is not load_readers(None, trained=True).trained
    assert beliefs.of_words.sum((1, 2)) == pytest.approx([1, 1, 1], abs=1e-4)


def test_whole_answers_are_scored_through_the_server(cli, write):
    Path("tables").mkdir()
    write("tables/r.csv", TABLES["r"])
    asked = [
        ("lookup", "phone number for The French Laundry", [333]),
        ("lookup", "phone number for Odette", [111]),
        ("unanswerable", "phone number for Krusty Krab", []),
    ]
    keys = "kind", "question", "answers"
    lines = (json.dumps({"table": "r", **dict(zip(keys, one, strict=True))}) for one in asked)
    report = cli("evaluate", "answers", write("q.jsonl", "\n".join(lines)), "--no-models", "--json")
    assert json.loads(report)["right_by_kind"] == {"lookup": 0.5, "unanswerable": 1}


def test_the_corpus_is_well_formed(root):
    assert sum(len(table.questions) for table in read_marked(root / "training/marked")) > 40_000


def test_a_mark_must_name_a_column():
    with pytest.raises(NlgError, match="names no column"):
        marked("[how much|?cost] is it", Aim.GET, {"price": []})


def test_sql_is_marked_only_if_a_query_can_express_it():
    table, aim, spans, values = read_sql('SELECT avg(Age) FROM singer WHERE Country = "France"')
    assert (table, aim, values) == ("singer", Aim.AVERAGE, [("country", "=", "France")])
    assert [(span.mark, span.column) for span in spans] == [("?", "age")]
    with pytest.raises(Beyond):
        read_sql("SELECT name FROM singer WHERE age > (SELECT avg(age) FROM singer)")
