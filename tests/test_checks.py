"""The rules that refuse a sentence which `adapt` is given, or which the keyword model writes."""

import pytest

from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.wording.attachment import misplaced_label
from nlg_plugin.wording.screen import refusal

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
    ],
)
def test_labels_stay_with_their_values(text, reason):
    row = {"name": "A", "owner": "B", "origin": "C", "reports_to": "D", "icu_beds": "5"}
    content = HINTS.content(HINTS.facts(row), "name", None, None)
    found = misplaced_label(Frame.parse(text, list(row)), content)
    assert found is None if reason is None else found.startswith(reason)
