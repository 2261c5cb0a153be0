"""`init` and `check`. test_real_rasa.py runs the project that `init` writes."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from nlg_plugin.cli import main
from nlg_plugin.rules.yaml_file import read_yaml

DOMAIN = """
intents: [ask]
entities: [movie, {city: {roles: [from]}}]
actions: [utter_kb]
"""


def test_init_writes_a_project_that_checks_and_overwrites_nothing(cli, write):
    file = write("my cafés.csv", 'name,city\nZoë: #1,Oslo\n"a [b](c)\nd",Oslo\n{x} y,Oslo\n')
    assert "rasa train" in cli("init", file)
    assert "valid" in cli("check", "--rules", "nlg_rules.yml", "--domain", "domain.yml")
    lookups = read_yaml(Path("data/lookups.yml"), plain=True).value["nlu"]
    assert lookups == [
        {"lookup": "name", "examples": "- Zoë: #1\n"},
        {"lookup": "city", "examples": "- Oslo\n"},
    ]
    write("domain.yml", "mine")
    Path("nlg_rules.yml").unlink()
    assert "domain.yml exists" in cli("init", file, fails=True)
    assert (Path("domain.yml").read_text(), Path("nlg_rules.yml").exists()) == ("mine", False)


@pytest.mark.parametrize(
    "rule, message",
    [
        ("response: utter_kv", "no response or action 'utter_kv'; did you mean 'utter_kb'?"),
        ("response: utter_kb, intent: greet", "no intent 'greet'; add it to the domain"),
        ("response: utter_kb, where: {title: moive}", "did you mean 'movie'?"),
        (
            "response: utter_kb, where: {title: {entity: city, role: to}}",
            "no entity role 'city:to'",
        ),
        ("response: utter_kb, where: {title: {value: Haet}}", "did you mean 'Heat'?"),
        ("response: utter_kb, where: {title: {below: 3}}", "`below` needs numbers"),
        ("response: utter_kb, otherwise: {no_row: utter_none}", "no response 'utter_none'"),
    ],
)
def test_check_fails_on_what_the_files_show_only_together(cast, write, rule, message):
    write("r.yml", f"rules:\n  - {{table: cast, {rule}}}")
    write("d.yml", DOMAIN)
    result = CliRunner().invoke(main, ["check", "--rules", "r.yml", "--domain", "d.yml"])
    assert (result.exit_code, result.stderr[:15]) == (1, "Error: r.yml:2:")
    assert message in result.stderr


def test_a_name_that_an_action_may_pass_is_only_a_warning(cast, write, cli):
    write("r.yml", "rules: [{response: utter_kb, table: cast, where: {title: pick}}]")
    write("d.yml", DOMAIN.replace("[utter_kb]", "[utter_kb, action_tip]"))
    assert "valid" in cli("check", "--rules", "r.yml", "--domain", "d.yml")
