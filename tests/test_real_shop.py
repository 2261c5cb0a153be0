"""The shop bot: trained, started by its own command, and spoken to over the REST channel."""

import pytest
import shop
from example_bots import running, speaker

pytestmark = pytest.mark.rasa

ADA, BEN = ("ada@example.com", "482913"), ("ben@example.com", "730156")


@pytest.fixture(scope="module")
def rasa(root, tmp_path_factory):
    state = tmp_path_factory.mktemp("shop_bot")
    with running(root / "examples/shop_bot", state, "--deadline", "30") as client:
        yield client


@pytest.fixture
def say(rasa):
    return speaker(rasa)


def log_in(say, email, code):
    asking = "This is a demonstration log-in. What is your email address?"
    assert say("log in") == [(asking, "domain")]
    assert say(email) == [("What is your code?", "domain")]
    [(text, source)] = say(code)
    assert source == "domain"
    return text


def go_through(say, exchanges):
    for message, _, text, source in exchanges:
        assert say(message) == [(text, source)], message


def test_only_products_are_told_of_before_a_log_in(say):
    go_through(say, shop.as_nobody())


def test_each_customer_is_told_of_their_own_orders(rasa):
    ada, ben = speaker(rasa), speaker(rasa)
    assert log_in(ada, *ADA) == "Welcome, Ada Brandt."
    assert log_in(ben, *BEN) == "Welcome, Ben Okafor."
    go_through(ada, shop.as_ada())
    go_through(ben, shop.as_ben())


def test_a_payload_reaches_no_other_customer(say):
    log_in(say, *BEN)
    assert say('/ask_items{"order": "1006", "customer": "1"}') == [
        ('I couldn\'t find anything with the order number "1006".', "plain")
    ]


def test_a_second_log_in_cannot_go_on_with_the_first_ones_list(say):
    log_in(say, *ADA)
    assert say("what is in order 1006")[0][0].endswith(" and 2 more items.")
    assert log_in(say, *BEN) == "Welcome, Ben Okafor."
    assert say("show more") == [("There is nothing more to show.", "plain")]


def test_a_wrong_code_logs_out(say):
    log_in(say, *BEN)
    assert log_in(say, ADA[0], BEN[1]) == "That email and code don't match, so nobody is logged in."
    go_through(say, shop.as_nobody())
