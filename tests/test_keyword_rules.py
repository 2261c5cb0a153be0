"""Rules with keywords: what is served, what `check` says, sign-off and the measure."""

import asyncio
import json
import pickle
import re
import time
from pathlib import Path

import pytest
from bench import Page
from conversation import Conversation, InProcess

from nlg_plugin.assembly import DEMO, build_pipeline, open_knowledge
from nlg_plugin.models.keywords.values import ValueKind, kind_by_name
from nlg_plugin.rasa.protocol import read_turn
from nlg_plugin.server import keyword_process
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

UNWORDED = "Sorry, I can't put that into words right now."
VALUES = {"day": "Friday", "time": "7:30 pm", "people": "4", "product": "Chai", "amount": "$42.50"}
VALUES |= {"origin": "Oslo", "destination": "Rome", "sender": "Ann", "guest": "Cy", "name": "Bob"}
CAST = {"cast": {"subject": "title", "columns": {"title": {"label": "film"}}}}
OWE = {"keywords": ["owe", "{amount}"], "pos": "PRP VBP PRP CD ."}
BOOKED = {"keywords": ["table", "book", "{day}"], "like": "Your room is reserved for Monday."}
NO_PLACE = {"keywords": ["room", "ready", "{day}"], "pos": "PRP VBP VBN ."}
DIRECTOR = {"table": "cast", "where": {"title": "movie"}, "focus": "director"}
DIRECTOR |= {"keywords": ["{title}", "direct", "{director}"]}


@pytest.fixture
def rules(write):
    def written(*listed, tables=CAST):
        named = [{"response": f"utter_{at}", **rule} for at, rule in enumerate(listed)]
        return write("r.yml", json.dumps({"tables": tables, "rules": named}))

    return written


def say(rules, question="", response="utter_0", values=VALUES, db=None, **options):
    pipeline = build_pipeline(open_knowledge(db, rules), **options)
    reply = Conversation(InProcess(pipeline)).say(question, response, movie="Heat", **values)
    return reply["text"], reply["nlg"]["source"]


@pytest.mark.parametrize(
    "keywords, template, pattern",
    [
        ("sorry {product} stock", "Sorry, Tofu is out of season.", "Sorry, Chai is out of stock"),
        ("password reset", "PRP$ NN VBZ VBN VBN .", "Your password has been reset"),
        (
            "table {people} book {day} {time}",
            "Your room for 2 is reserved for Monday at 7pm.",
            "Your table for 4 is booked for Friday at 7:30 pm",
        ),
        ("owe {amount}", "You owe us $5.", r"You owe us \$42.50"),
        ("owe {amount}", "We owe you $5.", r"We owe you \$42.50"),
        ("owe us {amount}", "PRP VBP PRP CD .", r"You owe us \$42.50"),
        (
            "your table book {day}",
            "PRP$ NN VBZ VBN IN NNP .",
            "Your table is booked (for|on) Friday",
        ),
        ("parcel arrive {origin}", "Our bus stopped in Paris.", "Our parcel arrived in Oslo"),
        ("room ready not", "PRP$ NN VBZ RB JJ .", "Your room is not ready"),
        ("find booking", "I can't open your file.", "I can't find your booking"),
        ("tickets print", "Your receipt has been sent.", "Your tickets have been printed"),
        ("balance {amount}", "Your current total is $8.", r"Your balance is \$42.50"),
        (
            "flight {destination} {origin} book",
            "Your train from Paris to Lyon is confirmed.",
            "Your flight from Oslo to Rome is booked",
        ),
        ("{sender} call {name}", "{name} met {sender}.", "Bob called Ann"),
        ("table book {day}", "", "(The|Your) table is booked (for|on) Friday"),
        (
            "{product} remove list",
            "Tofu was added to your cart.",
            "Chai was removed from your list",
        ),
        ("flight delay", "Your train is held up.", "Your flight is delayed"),
        ("account set_up", "Your order has been sent.", "Your account has been set up"),
        ("limit {amount}", "Your fee is 20 dollars.", r"Your limit is \$42.50"),
        (
            "table {people}",
            "We have a room for 2 people.",
            "We have (a table|tables) for 4( people)?",
        ),
        ("{people} seat available", "", "There are 4 seats available"),
        ("please enter password", "", "Please enter your password"),
        ("your order ready", "", "Your order is ready"),
        # A verb's voice and its object.
        ("transfer fail", "The payment was declined.", "The transfer failed"),
        ("funds arrive", "The payment was declined.", "The funds arrived"),
        ("session expire", "Your password has been changed.", "Your session has expired"),
        ("card expired", "Your code is invalid.", "Your card is expired"),
        ("server crash", "The site was updated.", "The server crashed"),
        ("meeting end {name}", "Your call was taken by Tom.", "Your meeting was ended by Bob"),
        ("parcel drop_off", "Your order was picked up.", "Your parcel was dropped off"),
        ("payment go_through", "Your order was not accepted.", "Your payment did not go through"),
        ("{people} attempt remain", "You have 2 credits left.", "You have 4 attempts remaining"),
        ("vaccine cost {amount}", "The ticket is priced at $20.", r"The vaccine costs \$42.50"),
        ("wait reply", "We are expecting an answer.", "We are waiting for a reply"),
        ("{product} review {people}", "", "Chai has 4 reviews"),
        ("pharmacy close {time}", "", "The pharmacy closes at 7:30 pm"),
        ("charge card", "We tried to reach your bank.", "We tried to charge your card"),
        ("visa application take {people} week", "Loans usually need 3 days.", ".* usually take.*"),
        # A word's own preposition.
        (
            "link expire {people} day",
            "This code is valid for 2 days.",
            "This link expires in 4 days",
        ),
        ("tax include price", "Parking is covered by the fee.", "Tax is included in the price"),
        ("claim reject insurer", "Your loan was approved by the bank.", ".* by the insurer"),
        # Number, degree and capitals.
        ("accept cheque", "We do not take cash.", "We do not accept cheques"),
        ("offer advice", "We can send a receipt.", "We can offer advice"),
        ("time convenient", "This day is best.", "This time is convenient"),
        ("free_shipping include", "Parking is offered.", "Free shipping is included"),
        # The party that usually has or does it.
        ("lesson start {day}", "PRP$ NN VBZ IN NNP .", "Your lesson starts on Friday"),
        ("ticket close", "PRP VBP VBN PRP$ NN .", "(I|We) have closed your ticket"),
        ("charge {amount}", "PRP MD VB VBN CD .", r"You will be charged \$42.50"),
        # An example that the keywords could fill in a way that is not meant.
        ("overdraft limit {amount}", "Your balance is $40.", r"Your overdraft limit is \$42.50"),
        ("table ready", "Your order has been shipped.", "Your table is ready"),
        ("room ready not", "Your order is complete.", "Your room is not ready"),
        ("hotel {people} room", "", "The hotel has 4 rooms"),
    ],
)
def test_replies(rules, keywords, template, pattern):
    shape = {"pos" if template.isupper() else "like": template} if template else {}
    words = [word.replace("_", " ") for word in keywords.split()]
    text, source = say(rules({"keywords": words, **shape}))
    assert re.fullmatch(pattern + r"\.", text), text
    assert source == "keywords"


def test_a_value_stays_text_and_changes_no_word(rules):
    path = rules(BOOKED)
    text, _ = say(path)
    for day in ("next {Friday}", "12", "2027-03-01"):
        assert say(path, values={"day": day}) == (text.replace("Friday", day), "keywords")
    assert say(path, values={}) == ("Which day do you mean?", "plain")


@pytest.mark.parametrize(
    "rule",
    [
        OWE,
        NO_PLACE,
        {"keywords": ["refund", "{amount}", "send"]},
        {"keywords": ["{guest}", "call", "{name}"], "like": "Tom met Mary."},
        {"keywords": ["room", "ready"], "pos": "PRP$ NN VBZ RB JJ ."},
        {"keywords": ["room", "need"], "pos": "PRP VBP CD NNS ."},
        {"keywords": ["payment", "refund", "fail"], "pos": "PRP$ NN VBD ."},
        {"keywords": ["parcel", "arrive"], "pos": "PRP$ NN VBZ VBN VBN ."},
        {"keywords": ["track", "parcel", "online"], "pos": "PRP MD VB PRP$ NN RB ."},
    ],
)
def test_nothing_is_guessed_added_or_dropped(rules, rule):
    assert say(rules(rule)) == (UNWORDED, "plain")


def test_the_fallbacks_are_never_bare_keywords(rules, write):
    path = rules(BOOKED, BOOKED | {"text": "Booked."}, BOOKED)
    domain = write("domain.yml", "responses: {utter_2: [{text: Done.}]}")
    replies = [say(path, "", f"utter_{at}", domain=domain, use_models=False) for at in range(3)]
    assert replies == [(UNWORDED, "plain"), ("Booked.", "template"), ("Done.", "domain")]


@pytest.mark.parametrize(
    "more, question, pattern",
    [
        ({"pos": ["NNP VBD NNP .", "NNP VBD VBN IN NNP ."]}, "Who?", "Michael Mann directed Heat"),
        (
            {"pos": ["NNP VBD NNP .", "NNP VBD VBN IN NNP ."]},
            "",
            "Heat was directed by Michael Mann",
        ),
        ({"pos": "NNP VBD NNP .", "answer": "last"}, "", "Michael Mann directed Heat"),
        ({"answer": "first"}, "", "Michael Mann direct(ed|s) Heat"),
        ({"answer": "last"}, "", "Heat (was|is) directed by Michael Mann"),
    ],
)
def test_a_tables_columns_keep_their_roles(rules, more, question, pattern):
    text, source = say(rules(DIRECTOR | more), question)
    assert re.fullmatch(pattern + r"\.", text), text
    assert source == "keywords"


@pytest.mark.parametrize(
    "word, column, first, last",
    [
        ("owner", "manager", "Ann Lee is the owner of Astor", "The owner of Astor is Ann Lee"),
        ("cost", "price", r"\$90 is (what Astor costs|the cost of Astor)", r".*Astor \w+ \$90"),
        ("found", "year", "1921 is when Astor was founded", "Astor was founded in 1921"),
        ("locate", "city", "Oslo is where Astor is located", "Astor is located in Oslo"),
        ("room", "size", "40 is how many rooms Astor has", "Astor has 40 rooms"),
        ("bed", "size", "40 is how many beds Astor has", "Astor has 40 beds"),
        ("reviews", "size", "40 is how many reviews Astor has", "Astor has 40 reviews"),
        ("capacity", "size", "40 is the capacity of Astor", "The capacity of Astor is 40"),
    ],
)
def test_the_bank_puts_the_answer_first_and_last(rules, cli, write, word, column, first, last):
    write("hotels.csv", "hotel,manager,price,year,city,size\nAstor,Ann Lee,$90,1921,Oslo,40\n")
    cli("kb", "load", "hotels.csv")
    rule = {"table": "hotels", "where": {"hotel": "hotel"}, "focus": column}
    rule |= {"keywords": ["{hotel}", word]}
    path = rules(rule | {"answer": "first"}, rule | {"answer": "last"}, tables={})
    for at, pattern in enumerate((first, last)):
        text, source = say(path, "", f"utter_{at}", {"hotel": "Astor"})
        assert re.fullmatch(pattern + r"\.", text), text
        assert source == "keywords"


@pytest.mark.parametrize("column, word", [("height", "height"), ("size", "altitude")])
def test_the_bank_neither_counts_a_measure_nor_drops_its_name(rules, cli, write, column, word):
    write("hotels.csv", f"hotel,{column}\nAstor,40\n")
    cli("kb", "load", "hotels.csv")
    rule = {"table": "hotels", "where": {"hotel": "hotel"}, "focus": column}
    rule |= {"keywords": ["{hotel}", word]}
    text, _ = say(rules(rule, tables={}), values={"hotel": "Astor"})
    assert re.search(rf"({column}|{word})\b.* 40\.", text), text


def test_a_count_is_not_the_object_of_a_noun_taken_for_a_verb(rules, cli, write):
    write("hotels.csv", "hotel,size\nAstor,40\n")
    cli("kb", "load", "hotels.csv")
    rule = {"table": "hotels", "where": {"hotel": "hotel"}, "focus": "size", "answer": "last"}
    path = rules(rule | {"keywords": ["{hotel}", "review"]}, tables={})
    assert say(path, values={"hotel": "Astor"}) == ("Astor has 40 reviews.", "keywords")


def test_check_shows_the_readings_and_fails_without_a_fallback(rules, cli, write):
    error = cli("check", "--rules", rules(OWE), fails=True)
    assert re.search(r'"(I|We) owe you \{amount\}\."', error)
    assert re.search(r'"You owe (me|us) \{amount\}\."', error)
    assert "`like`" in error
    assert "a place for each keyword" in cli("check", "--rules", rules(NO_PLACE), fails=True)
    assert "are valid" in cli("check", "--rules", rules(BOOKED, OWE | {"text": "{amount} is due."}))
    assert "without the models" in cli("check", "--rules", rules(BOOKED), "--no-models", fails=True)
    always = write("always.yml", "responses: {utter_0: [{text: Done.}]}")
    sometimes = write("sometimes.yml", "responses: {utter_0: [{text: Done., channel: slack}]}")
    check = ("check", "--rules", rules({"keywords": ["done"]}), "--no-models", "--domain")
    assert "are valid" in cli(*check, always)
    assert "no `text`" in cli(*check, sometimes, fails=True)


def test_each_keyword_rule_is_signed_off_by_itself(rules, cli):
    path = rules(OWE, OWE, DIRECTOR | {"answer": "last"})
    cli("wording", "draft", "--rules", path)
    file = Path("wording.yml")
    for reading in ("(?:I|We) owe you", "You owe (?:me|us)", r"\{title\} \w+ directed"):
        # Each in the first entry that has no approval yet.
        head, mark, tail = file.read_text().rpartition("approved: true")
        start = tail.index("response:")
        approved = re.sub(
            rf"(text: .?{reading}.*?approved: )false", r"\1true", tail[start:], count=1, flags=re.S
        )
        file.write_text(head + mark + tail[:start] + approved)
    assert "3 of 3" in cli("check", "--rules", path, "--wording", file, "--approved-only")
    replies = [say(path, "", f"utter_{at}", wording=file, use_models=False) for at in range(3)]
    assert {source for _, source in replies} == {"approved"}
    starts = ("owe you $42.50.", "You owe", "directed by Michael Mann.")
    assert all(part in text for part, (text, _) in zip(starts, replies, strict=True))
    assert "Added 0" in cli("wording", "draft", "--rules", path)


def test_an_entry_with_no_response_still_covers_a_keyword_rule(rules, write):
    entry = {"table": "cast", "states": ["director", "title"], "focus": "director"}
    entry |= {"answer": "last", "options": [{"text": "{title}: {director}.", "approved": True}]}
    file = write("wording.yml", json.dumps({"version": 1, "wordings": [entry]}))
    assert say(rules(DIRECTOR), wording=file, use_models=False) == (
        "Heat: Michael Mann.",
        "approved",
    )


def test_the_server_drafts_every_keyword_rule_in_one_child(rules, monkeypatch):
    monkeypatch.setenv("NLG_PLUGIN_CACHE", "cache")
    children = []

    def child(job, *arguments):
        children.append(job)
        monkeypatch.delenv("NLG_PLUGIN_CACHE")  # the models that are converted already
        return pickle.loads(pickle.dumps(job(*pickle.loads(pickle.dumps(arguments)))))

    monkeypatch.setattr(keyword_process, "in_child_process", child)
    service = Service(Settings(rules=rules(BOOKED, DIRECTOR), warm=300))
    service.start()
    service.stop()
    for at, word in enumerate(("booked", "directed")):
        slots = {"day": "Friday", "movie": "Heat"}
        turn = read_turn({"response": f"utter_{at}", "tracker": {"slots": slots}})
        body = asyncio.run(service.respond(turn))
        assert (word in body["text"], body["nlg"]["source"]) == (True, "keywords")
    assert len(children) == 1


def test_the_workbench_shows_open_readings_and_approves_none_by_default(rules, cli, tmp_path):
    cli("kb", "load", DEMO / "cast.csv")
    owed = {"table": "cast", "where": {"title": "movie"}}
    path = rules(
        owed | {"keywords": ["owe", "{amount}", "{title}"], "pos": "PRP VBP PRP CD IN NNP ."},
        BOOKED,
    )
    page = Page(tmp_path, rules=path, use_models=True)
    preview = page("preview", at=0, form=page.overview["rules"][0]["form"])
    assert preview["samples"][0]["source"] == "plain"
    assert any(reading.startswith("You owe") for reading in preview["readings"])
    while page("phrases", table="cast")["drafting"]:
        time.sleep(0.1)
    lines = [line for line in page.lines("cast").values() if line["kind"] == "sentence"]
    assert lines and not any("owe" in line["text"] for line in lines)
    for line in lines:
        [text] = [one["text"] for one in line["offers"] if one["text"].startswith("You owe")][:1]
        page("save_line", table="cast", id=line["id"], label="", text=text, approved=True)
    said = say(path, wording=Path("wording.yml"), use_models=False)
    assert said == (text.format(amount="$42.50", title="Heat"), "approved")
    readiness = page("readiness")
    assert "utter_1 has no approved sentence" in readiness["problems"][-1]["text"]
    assert "--approved-only" not in readiness["check"]


@pytest.mark.parametrize(
    "name, kind",
    [
        ("start_date", ValueKind.DAY),
        ("pickupTime", ValueKind.TIME),
        ("hotel_name", ValueKind.VENUE),
        ("first_name", ValueKind.PERSON),
        ("phone_number", ValueKind.CONTACT),
        ("number_of_guests", ValueKind.COUNT),
        ("nights", ValueKind.COUNT),
        ("plumber", ValueKind.PERSON),
        ("gym_name", ValueKind.VENUE),
        ("town", ValueKind.PLACE),
        ("suite", ValueKind.CODE),
        ("志村", ValueKind.UNKNOWN),
    ],
)
def test_a_name_gives_its_kind(name, kind):
    assert kind_by_name(name) is kind


def test_the_measure_counts_a_declined_case_as_not_usable(cli, write):
    cases = [rule | {"values": VALUES, "meaning": "as meant"} for rule in (BOOKED, OWE)]
    write("cases.jsonl", "\n".join(map(json.dumps, cases)))
    command = ("evaluate", "keyword-replies", "cases.jsonl", "--json")
    first = json.loads(cli(*command, "--show", "--unlabelled", "new.jsonl"))
    assert (first["replies"][1], first["unlabelled"]) == ("2. (declined)", 1)
    write(
        "cases_labels.jsonl", json.dumps(json.loads(Path("new.jsonl").read_text()) | {"label": "N"})
    )
    figures = json.loads(cli(*command))
    assert (figures["usable"], figures["false"], figures["declined"]) == (0.5, 0, 0.5)
