"""A developer's own phrases, and how they are joined."""

import re
from pathlib import Path

import pytest
from bots import bot_with
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.profile.facts import Content, Fact
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.wording.composing import Words, compose

ORDERS = """\
id,shipped,carrier,gift,weight_kg,items,status,packer,phone
7,2019-03-08,DHL,Y,14,1,open,Ann,555
8,2019-03-08,DHL,N,2,3,sent,Bo,556
"""
HINTS = """
tables:
  parcels:
    row: order
    name: "your order {id}"
    columns:
      shipped: {label: shipping date, says: "{it} was shipped on {}."}
      carrier: {says: ["{it} went with {}.", "{} carried {it}."]}
      gift: {says: "{it} is a gift.|{it} is not a gift."}
      weight_kg: {says: "{it} weighs {} kilograms."}
      items: {says: "{it} has {} items."}
      packer: {says: "{it} was packed by {}."}
      phone: {says: "You can ask about {it} on {}."}
"""


@pytest.fixture
def say(cli, write):
    cli("kb", "load", write("parcels.csv", ORDERS))

    def say(keys, hints=HINTS, where="{id: id}", **entities):
        rules = f"{hints}rules: [{{response: a, table: parcels, where: {where}, {keys}}}]"
        reply = bot_with(rules).say("/ask", "a", **(entities or {"id": "7"}))
        assert reply["nlg"]["source"] == "template"
        return reply["text"]

    return say


@pytest.mark.parametrize(
    "keys, text",
    [
        ("focus: shipped", "Your order 7 was shipped on March 8, 2019."),
        ("focus: carrier, answer: first", "DHL carried your order 7."),
        ("focus: packer, answer: first", "Ann packed your order 7."),
        ("focus: status", "The status of your order 7 is open."),
        ("focus: weight_kg, say: items", "Your order 7 has 1 item and weighs 14 kg."),
        ("focus: gift", "Your order 7 is a gift."),
        (
            "plan: [id, shipped, packer]",
            "Your order 7 was shipped on March 8, 2019 and packed by Ann.",
        ),
        ("plan: [id, gift, status]", "Your order 7 is a gift, and its status is open."),
        ("plan: [id, gift, phone]", "Your order 7 is a gift, and you can ask about it on 555."),
        ("plan: [carrier, id, gift]", "DHL carried your order 7, which is a gift."),
        ("plan: [packer, id, gift]", "Packed by Ann, your order 7 is a gift."),
        (
            "plan: [status, gift, id]",
            "One order with the status open that is a gift is your order 7.",
        ),
        (
            "plan: [id, gift, carrier, items, weight_kg]",
            "Your order 7 is a gift and went with DHL. It has 1 item and weighs 14 kg.",
        ),
    ],
)
def test_phrases_are_joined_in_the_plans_order(say, keys, text):
    assert say(keys) == text


def test_a_no_and_a_list_of_rows(say):
    assert (
        say("plan: [id, gift, packer]", id="8")
        == "Your order 8 is not a gift and was packed by Bo."
    )
    unnamed = HINTS.replace('name: "your order {id}"', "subject: packer")
    listed = say("focus: packer, answer: first", unnamed, "{shipped: day}", day="2019-03-08")
    assert listed == "Ann and Bo were shipped on March 8, 2019."


def test_a_person_is_never_it(say):
    people = HINTS.replace("row: order", "row: customer")
    assert say("plan: [id, status, items]", people).endswith(" is open, and they have 1 item.")


def test_variety_steps_through_the_ways_to_join(cli, write):
    cli("kb", "load", write("parcels.csv", ORDERS))
    rule = "{response: a, table: parcels, where: {id: id}, plan: [id, gift, items], variety: 3}"
    bot = bot_with(f"{HINTS}rules: [{rule}]")
    assert {bot.text("/ask", "a", id="7") for _ in range(3)} == {
        "Your order 7 is a gift and has 1 item.",
        "Your order 7 is a gift. It has 1 item.",
        "Your order 7, which is a gift, has 1 item.",
    }


def test_own_phrases_need_no_approval(cli, write):
    cli("kb", "load", write("parcels.csv", ORDERS))
    rules = write(
        "r.yml", HINTS + "rules: [{response: a, table: parcels, where: {id: i}, focus: gift}]"
    )
    assert "0 of 0 wordings" in cli("check", "--rules", rules, "--approved-only")


@pytest.mark.parametrize(
    "says", ["{it} is big.", "{it} costs {price}.", "{} {} {it}", "a|b|c {it}"]
)
def test_a_bad_phrase_is_refused_with_its_line(say, says):
    with pytest.raises(NlgError, match=r"rules.yml:7: a (yes/no )?phrase has"):
        say("focus: id", HINTS.replace("{it} was shipped on {}.", says))


FORMS = [
    "{it} likes# {}.",
    "The size# of {it} is {}.",
    "{it} was made# by {}.",
    "Ask {it} about# {}.",
]


@given(st.data())
def test_each_value_is_said_once_in_plan_order_and_beside_its_own_words(data):
    count = data.draw(st.integers(1, 6))
    facts = (
        Fact("name", "name", "V0"),
        *(Fact(f"c{n}", f"label{n}", f"V{n}") for n in range(1, count + 1)),
    )
    forms = {
        f"c{n}": data.draw(st.sampled_from(FORMS)).replace("#", str(n)) for n in range(1, count + 1)
    }
    words = Words(
        data.draw(st.sampled_from(["film", "player", None])),
        phrases={key: Phrase.parse([form]) for key, form in forms.items()},
    )
    plan = tuple(data.draw(st.permutations(range(count + 1))))
    content = Content(facts, subject=data.draw(st.sampled_from([0, None])))
    for frame in compose(content, words, plan, True).frames:
        text = frame.fill(facts)
        assert [int(n) for n in re.findall(r"V(\d)", text)] == list(plan), text
        # A clause may be wrapped around the row's description, but none may cross another.
        unpaired = "".join(n for n in re.findall(r"\d", text) if n != "0")
        for _ in range(count):
            unpaired = re.sub(r"(\d)\1", "", unpaired)
        assert not unpaired, text


def test_profile_adds_to_a_rules_file_and_keeps_what_is_there(cli, write):
    cli("kb", "load", write("users.csv", "name,qty,password,due\nAnn,3,x,3/4/2019\n"))
    text = (
        "# Ours.\ntables:\n  users:\n    columns:\n      qty:\n        label: stock  # as agreed\n"
    )
    rules = write("r.yml", text + "rules:\n  - {response: a, table: users}\n")
    printed = cli("profile", "--rules", rules, "--no-models")
    assert "hidden: true" in printed and "set its `date_style`" in printed
    cli("profile", "--rules", rules, "--no-models", "--write")
    written = Path(rules).read_text()
    assert (
        "# Ours." in written and "label: stock  # as agreed" in written and "row: user" in written
    )
    cli("profile", "--rules", rules, "--no-models", "--write")
    assert Path(rules).read_text() == written
    assert "valid" in cli("check", "--rules", rules)


@pytest.mark.parametrize(
    "says, value, text",
    [
        ("{it} takes {} days.", "2–3", "X takes 2–3 days."),
        ("{it} earned ${}.", "56.7M", "X earned $56.7M."),
        ("{it} earned ${}.", "$5", "X earned $5."),
        ("{it} weighs {} kg.", "900 g", "X weighs 900 g."),
    ],
)
def test_a_unit_is_said_once(says, value, text):
    content = Content((Fact("name", "name", "X"), Fact("c", "c", value)), subject=0)
    words = Words("film", phrases={"c": Phrase.parse([says])})
    assert compose(content, words, (0, 1), True).frames[0].fill(content.facts) == text


def test_a_yes_is_said_of_several_rows(cli, write):
    cli("kb", "load", write("parcels.csv", ORDERS.replace(",N,", ",Y,")))
    rule = "rules: [{response: a, table: parcels, where: {gift: g}, focus: id, answer: first}]"
    assert "2 orders that are each a gift" in bot_with(HINTS + rule).text("/ask", "a", g="yes")


@pytest.mark.parametrize(
    "phrases, values, answer, text",
    [
        (
            ["{it} has no {}.", "{it} has {}."],
            ["nuts", "milk"],
            None,
            "X has no nuts and has milk.",
        ),
        (["{it} was delayed by {}."], ["20 minutes"], "first", "20 minutes is the c1 of X."),
        (["{it} costs {} second class."], ["$5"], None, "X costs $5 second class."),
    ],
)
def test_joining_changes_no_meaning(phrases, values, answer, text):
    facts = [Fact(f"c{n}", f"c{n}", value) for n, value in enumerate(["X", *values])]
    words = Words(
        "soup", "{c0}", phrases={f"c{n}": Phrase.parse([p]) for n, p in enumerate(phrases, 1)}
    )
    content = Content(tuple(facts), focus=answer and 1, answer=answer)
    assert compose(content, words, tuple(range(len(facts))), False).frames[0].fill(facts) == text
