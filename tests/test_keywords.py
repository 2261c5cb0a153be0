"""The keyword model: templates, the shipped weights, and rules with keywords."""

import json
import random
import re

import pytest
import torch
from conversation import Conversation, InProcess
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_plugin.assembly import build_pipeline, load_keyword_model, open_knowledge
from nlg_plugin.models.folder import SHIPPED
from nlg_plugin.models.keywords import tagger
from nlg_plugin.models.keywords.composition import compose, request_for
from nlg_plugin.models.keywords.network import TAG_IDS
from nlg_plugin.models.keywords.sentence import Request
from nlg_plugin.models.keywords.template import TAGS, PosTemplate

WORDS = "dog garden old chase quickly Zorb blick 42 teacher open red".split()
RULES = """
tables: {cast: {subject: title, columns: {name: {label: actor}, title: {label: film}}}}
rules:
  - {response: utter_booked, keywords: [table, book, "{day}"], pos: PRP$ NN VBZ VBN IN NNP .}
  - {response: utter_like, keywords: [parcel, arrive, "{city}"], like: "Our bus stopped in Paris."}
  - {response: utter_negated, keywords: [room, ready], pos: PRP$ NN VBZ RB JJ ., text: Ready.}
  - {response: utter_denied, keywords: [room, ready, not], pos: PRP$ NN VBZ RB JJ .}
  - {response: utter_dropped, keywords: [room, ready, "{day}"], pos: PRP VBP VBN .}
  - {response: utter_number, keywords: [room, need], pos: PRP VBP CD NNS .}
  - response: utter_director
    table: cast
    where: {title: movie}
    focus: director
    keywords: ["{title}", direct, "{director}"]
    pos: [NNP VBD NNP ., NNP VBD VBN IN NNP .]
  - response: utter_banked
    table: cast
    where: {title: movie}
    focus: director
    keywords: ["{title}", direct, "{director}"]
  - {response: utter_free, keywords: [table, book, "{day}"]}
  - response: utter_swapped
    table: cast
    where: {title: movie}
    focus: director
    answer: last
    keywords: [title, direct]
    pos: NNP VBD NNP .
"""


@pytest.fixture(scope="module")
def model():
    return load_keyword_model(None)


@pytest.fixture
def bot(write):
    domain = write("domain.yml", "responses: {utter_number: [{text: We need rooms.}]}")
    return Conversation(
        InProcess(build_pipeline(open_knowledge(None, write("r.yml", RULES)), domain=domain))
    )


@pytest.mark.parametrize(
    "words, shape, pattern",
    [
        ("garden lovely", "DT VBZ DT JJ NN .", r"(This|That)( is|'s) a lovely garden\."),
        ("garden lovely", "VBZ PRP DT JJ NN .", r"Is it a lovely garden\?"),
        ("Priya hobby", "WP VBZ NNP POS NN .", r"What( is|'s) Priya's hobby\?"),
        ("garden lovely", "What a horrible story it is!", r"What a lovely garden it is!"),
        ("garden lovely", "That is not a good book.", r"That( is|'s) not a lovely garden\."),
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
        request = request_for(map(model.vocabulary.keyword, order))
        return [str(s) for s in compose(model, request, [PosTemplate(tuple(tags))], beam=beam)]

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
    "response, question, pattern, source",
    [
        ("utter_booked", "", r"Your table is booked (for|on) next \{Friday\}\.", "keywords"),
        ("utter_like", "", r"Our parcel arrived in São Paulo\.", "keywords"),
        ("utter_denied", "", r"Your room (is not|isn't|'s not) ready\.", "keywords"),
        ("utter_negated", "", r"Ready\.", "template"),
        ("utter_dropped", "", r"Room, ready: next \{Friday\}\.", "plain"),
        ("utter_number", "", r"We need rooms\.", "domain"),
        ("utter_director", "Who made it?", r"Michael Mann directed Heat\.", "keywords"),
        ("utter_director", "", r"Heat was directed by Michael Mann\.", "keywords"),
        ("utter_banked", "Who made it?", r"Michael Mann direct(ed|s) Heat\.", "keywords"),
        ("utter_free", "", r"The table (was|is) booked on next \{Friday\}\.", "keywords"),
        ("utter_swapped", "", r"Michael Mann directed Heat\.", "keywords"),
    ],
)
def test_rules(bot, response, question, pattern, source):
    reply = bot.say(question, response, day="next {Friday}", city="São Paulo", movie="Heat")
    assert re.fullmatch(pattern, reply["text"]), reply
    assert reply["nlg"]["source"] == source


def test_a_missing_value_is_asked_for(bot):
    assert bot.text("book it", "utter_booked") == "Which day do you mean?"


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
