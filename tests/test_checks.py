"""What stands between the generator and the user, with scripted models."""

import pytest

from nlg_plugin.models.judge.lexicon import Lexicon
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.wording.attachment import misused_label
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.screen import refusal
from nlg_plugin.wording.writer import SentenceRequest, Writer

HINTS = TableHints("hotels")
ROW = {"name": "Ritz", "price": "270", "has_wifi": "True", "city": "Paris"}


def content_of(*columns, focus=None, answer=None):
    return HINTS.content(HINTS.facts({c: ROW[c] for c in columns}), "name", focus, answer)


@pytest.mark.parametrize(
    "text, reason",
    [
        ("{name} costs {price}.", None),
        ("{name} costs a lot.", "a marker is missing"),
        ("{name} costs {price} at {name}.", "a marker is missing"),
        ("{price} is the price of {name}.", "a marker is missing"),
        ("{name} costs {price} dollars.", "adds a unit"),
        ("{name} costs {price} nights.", "adds a unit"),
        ("{name} costs ${price}.", "adds a symbol"),
        ("{name} has 2 rooms at {price}.", "adds a number"),
        ("{name} has two rooms at {price}.", "adds a number"),
        ("{name} in London costs {price}.", "adds a name"),
        ("{name} doesn't cost {price}.", "adds negation"),
        ("{name} says her price is {price}.", "adds he/she"),
        ("{name}s cost {price}.", "joins a word"),
        ("{name} costs {price} and", "is not a whole sentence"),
    ],
)
def test_rules(text, reason):
    found = refusal(Frame.parse(text, ["name", "price"]), content_of("name", "price"), (0, 1))
    assert found is None if reason is None else found.startswith(reason)


@pytest.mark.parametrize(
    "text, passes",
    [
        ("{name} does {has_wifi} have wifi.", True),
        ("{name} offers {has_wifi} wifi.", False),
        ("{name} does {has_wifi} have a pool.", False),
    ],
)
def test_a_yes_no_marker_must_be_the_place_of_not(text, passes):
    frame = Frame.parse(text, ["name", "has_wifi"])
    assert (refusal(frame, content_of("name", "has_wifi"), (0, 1)) is None) == passes


def test_the_answer_must_open_or_close_the_sentence():
    frame = Frame.parse("At {name} the price is {price} in all.", ["name", "price"])
    first = content_of("name", "price", focus="name", answer="first")
    last = content_of("name", "price", focus="price", answer="last")
    assert refusal(frame, first, (0, 1)) == "does not open with the answer"
    assert refusal(frame, last, (0, 1)) == "does not end with the answer"


def test_a_word_needs_a_column_that_it_stood_beside_in_two_tables():
    costs = Frame.parse("{name} costs {price}.", ["name", "price"])
    priced, placed = content_of("name", "price"), content_of("name", "city")
    elsewhere = TableHints("shops").content(priced.facts, "name", None, None)
    refused = "no column accounts for 'costs'"
    assert Lexicon.learn([(priced, costs)]).refusal(priced, costs) == refused
    lexicon = Lexicon.learn([(priced, costs), (elsewhere, costs)])
    assert lexicon.refusal(priced, costs) is None
    assert lexicon.refusal(placed, costs) == refused
    bare = Frame.parse("{name} is in {price}.", ["name", "price"])
    assert lexicon.refusal(priced, bare) == "does not say what 'price' is"


@pytest.mark.parametrize(
    "text, reason",
    [
        ("{owner} is the owner of {name}, which has {icu_beds} ICU beds.", None),
        ("The owner of {name} from {origin} is {owner}.", None),
        ("{name} is the owner of {owner}.", "calls 'name' by another"),
        ("The owner of {owner} is {name}.", "calls 'name' by another"),
        ("{owner} is owned by {name}.", "calls 'name' by another"),
        ("{name} goes to {origin}.", "reverses"),
        ("{reports_to} reports to {name}.", "reverses"),
        ("{name} has {icu_beds} beds.", "says only part"),
        ("{name} has a owner of {owner}.", "has the wrong article"),
        ("{name} was closed {icu_beds}.", "reads the number"),
        ("{name} is from {origin}, whose owner is {owner}.", "hangs another column on 'origin'"),
        ("{origin} is a {name} origin.", "uses the row's name"),
        ("The price of the {name} hotel whose origin is {origin}.", "has no main verb"),
        ("{name} is the hotel whose owner is {owner} in {origin}.", "strings"),
        ("The owner of {name} is the owner {owner}.", "repeats"),
    ],
)
def test_labels_stay_with_their_values(text, reason):
    row = {"name": "A", "owner": "B", "origin": "C", "reports_to": "D", "icu_beds": "5"}
    content = HINTS.content(HINTS.facts(row), "name", None, None)
    found = misused_label(Frame.parse(text, list(row)), content)
    assert found is None if reason is None else found.startswith(reason)


class Scripted:
    """A planner, generator and judge in one. The judge refuses the word "owns"."""

    max_facts = 8

    def __init__(self, texts_by_plan):
        self.texts_by_plan = texts_by_plan

    def plans(self, content, required, count):
        return list(self.texts_by_plan)[:count]

    def frames(self, content, plan, count):
        keys = [fact.key for fact in content.facts]
        return [Frame.parse(text, keys) for text in self.texts_by_plan[plan]]

    def review(self, content, frames):
        return [(0.9, "doubted" if "owns" in "".join(f.words) else None) for f in frames]


def written(texts_by_plan, **order):
    models, content = Scripted(texts_by_plan), content_of("name", "city")
    return Writer(Drafter(models, models, models)).write(SentenceRequest(content, content, **order))


def test_the_next_plan_is_tried_when_the_best_has_no_good_wording():
    reply = written({(0, 1): ["{name} owns {city}.", "{name}."], (1, 0): ["{city} has {name}."]})
    assert reply == Reply("Paris has Ritz.", "generator", ("city", "name"))
    assert "  {name} owns {city}.  [dropped: doubted]" in reply.explanation


def test_a_wording_far_from_plain_needs_the_judges_full_belief(monkeypatch):
    far = {(1, 0): ["{city} is the one that has {name}."]}
    assert written(far).source == "generator"
    monkeypatch.setattr(Scripted, "review", lambda _, __, frames: [(0.35, None)] * len(frames))
    assert written(far).source == "plain"
    assert written({(0, 1): ["The city of {name} is {city}."]}).source == "generator"


def test_the_rules_text_comes_before_plain_wording():
    bad = {(0, 1): ["{name} owns {city}."]}
    assert written(bad, template=Reply("Ritz, Paris", "template")).source == "template"
    assert written(bad) == Reply("The city of Ritz is Paris.", "plain", ("name", "city"))


def test_a_model_that_raises_is_logged_and_gives_plain_wording(caplog):
    assert written({(0, 1): ["{unknown}"]}).source == "plain"
    assert "A model failed" in caplog.text


def test_variety_takes_one_wording_from_each_plan():
    texts = {
        (0, 1): ["{name} is in {city}.", "{name} is at {city}."],
        (1, 0): ["{city} has {name}."],
    }
    said = [written(texts, variety=2, seed=seed).text for seed in range(3)]
    assert said == ["Ritz is in Paris.", "Paris has Ritz.", "Ritz is in Paris."]
