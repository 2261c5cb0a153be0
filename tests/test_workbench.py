"""What the workbench's jobs write and refuse. test_workbench_page.py drives them in a browser."""

import sqlite3
from contextlib import closing
from difflib import ndiff
from pathlib import Path

import pytest
from bench import CAFES, FILES, RULES, Page
from hypothesis import given, settings
from hypothesis import strategies as st

from nlg_plugin.rules.yaml_file import read_yaml
from nlg_plugin.server.reloading import Files
from nlg_plugin.server.settings import Settings
from nlg_plugin.workbench.documents import Document, child, put

PRICE = "What is the price of Zen?"
rules, wording, tests = Path("nlg_rules.yml"), Path("wording.yml"), Path("nlg_rules.tests.yml")


@pytest.fixture
def page(cli, write, tmp_path):
    cli("kb", "load", write("cafes.csv", CAFES))
    write(rules, RULES)
    return Page(tmp_path)


@pytest.fixture
def shop(root, write, tmp_path):
    example = root / "examples/shop_bot"
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript((example / "shop.sql").read_text())
    for name in ("nlg_rules.yml", "domain.yml"):
        write(name, (example / name).read_bytes())
    return Page(tmp_path, "sqlite:///shop.db")


def diff(before, path):
    lines = ndiff(before.splitlines(), path.read_text().splitlines())
    return [" ".join(line.split()) for line in lines if line[0] in "+-"]


def said(reply):
    return reply["text"], reply["source"]


def test_a_phrase_is_served_once_approved_and_undone_again(page):
    page.save("price", "{it} charges {}.", approved=False)
    assert said(page.say(PRICE)) == ("The price of Zen is $38.", "plain")
    served, before = Files(Settings(rules=rules, wording=wording)), wording.read_text()
    page.save("price")
    assert said(page.say(PRICE)) == ("Zen charges $38.", "approved")
    assert len(diff(before, wording)) == 2
    assert [served.reload(), served.reload()] == [False, True]
    assert said(vars(served.pipeline.ask(PRICE))) == ("Zen charges $38.", "approved")
    page("undo")
    assert wording.read_text() == before
    assert rules.read_text() == RULES


@pytest.mark.parametrize(
    ("column", "text", "reason"),
    [
        ("price", "It costs {}.", "a phrase has {it} and {} once each"),
        ("price", "{it} is dear.|{it} is cheap.", "this column holds no yes or no"),
        ("has_terrace", "{it} has {}.", "this column holds yes or no"),
    ],
)
def test_a_bad_phrase_is_refused(page, column, text, reason):
    assert page.save(column, text, status=400).startswith(reason)
    assert not wording.exists()


def test_an_edit_changes_only_its_own_lines(page):
    page.save("chef", label="head chef")
    assert diff(RULES, rules) == ["- chef: { label: cook }", "+ chef: {label: head chef}"]
    before, form = rules.read_text(), page.reload()["rules"][0]["form"]
    page("save_rule", at=0, form=form | {"answer": None})
    assert diff(before, rules) == ["- answer: last"]


def test_an_outside_edit_is_never_overwritten(page):
    page("hide", table="cafes", column="city", hidden=True)
    rules.write_text(outside := rules.read_text() + "# Mine.\n")
    assert "changed elsewhere" in page("hide", 409, table="cafes", column="chef", hidden=True)
    page.reload()
    assert "edited elsewhere" in page("undo", 400)
    assert rules.read_text() == outside
    page("hide", table="cafes", column="chef", hidden=True)
    assert rules.read_text().endswith("# Mine.\n")


def test_what_an_anchor_shares_is_not_edited(page):
    rules.write_text(RULES.replace("{ label: cook }", "&both {}\n            city: *both"))
    page.reload()
    assert "anchor" in page("hide", 400, table="cafes", column="city", hidden=True)


@settings(max_examples=30)
@given(
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "---\n", "\ufeff"]),
    st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=12),
    st.text("a #:{}'\"-&*|é\n", min_size=1, max_size=12),
)
def test_any_text_is_saved_as_text_and_the_rest_is_kept(newline, opening, key, value):
    written = (opening + RULES).replace("\n", newline)
    rules.write_bytes(written.encode())
    document = Document(rules, "", "--rules")
    document.refresh()
    expected = read_yaml(rules, plain=True).value | {"sentences": {key: value}}
    document.save(document.edited(lambda file: put(child(file, "sentences"), key, value))[0])
    assert read_yaml(rules, plain=True).value == expected
    assert rules.read_bytes().startswith(written.encode())


def test_hidden_cells_are_shown_nowhere(page):
    page("hide", table="cafes", column="chef", hidden=True)
    shown = str([page("describe", table="cafes"), page.lines(), page.say("Tell me about Zen")])
    assert "Leeds" in shown
    assert "Aiko" not in shown and "koi-2291" not in shown
    assert "'price' is hidden" in page("hide", 400, table="cafes", column="price", hidden=True)


def test_approving_all_of_the_demo_satisfies_check(tmp_path, cli):
    (scratch := tmp_path / "scratch").mkdir()
    page = Page(scratch, rules=None)
    assert "changed since" in page("approve_all", 400, table="cast", digest="of other drafts")
    page.approve_all("cast")
    assert [path.name for path in tmp_path.iterdir()] == ["scratch"]
    files = "--rules", scratch / rules, "--wording", scratch / wording
    assert "46 of 46" in cli("check", *files, "--approved-only")
    assert "Added 0 entries" in cli("wording", "draft", *files, "--no-models")


def test_the_demo_answers_its_examples_and_has_no_problems(tmp_path):
    page = Page(tmp_path, rules=None)
    examples = page("describe", table="cast")["examples"]
    answers = ["Alma Jodorowsky", "Heat", "The Batman", "1984 or 2021"]
    for question, answer in zip(examples, answers, strict=True):
        assert answer in page.say(question, "utter_kb")["text"]
    form = {"intent": ["ask_length"], "response": "utter_length", "table": "cast"}
    page("save_rule", at=None, form=form | {"focus": "runtime"})
    readiness = page("readiness")
    assert readiness["problems"] == readiness["unheard"] == []


def test_examples_name_a_row_that_has_no_namesake_and_rank_a_plain_size(tmp_path):
    page = Page(tmp_path)
    menu = "name,min_age,price\nLatte,1,3\nLatte,2,4\nMocha,3,5\nScone,4,2\nLatte,5,5\n"
    page.load("menu.csv", menu)
    assert page("describe", table="menu")["examples"] == [
        "What is the min age of Mocha?",
        "Which one has the highest price?",
        "Tell me about Scone.",
    ]


def test_a_slot_logs_in_and_private_rows_are_no_samples(shop):
    assert shop.overview["owners"] == ["customer"]
    asked = "Where is my order?", "utter_where"
    assert said(shop.say(*asked)) == ("I need to know who you are first. Please sign in.", "plain")
    reply = shop.say(*asked, slots={"customer": "2"})
    assert reply["source"] == "template"
    assert "order 1005" in reply["text"] and reply["text"].endswith("is at the depot.")
    assert shop.say('/ask_where{"customer": "2"}', "utter_where")["sentences"] == ["unknown_asker"]
    assert "depot" not in str([shop.lines("orders"), shop("describe", table="orders")])
    assert {"table": "order_lines", "columns": ["order_id"], "up": False} in shop(
        "describe", table="orders"
    )["links"]


def test_ones_own_phrase_is_edited_in_the_rules(shop):
    before, line = rules.read_text(), {"table": "products", "id": "column 0 supplier_id"}
    shop("save_line", **line, label="supplier", text="{it} comes from {}.", approved=True)
    assert diff(before, rules)[1:] == [
        "+ supplier_id: {says: ['{it} comes from {}.', '{} makes {it}.']}"
    ]


def test_a_new_rule_goes_before_the_one_that_takes_every_intent(page):
    form = {"response": "utter_answer", "table": "cafes", "focus": "city", "plan": ["city", "name"]}
    assert "another rule" in page("save_rule", 400, at=None, form=form)
    form["intent"] = ["ask_city"]
    [first, *_] = page("preview", at=None, form=form)["samples"]
    assert rules.read_text() == RULES
    page("save_rule", at=None, form=form)
    reply = page.say("Where is Zen?", intent="ask_city")
    assert said(reply) == said(first) == ("Leeds is the city that Zen is in.", "plain")
    assert "plan: [city, name]\n# Anything else." in rules.read_text()
    page("remove_rule", at=0)
    assert "# Anything else." in rules.read_text()


def test_a_fixed_sentence_is_reworded_and_reset(page):
    assert "did you mean" in page("reword", 400, key="unknown_name", text="No {name}.")
    page("reword", key="unknown_name", text="We have no {names}.")
    reply = page.say("What is the price of Astor?")
    assert reply["text"].startswith("We have no ") and reply["sentences"] == ["unknown_name"]
    page("reword", key="unknown_name", text="I couldn't find {names}.")
    assert rules.read_text() == RULES


def test_check_replays_a_saved_test_with_the_context_that_it_needs(page, cli):
    users = ["What is the price of Lupe?", PRICE, "What is its city?"]
    steps = [{"user": user, "response": "utter_answer"} for user in users]
    reply = page("say", events=[], steps=steps)["replies"][-1]
    assert said(reply) == ("Zen is in Leeds.", "plain")
    page("keep", steps=steps, reply=reply["text"])
    assert read_yaml(tests, plain=True).value["tests"][0]["after"] == steps[1:2]
    assert "1 of 1 saved tests pass" in cli("check", "--rules", rules)
    page.save("city", "{it} lies in {}.")
    assert page("run_tests")["tests"][0]["said"] == "Zen lies in Leeds."
    assert "some replies have changed" in cli("check", *FILES, fails=True)
    tests.write_text(tests.read_text().replace("version: 1", "version: 2"))
    assert "upgrade nlg-plugin" in cli("check", *FILES, fails=True)


def test_a_refused_file_changes_nothing(page):
    assert "exists already" in page.load("cafes.csv", CAFES)["error"]
    assert "would not fit" in page.load("cafes.csv", "name,a\nZen,1\n", replace=True)["error"]
    assert page.load("../b.csv", "a,b\n1,2\n3,4\n1,2,3,4\n")["error"].startswith(".._b.csv:4:")
    assert [table["name"] for table in page.overview["tables"]] == ["cafes"]
    assert page("describe", table="cafes")["rows"] == 3


def test_a_table_of_the_database_is_picked(page, cli, write):
    cli("kb", "load", write("teas.csv", "name,brew_temp_c\nAssam,95\nSencha,70\n"))
    assert page.reload()["tables"][1] == {"name": "teas", "hasRule": False}
    assert page("describe", table="teas")["columns"][1]["unit"] == "°C"
    page("answer_from", table="teas")
    assert "70°C" in page.say("What is the brew temp of Sencha?")["text"]


def test_the_least_trusted_phrase_comes_first_and_an_approved_one_last(page):
    page.save("price")
    cards = [card for card in page.lines().values() if card.get("trust")]
    trusts = [card["trust"] for card in cards if card["state"] == "waiting"]
    assert trusts == sorted(trusts, key=["doubtful", "stiff", "likely"].index)
    assert len({*trusts}) > 1 and cards[-1]["column"] == "price"


def test_the_rasa_project_lists_nothing_hidden(tmp_path):
    page = Page(tmp_path)
    page.load("cafes.csv", CAFES)
    page.load("teas.csv", "name,origin\nAssam,India\nNilgiri,India\nSencha,Japan\nMatcha,Japan\n")
    page("hide", table="teas", column="origin", hidden=True)
    page("write_bot")
    written = "".join(path.read_text() for path in Path("data").iterdir())
    assert "Sencha" in written and "Japan" not in written
    assert "nothing is overwritten" in page("write_bot", 400)


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Revision": "", "Host": "example.com"},
        {"X-Revision": "", "Host": "127.0.0.1.example.com"},
        {"X-Revision": "", "Origin": "http://example.com"},
        {"X-Revision": "", "Origin": "http://127.0.0.1:8000"},
        {"X-Revision": "", "Origin": "null"},
        {},
    ],
)
def test_other_hosts_and_origins_are_refused(page, headers):
    response = page.client.post("/api/overview", headers=headers)
    assert response.status_code == 403
    assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("body", [b"[]", b"{", b'{"table": 1}', b'{"table": "\\ud800"}', b"{}"])
def test_a_malformed_request_gets_one_line(page, body):
    response = page.client.post("/api/describe", content=body, headers={"X-Revision": ""})
    assert response.status_code == 400 and "\n" not in response.json()["error"]
