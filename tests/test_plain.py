from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.profile.hints import TableHints
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.writer import by_grammar

HINTS = TableHints("items")


def plain_frame(content, plan=None):
    return by_grammar(SentenceRequest(content, content, plan=plan)).frames[0]


def say(row, focus, answer):
    content = HINTS.content(HINTS.facts(row), "name", focus, answer)
    return plain_frame(content).fill(content.facts)


@pytest.mark.parametrize(
    "column, cell, first, last",
    [
        ("symbol", "Fe", "Fe is the symbol of X.", "The symbol of X is Fe."),
        ("unitPrice", "4.50", "4.50 is the unit price of X.", "The unit price of X is 4.50."),
        ("written_by", "Ann", "Ann wrote X.", "X was written by Ann."),
        ("owned_by", "Ann", "Ann owns X.", "X is owned by Ann."),
        ("born_in", "Oslo", "Oslo is where X was born.", "X was born in Oslo."),
        ("founded", "1999", "1999 is when X was founded.", "X was founded in 1999."),
        ("reportsTo", "Ann", "Ann is the one that X reports to.", "X reports to Ann."),
        ("num_pages", "9", "9 is the number of pages for X.", "X has 9 pages."),
        ("isActive", "false", "X is not active.", "X is not active."),
        ("has_wifi", "True", "X has wifi.", "X has wifi."),
        ("pets_allowed", "no", "X does not allow pets.", "X does not allow pets."),
        ("churn", "Yes", 'X is marked as "churn".', 'X is marked as "churn".'),
    ],
)
def test_both_positions(column, cell, first, last):
    row = {"name": "X", column: cell}
    assert (say(row, column, "first"), say(row, column, "last")) == (first, last)


def test_the_rows_name_as_the_answer():
    row = {"name": "Iron", "symbol": "Fe", "weight": "56"}
    assert say(row, "name", "first") == "Iron is the one with the symbol Fe and a weight of 56."
    assert say(row, "name", "last") == "The one with the symbol Fe and a weight of 56 is Iron."


def test_a_kind_of_name_is_not_a_kind_of_thing():
    content = HINTS.content(
        HINTS.facts({"full_name": "Ann", "job": "cook"}), "full_name", "full_name", "first"
    )
    assert plain_frame(content, (0, 1)).fill(content.facts) == "Ann is the one with the job cook."


headers = st.sampled_from(
    ["name", "city", "written_by", "is_on", "stops", "founded", "id", "{}", "\0", "of", "_"]
) | st.text(min_size=1, max_size=8)


@given(st.lists(headers, min_size=1, max_size=6, unique=True), st.data())
def test_every_value_is_stated_in_plan_order(columns, data):
    cells = st.sampled_from(["«v»", "1", "12", "1999", "2020-01-02", "{}"])
    facts = HINTS.facts({column: data.draw(cells) for column in columns})
    focus = data.draw(st.sampled_from(columns))
    content = HINTS.content(facts, "name", focus, data.draw(st.sampled_from(["first", "last"])))
    plan = tuple(data.draw(st.permutations(range(len(facts)))))
    assert plain_frame(replace(content, answer=None), plan).plan == plan
    frame = plain_frame(content)
    assert content.keeps_pin(frame.plan)
    assert content.pin != "first" or frame.words[0] == ""


def test_a_yes_or_no_that_opens_the_plan_keeps_its_own_place():
    facts = HINTS.facts({"name": "Basil", "phone": "555-0100", "wifi": "yes"})
    text = plain_frame(HINTS.content(facts, "name", None, None), (2, 0, 1)).fill(facts)
    assert text == 'One that is marked as "wifi" is Basil, whose phone number is 555-0100.'


@given(st.permutations(range(5)), st.integers(1, 5), st.sampled_from([None, *range(5)]))
def test_each_yes_or_no_stands_beside_its_own_label(order, length, focus):
    row = {"name": "X", "city": "Oslo", "made_by": "Ann", "has_wifi": "no", "is_open": "no"}
    plan = tuple(order[:length])
    content = HINTS.content(HINTS.facts(row), "name", focus and list(row)[focus], None)
    text = plain_frame(content, plan).fill(content.facts)
    assert ("not have wifi" in text, "not open" in text) == (3 in plan, 4 in plan)
