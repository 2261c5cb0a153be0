"""Finding a value by its words, and reading an amount as people say it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.english.spoken import decade, in_figures
from nlg_plugin.english.terms import keys_of
from nlg_plugin.english.word_index import WordIndex, best_of

NAMES = [
    *("Eleven", "Eleven Madison Park", "The French Laundry", "Paris, France", "Iraq", "Eggplant"),
    *("KINGS DAUGHTERS MEDICAL CENTER", "HAZARD MEDICAL CENTER", "500 Fifth Ave", "Volcanoes"),
    *("INC0012863", "QP-107", "N4SD17JR", "Elephant & Castle", "New York City", "Apollo 13"),
    *("Plain Bagel", "Sesame Bagel", "Jalapeño", "1-2", "ann@example.com", "Rocky II", "C++"),
]
INDEX = WordIndex({"name": NAMES})


def found(text, index=INDEX):
    candidates = index.candidates("name", text, {"iran", "beagle"}.__contains__, ["restaurant"])
    return sorted(candidate.value for candidate in best_of(candidates))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("eleven", ["Eleven"]),
        ("eleven madison", ["Eleven Madison Park"]),
        ("frnech laundry restaurant", ["The French Laundry"]),
        ("paris", ["Paris, France"]),
        ("King's Daughters", ["KINGS DAUGHTERS MEDICAL CENTER"]),
        ("500 5th avenue", ["500 Fifth Ave"]),
        ("egg plants", ["Eggplant"]),
        ("volcanos", ["Volcanoes"]),
        ("jalapenos", ["Jalapeño"]),
        ("12863", ["INC0012863"]),
        ("qp107", ["QP-107"]),
        ("n4sd17jr", ["N4SD17JR"]),
        ("elephant and castle", ["Elephant & Castle"]),
        ("NYC", ["New York City"]),
        ("rocky 2", ["Rocky II"]),
        ("bagels", ["Plain Bagel", "Sesame Bagel"]),
    ],
)
def test_a_value_is_found_by_its_words(text, values):
    assert found(text) == values


@pytest.mark.parametrize(
    "text",
    ["Iran", "Apollo 12", "onion bagel", "Vanderbilt Medical Center", "2-1", "N4SD17JS", "17", "%",
     "anne@example.com", "ann", "C#"],
)  # fmt: skip
def test_a_name_that_is_lacking_is_not_taken_for_another(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("cells", "text", "values"),
    [
        ("TX CA NY IN", "new york", ["NY"]),
        ("TX CA NY IN", "canada", []),
        ("FR CA DE", "canadian", ["CA"]),
        ("Italy Spain Japan Atlantis", "italian", ["Italy"]),
        ("Texas Indiana Ohio", "tx", ["Texas"]),
        ("Texas Indiana Ohio", "in", []),
        ("AL XL XS MD", "alabama", []),
        ("awd rwd fwd", "all wheel drive", ["awd"]),
        ("Wolf Cat", "wolves", ["Wolf"]),
        ("Rumours Thriller", "rumors", ["Rumours"]),
        ("Men Women", "ladies", ["Women"]),
        ("Mussaurus", "mosasaurus", []),
    ],
)
def test_other_names_and_spellings(cells, text, values):
    assert found(text, WordIndex({"name": cells.split()})) == values


WORD = st.text("bdgkmpvz", min_size=1, max_size=3)


@given(st.lists(st.lists(WORD, min_size=1, max_size=4).map(" ".join), min_size=1), st.data())
def test_no_value_with_all_the_words_is_missed(values, data):
    index = WordIndex({"name": values})
    words = data.draw(st.lists(st.sampled_from(keys_of(values[0])), min_size=1, max_size=3))
    candidates = index.candidates("name", " ".join(words), lambda _: True)
    assert {v for v in values if {*words} <= {*keys_of(v)}} <= {c.value for c in candidates}
    whole = keys_of(values[0])
    assert {index.links(whole)[at, "name"].share for at in range(len(whole))} == {1}


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("a hundred dollars", "100 dollars"),
        ("29 grand", "29000"),
        ("minus eighty-eight", "-88"),
        ("one point five million", "1500000"),
        ("half a million", "500000"),
        ("an hour and a half", "1.5 hour"),
        ("five thirty pm", "5:30 pm"),
        ("Christmas Day 2016", "25 December 2016"),
    ],
)
def test_an_amount_in_figures(text, figures):
    assert in_figures(text) == figures


def test_decades():
    texts = ["the eighties", "90s", "1870s", "the 10s", "1990", "ninety", "cities"]
    assert [*map(decade, texts)] == [1980, 1990, 1870, 2010, None, None, None]
