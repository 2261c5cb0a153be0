"""Rules and questions that pick the first row by a date."""

import pytest
from bots import bot_with
from club import club, said

ORDERS = """id,placed,shipped,status
1,2019-03-01,2019-03-09,delivered
2,2019-03-04,2019-03-05,delivered
3,2019-03-06,2019-03-07,lost
"""
HINTS = '{name: "order {id}", columns: {status: {says: "{it} is {}."}}}'


@pytest.fixture
def ask(cli, write):
    cli("kb", "load", write("orders.csv", ORDERS))

    def ask(question, keys="focus: status, sort: -placed, limit: 1"):
        rules = f"tables: {{orders: {HINTS}}}\nrules: [{{response: a, table: orders, {keys}}}]"
        return bot_with(rules).text(question, "a")

    return ask


@pytest.mark.parametrize(
    "sort, opening",
    [
        ("-placed", "Here is the latest order. Order 3 "),
        ("placed", "Here is the earliest order. Order 1 "),
        ("-shipped", "Here is the latest shipped order. Order 1 "),
    ],
)
def test_the_reply_says_which_row_it_picked(ask, sort, opening):
    assert ask("/ask", f"focus: status, sort: {sort}, limit: 1").startswith(opening)


def test_a_name_alone_is_ranked_in_the_same_words(ask):
    text = ask("/ask", "focus: id, sort: -placed, limit: 1")
    assert text == "Order 3 is the latest order, on March 6, 2019."


@pytest.mark.parametrize(
    "question, opening, status",
    [
        ("is the order delivered", "Here is the latest order. Order 3 ", "lost"),
        ("is order 3 delivered", "Order 3 ", "lost"),
        ("is order 1 delivered", "Yes, order 1 ", "delivered"),
        (
            "is there a delivered order",
            "I found 2 matches. Here is the latest order that is delivered. Order 2 ",
            "delivered",
        ),
    ],
)
def test_a_claim_does_not_pick_the_row(ask, question, opening, status):
    text = ask(question)
    assert text.startswith(opening) and text.endswith(f" is {status}."), text


def test_a_row_that_an_id_names_is_asked_for_by_its_noun(ask):
    assert ask("/ask", "focus: status, where: {id: order}") == "Which order do you mean?"


STATUS = "table: orders, where: {id: order}, focus: status"
ITEMS = "table: order_lines, where: {order_id: order}, focus: [quantity, products.name]"
LIST = "table: orders, focus: id, sort: -placed"


@pytest.mark.parametrize(
    "question, response, found",
    [
        ("where is my last order", "a", ["102"]),
        ("where is my most recent order", "a", ["102"]),
        ("where is my first order", "a", ["101"]),
        ("where is the last order", "a", ["101"]),
        ("what is in my last order", "b", ["102"]),
        ("show my last delivered order", "c", ["103"]),
        ("show my last two orders", "c", ["102", "103"]),
    ],
)
def test_my_last_order_is_no_place_in_a_list(question, response, found):
    bot = club(STATUS, ITEMS, LIST, member=1)
    assert "102, 103 and 101" in said(bot, "list my orders", "c")
    text = said(bot, question, response)
    assert [order for order in ("101", "102", "103", "104") if order in text] == found, text


def test_a_claim_does_not_pick_my_last_order():
    text = said(club("table: orders, focus: status", LIST, member=1), "is my last order delivered")
    assert "102" in text and text.endswith(" lost."), text


@pytest.mark.parametrize(
    "rules, member",
    [((STATUS,), 1), ((STATUS, LIST), None), ((ITEMS, LIST), 3)],
    ids=["no offered date", "nobody's rows", "a tie"],
)
def test_my_last_order_is_asked_for_where_nothing_tells(rules, member):
    assert said(club(*rules, member=member), "my last order").startswith("Which order ")
