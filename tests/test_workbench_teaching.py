"""What a rule from the Plan screen adds to the Rasa bot beside it."""

from pathlib import Path

import pytest
from bench import CAFES, Page

from nlg_plugin.rules.yaml_file import read_yaml

DOMAIN = """\
version: "3.1"
intents:
  - greet   # ours
  - ask_table

# What it says.
responses:
  utter_greet: [{text: Hi}]
  utter_answer: [{text: Sorry}]
# The end.
session_config: {session_expiration_time: 60}
"""
DATA = """\
nlu:
  - {intent: greet, examples: "- hi\\n- hello"}
rules:
  - {rule: greet, steps: [{intent: greet}, {action: utter_greet}]}
"""
EXAMPLES = ["where is Zen", "city: yes # of Lupe?"]
FORM = {"intent": ["ask_city"], "response": "utter_city", "table": "cafes", "focus": "city"}
FORM |= {"where": {"name": "cafe"}, "examples": EXAMPLES}
rules, domain, training = Path("nlg_rules.yml"), Path("domain.yml"), Path("data/nlg_intents.yml")


@pytest.fixture
def page(tmp_path):
    page = Page(tmp_path)
    page.load("cafes.csv", CAFES)
    return page


@pytest.fixture
def bot(page):
    domain.write_text(DOMAIN)
    Path("data").mkdir()
    Path("data/own.yml").write_text(DATA)
    page.reload()
    return page


def taught():
    file = read_yaml(training, plain=True).value
    steps = [[value for step in rule["steps"] for value in step.values()] for rule in file["rules"]]
    return {item["intent"]: item["examples"] for item in file["nlu"]}, steps


def test_a_new_intent_is_declared_taught_and_undone_as_one_save(bot, cli):
    before = rules.read_text()
    bot("save_rule", at=None, form=FORM)
    examples = "- where is Zen\n- city: yes # of Lupe?\n"
    assert taught() == ({"ask_city": examples}, [["ask_city", "utter_city"]])
    assert bot.reload()["rules"][1]["form"]["examples"] == EXAMPLES
    assert "The files are valid" in cli("check", "--rules", rules, "--domain", ".")
    once = domain.read_text()
    bot("save_rule", at=None, form=FORM | {"intent": ["ask_town"], "response": "utter_town"})
    sorry = "    - text: Sorry, I can't look that up right now.\n"
    expected = DOMAIN.replace("- ask_table\n", "- ask_table\n  - ask_city\n  - ask_town\n")
    expected = expected.replace(
        "# The end", f"  utter_city:\n{sorry}  utter_town:\n{sorry}# The end"
    )
    assert domain.read_text() == f"{expected}entities:\n  - cafe\n"
    bot("undo")
    assert domain.read_text() == once
    bot("undo")
    assert (rules.read_text(), domain.read_text(), taught()) == (before, DOMAIN, ({}, []))
    assert Path("data/own.yml").read_text() == DATA


def test_the_training_data_follows_a_rule_that_is_renamed_or_removed(bot):
    bot("save_rule", at=None, form=FORM)
    training.write_text(training.read_text().replace("rules:", "# Mine.\nrules:"))
    bot.reload()
    renamed = {"intent": ["ask_town"], "response": "utter_town", "examples": ["- a ", "", "b", "b"]}
    bot("save_rule", at=1, form=FORM | renamed)
    assert taught() == ({"ask_town": "- a\n- b\n"}, [["ask_town", "utter_town"]])
    bot("remove_rule", at=1)
    assert taught() == ({}, [])
    assert "# Mine." in training.read_text()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"examples": ["where"]}, "type two or more example messages"),
        ({"examples": ["where", "is [Zen]{"]}, "write it in plain words"),
        ({"intent": []}, "need an intent"),
        ({"intent": ["ask_city", "ask_town"]}, "does not know ask_town"),
        ({"intent": ["ask:city"]}, "no name for Rasa"),
        ({"response": "city"}, "name it utter_city"),
        ({"intent": ["greet"]}, "answers greet with utter_greet"),
        ({"focus": "password", "say": ["nothing"]}, "nothing"),
    ],
)
def test_a_refused_rule_writes_no_file(bot, changes, reason):
    before = rules.read_text()
    assert reason in bot("save_rule", 400, at=None, form=FORM | changes)
    assert (rules.read_text(), domain.read_text(), training.exists()) == (before, DOMAIN, False)


def test_a_save_that_fails_at_its_last_file_puts_the_others_back(bot):
    before = rules.read_text()
    Path(f"{training}.part").mkdir()
    assert "cannot write" in bot("save_rule", 400, at=None, form=FORM)
    assert (rules.read_text(), domain.read_text()) == (before, DOMAIN)


def test_a_domain_that_was_edited_outside_is_not_overwritten(bot):
    domain.write_text(outside := f"{DOMAIN}# Mine.\n")
    assert "changed elsewhere" in bot("save_rule", 409, at=None, form=FORM)
    assert domain.read_text() == outside


def test_the_rasa_project_has_the_rules_that_were_made_before_it(page, cli):
    page("save_rule", at=None, form=FORM)
    page("save_rule", at=None, form=FORM | {"intent": ["ask_town"], "examples": []})
    page("write_bot")
    assert taught()[1] == [["ask_city", "utter_city"]]
    assert "The files are valid" in cli("check", "--rules", rules, "--domain", ".")
    readiness = page("readiness")
    assert (readiness["problems"], readiness["unheard"]) == ([], ["ask_town"])


def test_a_bot_of_flows_is_not_given_intents(bot):
    Path("data/flows.yml").write_text("flows: {ask: {steps: [{action: utter_answer}]}}\n")
    assert not bot("training")["canTeach"]
    bot("save_rule", at=None, form=FORM)
    assert (domain.read_text(), training.exists()) == (DOMAIN, False)
