"""The shop bot's database and rules, without Rasa."""

import sqlite3
from contextlib import closing

import pytest
import shop
from bots import bot_with

ADA, BEN, CLEO = 1, 2, 3


@pytest.fixture
def example(root):
    with closing(sqlite3.connect("shop.db")) as connection:
        connection.executescript((root / "examples/shop_bot/shop.sql").read_text())
    return root / "examples/shop_bot"


@pytest.fixture
def bot(example):
    rules, domain = ((example / name).read_text() for name in ("nlg_rules.yml", "domain.yml"))
    return bot_with(rules, domain, "sqlite:///shop.db")


def test_the_files_are_valid(example, cli):
    files = ["--rules", example / "nlg_rules.yml", "--domain", example / "domain.yml"]
    assert "The files are valid." in cli("check", "--db", "sqlite:///shop.db", *files)


@pytest.mark.parametrize(
    "customer, exchanges", [(None, shop.as_nobody), (ADA, shop.as_ada), (BEN, shop.as_ben)]
)
def test_a_conversation(bot, customer, exchanges):
    bot.set_slot("customer", customer)
    for message, response, text, source in exchanges():
        reply = bot.say(message, response)
        assert (reply["text"], reply["nlg"]["source"]) == (text, source), message


@pytest.mark.parametrize(
    "message, response", [("show more", "utter_more"), ("where is it", "utter_where")]
)
def test_earlier_replies_grant_nothing_to_the_next_customer(bot, message, response):
    bot.set_slot("customer", ADA).say("what is in order 1006", "utter_items")
    reply = bot.set_slot("customer", BEN).say(message, response)
    assert {row["id"] for row in reply["nlg"].get("rows", ())} <= {"1005"}, reply  # Ben's latest


def test_a_customer_with_no_orders(bot):
    bot.set_slot("customer", CLEO)
    assert bot.text("where is my order", "utter_where") == "I found no orders of yours."
    assert (
        bot.text("how much did I spend last month", "utter_spent")
        == f"I found no orders of yours placed in {shop.last_month()}."
    )
