"""Conditions on dates. It is 00:30 on Sunday, March 1, 2026 in Oslo, and February 28 in UTC."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from bots import bot_with, execute
from club import club, said
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.english import periods


@pytest.fixture(autouse=True)
def now(monkeypatch):
    monkeypatch.setattr(periods, "clock", lambda: datetime(2026, 2, 28, 23, 30, tzinfo=UTC))


@pytest.mark.parametrize(
    "text, said",
    [
        ("today", "on March 1, 2026"),
        ("Yesterday", "on February 28, 2026"),
        ("last month", "in February 2026"),
        ("last year", "in 2025"),
        ("this week", "from February 23, 2026 to March 1, 2026"),
        ("next quarter", "from April 1, 2026 to June 30, 2026"),
        ("last weekend", "from February 21, 2026 to February 22, 2026"),
        ("in the last 7 days", "from February 23, 2026 to March 1, 2026"),
        ("the past month", "from February 2, 2026 to March 1, 2026"),
        ("two months ago", "in January 2026"),
        ("last Sunday", "on February 22, 2026"),
        ("next Monday", "on March 2, 2026"),
        ("last March", "in March 2025"),
        ("May", "in May 2026"),
        ("March 8", "on March 8, 2026"),
        ("2019-2021", "from January 1, 2019 to December 31, 2021"),
        ("2019-03-08 to 2019-03-10", "from March 8, 2019 to March 10, 2019"),
        ("between November and February 2020", "from November 1, 2019 to February 29, 2020"),
        ("2021 to 2019", None),
        ("9999 years ago", None),
        ("month", None),
        ("last orders", None),
    ],
)
def test_a_period(text, said):
    period = periods.read_period(text, ZoneInfo("Europe/Oslo"))
    assert (period and " ".join(period.said())) == said


WORDS = "the last next past this 2 9999 a day weeks month year ago May Friday to and 2019 0001 now"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6))
def test_any_words_give_a_period_that_runs_forward_or_none(words):
    period = periods.read_period(" ".join(words), UTC)
    assert period is None or (period.start < period.end and period.said()[1])


RULE = "rules: [{response: a, table: orders, where: {placed: %s}, count: true}]"
PLACED = ["2026-01-31 23:30", "2026-02-10 12:00", "2026-02-28 22:00", "2026-02-28 23:10"]


@pytest.mark.parametrize("is_loaded", [True, False])
@pytest.mark.parametrize(
    "zone, offset, value, count",
    [
        ("Europe/Oslo", "", "last month", 3),
        ("UTC", "", "last month", 1),
        ("Europe/Oslo", "+00:00", "today", 1),
        ("Europe/Oslo", "+00:00", "2026-02-01", 1),
        ("UTC", "+00:00", "today", 2),
    ],
)
def test_the_time_zone_says_where_a_day_ends(
    cli, write, database, is_loaded, zone, offset, value, count
):
    cells = [cell + offset for cell in PLACED]
    if is_loaded:
        text = "id,placed\n" + "\n".join(f"{at},{cell}" for at, cell in enumerate(cells))
        cli("kb", "load", write("orders.csv", text), "--db", database)
    else:
        kind = "TIMESTAMPTZ" if offset and "postgres" in database else "TIMESTAMP"
        rows = ", ".join(f"({at}, '{cell}')" for at, cell in enumerate(cells))
        execute(
            database,
            f"CREATE TABLE orders (id INT, placed {kind})",
            f"INSERT INTO orders VALUES {rows}",
        )
    bot = bot_with(f"time_zone: {zone}\n" + RULE % "when", db=database)
    assert bot.text("/ask", "a", when=value).startswith(f"I found {count} order")


@pytest.mark.parametrize(
    "where, question, text",
    [
        ("{value: last month}", "/ask", "I found 3 orders placed in February 2026."),
        ("{below: {value: yesterday}}", "/ask", "I found 2 orders placed before yesterday."),
        ("{not: {value: last month}}", "/ask", "I found 1 order "),
        ("when", "how many in the last 3 days?", "I found 2 orders placed from February 27, 2026"),
        ("when", "how many last year?", "I found no orders placed in 2025."),
    ],
)
def test_the_reply_names_the_dates(cli, write, where, question, text):
    rows = "\n".join(f"A{at},{cell}" for at, cell in enumerate(PLACED))
    cli("kb", "load", write("orders.csv", f"id,placed\n{rows}"))
    rules = "time_zone: Europe/Oslo\n" + RULE % where
    assert bot_with(rules).text(question, "a").startswith(text)
    cli("check", "--rules", "rules.yml")


def test_an_unknown_time_zone(cast):
    with pytest.raises(
        NlgError, match=r"rules.yml:1: unknown time zone 'Europe/Olso'; did you mean"
    ):
        bot_with("time_zone: Europe/Olso\nrules: []")


SPENT = "table: orders, aggregate: sum, focus: total"


@pytest.mark.parametrize(
    "where", ["", ", where: {id: order}", ", where: {status: x}", ", where: {member_id: me}"]
)
def test_a_total_takes_the_questions_period(where):
    bot = club(SPENT + where, member=1)
    bot.say("how much was order 101", "a", order="101")
    for period, text in [
        ("in 2019", "The total of your two orders placed in 2019 is 125."),
        ("since 2020", "The total of your order placed no earlier than 2020 is 26."),
        ("in 2017", "I found no orders of yours placed in 2017."),
    ]:
        assert said(bot, f"how much did I spend {period}") == text


def test_a_period_beside_an_entity():
    bot = club(SPENT + ", where: {products.name: x}")
    assert said(bot, "sales of Lamp in 2019", x="Lamp").endswith(" is 13.")
    assert said(bot, "sales of Yesterday", x="Yesterday").endswith(" is 5.")


def test_of_two_dates_the_question_picks_one_or_else_the_first_serves():
    bot = club("table: orders, count: true")
    assert said(bot, "how many orders shipped in 2018") == "I found no orders shipped in 2018."
    assert said(bot, "how many orders in June 2021") == "I found 1 order placed in June 2021."


def test_a_period_does_not_stand_for_a_name():
    bot = club(SPENT + ", where: {products.name: x}")
    assert said(bot, "how much was spent in 2019") == "Which product do you mean?"
    bot.say("sales of Tent", "a", x="Tent")
    assert said(bot, "how much was spent in 2022").startswith("I couldn't find anything with ")


def test_a_period_with_no_date_to_test_is_owned_up_to():
    bot = club("table: members, where: {name: x}, aggregate: sum, focus: orders.total")
    text = said(bot, "what did Bo Ek spend in 2018", x="Bo Ek")
    assert text.endswith(' is 103. I didn\'t take "in 2018" into account.')
