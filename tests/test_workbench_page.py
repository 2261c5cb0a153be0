"""The workbench's jobs, done in headless Chromium against the real command."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bench import CAFES, RULES
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.browser

PATIENCE = 900_000  # milliseconds, since a model may have to be downloaded


@pytest.fixture(scope="module")
def browser():
    named = os.environ.get("NLG_PLUGIN_CHROMIUM")
    if not (path := named or shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium, or name it in NLG_PLUGIN_CHROMIUM")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def workbench(browser):
    """Starts the command and opens its page, which must raise nothing and fetch only from it."""
    page, servers, faults = browser.new_page(), [], []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))

    def start(*options):
        command = [sys.executable, "-m", "nlg_plugin", "workbench", "--port", "0", *options]
        servers.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        page.goto(re.search(r"http://127\.0\.0\.1:\d+/", servers[0].stderr.readline())[0])
        return page

    yield start
    page.close()
    for server in servers:
        server.terminate()
        assert "Traceback" not in server.communicate()[1]
    assert not faults


@pytest.fixture
def cafes(workbench, cli, write):
    cli("kb", "load", write("cafes.csv", CAFES))
    return workbench("--no-models", "--rules", write("nlg_rules.yml", RULES))


def visit(page, screen):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=screen).click()
    expect(page.locator("main")).to_have_attribute("data-screen", screen.lower())


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def ask(page, question):
    before = page.locator(".exchange").count()
    page.get_by_label("Message").fill(question)
    page.keyboard.press("Enter")
    return page.locator(".exchange").nth(before)


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); "
        "return d }",
        [name, text],
    )
    page.dispatch_event("main:has(.drop)", "drop", {"dataTransfer": files})


def tab_to(page, target):
    target.wait_for()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("Tab never reaches it")


def test_a_spreadsheet_becomes_an_approved_bot(workbench, cli):
    page = workbench("--no-models")
    expect(page.get_by_role("heading", name="cast")).to_be_visible()
    drop(page, "cafes.csv", CAFES)
    expect(page.get_by_role("row", name="password")).to_contain_text("Never said")
    press(page, "Which cafe has the highest price?")
    expect(page.locator(".said")).to_contain_text("Zen")

    reply = ask(page, "What is the price of Lupe?")
    press(reply, "Why this reply")
    expect(reply.locator(".trace dd")).to_contain_text(
        ["Lupe", "Get price from cafes where name is Lupe", "$24", "price", "Said by its label"]
    )
    reply.get_by_role("link", name="Fix the wording").click()
    card = page.get_by_role("article", name="price")
    card.get_by_label("Phrase").fill("It charges {}.")
    press(card, "Save and approve")
    expect(card.get_by_role("alert")).to_contain_text("A phrase has {it} and {} once each")
    card.get_by_label("Phrase").fill("{it} charges {}.")
    expect(card.get_by_role("listitem")).to_have_text(
        ["Zen charges $38.", "Lupe charges $24.", "Nove charges $31."]
    )
    press(card, "Save and approve")
    expect(card.locator("header")).to_contain_text("Approved")
    page.get_by_role("link", name="Back to the conversation").click()
    expect(reply).to_contain_text("Lupe charges $24.")
    expect(reply).to_contain_text("Approved wording")
    press(reply, "Save as a test")
    press(page, "Save the test")
    expect(page.get_by_role("dialog")).to_have_count(0)

    visit(page, "Fix")
    press(page, "Approve all")
    press(page, "Approve them")
    page.get_by_role("link", name="Put it to work").click()
    expect(page.get_by_text("1 of 1 test passes.")).to_be_visible()
    press(page, "Write the Rasa project")
    check = page.locator(".command", has_text=re.compile("check.*--domain.*--approved-only"))
    command = shlex.split(check.text_content())[1:]

    visit(page, "Plan")
    page.get_by_label("Intent").fill("ask_chef")
    page.get_by_label("Focus").select_option("chef")
    page.get_by_label("Example messages").fill("who cooks at Zen\nwho is in the kitchen")
    press(page, "Save the rule")
    expect(page.get_by_role("heading", name="ask_chef")).to_be_visible()
    assert "- who is in the kitchen" in Path("data/nlg_intents.yml").read_text()
    assert "1 of 1 saved tests pass" in cli(*command)


def test_buttons_follow_ups_and_entities_in_the_demo_on_a_phone(workbench):
    page = workbench("--no-models")
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, "Try")
    press(ask(page, "Who directed Dune?"), "2021")
    expect(page.locator(".said").last).to_contain_text("Denis Villeneuve")
    expect(page.get_by_placeholder("Add a slot")).to_be_hidden()
    press(page.locator(".exchange").last, "Save as a test")
    press(page, "Save the test")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(ask(page, "What is its runtime?")).to_contain_text("155 minutes")
    page.get_by_label("Rule").select_option("ask_who_played")
    page.get_by_label("character").fill("Neo")
    expect(ask(page, "Who was that?")).to_contain_text("Keanu Reeves")
    visit(page, "Keep")
    expect(page.get_by_role("article", name=re.compile("^The button for .*2021"))).to_be_visible()
    expect(page.get_by_text("Bring your own table")).to_be_visible()
    expect(page.locator(".notice")).to_have_count(0)
    assert not list(Path().iterdir())


def test_a_slot_says_who_is_logged_in(workbench, cli, write):
    cli("kb", "load", write("orders.csv", "id,customer,status\n7,ann,open\n8,bo,sent\n"))
    owned = "tables: {orders: {owner: {customer: user}}}\n"
    rule = "rules: [{response: utter_order, table: orders, where: {id: order}, focus: status}]"
    page = workbench("--no-models", "--rules", write("rules.yml", owned + rule))
    visit(page, "Try")
    expect(ask(page, "Where is it?")).to_contain_text("Please sign in.")
    page.get_by_label("user").fill("bo")
    page.get_by_label("order", exact=True).fill("8")
    expect(ask(page, "Where is it?").locator(".said")).to_contain_text("sent")


def test_a_plan_is_dragged_into_order(cafes):
    visit(cafes, "Plan")
    sentence = cafes.locator(".samples li").first
    expect(sentence).to_have_text("The price of Zen is $38.")
    price, name = (cafes.get_by_role("button", name=f"{key}, ") for key in ("price", "name"))
    price.drag_to(name)
    expect(sentence).to_have_text("$38 is the price of Zen.")
    cafes.get_by_label("Add a column…").select_option("city")
    cafes.get_by_role("button", name="city, 3 of 3").press("ArrowLeft")
    expect(cafes.get_by_role("button", name="city, 2 of 3")).to_be_focused()
    press(cafes, "Save the rule")
    expect(cafes.locator("#toast")).to_contain_text("Changed the rule")
    assert "plan: [price, city, name]" in Path("nlg_rules.yml").read_text()
    press(cafes.locator("#tools"), "Undo")
    expect(sentence).to_have_text("The price of Zen is $38.")
    assert Path("nlg_rules.yml").read_text() == RULES


def test_a_phrase_is_approved_and_undone_by_keyboard(cafes):
    tab_to(cafes, cafes.get_by_role("link", name="Fix"))
    cafes.keyboard.press("Enter")
    card = cafes.get_by_role("article", name="chef")
    tab_to(cafes, card.get_by_label("Phrase"))
    cafes.keyboard.press("ControlOrMeta+a")
    cafes.keyboard.type("{it} is run by {}.\n")
    expect(card.locator("header")).to_contain_text("Approved")
    expect(card.get_by_label("Phrase")).to_be_focused()
    tab_to(cafes, card.get_by_role("button", name="Withdraw approval"))
    cafes.keyboard.press("ControlOrMeta+z")
    expect(card.get_by_role("button", name="Approve", exact=True)).to_be_visible()
    assert "run by" not in Path("wording.yml").read_text()


def test_an_outside_edit_and_what_was_typed_are_both_kept(cafes):
    visit(cafes, "Fix")
    cafes.get_by_role("link", name="Fixed sentences").click()
    sentence = cafes.get_by_label("No rows")
    sentence.fill("Nothing, sorry.")
    rules = Path("nlg_rules.yml")
    rules.write_text(f"{RULES}# Mine.\n")
    sentence.press("Enter")
    expect(cafes.get_by_text("changed elsewhere, so nothing was saved")).to_be_visible()
    press(cafes, "Reload")
    expect(cafes.get_by_text("changed elsewhere")).to_have_count(0)
    sentence.press("Enter")
    expect(cafes.get_by_text("Reworded", exact=True)).to_be_visible()
    assert rules.read_text() == f"{RULES}# Mine.\nsentences:\n    no_rows: Nothing, sorry.\n"
    visit(cafes, "Start")
    rules.write_text("rules: [")
    expect(cafes.get_by_text("nlg_rules.yml:1: not valid YAML")).to_be_visible()


def test_a_refused_file_is_read_again_and_its_cells_stay_text(workbench):
    page, markup = workbench("--no-models", "--rules", "new.yml"), "<img src=x onerror=alert(1)>"
    file = {"name": "mottos.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n3,4\n1,2,3,4\n"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="mottos.csv was not loaded")).to_be_visible()
    press(page, "Cancel")
    drop(page, "mottos.csv", f"name,motto\nZen,{markup}\nLupe,<b>Hi</b>\n")
    expect(page.get_by_role("row", name="motto")).to_contain_text(markup)
    drop(page, "mottos.csv", f"name,motto\nNove,{markup}\nLupe,<b>Hi</b>\n")
    press(page, "Replace the table")
    expect(page.get_by_role("button", name="What is the motto of Nove?")).to_be_visible()
    visit(page, "Try")
    expect(ask(page, "What is the motto of Nove?").locator(".said")).to_contain_text(markup)
    expect(ask(page, markup).locator(".asked")).to_have_text(markup)
    assert page.locator("main img").count() == 0


def test_the_models_draft_phrases_and_follow_a_template(workbench):
    page = workbench()
    visit(page, "Fix")
    phrase = page.get_by_role("article", name="director").first.get_by_label("Phrase")
    expect(phrase).to_have_value("{it} was directed by {}.", timeout=PATIENCE)
    visit(page, "Try")
    reply = ask(page, "Who directed Heat?")
    expect(reply).to_contain_text("Michael Mann directed Heat.", timeout=PATIENCE)
    expect(reply).to_contain_text("Drafted by a model")
    visit(page, "Plan")
    page.get_by_role("link", name="utter_year").click()
    expect(page.get_by_label("Focus")).to_have_value("year")
    page.get_by_label("POS template").check()
    page.get_by_label("Keywords").fill("release")
    page.get_by_label("Emma was published").check()
    expect(page.locator(".outcome")).to_contain_text(
        re.compile("Drafted from keywords.*Kids in Love was released in 2016."), timeout=PATIENCE
    )
