"""Rows and columns are spoken of as people do, but only where the header bears it out."""

import pytest
from bots import bot_with

from nlg_plugin.english.grammar import row_noun
from nlg_plugin.models.phrases.model import Drawn
from nlg_plugin.models.phrases.selector import Attested, Selector
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.composing import compose
from nlg_plugin.wording.phrase_drafting import PhraseDrafter
from nlg_plugin.wording.time_forms import event_of


def said(table, column, cell, words=None, answer="last"):
    hints = TableHints(table)
    content = hints.content(hints.facts({"name": "X", column: cell}), "name", column, answer)
    return compose(content, words or Words(), (0, 1), False).frames[0].fill(content.facts)


@pytest.mark.parametrize(
    "table, column, cell, text",
    [
        ("companies", "date_first_added", "2007-11-19", "X was first added on November 19, 2007."),
        ("members", "date_joined", "2007-11-19", "X joined on November 19, 2007."),
        ("members", "date_visited", "1/2/2020", "X's date visited is 1/2/2020."),
        ("teams", "year_won", "1999", "X's year won is 1999."),
        ("orders", "expected_date", "1/2/2020", "The expected date of X is 1/2/2020."),
        ("films", "production_year", "2006", "X was produced in 2006."),
        ("actors", "production_year", "2006", "The production year of X is 2006."),
        ("employees", "years_at_company", "1", "X has been at the company for 1 year."),
        ("tickets", "resolution_hours", "7.8", "The resolution time for X is 7.8 hours."),
        ("houses", "LotSF", "3366", "The lot area of X is 3366 square feet."),
        ("courts", "police_zone", "4", "X is in police zone 4."),
        ("theaters", "the_geom", "POINT", "X's geometry is POINT."),
        ("trips", "total_days", "6", "X has a total of 6 days."),
        ("cards", "last_checked", "19-Apr-20", "X was last checked on 19-Apr-20."),
        ("stadiums", "country", "Spain", "X is in Spain."),
        ("kings", "ruler_of", "Pontus", "X is a ruler of Pontus."),
        ("hotels", "pets", "yes", "X allows pets."),
        ("tenants", "pets", "yes", 'X is marked as "pets".'),
        ("hotels", "pool", "no", "X does not have a pool."),
        ("tours", "permit_needed", "no", "X does not need a permit."),
        ("parks", "good_for_kids", "yes", "X is good for kids."),
    ],
)
def test_a_label_gives_its_own_verb(table, column, cell, text):
    assert said(table, column, cell) == text


@pytest.mark.parametrize(
    "column, says, text",
    [
        ("team", "{it} plays for {}.", "Z is the team that X plays for."),
        ("team", "{it} is in the {} team.", "Z is the team that X is in."),
        ("head_of_team", "{it} reports to {}.", "Z is the head of team for X."),
    ],
)
def test_a_phrase_turns_round_for_an_answer_that_comes_first(column, says, text):
    words = Words(phrases={column: Phrase.parse([says])})
    assert said("players", column, "Z", words, "first") == text


@pytest.mark.parametrize(
    "table, given, other, text",
    [
        (
            "cars",
            "model=MDX,make=Acura,year=2012",
            "price=9",
            "The price of the 2012 Acura MDX is 9.",
        ),
        ("houses", "address=5 Elm St", "street_name=Elm", "5 Elm St's street is Elm."),
        ("shops", "address=5 Elm St", "name=Zen", "The one at 5 Elm St is Zen."),
        ("staff", "first_name=Ann,last_name=Lee", "grade=B", "Ann Lee's grade is B."),
        ("purchase_orders", "po_id=91", "cost=9", "The cost of purchase order 91 is 9."),
        ("repairs", "make=Acura,model=MDX", "cost=9", "The cost of the repair with the make"),
    ],
)
def test_a_row_is_named_by_what_it_was_found_by(cli, write, table, given, other, text):
    given = dict(pair.split("=") for pair in given.split(","))
    focus, cell = other.split("=")
    rows = [[*given, focus], [*given.values(), cell], [*[*given.values()][:-1], "7", "8"]]
    file = write(f"{table}.csv", "".join(",".join(row) + "\n" for row in rows))
    cli("kb", "load", file, "--header-rows", "1")
    where = ", ".join(f"{column}: {column}" for column in given)
    rules = f"rules: [{{response: a, table: {table}, where: {{{where}}}, focus: {focus}}}]"
    reply = bot_with(rules).say("/ask", "a", **given)
    assert reply["text"].startswith(text) and reply["nlg"]["source"] == "plain"


def test_a_date_takes_no_apostrophe():
    hints = TableHints("weather")
    facts = tuple(hints.facts({"date": "2018-02-21", "sky": "clear"}))
    frame = compose(Content(facts, focus=1, given=(0,)), Words(name="{date}"), (0, 1), False)
    assert frame.frames[0].fill(facts) == "The sky for February 21, 2018 is clear."


def test_a_quoted_sentence_has_one_full_stop():
    words = Words(phrases={"note": Phrase.parse(['{it} is described as "{}".'])})
    assert said("soups", "note", "Hot.", words) == 'X is described as "Hot."'


def test_a_kind_names_no_row():
    assert TableHints("listings").subject_among(["type", "year", "model"]) == "model"
    assert TableHints("types").subject_among(["type", "year"]) == "type"


def test_the_noun_of_a_table_and_the_verb_of_a_date():
    tables = "cars data 2023", "course catalog", "hospital data", "spring catalog"
    assert [*map(row_noun, tables)] == ["car", "course", "entry", "entry"]
    labels = "placed on", "last updated", "date first added"
    assert [*map(event_of, labels)] == ["placed", "last updated", None]


class Silent:
    def drawn(self, sheet):
        return Drawn([("trail", "{name}", 1.0)], {key: [] for key in sheet.columns})


def test_zeros_and_ones_are_answers_only_under_a_label_that_shows_it():
    rows = [{"name": f"T{n}", "waterfall": n, "stops": n} for n in "0101"]
    selector = Selector({}, {"listed: bias": 20, "bias": 20}, Attested({}, {}, {}, {}))
    words = PhraseDrafter(Silent(), selector).words(
        Sheet.of(TableHints("trails"), [*rows[0]], rows)
    )
    assert {key: phrase.sentences for key, phrase in words.phrases.items()} == {
        "waterfall": ["{it} has a waterfall.|{it} does not have a waterfall."]
    }


@pytest.mark.parametrize(
    "column, cell, text",
    [
        ("sender", "Acme", "The sender of the shipment with a weight of 4 is Acme."),
        ("id", "7", "The shipment with a weight of 4 is shipment 7."),
    ],
)
def test_an_answer_is_not_taken_for_the_row_that_it_helps_to_name(column, cell, text):
    hints = TableHints("shipments")
    facts = hints.facts({column: cell, "weight": "4"})
    words = Words("shipment", drafted_names=(f"shipment {{{column}}}",))
    [frame, *_] = compose(hints.content(facts, None, column, "last"), words, (0, 1), False).frames
    assert frame.fill(facts) == text


@pytest.mark.parametrize(
    "column, cell, says, text",
    [
        ("site_acres", "0.2", "{it} covers {} acres.", "X covers 0.2 acres."),
        ("fee_inr", "900", "{it} costs {} rupees.", "X costs 900 INR."),
        ("use_wh_km", "168", "{it} uses {} Wh/km.", "X uses 168 Wh/km."),
    ],
)
def test_a_unit_in_the_header_and_in_the_phrase_is_said_once(column, cell, says, text):
    assert said("things", column, cell, Words(phrases={column: Phrase.parse([says])})) == text


def test_a_row_is_not_named_by_the_party_that_several_share(cli, write):
    rows = "developer_name,project_name,price\nAcme,Elm Park,5\nAcme,Oak Park,7\nBolt,Ash Park,9\n"
    cli("kb", "load", write("homes.csv", rows))
    rule = "{response: utter_kb, table: homes, where: {project_name: p, developer_name: d}"
    reply = bot_with(f"rules: [{rule}, focus: price}}]").text("", p="Elm Park", d="Acme")
    assert reply.startswith("The price of the home with the ") and "Elm Park" in reply
