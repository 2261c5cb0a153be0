"""`describe: true`, "tell me about X", and rankings."""

import pytest
from bots import bot_with

import nlg_plugin

STAFF = """\
row_id,name,updated_at,photo_url,sort_order,salary,password,title,department,office
1,Ann Lee,2024-01-02,https://example.com/a,4,9000,x1,Engineer,Research,Oslo
2,Bo Roy,2024-01-03,https://example.com/b,5,8000,x2,Designer,Sales,Rome
"""
PARCELS = "name,weight_kg,city,stops\nDesk,14,Oslo,2\nLamp,2,Oslo,5\nVase,2,Rome,1\nRug,6,Rome,3\n"


@pytest.mark.parametrize("rule", ["where: {name: who}, describe: true", "intent: []"])
@pytest.mark.parametrize("use_models", [True, False])
def test_a_description_leaves_out_ids_and_what_is_personal(cli, write, rule, use_models):
    cli("kb", "load", write("staff.csv", STAFF))
    bot = bot_with(f"rules: [{{response: a, table: staff, {rule}}}]", use_models=use_models)
    reply = bot.say("Tell me about Ann Lee", "a", who="Ann Lee")
    told = reply["nlg"]["plan"]
    assert reply["nlg"]["source"] == ("generator" if use_models else "plain")
    assert "9000" not in str(reply) and "x1" not in str(reply)
    assert sorted(told) == ["department", "name", "office", "title"]


def test_a_film_is_described_without_one_of_its_parts():
    reply = nlg_plugin.ask("tell me about Heat", use_models=False)
    assert set(reply.plan) == {"title", "year", "director", "runtime"}


def test_a_question_for_a_column_is_no_description():
    reply = nlg_plugin.ask("tell me about the director of Heat", use_models=False)
    assert set(reply.plan) == {"title", "director"}


@pytest.mark.parametrize(
    "keys, text",
    [
        ("sort: -weight_kg, limit: 1", "Desk is the heaviest parcel, at 14 kg."),
        ("sort: weight_kg, limit: 1", "Lamp is tied for the lowest weight, at 2 kg."),
        ("sort: -weight_kg, limit: 2", "Desk (14 kg) and Rug (6 kg) are the heaviest parcels."),
        ("sort: -stops, limit: 1", "Lamp has the most stops, at 5."),
        (
            "sort: -weight_kg, limit: 1, where: {city: {value: Rome}}",
            "Rug is the heaviest parcel in Rome, at 6 kg.",
        ),
        (
            "sort: -weight_kg, limit: 3",
            "Desk (14 kg), Rug (6 kg) and Lamp (2 kg) are the heaviest parcels. "
            "Others tie with the last of these.",
        ),
    ],
)
def test_a_ranking_says_what_it_is_among_and_owns_up_to_a_tie(cli, write, keys, text):
    cli("kb", "load", write("parcels.csv", PARCELS))
    bot = bot_with(f"rules: [{{response: a, table: parcels, focus: name, {keys}}}]")
    assert bot.text("/ask", "a") == text


def test_the_planner_picks_better_than_the_first_columns(cli, write):
    headers = "title,shelf_code,scan_batch,import_file,barcode,author,year,genre,pages"
    cli(
        "kb",
        "load",
        write("books.csv", f"{headers}\nEmma,B7,12,a.csv,50112,Austen,1815,novel,474\n"),
    )
    reply = nlg_plugin.ask("Tell me about Emma", table="books")
    assert reply.source == "generator"
    assert {"title", "author", "year", "genre"} < set(reply.plan)


@pytest.mark.parametrize(
    "table",
    ["customer_id,phone,salary\nc1,555-0101,9000", "customer_id,name,url\nc1,,http://x.org"],
)
def test_a_row_with_nothing_to_volunteer(cli, write, table):
    cli("kb", "load", write("customers.csv", table))
    rules = "tables: {customers: {owner: {customer_id: customer}}}\n"
    bot = bot_with(rules + "rules: [{response: a, table: customers, describe: true}]")
    reply = bot.set_slot("customer", "c1").say("/ask", "a")
    assert reply["text"] == "I have nothing more to tell about that."
    assert "555" not in str(reply)


def test_a_tie_beyond_a_row_without_a_name_is_none(cli, write):
    cli("kb", "load", write("parcels.csv", "name,weight\nBox,9\n,5\nCup,4\nPan,4\n"))
    bot = bot_with("rules: [{response: a, table: parcels, focus: name, sort: -weight, limit: 3}]")
    assert bot.text("/ask", "a") == "Box is the heaviest parcel, at 9."
