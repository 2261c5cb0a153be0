"""`more`: the next rows of the last list."""

import pytest
from bots import bot_with

from nlg_plugin.dialogue.paging import Place
from nlg_plugin.query.query import Query, seeking
from nlg_plugin.query.scope import Scope

MORE = "  - {response: more, more: true}\n"


@pytest.fixture
def bot(cli, write, database):
    rows = "".join(f"C{n},{'ann' if n < 8 else 'bob'},Oslo,{n},x{n}\n" for n in range(12))
    cli(
        "kb", "load", write("cafes.csv", "name,customer,city,seats,note\n" + rows), "--db", database
    )

    def bot(keys, hints=""):
        return bot_with(
            f"{hints}rules:\n  - {{response: a, table: cafes, {keys}}}\n{MORE}", db=database
        )

    return bot


def test_a_list_goes_on_to_its_end(bot):
    user = bot("where: {city: city}, focus: name")
    assert user.text("/ask", "more") == "There is nothing more to show."
    assert user.text("/ask", "a", city="oslo").endswith("C3, C4 and 7 more.")
    assert [user.text("more", "more") for _ in range(3)] == [
        "Next: C5, C6, C7, C8 and C9.",
        "Next: C10 and C11.",
        "There is nothing more to show.",
    ]


def test_a_later_page_of_a_ranking_claims_no_rank(bot):
    user = bot("focus: name, sort: -seats, limit: 2")
    assert user.text("/ask", "a") == "C11 (11) and C10 (10) have the most seats."
    assert user.text("more", "more") == "Next: C9 (9) and C8 (8)."


def test_whole_sentences_go_on(bot):
    user = bot("where: {city: city}, focus: seats, say: name")
    assert user.text("/ask", "a", city="Oslo").endswith("C2 in Oslo has 2 seats.")
    assert user.text("more", "more").startswith("Here is more. C3 in Oslo has 3 seats.")


def test_the_next_rows_are_those_of_whoever_is_signed_in_now(bot):
    user = bot("where: {city: city}, focus: name", "tables: {cafes: {owner: {customer: who}}}\n")
    user.set_slot("who", "ann").text("/ask", "a", city="Oslo")
    assert user.set_slot("who", "bob").text("more", "more") == "There is nothing more to show."
    user.set_slot("who", "ann").text("/ask", "a", city="Oslo")
    assert user.text("more", "more") == "Next: C5, C6 and C7."


@pytest.mark.parametrize("query", [Query(focus="note"), Query(seeking({"note": ["x1"]}))])
def test_a_place_from_the_tracker_grants_no_column(query):
    scope = Scope(("name",), named=frozenset(["name"]))
    assert Place.read(Place(0, "a", query).record()).within(scope) is None


@pytest.mark.parametrize("record", [None, 3, {}, {"rule": -1}])
def test_a_malformed_place_is_none(record):
    assert Place.read(record) is None
