"""What the shop bot must say, for its tests with Rasa and without."""

from datetime import date, timedelta
from typing import NamedTuple


class Exchange(NamedTuple):
    message: str
    response: str  # what Rasa picks for the message
    text: str
    source: str = "plain"


def last_month():
    return f"{date.today().replace(day=1) - timedelta(days=1):%B %Y}"


def latest_order(number, carrier, status, message="where is my order"):
    today = date.today()
    text = (
        f"Here is your latest order. Your order {number} was placed on "
        f"{today:%B} {today.day}, {today.year}, was sent with {carrier} and is {status}."
    )
    return Exchange(message, "utter_where", text, "template")


def as_nobody():
    refusal = "I need to know who you are first. Please sign in."
    return [
        Exchange("where is my order", "utter_where", refusal),
        Exchange("what is in order 1006", "utter_items", refusal),
        Exchange("how much did I spend last month", "utter_spent", refusal),
        Exchange("who makes Plum Jam", "utter_maker", "Fennel & Finch makes Plum Jam.", "template"),
    ]


def as_ada():
    items = "Your order 1006 has 2 Earl Grey, 1 Heather Honey, 4 Shortbread and 2 more items."
    spent = f"The total of your two orders placed in {last_month()} is $56.65."
    maker = "Misty Ridge Estate makes Earl Grey."
    return [
        latest_order(1006, "Swift Parcel", "on its way"),
        Exchange("what is in it", "utter_items", items),
        Exchange("show more", "utter_more", "Next: 1 House Espresso and 3 Plum Jam."),
        Exchange("who makes it", "utter_maker", "Which product do you mean?"),
        Exchange("Plum Jam", "utter_maker", "Plum Jam is made by Fennel & Finch.", "template"),
        Exchange("how much did I spend last month", "utter_spent", spent),
        Exchange("what is in order 1001", "utter_items", "Your order 1001 has 3 Earl Grey."),
        Exchange("who makes it", "utter_maker", maker, "template"),
        latest_order(1006, "Swift Parcel", "on its way", "has my order been delivered"),
    ]


def as_ben():
    """Order 1006 is Ada's, and gets the replies of 9999, which is nobody's."""
    items = "Your order 1005 has 2 Cold Brew and 1 Ginger Cake."
    spent = f"The total of your order placed in {last_month()} is $28.50."
    exchanges = [
        latest_order(1005, "Northway Post", "at the depot"),
        Exchange("what is in it", "utter_items", items),
        Exchange("how much did I spend last month", "utter_spent", spent),
    ]
    for number in (1006, 9999):
        unknown = f'I couldn\'t find "{number}".'
        exchanges += [
            Exchange(f"where is order {number}", "utter_where", unknown),
            Exchange("what is in it", "utter_items", "Which order number do you mean?"),
            Exchange(f"what is in order {number}", "utter_items", unknown),
            Exchange("show more", "utter_more", "There is nothing more to show."),
            Exchange(f"how much did I spend on order {number}", "utter_spent", unknown),
        ]
    return exchanges
