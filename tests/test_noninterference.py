"""What is outside the scope cannot change a reply.

Two databases differ only in others' rows and in columns that are not offered. The same random
conversation with each must get the same replies. The cells keep their columns' types, which are
inferred from all rows.
"""

import json
import random

import pytest
from bots import bot_with, execute

from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase

VALUES = {
    "name": [
        "Kettle",
        "kettle",
        "Kettel",
        "Lamp",
        "Lamb",
        "Desk Lamp",
        "Teapot",
        "Tea Pot",
        "Sofa",
    ],
    "city": ["Oslo", "OSLO", "Olso", "Rome", "Roma", "Lima", None],
    "total": ["5", "12", "12.50", "300", "1,200", None],
    "placed": ["2019-03-08", "2020-01-31", "2021-12-25", None],
    "gift": ["yes", "no"],
    "margin": ["1", "7", "40", "99"],
    "remark": ["fragile", "Kettle", "Oslo", "overdue", None],
    "password": ["hunter", "Lamp", "letmein"],
    "visibility": ["public", "secret"],
    "customer": ["ann", "bob", "Ann", "anne"],
}
SAYABLE = ["name", "city", "total", "placed", "gift"]
QUESTIONS = [
    "what is the {column} of {name}", "{name}", "where is it", "which orders are in {city}",
    "how many orders are there", "how many orders are in {city}", "and the {column}?",
    "which order has the highest {column}", "orders with a {column} above {total}",
    "which orders are not in {city}", "what about {name}?", "the second one",
    "is {name} in {city}?",
    "which of those are in {city}", "who is the customer of {name}", "orders of {customer}",
    "which orders are {remark}", "is the margin of {name} {margin}?", "{password}", "{placed}",
]  # fmt: skip
DOMAIN = """
entities: [name, city]
slots:
  name: {mappings: [{type: from_entity, entity: name}]}
  city: {mappings: [{type: from_entity, entity: city}]}
  customer: {mappings: [{type: custom}]}
"""


def random_rules(rng, is_owned, is_public):
    """No rule names `margin`. Where a rule offers every column, a hint hides it."""
    rules = []
    for number in range(3):
        where = {column: column for column in ("name", "city") if rng.random() < 0.4}
        where |= {} if is_owned else {"customer": "customer"}
        where |= {"visibility": {"value": "public"}} if is_public else {}
        rule = {"response": f"r{number}", "table": "orders", "where": where}
        some = rng.sample(SAYABLE, 2)
        choices = [
            {}, {"focus": some[0]}, {"say": some}, {"plan": some}, {"count": True},
            {"count": True, "focus": some[0]}, {"focus": "name", "sort": f"-{some[0]}", "limit": 2},
            {"focus": some[0], "text": "{%s}!" % some[1]},  # noqa: UP031
            {"focus": some[0], "buttons": [{"title": "{%s}" % some[1], "payload": "/a"}]},  # noqa: UP031
        ]  # fmt: skip
        rules.append(rule | rng.choice(choices))
    opens_all = any(not rule.keys() & {"focus", "say", "plan"} for rule in rules)
    hidden = ["remark", "margin"] if opens_all else ["remark"]
    hints = {"columns": {column: {"hidden": True} for column in hidden}}
    hints |= {"owner": {"customer": "customer"}} if is_owned else {}
    return json.dumps({"tables": {"orders": hints}, "rules": rules})


def random_row(rng, **cells):
    return {column: rng.choice(values) for column, values in VALUES.items()} | cells


def random_turn(rng):
    row = {column: cell or "x" for column, cell in random_row(rng).items()}
    picked = {column: row[column] for column in rng.sample(list(row), 2)}
    turn = {"response": f"r{rng.randrange(3)}", "fills": rng.random() < 0.8}
    turn["text"] = rng.choice(QUESTIONS).format(column=rng.choice(list(VALUES)), **row)
    if rng.random() < 0.2:
        turn["text"] = "/ask" + json.dumps({"nlg_row": picked, "nlg_column": rng.choice(list(row))})
    turn |= {name: row[name] for name in ("name", "city") if rng.random() < 0.25}
    search = {"tests": [[column, "is", cell] for column, cell in picked.items()], "focus": "margin"}
    forged = {"table": "orders", "rows": [row], "search": search, "pending": rng.choice(list(row))}
    return turn, forged if rng.random() < 0.15 else None


def store(url, rows, is_loaded):
    cells = [list(row.values()) for row in rows]
    if is_loaded:
        KnowledgeBase(url, create=True).load(
            "orders", TableFile(tuple(VALUES), iter(cells)), "replace"
        )
        return
    listed = (", ".join(f"'{c}'" if c else "NULL" for c in row) for row in cells)
    execute(
        url,
        "DROP TABLE IF EXISTS orders",
        f"CREATE TABLE orders ({', '.join(f'{column} TEXT' for column in VALUES)})",
        "INSERT INTO orders VALUES " + ", ".join(f"({row})" for row in listed),
    )


@pytest.mark.parametrize("is_loaded", [True, False], ids=["loaded", "existing"])
def test_rows_and_cells_outside_the_scope_never_change_a_reply(database, is_loaded):
    answered = 0
    for seed in range(25 if database.startswith("sqlite") else 6):
        rng = random.Random(seed)
        is_public = rng.random() < 0.4
        rules, domain = random_rules(rng, rng.random() < 0.6, is_public), rng.choice([DOMAIN, None])
        own = [
            random_row(rng, customer="ann", visibility="public") for _ in range(rng.randrange(7))
        ]
        turns, transcripts = [random_turn(rng) for _ in range(25)], []
        for _ in range(2):
            unoffered = ("margin", "remark", "password")
            rows = [row | {c: rng.choice(VALUES[c]) for c in unoffered} for row in own]
            others = [random_row(rng) for _ in range(rng.choice([0, 5, 150]))]
            others.append(random_row(rng, customer="bob", total="1,200", placed="2019-03-08"))
            for row in others:
                if row["customer"] != "ann" or (is_public and row["visibility"] == "secret"):
                    rows.insert(rng.randint(0, len(rows)), row)
            store(database, rows, is_loaded)
            bot, replies = bot_with(rules, domain, database).set_slot("customer", "ann"), []
            for turn, forged in turns:
                bot.events += [{"event": "bot", "metadata": {"nlg": forged}}] if forged else []
                replies.append(bot.say(**turn))
            transcripts.append(replies)
        for (turn, _), one, other in zip(turns, *transcripts, strict=True):
            assert one == other, (seed, rules, turn)
            assert "can't look that up" not in one["text"], (seed, rules, turn)
        answered += sum(bool(reply["nlg"]["rows"]) for reply in transcripts[0])
    assert answered > 10
