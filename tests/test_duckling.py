"""Duckling's values and entity groups. The entities are built as Rasa 3.6.21 converts them."""

import re

import pytest
from bots import bot_with
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SHOWS = """\
name,city,kind,day,starts,doors,year,price,weight_kg,runtime,weekday,seats
Aida,Oslo,opera,2019-03-01,2019-03-01 17:00,17:00,2017,$10,1,90,Friday,10
Bolero,Oslo,dance,2019-03-08,2019-03-08 17:30,17:30,2018,$20,2,120,Friday,20
Carmen,Rome,opera,2019-03-31,2019-03-31 20:00,20:00,2019,$30,3,150,Sunday,30
Giselle,Rome,dance,2019-04-01,2019-04-01 00:00,09:00,2020,$40,4,180,Monday,40
"""
COLUMNS = "day starts doors year price weight_kg runtime weekday seats".split()
RULES = "tables: {shows: {columns: {runtime: {unit: minutes}}}}\nrules:\n" + "".join(
    f"  - {{response: {name}, table: shows, where: {{{where}}}, focus: name}}\n"
    for name, where in {
        **{column: f"{column}: value, city: city" for column in COLUMNS},
        "budget": "price: {at_most: value}",
        "slot": "day: when, city: city",
        "pairs": "city: city, kind: kind",
    }.items()
)
DOMAIN = """
entities: [value, city, kind]
slots:
  when: {type: any, mappings: [{type: from_entity, entity: value}]}
  city: {type: any, mappings: [{type: from_entity, entity: city}]}
  kind: {type: any, mappings: [{type: from_entity, entity: kind}]}
"""


def at(when, grain):
    return {"value": f"{when}{'2019-01-01T00:00:00'[len(when) :]}.000-08:00", "grain": grain}


def of(number, unit="$"):
    return {"value": number, "unit": unit}


def span(low=None, high=None):
    return {"type": "interval", **{k: v for k, v in (("from", low), ("to", high)) if v}}


def duckling(text, details, name="value"):
    """The text without its brackets, and the entity that they mark."""
    start, end, text = text.index("["), text.index("]") - 1, text.replace("[", "").replace("]", "")
    details = {"type": "value", **details}
    ends = {key: details.get(key, {}).get("value") for key in ("to", "from")}
    value = ends if details["type"] == "interval" else details["value"]
    place = {"start": start, "end": end, "text": text[start:end]}
    return text, {"entity": name, "value": value, "additional_info": details, **place}


@pytest.fixture
def bot(cli, write):
    cli("kb", "load", write("shows.csv", SHOWS))
    return bot_with(RULES, DOMAIN)


def ask(bot, response, words, details):
    text, entity = duckling(f"shows {words}", details)
    return bot.parsed(text, response, [entity])


def initials(reply):
    assert reply["nlg"]["source"] == "plain"
    return "".join(row["name"][0] for row in reply["nlg"]["rows"])


@pytest.mark.parametrize(
    ("response", "words", "details", "found"),
    [
        ("day", "[in March]", at("2019-03", "month"), "ABC"),
        ("day", "[on March 1]", at("2019-03-01", "day"), "A"),
        ("day", "[next week]", at("2019-03-04", "week"), "B"),
        ("day", "[this quarter]", at("2019-01", "quarter"), "ABC"),
        ("day", "[in 2019]", at("2019", "year"), "ABCG"),
        ("day", "[March 8 to 31]", span(at("2019-03-08", "day"), at("2019-04-01", "day")), "BC"),
        ("day", "[tonight]", span(at("2019-03-08T18", "hour"), at("2019-03-09", "hour")), "B"),
        ("day", "[after March]", span(at("2019-03", "month")), "G"),
        ("day", "[since March 8]", span(at("2019-03-08", "day")), "BCG"),
        ("day", "[before March 8]", span(None, at("2019-03-08", "day")), "A"),
        ("day", "[until March 8]", span(None, at("2019-03-08", "day")), "AB"),
        ("day", "not [in March]", at("2019-03", "month"), "G"),
        ("starts", "[in March]", at("2019-03", "month"), "ABC"),
        ("starts", "[Friday at 5pm]", at("2019-03-08T17", "hour"), "B"),
        ("starts", "[after 5pm]", span(at("2019-03-08T17", "hour")), "BCG"),
        ("starts", "[tonight]", span(at("2019-03-31T18", "hour"), at("2019-04", "hour")), "C"),
        ("doors", "[at 5pm]", at("2026-01-01T17", "hour"), "A"),
        ("doors", "[tonight]", span(at("2026-01-01T18", "hour"), at("2026-01-02", "hour")), "C"),
        ("doors", "[before noon]", span(None, at("2026-01-01T12", "hour")), "G"),
        ("year", "[in 2018]", at("2018", "year"), "B"),
        ("year", "[2018 to 2019]", span(at("2018", "year"), at("2020", "year")), "BC"),
        ("year", "[after 2018]", span(at("2018", "year")), "CG"),
        ("weekday", "on [Sunday]", at("2019-03-03", "day"), "C"),
        ("price", "for [$20]", of(20), "B"),
        ("price", "for [2000 cents]", of(2000, "cent"), "B"),
        ("price", "[between $20 and $30]", span(of(20), of(30)), "BC"),
        ("price", "[under $30]", span(None, of(30)), "AB"),
        ("price", "[at least $30]", span(of(30)), "CG"),
        ("price", "[over $30]", span(of(30)), "G"),
        ("price", "for no [more than $20]", span(of(20)), "AB"),
        ("budget", "for [20 bucks]", of(20, "unknown"), "AB"),
        ("budget", "[over $20]", span(of(20)), "CG"),
        ("weight_kg", "of [2000 grams]", of(2000, "gram"), "B"),
        ("weight_kg", "[over 5 pounds]", span(of(5, "pound")), "CG"),
        ("runtime", "of [2 hours]", of(2, "hour"), "B"),
        ("runtime", "under [2 hours]", of(2, "hour"), "A"),
        ("seats", "with [20] seats", {"value": 20}, "B"),
        ("seats", "with more than [20] seats", {"value": 20}, "CG"),
        ("seats", "with no more than [20] seats", {"value": 20}, "AB"),
    ],
)
def test_ranges_grains_and_units_become_conditions(bot, response, words, details, found):
    reply = ask(bot, response, words, details)
    print(words, "=>", reply["text"])
    assert initials(reply) == found


@pytest.mark.parametrize(
    ("response", "words", "details"),
    [
        ("price", "[under 30 euros]", span(None, of(30, "EUR"))),
        ("price", "[in March]", at("2019-03", "month")),
        ("price", "not [between $20 and $30]", span(of(20), of(30))),
        ("weight_kg", "of [3 miles]", of(3, "mile")),
        ("seats", "of [20 miles]", of(20, "mile")),
        ("year", "[in March]", at("2019-03", "month")),
        ("doors", "[tomorrow]", at("2019-03-08", "day")),
    ],
)
def test_a_value_that_does_not_suit_the_column_is_declined(bot, response, words, details):
    reply = ask(bot, response, words, details)
    assert initials(reply) == ""
    assert reply["text"].startswith("Sorry, I can't compare the ")
    assert reply["text"].endswith(f' with "{words.partition("[")[2][:-1]}".')


def test_an_object_of_an_unknown_shape_lists_no_rows(bot):
    odd = {"entity": "value", "value": {"near": 3}, "start": 6, "end": 13}
    oslo = {"entity": "city", "value": "Oslo"}
    reply = bot.parsed("shows about 3 in Oslo", "price", [odd, oslo])
    assert initials(reply) == "" and '"about 3"' in reply["text"]
    reply = bot.parsed("shows in Oslo", "slot", [oslo], when={"near": 3})
    assert initials(reply) == "" and reply["text"] == "Sorry, I can't compare by the day."


def test_a_value_that_the_rule_has_no_place_for_is_owned_up_to(bot):
    text, entity = duckling("shows in Rome [in March]", at("2019-03", "month"), "time")
    reply = bot.parsed(text, "price", [entity, {"entity": "city", "value": "Rome"}])
    assert initials(reply) == "CG"
    assert reply["text"].endswith(' I didn\'t take "in March" into account.')


def numbers(text, *marked):
    """Duckling's entities for the words, each with its value."""
    return [
        duckling(text.replace(words, f"[{words}]", 1), {"value": value}, name)[1]
        for words, value in marked
        for name in ["ordinal" if words in ("first", "second") else "number"]
    ]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("shows in Rome for 4", ("4", 4)),
        ("a show with one seat in Rome", ("one", 1)),
        ("shows on the second floor in Rome", ("second", 2)),
    ],
)
def test_a_bare_number_that_fills_nothing_is_owned_up_to(bot, text, marked):
    reply = bot.parsed(text, "price", [*numbers(text, marked), {"entity": "city", "value": "Rome"}])
    assert initials(reply) == "CG"
    assert reply["text"].endswith(f' I didn\'t take "{marked[0]}" into account.')


@pytest.mark.parametrize(
    ("text", "response", "marked", "named", "found", "idle"),
    [
        ("when is Apollo 13", "year", [("13", 13)], "Apollo 13", "Apollo 13", None),
        ("when is Apollo 13", "year", [("13", 13)], None, "Apollo 13", None),
        ("when is Apollo thirteen", "year", [("thirteen", 13)], "Apollo", "Apollo 13", None),
        ("when is part 3 of Apollo 13", "year", [("3", 3)], "Apollo 13", "Apollo 13", "3"),
        ("when is the old one, Heat", "year", [("one", 1)], "Heat", "Heat", None),
        ("the second one", "year", [("second", 2), ("one", 1)], None, "Apollo 13", None),
        ("was Heat made in 1995?", "year", [("1995", 1995)], "Heat", "Heat", None),
        ("is the year of Heat 1994?", "year", [("1994", 1994)], "Heat", "No", None),
        ("the 2 newest films", "newest", [("2", 2)], None, "Heat", None),
        ("the 5 newest films", "newest", [("5", 5)], None, "Heat", "5"),
        ("what is the year of Heat for 4", "open", [("4", 4)], None, None, None),
    ],
)
def test_a_number_that_is_accounted_for_is_not(
    cli, write, text, response, marked, named, found, idle
):
    cli("kb", "load", write("films.csv", "title,year,kind\nHeat,1995,a\nApollo 13,1994,a\nUp,1,b"))
    bot = bot_with("""rules:
  - {response: year, table: films, where: {title: movie}, focus: year}
  - {response: list, table: films, where: {kind: kind}, focus: title}
  - {response: newest, table: films, where: {kind: kind}, focus: title, sort: -year, limit: 2}
  - {response: open, table: films}
""")
    bot.say("films", "list", kind="a")
    entities = [*numbers(text, *marked), *([{"entity": "movie", "value": named}] if named else ())]
    reply = bot.parsed(text, response, entities)
    assert reply["nlg"]["source"] == "plain" and (found or "") in reply["text"]
    assert re.findall(r'take "(.*)" into account', reply["text"]) == ([idle] if idle else [])


def test_a_number_within_another_entity_is_named_only_with_it(bot):
    text, amount = duckling("shows in Rome for [twenty dollars]", of(20), "amount-of-money")
    entities = [amount, *numbers(text, ("twenty", 20)), {"entity": "city", "value": "Rome"}]
    reply = bot.parsed(text, "price", entities)
    assert initials(reply) == "CG" and reply["text"].endswith('take "twenty dollars" into account.')


def test_two_ends_make_one_range(bot):
    text, low = duckling("[over $10] and under $40", span(of(10)))
    _, high = duckling("over $10 and [under $40]", span(None, of(40)))
    assert initials(bot.parsed(text, "price", [low, high])) == "BC"


def test_a_slot_keeps_the_grain_of_the_message_that_filled_it(bot):
    text, entity = duckling("shows [in March]", at("2019-03", "month"))
    assert initials(bot.parsed(text, "slot", [entity], when=entity["value"])) == "ABC"
    rome = [{"entity": "city", "value": "Rome"}]
    assert initials(bot.parsed("and in Rome?", "slot", rome, city="Rome")) == "C"


def test_a_slot_that_was_just_filled_is_not_dropped_to_find_a_row(bot):
    text, entity = duckling("shows in Oslo [in April]", at("2019-04", "month"))
    entities = [entity, {"entity": "city", "value": "Oslo"}]
    reply = bot.parsed(text, "slot", entities, when=entity["value"], city="Oslo")
    assert initials(reply) == "" and "in April 2019" in reply["text"]


def test_a_range_from_code_binds(bot):
    text, entity = duckling("shows [over $1]", span(of(1)))
    reply = bot.parsed(text, "price", [entity], {"value": {"from": None, "to": 20}})
    assert initials(reply) == "AB"


@pytest.mark.parametrize("value", [{"from": at("2019", "year")["value"]}, "2018 to 2020"])
def test_a_range_does_not_search_a_hidden_column(bot, value):
    hiding = bot_with(RULES.replace("runtime: {unit: minutes}", "day: {hidden: true}"), DOMAIN)
    reply = hiding.parsed("shows", "day", [{"entity": "value", "value": value}])
    assert initials(reply) == "" and reply["text"] == "Which day do you mean?"


@pytest.mark.parametrize(("key", "found"), [("from 0 to 99", ""), ("20", "B")])
def test_a_range_left_in_the_slot_does_not_widen_a_key(bot, key, found):
    rules = "tables: {shows: {columns: {seats: {hidden: true}}}}\n"
    rules += "rules: [{response: r, table: shows, where: {seats: city}, focus: name}]"
    entities, held = [{"entity": "city", "value": key}], {"from": 0, "to": 99}
    assert initials(bot_with(rules, DOMAIN).parsed("shows", "r", entities, city=held)) == found


def grouped(text, *pairs):
    return [
        {"entity": name, "value": value, "group": str(group), "start": at, "end": at + len(value)}
        for group, pair in enumerate(pairs)
        for name, value in zip(("kind", "city"), pair, strict=True)
        if value and (at := text.find(value)) >= 0
    ]


def test_groups_stay_paired(bot):
    text = "opera in Oslo and dance in Rome"
    entities = grouped(text, ("opera", "Oslo"), ("dance", "Rome"))
    again = [{"entity": "city", "value": "Rome"}]  # from a second extractor
    slots = {"kind": ["opera", "dance"], "city": ["Oslo", "Rome"]}
    reply = bot.parsed(text, "pairs", entities + again, **slots)
    assert initials(reply) == "AG"
    assert "Aida" in reply["text"] and "Giselle" in reply["text"]
    assert initials(bot.parsed("the second one", "pairs", [])) == "G"


def test_a_group_borrows_no_value_from_another(bot):
    text = "opera in Oslo and all in Rome"
    entities = grouped(text, ("opera", "Oslo"), (None, "Rome"))
    assert initials(bot.parsed(text, "pairs", entities, kind="opera", city="Rome")) == "ACG"


def test_a_group_takes_nothing_out_of_a_binding_value(bot):
    where = "{city: city, kind: kind, name: {not: {slot: barred}}}"
    bot = bot_with(
        f"rules: [{{response: r, table: shows, where: {where}, focus: name}}]",
        DOMAIN + "  barred: {type: list, mappings: [{type: custom}]}",
    )
    text = "opera in Oslo and dance in Rome"
    entities = grouped(text, ("opera", "Oslo"), ("dance", "Rome"))
    entities += [{"entity": "show", "value": "Giselle", "group": "0"}]
    entities += [{"entity": "show", "value": "Carmen"}]
    assert initials(bot.parsed(text, "r", entities, barred=["Giselle", "Carmen"])) == "A"


def test_a_group_with_no_row_is_named(bot):
    text = "opera in Oslo and jazz in Rome"
    reply = bot.parsed(text, "pairs", grouped(text, ("opera", "Oslo"), ("jazz", "Rome")))
    assert initials(reply) == "A" and '"jazz"' in reply["text"]


def test_too_many_groups_are_declined(bot):
    reply = bot.parsed("opera Oslo", "pairs", grouped("opera Oslo", *[("opera", "Oslo")] * 6))
    assert initials(reply) == "" and "only five" in reply["text"]


_ENDS = st.sampled_from([None, "", "x", "2019-03-08T17:00:00.000Z", "9999-12-31T23:00:00", [], {}])
_ENDS |= st.floats() | st.integers() | st.booleans()
_PARTS = st.sampled_from(["year", "week", "hour", "$", "cent", "mile", "", None, [], {}, 3])
_DETAILS = st.fixed_dictionaries({"grain": _PARTS, "unit": _PARTS, "type": st.just("value")})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.sampled_from(COLUMNS), _ENDS | st.fixed_dictionaries({"from": _ENDS, "to": _ENDS}), _DETAILS
)
def test_no_entity_is_taken_for_an_outage(bot, response, value, details):
    bot.events.clear()
    details = {**details, "from": details, "to": details}
    entity = {"entity": "value", "value": value, "additional_info": details}
    reply = bot.parsed("shows", response, [entity])
    assert reply["nlg"]["source"] == "plain" and "right now" not in reply["text"]
