import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.english.grammar import article
from nlg_plugin.profile.facts import Fact
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.values import ColumnHint, fact_of, list_fact


@pytest.mark.parametrize(
    "column, cell, hint, label, value",
    [
        ("hire_date", "2019-03-08", {}, "hire date", "March 8, 2019"),
        ("date", "2019-03-08", {"date_style": "day-first"}, "date", "8 March 2019"),
        ("date", "2019-03-08", {"format": "verbatim"}, "date", "2019-03-08"),
        ("date", "2019-13-08", {}, "date", "2019-13-08"),
        ("date", "01/02/2024", {}, "date", "01/02/2024"),
        ("year", "2008.0", {}, "year", "2008"),
        ("debut", "2008.0", {"format": "year"}, "debut", "2008"),
        ("population", "1234567", {}, "population", "1,234,567"),
        ("salary", "92906.0", {}, "salary", "92,906"),
        ("floor", "2.0", {}, "floor", "2"),
        ("engine", "2.0", {}, "engine", "2.0"),
        ("icd_code", "250.0", {}, "icd code", "250.0"),
        ("fee_inr", "54000", {}, "fee", "54,000 INR"),
        ("blood_inr", "2.5", {}, "blood inr", "2.5"),
        ("population", "1234567", {"format": "verbatim"}, "population", "1234567"),
        ("x", "1234", {"format": "number"}, "x", "1,234"),
        ("zip", "90210", {}, "zip", "90210"),
        ("sales_id", "1234567", {}, "sales ID", "1234567"),
        ("amount", "02134", {}, "amount", "02134"),
        ("title", "1917", {}, "title", "1917"),
        ("version", "3.10", {}, "version", "3.10"),
        ("unitPrice", "270", {}, "unit price", "270"),
        ("price", "1234.5", {"format": "money", "currency": "£"}, "price", "£1,234.50"),
        ("price", "3495.83261666667", {"format": "money", "currency": "$"}, "price", "$3,495.83"),
        ("price", "999.999", {"format": "money"}, "price", "1,000.00"),
        ("price", "0.003512", {"format": "money"}, "price", "0.00351"),
        ("share", "0.30000000000000004", {}, "share", "0.3"),
        ("share", "-19.999999999999996", {}, "share", "-20"),
        ("share", "0.1234567890123456", {}, "share", "0.1234567890123456"),
        ("share", "0.30000000000000004", {"format": "verbatim"}, "share", "0.30000000000000004"),
        ("price", "-5", {"currency": "CHF"}, "price", "-5 CHF"),
        ("price_usd", "39.99", {}, "price", "$39.99"),
        ("Length (km)", "412", {}, "length", "412 km"),
        ("runtime_min", "1", {}, "runtime", "1 minute"),
        ("runtime", "87", {"unit": "minutes", "label": "length"}, "length", "87 minutes"),
        ("temp_min", "4", {}, "temp min", "4"),
        ("revenue_m", "4", {}, "revenue m", "4"),
        ("revenue_m_usd", "4", {}, "revenue m usd", "4"),
        ("price_per_kg", "4", {}, "price per kg", "4"),
        ("has_wifi", "True", {}, "has wifi", "yes"),
        ("isActive", "0", {}, "is active", "no"),
        ("completed", "1", {}, "completed", "1"),
        ("won", "1", {"format": "yes/no"}, "won", "yes"),
        ("country_code", "NO", {}, "country code", "NO"),
        ("artist", "Yes", {}, "artist", "Yes"),
        ("genres", "a|b|c", {"format": "list"}, "genres", "a, b and c"),
    ],
)
def test_formats(column, cell, hint, label, value):
    fact = fact_of(column, cell, ColumnHint(**hint))
    assert (fact.label, fact.value) == (label, value)


def test_a_cut_list_gives_the_rest_as_a_count():
    assert list_fact([fact_of("x", "A"), fact_of("x", "B")], 7).value == "A, B and 5 more"


@pytest.mark.parametrize(
    "phrase",
    "an apple|a union|an uninvited guest|an hour|a European|an 8|an 18|a 180|an 11,000|an MRI|"
    "a UFO|an Émile|a 志村".split("|"),
)
def test_articles(phrase):
    expected, rest = phrase.split(" ", 1)
    assert article(rest) == expected


@pytest.mark.parametrize(
    "text, column, cell, expected",
    [
        ("It is a {genre}.", "genre", "epic", "It is an epic."),
        ("An {genre} is on.", "genre", "comedy", "A comedy is on."),
        ("The {title} is on.", "title", "The Matrix", "The Matrix is on."),
        ("It is in {title}.", "title", "In a Apple , a egg", "It is in In a Apple , a egg."),
        ("It is by {maker}.", "maker", "Acme Inc.", "It is by Acme Inc."),
        ("It is {owner}'s.", "owner", "Pinto's", "It is Pinto's."),
        ("It is {owner}'s.", "owner", "James", "It is James's."),
        ("Go to gate {gate}.", "gate", "Gate 7", "Go to Gate 7."),
        ("There are {seats} open seats.", "seats", "1", "There is 1 open seat."),
        ("It has {stops} stops.", "stops", "0", "It has 0 stops."),
        ("It does {wifi} have wifi.", "wifi", "True", "It has wifi."),
        ("It does {wifi} have wifi.", "wifi", "False", "It does not have wifi."),
        ("It is {open} open.", "open", "yes", "It is open."),
        ("It can {flies} fly.", "flies", "no", "It cannot fly."),
        ("Wifi: {wifi}.", "wifi", "False", "Wifi: no."),
        ("{{{x}}}", "x", "{x}", "{{x}}"),
    ],
)
def test_words_are_mended_around_values(text, column, cell, expected):
    assert Frame.parse(text, [column]).fill([fact_of(column, cell)]) == expected


@given(st.text(min_size=1), st.text(min_size=1))
def test_values_are_never_touched(first, second):
    facts = [Fact("a", "gate", first), Fact("b", "the gate", second)]
    text = Frame.parse("The {a} gate is a {b}.", ["a", "b"]).fill(facts)
    assert second in text[text.index(first) + len(first) :]


@given(st.lists(st.text("a {}", max_size=4), min_size=3, max_size=3))
def test_a_shown_frame_is_read_back(words):
    frame, facts = Frame(tuple(words), (1, 0)), [Fact("x", "", ""), Fact("y z", "", "")]
    assert Frame.parse(frame.show(facts), ["x", "y z"]) == frame
