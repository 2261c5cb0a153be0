"""Counts, rankings and negations, in whole replies."""

from pathlib import Path

import openpyxl
import pytest
from bots import bot_with
from click.testing import CliRunner

import nlg_plugin
from nlg_plugin.cli import main

HOTELS = """\
name,city,rating,wifi
Astor,Oslo,4.5,yes
Bristol,Rome,4.8,no
Carlton,oslo,3.9,yes
Dorint,Lima,4.1,yes
Elite,OSLO,4.9,no
"""


@pytest.fixture
def hotels(cli, write):
    cli("kb", "load", write("hotels.csv", HOTELS))


def names(reply):
    return [row["name"] for row in reply["nlg"]["rows"]]


def ask(question, table="t", **options):
    return nlg_plugin.ask(question, table=table, use_models=False, **options).text


@pytest.mark.parametrize(
    "rows, count",
    [("a,Oslo\na,Oslo\na,Oslo\nb,Oslo\n", 4), ("a,Oslo\nb,oslo\nc,OSLO\nd,Rome\n", 3)],
)
def test_every_row_is_counted(database, cli, write, rows, count):
    cli("kb", "load", write("shops.csv", "name,city\n" + rows), "--db", database)
    bot = bot_with(
        "rules: [{response: a, table: shops, where: {city: city}, count: true}]", db=database
    )
    assert bot.text("hi", "a", city="Oslo") == f"I found {count} shops in Oslo."


def test_different_values_are_counted_without_case(hotels):
    bot = bot_with("rules: [{response: a, table: hotels, count: true, focus: city}]")
    assert bot.text("how many cities", "a") == "I found 3 cities."


def test_the_earliest_is_by_the_instant_and_a_day_by_the_local_clock(cli, write):
    text = "name,start\nParis,2019-03-08T08:00+01:00\nTokyo,2019-03-08T08:00+09:00\n"
    cli("kb", "load", write("t.csv", text))
    assert ask("which has the earliest start?").startswith("Tokyo has the earliest")
    bot = bot_with("rules: [{response: a, table: t, where: {start: day}, count: true}]")
    assert bot.text("hi", "a", day="2019-03-08").startswith("I found 2 ")


def test_a_workbooks_text_with_decimal_commas(cli):
    book = openpyxl.Workbook()
    for row in zip(["name", *"ABCD"], ["price", "15.000", "1.200,5", "1.050", "310"], strict=True):
        book.active.append(row)
    book.save("t.xlsx")
    cli("kb", "load", "t.xlsx")
    assert ask("which has the highest price?") == "A has the highest price, at 15.000."


@pytest.mark.parametrize(
    "rule, entities",
    [
        ("", {}),
        (", focus: name, sort: -rating", {}),
        (", focus: name, where: {city: city}", {"city": "Oslo"}),
        (", focus: name, where: {city: city}", {}),
    ],
)
@pytest.mark.parametrize(
    "question",
    [
        "which hotels are not in Oslo",
        "hotels that arent located in oslo",
        "any hotel outside Oslo?",
    ],
)
def test_a_negation_gives_the_other_rows(hotels, rule, entities, question):
    bot = bot_with(f"rules: [{{response: a, table: hotels{rule}}}]")
    assert names(bot.say(question, "a", **entities)) == ["Bristol", "Dorint"]


@pytest.mark.parametrize(
    "question, found",
    [
        ("which hotels are not in Oslo or Rome", ["Dorint"]),
        ("which hotels don't have wifi", ["Bristol", "Elite"]),
        ("hotels in Oslo without wifi", ["Elite"]),
        ("which hotels in Oslo have wifi, except Astor", ["Carlton"]),
        ("which hotels are not expensive", []),
    ],
)
def test_what_a_negation_reaches(hotels, question, found):
    assert names(bot_with("rules: [{response: a, table: hotels}]").say(question, "a")) == found


@pytest.mark.parametrize("text", ["I can't find the rating of Astor", "I haven't booked Astor"])
def test_a_negation_elsewhere_leaves_an_entity_alone(hotels, text):
    bot = bot_with("rules: [{response: a, table: hotels, where: {name: hotel}, focus: rating}]")
    assert bot.text(text, "a", hotel="Astor") == "The rating of Astor is 4.5."


def test_an_unsettled_column_is_declined_until_the_hint_that_the_load_names(cli, write):
    file = write("t.csv", "name,due\nA,3/4/2019\nB,4/3/2019\n")
    assert "set its `date_style`" in CliRunner().invoke(main, ["kb", "load", str(file)]).stderr
    assert ask("which is due earliest?") == "Sorry, I can't compare by the due."
    sorting = write("r.yml", "rules: [{response: a, table: t, sort: due}]")
    assert "set its `date_style`" in cli("check", "--rules", sorting, fails=True)
    rules = write("r.yml", "tables: {t: {columns: {due: {date_style: day-first}}}}")
    assert "B has the earliest" in ask("which is due earliest?", rules=rules)


def test_an_append_can_settle_a_column(cli, write):
    cli("kb", "load", write("t.csv", "name,due\nA,3/4/2019\nB,4/3/2019\n"))
    cli("kb", "load", write("t.csv", "name,due\nC,25/3/2019\n"), "--append")
    assert "A has the latest" in ask("which is due latest?")


def test_a_value_that_is_no_bound_is_declined(hotels):
    bot = bot_with(
        "rules: [{response: a, table: hotels, where: {rating: {above: least}}, count: true}]"
    )
    for reply in (bot.text("hi", "a", least="good"), bot.text("hi", "a", {"least": "good"})):
        assert reply == 'Sorry, I can\'t compare the rating with "good".'


def test_the_fixed_sentences_can_be_reworded(hotels):
    rules = "rules: [{response: a, table: hotels}]\nsentences: {unknown_name: 'No %s here.'}"
    assert bot_with(rules % "{names}").text("rating of Ritz", "a") == 'No "Ritz" here.'
    with pytest.raises(nlg_plugin.NlgError, match=r"rules.yml:2: .* did you mean 'names'"):
        bot_with(rules % "{name}")


def test_a_drafts_sample_for_a_list_is_true(cli, write):
    cli("kb", "load", write("shops.csv", "name,city\nAda,Oslo\nBo,Rome\nCy,Rome\n"))
    rules = write("r.yml", "rules: [{response: a, table: shops, where: {city: city}, focus: name}]")
    cli("wording", "draft", "--sentences", "--rules", rules, "--no-models")
    lists = [
        s for s in Path("wording.yml").read_text().splitlines() if "sample:" in s and " and " in s
    ]
    assert lists and all("Bo and Cy" in sample and "Rome" in sample for sample in lists)


def test_an_actions_rows_are_sorted_and_counted_alike():
    rows = [{"name": n, "price": p} for n, p in (("A", "$9"), ("B", "$1,200"), ("B", "$1,200"))]
    bot = bot_with(
        "rules: [{response: top, columns: [name, price], focus: name, sort: -price, limit: 1},"
        "{response: count, columns: [name, price], count: true}]"
    )
    assert bot.text("hi", "top", {"rows": rows}).endswith("B has the highest price, at $1,200.")
    assert bot.text("hi", "count", {"rows": rows}).startswith("I found 3 ")


PARCELS = """\
id,name,weight,price,sent,trip,fragile,insured,tags
1,Desk,14 kg,$200,2020-12-31,2h,no,yes,"red, blue"
2,Lamp,900 g,$56.70,2019-03-08,1h 30m,yes,no,blue
3,Mug,1 lb,$1.2M,2021-01-05,45 min,no,no,red
"""


@pytest.mark.parametrize(
    "question, found",
    [
        ("with a price of no more than $200", "Desk Lamp"),
        ("with a price not under $200", "Desk Mug"),
        ("with a price above $1M", "Mug"),
        ("with a weight above 850 g", "Desk Lamp"),
        ("with a weight of 0.9 kg or less", "Lamp Mug"),
        ("with a weight above 1 km", ""),
        ("with a trip over 1 hour", "Desk Lamp"),
        ("were sent on or after 2020-12-31", "Desk Mug"),
        ("were sent before December 2020", "Lamp"),
        ("were sent no later than 2020", "Desk Lamp"),
        ("are after 2020", "Mug"),
        ("have a weight over 0.5 kg and cost under $100", "Lamp"),
        ("are not fragile or insured", "Mug"),
        ("are red and blue", ""),
    ],
)
def test_a_comparison_is_read_whole_or_declined(cli, write, question, found):
    cli("kb", "load", write("parcels.csv", PARCELS))
    reply = bot_with("rules: [{response: a, table: parcels}]").say(f"which parcels {question}", "a")
    assert names(reply) == found.split(), reply["text"]


@pytest.mark.parametrize("cells", [("7/10", "10/10"), ("Q4 2018", "Q1 2019"), ("<5", "100+")])
def test_sizes_that_are_not_read_are_not_sorted_as_text_unless_asked(cli, write, cells):
    cli("kb", "load", write("t.csv", "name,score\nA,{}\nB,{}\n".format(*cells)))
    rules = "rules: [{response: a, table: t, focus: name, sort: score}]\n"
    assert bot_with(rules).text("hi", "a") == "Sorry, I can't compare by the score."
    hint = "tables: {t: {columns: {score: {format: verbatim}}}}"
    assert names(bot_with(rules + hint).say("hi", "a")) == ["B", "A"]


def test_a_rate_in_a_header_is_no_unit(cli, write):
    cli("kb", "load", write("t.csv", "name,Tax 5%\nLamp,19.88\n"))
    assert ask("what is the tax of Lamp").endswith(" 19.88.")


def test_numbers_among_notes_are_still_numbers_and_the_notes_still_words(cli, write):
    cli(
        "kb", "load", write("t.csv", "name,price\nA,9\nB,100\nC,on request\nD,sold out\nE,ask us\n")
    )
    bot = bot_with(
        "rules: [{response: a, table: t, focus: name, sort: price, limit: 1},"
        "{response: b, table: t, focus: name, where: {price: p}}]"
    )
    assert names(bot.say("hi", "a")) == ["A"]
    assert names(bot.say("hi", "b", p="Sold uot")) == ["D"]


def test_a_ranking_does_not_pass_over_a_row_that_has_no_answer(cli, write):
    cli("kb", "load", write("t.csv", "name,rating,phone\nAstor,5,\nBell,4,555\n"))
    bot = bot_with("rules: [{response: a, table: t, focus: phone, sort: -rating, limit: 2}]")
    assert bot.text("hi", "a") == "I don't know the phone for Astor."


def test_those_are_the_rows_that_a_ranking_named(hotels):
    bot = bot_with("rules: [{response: utter_kb, table: hotels}]")
    assert names(bot.say("which are the two highest rated hotels")) == ["Elite", "Bristol"]
    assert names(bot.say("which of those are in Oslo")) == ["Elite"]


def test_a_count_states_the_constant_that_a_negation_narrows(hotels):
    bot = bot_with(
        "rules: [{response: a, table: hotels, where: {city: {value: [Rome, Lima]}}, count: true}]"
    )
    assert "1 hotel outside Rome in Rome or Lima" in bot.text("how many are not in Rome", "a")
