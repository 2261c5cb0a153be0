"""What "how many" counts when the patterns read the question."""

import pytest
from bots import bot_with

PLANTS = """\
plant_id,common_name,plant_family,plant_height,attracts_bees,attracts_moths
1,Tomato,Solanaceae,120,True,False
2,Pepper,Solanaceae,60,True,True
3,Zucchini,Cucurbitaceae,50,True,False
4,Carrot,Apiaceae,30,False,False
"""
ORDERS = "product,order_id,city\nLamp,7,Oslo\nSofa,7,Oslo\nDesk,8,Rome\n"


@pytest.fixture
def asked(cli, write):
    cli("kb", "load", write("orders.csv", ORDERS))
    cli("kb", "load", write("garden_plants.csv", PLANTS))

    def ask(question, tables="table: garden_plants"):
        return bot_with(f"rules: [{{response: a, {tables}}}]").text(question, "a")

    return ask


@pytest.mark.parametrize(
    "question, reply",
    [
        ("How many plants are there?", "I found 4 plants."),
        ("how many garden plants do you have in total", "I found 4 plants."),
        ("What's the number of plants?", "I found 4 plants."),
        ("How many plant families are there?", "I found 3 plant families."),
        (
            "How many plants are in Solanaceae?",
            "I found 2 plants with the plant family Solanaceae.",
        ),
        ("How many plants attract bees?", "I found 3 plants that attract bees."),
        ("How many plants are edible?", "Which common name do you mean?"),
        ("How many families does it have?", "Which common name do you mean?"),
    ],
)
def test_a_count_is_of_what_was_asked_or_is_not_given(asked, question, reply):
    assert asked(question) == reply


def test_a_count_is_of_the_table_that_it_names(asked):
    reply = asked("How many plants are there?", "tables: [orders, garden_plants]")
    assert reply == "I found 4 plants."


def test_rows_that_share_an_order_are_not_counted_as_orders(asked):
    assert asked("How many orders are there?", "table: orders") == "Which product do you mean?"
