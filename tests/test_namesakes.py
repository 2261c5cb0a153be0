"""Two rows with one name are never run together in silence."""

import pytest
from club import club, said

SPENT = "table: members, where: {name: x}, aggregate: sum, focus: orders.total"
BY_LINK = "table: orders, where: {member_id: x}, aggregate: sum, focus: total"


@pytest.mark.parametrize(
    "rule, ending",
    [
        (SPENT, ", with 900 and 151."),
        (BY_LINK, ", with 900 and 151."),
        ("table: orders, where: {members.name: x}, count: true", ", with 3 and 1."),
        ("table: members, where: {name: x}, focus: orders.id", "."),
    ],
)
def test_the_reply_owns_up_to_them(database, rule, ending):
    bot = club(rule, url=database)
    text = said(bot, "/ask", x="ann lee")
    assert text.endswith(f" That covers two different members called Ann Lee{ending}"), text
    assert "different" not in said(bot, "/ask", x="Bo Ek")


def test_also_after_a_rules_own_text():
    reply = club(SPENT + ", text: 'It is {total}.'").say("/ask", "a", x="Ann Lee")
    assert reply["text"].startswith("It is 1,051. That covers two different members")
    assert reply["nlg"]["source"] == "template"


def test_an_id_picks_one():
    assert said(club(BY_LINK), "/ask", x="2").endswith(" is 900.")


def test_a_namesake_outside_the_scope_does_not_show():
    assert said(club(SPENT, member=1), "/ask", x="Ann Lee").endswith(" is 151.")


def test_an_offered_column_tells_them_apart():
    bot = club(SPENT, "table: members, where: {name: x}, focus: city")
    asking = bot.say("/ask", "a", x="Ann Lee")
    assert asking["text"] == "Which Ann Lee do you mean: the one with the city Oslo or Rome?"
    assert bot.click(asking, "Oslo", "a")["text"].endswith(" is 151.")
    bot.say("/ask", "a", x="Ann Lee")
    assert said(bot, "the one in Rome").endswith(" is 900.")
    assert "Oslo and Rome" not in said(bot, "/ask", "b", x="Ann Lee")
