"""`aggregate`, against sums worked out by hand."""

import pytest
from bots import bot_with, execute

from nlg_plugin import NlgError

ORDERS = """\
id,customer,city,total,weight,rate,note
1,ann,Oslo,$0.10,900 g,0.001,a
2,ann,Oslo,$0.20,2 kg,0.002,b
3,ann,Rome,,1 kg,0.002,c
4,bob,Oslo,"$12,000.50",5 kg,0.5,d
"""
OWNED = "tables: {orders: {owner: {customer: customer}}}\n"


def rule(keys):
    return f"rules: [{{response: a, table: orders, {keys}}}]"


@pytest.fixture
def orders(cli, write, database):
    cli("kb", "load", write("orders.csv", ORDERS), "--db", database)
    return database


@pytest.mark.parametrize(
    "keys, text",
    [
        (
            "focus: total, aggregate: sum, where: {city: {value: Oslo}}",
            "The total of the three orders in Oslo is $12,000.80.",
        ),
        ("focus: weight, aggregate: sum", "The total weight of the four orders is 8.9 kg."),
        ("focus: weight, aggregate: average", "The average weight of the four orders is 2.23 kg."),
        (
            "focus: total, aggregate: max",
            "The highest total of the three orders is $12,000.50. "
            "That leaves out one with no known total.",
        ),
        ("focus: total, aggregate: min, where: {city: {value: Rome}}", "I don't know the total."),
        ("focus: weight, aggregate: min, text: 'From {total}.'", "From 0.9 kg."),
        ("focus: note, aggregate: sum", "Sorry, I can't compare by the note."),
        ("focus: id, aggregate: sum", "Sorry, I can't compare by the ID."),
    ],
)
def test_a_loaded_table(orders, keys, text):
    assert bot_with(rule(keys), db=orders).text("/ask", "a") == text


def test_only_the_owners_rows_are_added_up(orders):
    bot = bot_with(OWNED + rule("focus: rate, aggregate: average"), db=orders)
    assert "sign in" in bot.text("/ask", "a")
    text = bot.set_slot("customer", "ann").text("/ask", "a")
    assert text == "The average rate of your three orders is 0.00167."


@pytest.mark.parametrize("declared", ["REAL", "NUMERIC(8, 2)", "TEXT"])
def test_an_existing_table(database, declared):
    execute(
        database,
        f"CREATE TABLE orders (id INTEGER PRIMARY KEY, price {declared})",
        "INSERT INTO orders VALUES (1, '0.1'), (2, '0.2'), (3, '4.1'), (4, NULL)",
    )
    text = bot_with(rule("focus: price, aggregate: sum"), db=database).text("/ask", "a")
    assert text.startswith("The total price of the three orders is 4.4. That leaves out one")


def test_an_actions_own_rows():
    bot = bot_with("rules: [{response: a, columns: [name, price], focus: price, aggregate: sum}]")
    rows = [{"name": "A", "price": "$9"}, {"name": "A", "price": "$9"}, {"name": "B"}]
    assert bot.text("hi", "a", {"rows": rows}).startswith(
        "The total price of the two entries is $18. That leaves out one"
    )


@pytest.mark.parametrize(
    "keys, message",
    [
        ("aggregate: sum", "needs a `focus`"),
        ("focus: total, aggregate: averge", "did you mean 'average'"),
        ("focus: total, aggregate: sum, limit: 2", "does not go with `limit`"),
    ],
)
def test_a_bad_rule(cli, write, keys, message):
    cli("kb", "load", write("orders.csv", ORDERS))
    with pytest.raises(NlgError, match=message):
        bot_with(rule(keys))
