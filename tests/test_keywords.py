"""The keyword model: templates, the shipped weights and training."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
import torch
from conversation import Conversation, InProcess
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_plugin.assembly import build_pipeline, load_keyword_model, open_knowledge
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.keywords import tagger
from nlg_plugin.models.keywords.composition import compose, in_order
from nlg_plugin.models.keywords.network import TAG_IDS
from nlg_plugin.models.keywords.sentence import Request
from nlg_plugin.models.keywords.template import TAGS, PosTemplate
from nlg_plugin.models.keywords.vocabulary import Vocabulary

WORDS = "dog garden old chase quickly Zorb blick 42 teacher open red".split()


@pytest.fixture(scope="module")
def model():
    return load_keyword_model(None)


@pytest.mark.parametrize(
    "words, shape, pattern",
    [
        ("garden lovely", "DT VBZ DT JJ NN .", r"(This|That)( is|'s) a lovely garden\."),
        ("garden lovely", "VBZ PRP DT JJ NN .", r"Is it a lovely garden\?"),
        ("Priya hobby", "WP VBZ NNP POS NN .", r"What( is|'s) Priya's hobby\?"),
        ("garden lovely", "What a horrible story it is!", r"What a lovely garden it is!"),
        ("garden lovely", "That is not a good book.", r"That( is|'s) not a lovely garden\."),
        ("garden lovely", "That was a good book.", r"That was a lovely garden\."),
        ("baker sell bread great", "DT NN VBD NN .", r"The baker sold bread\."),
        ("farmer old feed goose", "DT JJ NN VBD NNS .", r"(The|An) old farmer fed geese\."),
    ],
)
def test_the_kinds_of_sentence_in_the_paper(cli, words, shape, pattern):
    flag = "--pos" if shape.isupper() else "--like"
    assert re.fullmatch(pattern, cli("keywords", *words.split(), flag, shape).strip())


def test_unknown_words_and_names_come_out_verbatim(cli):
    text = cli("keywords", "Zoë van 志村", "buy", "zorblax", "--like", "Ann Lee sold a car.")
    assert text == "Zoë van 志村 bought a zorblax.\n"


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=5),
    st.lists(st.sampled_from(TAGS), min_size=1, max_size=8),
    st.integers(1, 3),
    st.randoms(),
)
def test_every_order_of_the_keywords_gives_the_same_sentence(model, words, tags, beam, rng):
    def sentences(order):
        keywords = in_order(map(model.vocabulary.keyword, order))
        return [str(s) for s in compose(model, keywords, PosTemplate(tuple(tags)), beam)]

    assert sentences(words) == sentences(rng.sample(words, len(words)))
    assert "<" not in "".join(sentences(words))


def test_the_network_itself_ignores_order(model):
    keywords = [model.vocabulary.keyword(word) for word in WORDS[:5]]
    order = random.Random(0).sample(range(5), 5)
    tags = [TAG_IDS[tag] for tag in "DT JJ NN VBD .".split()]
    with torch.no_grad():
        both = model.network.encode([keywords, [keywords[at] for at in order]], [tags, tags])
    assert torch.allclose(both.keywords[0, order], both.keywords[1], atol=1e-3)
    assert torch.allclose(both.gate[0], both.gate[1], atol=1e-4)


def test_a_batch_is_decoded_as_its_requests_are_alone(model):
    requests = [
        Request(
            tuple(map(model.vocabulary.keyword, words.split())), tags and PosTemplate.parse(tags)
        )
        for words, tags in (
            ("dog bark", "DT NN VBD ."),
            ("cat old eat fish", "DT JJ NN VBZ DT NN ."),
            ("dog bark", None),
        )
    ]
    together = [str(found[0]) for found in model.sentences(requests, 3)]
    assert together == [str(model.sentences([request], 3)[0][0]) for request in requests]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_it_runs_on_cuda(model, cli):
    assert model.network.writable.is_cuda
    assert "barked" in cli("keywords", "dog", "bark", "--pos", "DT NN VBD .")


def test_explain_shows_the_gate_and_the_attention(cli):
    shown = cli("keywords", "dog", "bark", "--pos", "DT NN VBD .", "--explain", "--json")
    the, dog, barked, _ = json.loads(shown)["words"]
    assert (dog["keyword"], barked["keyword"]) == ("dog", "bark")
    assert dog["lambda"] > the["lambda"]
    assert "λ" in cli("keywords", "dog", "--pos", "NN", "--explain")


def test_errors_and_a_missing_tagger(cli, write, monkeypatch):
    assert "'NX'; the valid tags are CC CD" in cli("keywords", "a", "--pos", "NX", fails=True)
    assert "one of --pos" in cli("keywords", "a", fails=True)
    monkeypatch.setattr(tagger, "_MODEL", "en_absent")
    monkeypatch.setattr(tagger, "_pipeline", tagger._pipeline.__wrapped__)
    assert "python -m spacy download" in cli("keywords", "dog", "--like", "Hi.", fails=True)
    rules = write("r.yml", "rules: [{response: r, keywords: [hi], like: Hi., text: Hello.}]")
    pipeline = build_pipeline(open_knowledge(None, rules))
    assert Conversation(InProcess(pipeline)).text("", "r") == "Hello."
    assert cli("keywords", "dog", "--pos", "NNS") == "Dogs\n"


@pytest.mark.parametrize(
    "word, tag, form",
    [
        ("reset", "VBN", "reset"),
        ("upset", "VBD", "upset"),
        ("transfer", "VBN", "transferred"),
        ("overpay", "VBD", "overpaid"),
        ("booking", "VBG", "booking"),
        ("confirmed", "JJ", "confirmed"),
        ("lacerated", "VBZ", "lacerates"),
    ],
)
def test_inflection(model, word, tag, form):
    assert model.vocabulary.form(model.vocabulary.keyword(word), tag) == form


def test_the_language_model_prefers_english(model):
    sentences = ["Sorry, stock is out of tea.", "Sorry, tea is out of stock."]
    garbled, fluent = model.fluency.log_probabilities(sentences)
    assert fluent > garbled + 3


def test_a_folder_from_before_the_assistants_voice_loads(cli):
    folder = Path(shutil.copytree(SHIPPED / "keywords", "old"))
    vocabulary = json.loads((folder / "vocabulary.json").read_text())
    vocabulary.pop("has_voice", None)
    (folder / "vocabulary.json").write_text(json.dumps(vocabulary))
    said = cli("keywords", "dog", "bark", "--pos", "DT NN VBD .", "--models", folder)
    assert said == "The dog barked.\n"


def test_training_goes_on_from_a_model_and_learns_a_voice(cli, write):
    write("text.txt", "The dog chased a cat.\n")
    write("voice.txt", "Your table is booked for {day}.\n")
    write("k.yml", "version: 1\nmodel: keywords\ntext: text.txt\nvoice: voice.txt\nsteps: 1")
    cli("train", "keywords", "k.yml", "--start", SHIPPED / "keywords")
    trained = Vocabulary.read(Path("runs/keywords"))
    assert trained.has_voice
    assert trained.words == Vocabulary.read(SHIPPED / "keywords").words


def test_a_model_trains_on_any_text_file(cli, write):
    write("text.txt", "The dog chased a cat.\nA bird sang.\nDid the cat sleep?\n" * 2)
    write("k.yml", "version: 1\nmodel: keywords\ntext: text.txt\nsteps: 40\nlearning_rate: 0.005")
    cli("train", "keywords", "k.yml")
    said = cli(
        "keywords", "chase", "cat", "dog", "--pos", "DT NN VBD DT NN .", "--models", "runs/keywords"
    )
    assert said == "The dog chased a cat.\n"


def test_evaluate_reports_both_origins_and_the_ablation(cli, write):
    write("test.jsonl", '{"source": "a dog ran .", "reference": "the cat caught a mouse ."}')
    figures = json.loads(cli("evaluate", "keywords", "--data", ".", "--json"))
    exact = figures["reference_keywords_exact_template"]
    assert exact["pos_match"] == 100
    assert exact["rouge_l"] > figures["source_keywords_exact_template"]["rouge_l"]
    assert figures["reference_keywords_no_template"]["meteor"] > 0


def test_the_shipped_model_fits_its_budget():
    assert sum(file.stat().st_size for file in (SHIPPED / "keywords").iterdir()) < 12e6
