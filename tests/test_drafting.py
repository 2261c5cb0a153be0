"""From drafted words to a reply, with scripted models."""

from types import SimpleNamespace

import pytest
from bots import bot_with

from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.writer import Writer

CARS = """\
make,model,price,dealer,sunroof,colour
Ford,GT,400,Ann,1,red
Audi,R8,n/a,Bo,0,blue
Fiat,500,9,Cy,0,red
"""
PHRASES = {
    "price": ("{it} costs {}.", Kind.NUMBER),
    "dealer": ("{it} is sold by {}.", Kind.TEXT),
    "sunroof": ("{it} has a sunroof.|{it} does not have a sunroof.", Kind.YES_NO),
}
DRAFTED = Words(
    "car",
    drafted_names=("the {make} {model}",),
    phrases={column: Phrase.parse([text]) for column, (text, _) in PHRASES.items()},
    drafted_for={column: kind for column, (_, kind) in PHRASES.items()},
)
BY_NAME = "where: {make: make, model: model}"


def prefers_two_sentences(_, frames):
    return [-1.0 if ". " not in "".join(frame.words) else 0.0 for frame in frames]


@pytest.fixture
def say(cli, write):
    cli("kb", "load", write("cars.csv", CARS))

    def say(rule, hints="", scores=None, words=lambda _: DRAFTED, **entities):
        planner = SimpleNamespace(max_facts=8, plans=lambda *_: [])
        generator = scores and SimpleNamespace(scores=scores)
        writer = Writer(Drafter(planner, generator, SimpleNamespace(words=words)))
        bot = bot_with(f"{hints}\nrules: [{{response: a, table: cars, {rule}}}]", writer=writer)
        reply = bot.say("/ask", "a", **(entities or {"make": "Ford", "model": "GT"}))
        return reply["text"], reply["nlg"]["source"]

    return say


@pytest.mark.parametrize(
    "rule, text",
    [
        ("focus: price", "The Ford GT costs 400."),
        ("focus: dealer, answer: first", "Ann sells the Ford GT."),
        ("focus: price, say: sunroof", "The Ford GT has a sunroof and costs 400."),
        ("plan: [price, make, model, dealer]", "Costing 400, the Ford GT is sold by Ann."),
        ("focus: price, text: 'Only {price}!'", "The Ford GT costs 400."),
    ],
)
def test_drafted_phrases_are_joined(say, rule, text):
    assert say(f"{BY_NAME}, {rule}") == (text, "generator")


def test_a_phrase_is_not_used_for_a_value_that_would_make_it_false(say):
    audi = {"make": "Audi", "model": "R8"}
    assert say(f"{BY_NAME}, focus: price", **audi)[0] == "The price of the Audi R8 is n/a."
    assert say(f"{BY_NAME}, focus: sunroof", **audi)[0] == "The Audi R8 does not have a sunroof."


def test_a_row_is_not_named_by_what_it_was_found_by(say):
    text, _ = say("where: {dealer: dealer}, focus: price", dealer="Ann")
    assert text == "The car sold by Ann costs 400."


def test_a_developers_phrase_wins_and_is_joined_with_drafted_ones(say):
    hints = 'tables: {cars: {columns: {price: {says: "{it} is yours for {}."}}}}'
    assert say(f"{BY_NAME}, focus: price, say: sunroof", hints) == (
        "The Ford GT has a sunroof and is yours for 400.",
        "generator",
    )


def test_the_generator_chooses_among_the_grammars_sentences(say):
    text, _ = say(f"{BY_NAME}, focus: price, say: sunroof", scores=prefers_two_sentences)
    assert text == "The Ford GT has a sunroof. It costs 400."


@pytest.mark.parametrize("keys", ["focus: colour", "focus: price, prefer_text: true"])
def test_the_rules_text_wins_over_a_bare_label_or_when_it_asks_to(say, keys):
    assert say(f"{BY_NAME}, {keys}, text: 'In {{colour}}!'") == ("In red!", "template")


def test_a_model_that_raises_is_logged_and_gives_plain_wording(say, caplog):
    assert say(f"{BY_NAME}, focus: price", words=lambda _: 1 / 0)[1] == "plain"
    assert "A model failed" in caplog.text
