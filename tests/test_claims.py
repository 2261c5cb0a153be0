"""Answers that open with Yes or No, rows compared, and several columns."""

import pytest
from bots import bot_with

PRODUCTS = """\
name,category,price,town,status,is_organic,tags
Chai,Beverages,$18,Oslo,delivered,yes,hot; sweet
Tofu,Produce,$23.25,Rome,shipped,no,cold
Ikura,Seafood,$18,,packed,,cold; sweet
Konbu,Asian produce,,Oslo,packed,no,hot
"""
OPEN = "rules: [{response: utter_kb, table: products}]"


@pytest.fixture(autouse=True)
def products(cli, write):
    cli("kb", "load", write("products.csv", PRODUCTS))


@pytest.mark.parametrize(
    "question, text",
    [
        ("does Chai cost more than $20", "No, the price of Chai is $18."),
        ("Does Tofu cost more than $20?", "Yes, the price of Tofu is $23.25."),
        ("is Chai a beverage", "Yes, Chai's category is Beverages."),
        ("Is Chai in Rome?", "No, Chai is in Oslo."),
        ("Is Chai organic?", "Yes, Chai is organic."),
        ("Is Tofu organic?", "No, Tofu is not organic."),
        ("Is Ikura organic?", "I don't know the organic status for Ikura."),
        ("Is Ikura in Rome?", "I don't know the town for Ikura."),
        ("Is Chai near Rome?", "Chai is in Oslo."),
        ("Is Chai in Rome or Oslo?", "Chai is in Oslo."),
        ("Isn't Chai in Rome?", "Sorry, I can't answer questions with \"Isn't\" in them."),
        ("Has Chai been shipped?", "The status of Chai is delivered."),
        ("Is Konbu Produce?", "Konbu's category is Asian produce."),
        ("Which is cheaper, Tofu or Chai?", "Chai ($18) is cheaper than Tofu ($23.25)."),
        ("Is Tofu cheaper than Chai?", "No, Chai ($18) is cheaper than Tofu ($23.25)."),
        (
            "Is Tofu more expensive than Chai?",
            "Yes, Tofu ($23.25) is more expensive than Chai ($18).",
        ),
        ("Is Ikura cheaper than Chai?", "No, Chai and Ikura have the same price, $18."),
        ("Which is cheaper, Konbu or Chai?", "I don't know the price for Konbu."),
    ],
)
def test_a_question(question, text):
    assert bot_with(OPEN).text(question) == text


def test_a_claim_about_the_last_row():
    bot = bot_with(OPEN)
    bot.say("What is the price of Tofu?")
    assert bot.text("Is it in Oslo?") == "No, Tofu is in Rome."


def test_a_rule_with_a_focus_answers_a_claim_about_that_column_only():
    bot = bot_with("rules: [{response: utter_kb, table: products, where: {name: x}, focus: town}]")
    assert bot.text("Is Tofu in Rome?", x="Tofu") == "Yes, Tofu is in Rome."
    assert bot.text("Is Tofu organic?", x="Tofu") == "Tofu is in Rome."


@pytest.mark.parametrize(
    "keys, value, text",
    [
        ("focus: [town, price]", "Chai", "Chai is in Oslo and has a price of $18."),
        ("focus: [town, price]", "Konbu", "Konbu is in Oslo. I don't know the price."),
        (
            "focus: [town, is_organic]",
            "Ikura",
            "I don't know the town or organic status for Ikura.",
        ),
        ("focus: town", ["Tofu", "Ikura"], "Tofu is in Rome. I don't know the town for Ikura."),
        (
            "focus: name, sort: -price, limit: 1",
            ["Chai", "Tofu"],
            "Tofu ($23.25) is more expensive than Chai ($18).",
        ),
    ],
)
def test_a_rule(keys, value, text):
    bot = bot_with(f"rules: [{{response: a, table: products, where: {{name: x}}, {keys}}}]")
    assert bot.text("/ask", "a", x=value) == text


@pytest.mark.parametrize(
    "where, names",
    [
        ("{value: sweet, match: loose}", ["Chai", "Ikura"]),
        ("{not: {value: sweet}}", ["Tofu", "Konbu"]),
    ],
)
def test_one_item_of_a_list_cell(where, names):
    bot = bot_with(
        f"rules: [{{response: a, table: products, where: {{tags: {where}}}, focus: name}}]"
    )
    text = bot.text("/ask", "a")
    assert [name for name in ("Chai", "Tofu", "Ikura", "Konbu") if name in text] == names
