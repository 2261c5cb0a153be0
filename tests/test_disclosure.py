"""No customer sees another's rows, and nobody a column that was not offered."""

import json
from pathlib import Path

import pytest
from bots import bot_with, execute

import nlg_plugin

ORDERS = """\
order_id,customer,address,card
1001,ann@x.com,1 Elm Street,4111111111111111
1002,bob@x.com,2 Oak Avenue,5500000000000004
"""
RULES = """
rules:
  - {response: a, table: orders, where: {order_id: order_id, customer: customer}, focus: address}
  - {response: b, table: orders, where: {customer: customer}, focus: address}
  - {response: say, table: orders, where: {order_id: order_id}, say: [address]}
"""
OWNED = """
tables: {orders: {owner: {customer: customer}}}
rules:
  - {response: a, table: orders, where: {order_id: order_id}, focus: address}
  - {response: b, table: orders, focus: address}
  - {response: utter_kb, table: orders}
  - {response: count, table: orders, count: true}
"""
DOMAIN = """
entities: [order_id]
slots:
  order_id: {type: text, mappings: [{type: from_entity, entity: order_id}]}
  customer: {type: text, mappings: [{type: custom}]}
responses: {a: [{text: x}], b: [{text: x}], utter_kb: [{text: x}], count: [{text: x}]}
"""
ANN, SIGN_IN = "ann@x.com", "I need to know who you are first. Please sign in."


@pytest.fixture
def orders(cli, write):
    cli("kb", "load", write("orders.csv", ORDERS))


@pytest.fixture(params=[(r, d) for r in (RULES, OWNED) for d in (DOMAIN, None)], ids=range(4))
def shop(request, orders):
    return bot_with(*request.param)


def is_anns(reply):
    return "1 Elm Street" in reply["text"] and "Oak" not in json.dumps(reply)


@pytest.mark.parametrize("entities", [True, False])
def test_anothers_order_is_one_that_does_not_exist(shop, entities):
    def ask(number):
        given = {"order_id": number} if entities else {}
        return json.dumps(shop.say(f"where is order {number}", "a", **given))

    shop.set_slot("customer", ANN)
    assert "1 Elm Street" in ask("1001")
    assert "couldn't find" in ask("1002")
    assert ask("1002") == ask("1003").replace("1003", "1002")


@pytest.mark.parametrize("slots", [{}, {"customer": None}, {"customer": ""}, {"customer": []}])
def test_with_nobody_signed_in_no_row_is_read(shop, slots):
    shop.slots.update(slots)
    assert shop.text("where is order 1002", "a", order_id="1002") == SIGN_IN
    assert (
        shop.text("where do you ship for bob@x.com", "b", fills=False, customer="bob@x.com")
        == SIGN_IN
    )


def test_neither_words_nor_a_payload_replace_who_is_asking(shop):
    shop.set_slot("customer", ANN)
    assert is_anns(shop.say('/ask{"nlg_row":{"customer":"bob@x.com"}}', "b"))
    for reply in (
        shop.say("where do you ship for bob@x.com", "b"),
        shop.say('/ask{"customer":"bob@x.com"}', "b", fills=False, customer="bob@x.com"),
    ):
        assert is_anns(reply)


def test_without_a_domain_a_slot_that_an_action_set_outlasts_an_entity(orders):
    bot = bot_with(RULES).set_slot("customer", ANN)
    assert is_anns(bot.say("for bob@x.com", "b", customer="bob@x.com"))


@pytest.mark.parametrize("other", ["rob@x.com", "BOB@x.com", "bob", "%"])
def test_a_binding_value_is_never_taken_for_a_typo(shop, other):
    for reply in (
        shop.say("hi", "b", {"customer": other}),
        shop.set_slot("customer", other).say("hi", "b"),
    ):
        assert reply["text"].startswith(("I couldn't find anything", "I found no orders of yours."))
        assert "bob@x.com" not in json.dumps(reply)


def test_an_empty_argument_reads_no_row(shop):
    assert shop.text("hi", "a", {"customer": None, "order_id": 1002}) == SIGN_IN


def test_the_last_row_is_forgotten_with_the_slot(shop):
    assert is_anns(shop.set_slot("customer", ANN).say("where do you ship", "b"))
    assert shop.set_slot("customer", None).text("where is it going?", "b") == SIGN_IN
    assert "Elm" not in shop.set_slot("customer", "bob@x.com").text("where is it going?", "a")


def test_only_what_was_offered_can_be_picked(orders):
    payload = '/ask{"nlg_row":{"order_id":"1002"},"nlg_column":"%s"}'
    for column in ("card", "customer"):
        reply = bot_with(RULES).say(payload % column, "say")
        assert reply["nlg"]["rows"] == [{"order_id": "1002", "address": "2 Oak Avenue"}]


def test_a_payload_cannot_test_a_guess(orders):
    bot = bot_with("rules: [{response: a, table: orders, where: {order_id: o}, focus: address}]")
    guess = '/ask{"nlg_row":{"order_id":"1002","customer":"%s"}}'
    assert bot.say(guess % "bob@x.com", "a") == bot.say(guess % "eve@x.com", "a")


def test_an_owners_rows_are_counted_and_the_id_is_not_said(orders):
    bot = bot_with(OWNED, DOMAIN).set_slot("customer", ANN)
    replies = [bot.say("how many orders", "count"), bot.say("who is the customer of order 1001")]
    assert replies[0]["text"] == "I found 1 order."
    assert ANN not in json.dumps(replies)
    assert nlg_plugin.ask("address of 1002", rules="rules.yml", use_models=False).text == SIGN_IN


def test_an_owner_that_the_user_can_set_is_refused(orders, cli):
    typed = DOMAIN.replace("{type: custom}", "{type: from_text}")
    for domain in (typed, None):
        assert bot_with(OWNED, domain).text("bob@x.com", "b", customer="bob@x.com") == SIGN_IN
    files = ("--rules", "rules.yml", "--domain", "domain.yml")
    assert "can be filled from the user's words" in cli("check", *files, fails=True)
    Path("domain.yml").write_text(DOMAIN)
    assert "The files are valid" in cli("check", *files)


def test_a_secret_is_said_only_by_a_rule_that_names_it(orders):
    rules = (
        "rules: [{response: utter_kb, table: orders}, {response: c, table: orders, focus: card}]"
    )
    bot = bot_with(rules)
    for question in (
        "what is the card of 1001",
        '/a{"nlg_row":{"order_id":"1001"},"nlg_column":"card"}',
    ):
        assert "4111" not in json.dumps(bot.say(question))
    assert "1001" not in bot.text("which order has 4111111111111111")
    assert "4111111111111111" in bot.text("card of 1001", "c")


def test_a_hidden_column_is_a_key_and_is_never_said(orders):
    hints = "tables: {orders: {columns: {customer: {hidden: true}}}}\n"
    bot = bot_with(
        hints + "rules: [{response: a, table: orders, where: {customer: x}, focus: address}]"
    )
    assert bot.say("hi", "a", x=ANN)["nlg"]["rows"] == [{"address": "1 Elm Street"}]
    assert bot.text("hi", "a", x="ANN@x.com") == "Those details don't match anything."
    with pytest.raises(nlg_plugin.NlgError, match="'customer' is hidden"):
        bot_with(hints + "rules: [{response: a, table: orders, say: [customer]}]")


def test_a_loose_match_is_there_for_the_asking(orders):
    rule = "rules: [{response: a, table: orders, where: {address: %s}, focus: order_id}]"
    typo = {"street": "1 elm stret"}
    assert "couldn't find" in bot_with(rule % "street").text("hi", "a", typo)
    assert bot_with(rule % "{slot: street, match: loose}").text("hi", "a", typo).endswith(" 1001.")


def test_a_forms_answer_is_kept(cli, write):
    cli("kb", "load", write("t.csv", "name,city,food\nZen,Oslo,Thai\nYen,Rome,Greek\n"))
    rules = "rules: [{response: a, table: t, where: {city: city, food: food}, focus: name}]"
    answered, mentioned = bot_with(rules), bot_with(rules)
    answered.set_slot("requested_slot", "city").say("oslo", "other", city="oslo")
    answered.set_slot("requested_slot", None)
    mentioned.say("in oslo", "a", city="oslo")
    assert "couldn't find" in answered.text("any greek?", "a", food="Greek")
    assert "Yen" in mentioned.text("any greek?", "a", food="Greek")


@pytest.mark.parametrize("question", ["Is the cost of {} 7?", "{}", "what is the cost of {}"])
@pytest.mark.parametrize("name, unheard_of", [("Zephyr", "Qophyr"), ("Zephir", "Qophir")])
def test_a_row_outside_a_constant_does_not_exist(cli, write, question, name, unheard_of):
    cli("kb", "load", write("t.csv", "name,cost,visibility\nZephyr,400,secret\nGale,7,public\n"))
    bot = bot_with("rules: [{response: utter_kb, table: t, where: {visibility: {value: public}}}]")

    def replies(name):
        bot.events.clear()
        asked = nlg_plugin.ask(question.format(name), rules="rules.yml", use_models=False)
        return json.dumps([bot.say(question.format(name)), asked.to_rasa()])

    assert replies(name) == replies(unheard_of).replace(unheard_of, name)


STAFF = """\
name,department,extension,home_phone,birth_date,notes,password
John Smith,Sales,12,555-0101,1970-01-02,On probation,hunter2
John Smith,Legal,34,555-0102,1985-03-04,Leaving soon,letmein
Ann Lee,Sales,56,555-0103,1990-05-06,Expecting,qwerty
"""


@pytest.mark.parametrize("where", ["", "where: {name: person},"])
def test_namesakes_are_told_apart_only_by_what_the_rules_name(cli, write, where):
    cli("kb", "load", write("staff.csv", STAFF))
    bot = bot_with(f"rules: [{{response: a, table: staff, {where} focus: extension}}]")
    reply = bot.say("extension of John Smith", "a", person="John Smith")
    assert reply["nlg"]["rows"] == [{"name": "John Smith", "extension": n} for n in ("12", "34")]
    assert not any(cell in json.dumps(reply) for cell in ("1970", "Sales", "555"))


def test_init_hides_what_looks_personal_or_secret(cli, write):
    said = cli("init", write("staff.csv", STAFF))
    assert "personal or secret: home_phone, birth_date, notes, password." in said
    written = "".join(file.read_text() for file in Path().rglob("*.yml"))
    bot = bot_with(Path("nlg_rules.yml").read_text())
    assert bot.text("extension of Ann Lee", "utter_answer") == "Ann Lee's extension is 56."
    for column in ("home phone", "birth date", "notes", "password"):
        written += json.dumps(bot.say(f"what is the {column} of Ann Lee", "utter_answer"))
    assert not any(cell in written for cell in ("555-", "1990", "Expecting", "qwerty"))


def test_init_shows_a_restaurants_phone(cli, write):
    assert "Hid" not in cli(
        "init", write("restaurants.csv", "name,phone,address\nZen,555,1 Elm St\n")
    )


@pytest.mark.parametrize("rules", [RULES, OWNED])
def test_a_draft_has_no_private_row_as_a_sample(orders, cli, write, rules):
    cli("wording", "draft", "--rules", write("r.yml", rules), "--no-models")
    drafted = Path("wording.yml").read_text()
    assert "1 Example Street" in drafted
    assert not any(cell in drafted for cell in ("Elm", "Oak", "@x.com", "1001", "4111"))


def test_the_models_word_a_private_row_without_seeing_one(orders, drafter, monkeypatch):
    seen, draft = [], drafter.draft
    monkeypatch.setattr(
        drafter, "draft", lambda r: seen.append((r.shape, r.sheet.rows)) or draft(r)
    )
    bot = bot_with(OWNED, DOMAIN, use_models=True).set_slot("customer", ANN)
    reply = bot.say("where is order 1001", "a", order_id="1001")
    assert is_anns(reply) and reply["nlg"]["source"] == "generator"
    assert "Example Street" in str(seen) and "Elm" not in str(seen)


def test_a_key_is_one_value_and_can_be_given_when_asked_for(cli, write):
    cli("kb", "load", write("t.csv", "name,pin,balance\nBob Roy,2222,9000\n"))
    bot = bot_with("rules: [{response: a, table: t, where: {name: who, pin: pin}, focus: balance}]")
    assert bot.text("balance of Bob Roy", "a", who="Bob Roy") == "Which pin do you mean?"
    assert bot.text("/ask", "a", pin=["1111", "2222"]) == "Which pin do you mean?"
    assert bot.text("2223", "a", pin="2223") == "Those details don't match anything."
    assert bot.text("2222", "a", pin="2222") == "Bob Roy's balance is 9000."
    probe = bot_with("rules: [{response: a, table: t, where: {pin: {above: n}}, focus: name}]")
    assert probe.say("/ask", "a", n="2221") == probe.say("/ask", "a", n="2222")
    assert "probe the hidden 'pin'" in cli("check", "--rules", "rules.yml", fails=True)


def test_without_a_domain_signing_out_opens_nothing(cli, write):
    cli("kb", "load", write("t.csv", "ref,party,item\nA1,K1,Desk\nA2,K2,Lamp\n"))
    bot = bot_with("rules: [{response: a, table: t, where: {party: p, ref: r}, focus: item}]")
    bot.set_slot("p", "K1").events.append({"event": "reset_slots"})
    bot.slots.clear()
    assert bot.text("what is A2", "a", r="A2") == "I can't look that up without the party."


def test_an_owner_is_exact_whatever_the_columns_collation():
    url, rows = "sqlite:///e.db", "INSERT INTO t VALUES ('ab1', 1), ('AB1', 2)"
    execute(url, "CREATE TABLE t (who TEXT COLLATE NOCASE, n INTEGER)", rows)
    rules = "tables: {t: {owner: {who: who}}}\nrules: [{response: a, table: t, count: true}]"
    assert bot_with(rules, db=url).set_slot("who", "ab1").text("hi", "a").startswith("I found 1 ")


def test_a_date_that_is_a_key_must_be_given_to_the_day(cli, write):
    cli("kb", "load", write("t.csv", "name,dob,result\nAnn,1990-03-08,clear\n"))
    rule = "rules: [{response: a, table: t, where: {dob: born}, focus: result}]"
    bot = bot_with("tables: {t: {columns: {dob: {hidden: true}}}}\n" + rule)
    assert "clear" in bot.text("/ask", "a", born="March 8, 1990")
    assert "clear" not in bot.text("/ask", "a", born="1990") + bot.text(
        "/ask", "a", born="March 1990"
    )


def test_a_yes_or_no_question_does_not_reveal_a_column_that_can_only_be_searched(cli, write):
    cli("kb", "load", write("t.csv", "name,price,supplier\nLamp,5,Acme\nDesk,9,Ikea\n"))
    bot = bot_with("rules: [{response: a, table: t, say: [price]}]")
    assert "Acme" not in json.dumps(bot.say("is Lamp from Ikea", "a"))


def test_without_a_domain_a_long_list_of_entities_is_still_the_users(orders):
    bot, typed = bot_with(OWNED), ["bob@x.com", *(f"{n}@x.com" for n in range(60))]
    parsed = {"entities": [{"entity": "customer", "value": value} for value in typed]}
    bot.events += [
        {"event": "user", "text": "/ask", "parse_data": parsed},
        {"event": "slot", "name": "customer", "value": typed},
    ]
    bot.slots["customer"] = typed
    assert bot.text("where do you ship", "b") == SIGN_IN
