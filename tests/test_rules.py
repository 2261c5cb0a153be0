import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.assembly import DEMO
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.rules.reader import read_rules

TABLES = {"cast": TableFile(("year", "name", "role", "title", "director", "runtime"), iter([]))}
RULE = "version: 1\nrules:\n  - response: utter_cast\n    table: cast\n"


@pytest.mark.parametrize(
    "text, message",
    [
        (RULE + "    focsu: name\n", "r.yml:5: unknown key 'focsu'; did you mean 'focus'?"),
        (
            RULE.replace("e: cast", "e: casts"),
            "r.yml:4: unknown table 'casts'; did you mean 'cast'",
        ),
        (RULE + "    focus: Name\n", "r.yml:5: unknown column 'Name'; did you mean 'name'?"),
        (RULE + "    where:\n      role: a\n      titel: b\n", "r.yml:7: unknown column 'titel'"),
        (RULE + "    say:\n      - year\n      - yaer\n", "r.yml:7: unknown column 'yaer'"),
        (RULE + "    answer: frist\n", "r.yml:5: unknown answer 'frist'; did you mean 'first'?"),
        (RULE + "    text: '{nam}'\n", "r.yml:5: unknown placeholder '{nam}'; did you mean 'name'"),
        (RULE + "    text: '{name.__class__}'\n", "unknown placeholder"),
        (RULE + "    text: {name}\n", "r.yml:5: `text` must be text; put it in quotes"),
        (RULE + "    focus: year\n    plan: [name]\n", "r.yml:6: `plan` leaves out 'year'"),
        (RULE + "    focus: year\n    answer: first\n    plan: [name, year]\n", "contradicts"),
        (RULE + "    plan: [name, name]\n", "names a column twice"),
        (RULE + "    variety: 0\n", "r.yml:5: `variety` must be from 1 to 5"),
        (RULE + "    table: cast\n", "r.yml:5: not valid YAML"),
        (RULE + "tables:\n  cast: {subjet: title}\n", "r.yml:6: unknown key 'subjet'"),
        (RULE + "tables:\n  cast: {columns: {year: {format: yr}}}\n", "did you mean 'year'?"),
        (RULE.replace("1", "2"), "r.yml:1: this release reads `version: 1`"),
        (
            RULE + "    keywords: [a]\n    pos: [NN ., NX]\n",
            "r.yml:6: unknown tag 'NX'; the valid tags",
        ),
        (RULE + "    keywords: [a, {b}]\n", "must be text; put it in quotes"),
        (RULE + "    pos: NN\n", "r.yml:5: `pos` needs `keywords`"),
        (RULE + "    where: {year: {belwo: 3}}\n", "did you mean 'below'?"),
        (RULE + "    where: {year: {below: {value: soon}}}\n", "compares with a number"),
        (RULE + "    where: {year: {role: from}}\n", "write either {value"),
        (RULE + "    sort: -yaer\n", "did you mean 'year'?"),
        (RULE + "    otherwise: {no_row: '{x}'}\n", "unknown placeholder"),
        (RULE + "    buttons: [{title: a}]\n", "has no `payload`"),
        ("rules:\n  - table: cast\n", "r.yml:2: this item of `rules` has no `response`"),
        ("", "r.yml:1: the file must be a mapping"),
    ],
)
def test_errors_give_the_file_the_line_and_the_fix(write, text, message):
    with pytest.raises(NlgError) as error:
        read_rules(write("r.yml", text), TABLES)
    assert message in str(error.value)


def test_the_first_rule_that_fits_wins(write):
    text = RULE + "    intent: [a, b]\n    focus: name\n  - {response: utter_cast, table: cast}\n"
    rules = read_rules(write("r.yml", text), TABLES)
    assert rules.match("utter_cast", "b").focus == "name"
    assert rules.match("utter_cast", "c").focus is None
    assert rules.match("utter_other", "a") is None


def test_a_rule_that_is_never_reached_gets_a_warning(write, caplog):
    read_rules(write("r.yml", RULE + "  - {response: utter_cast, table: cast, intent: a}"), TABLES)
    assert "r.yml:5: Rasa never reaches this rule; move it above r.yml:3" in caplog.text


@given(st.data())
def test_a_damaged_file_gives_rules_or_one_line(tmp_path_factory, data):
    text = (DEMO / "rules.yml").read_text()
    at = data.draw(st.integers(0, len(text)))
    junk = data.draw(st.text(" \n-:[]{}&*!?|>'\"#1a", max_size=4))
    path = tmp_path_factory.mktemp("rules") / "r.yml"
    path.write_text(text[:at] + junk + text[at + data.draw(st.integers(0, 20)) :])
    try:
        assert all(rule.table == "cast" for rule in read_rules(path, TABLES).rules)
    except NlgError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("version:\N{NO-BREAK SPACE}1\nrules: []\n", "line 1 has a no-break space"),
        ("rules:\n\t- response: a\n", "not with tabs"),
    ],
)
def test_a_character_that_an_editor_does_not_show_is_named(cli, write, cast, text, cause):
    assert cause in cli("check", "--rules", write("rules.yml", text), fails=True)
