"""Rasa Pro's domains, and whole projects as `--domain`. The responses' texts are our own."""

import io
import json
import tarfile
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Template
from pro import Flows, frame

from nlg_plugin import NlgError
from nlg_plugin.cli import main
from nlg_plugin.rasa import jinja, predicates
from nlg_plugin.rasa.usage import BUILT_IN
from nlg_plugin.server.reloading import Files
from nlg_plugin.server.settings import Settings


def template(text, **more):
    return [{"text": text, "metadata": {"template": "jinja"}, **more}]


CHANGED = "Changed{% for n, v in context.corrected_slots.items() %} {{n}}: {{v.value}}{% endfor %}."
OWN = {name: [{"text": "Built in."}] for name in BUILT_IN}
OWN |= {"utter_corrected_previous_input": template(CHANGED)}
FLOWS = "flows: {book: {steps: [{collect: city}, {next: [{else: [{action: utter_done}]}]}]}}"


def save(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content))
    return Path(path)


def model(path, **domain):
    Path(path).parent.mkdir(exist_ok=True)
    data, member = json.dumps({"domain": domain}).encode(), tarfile.TarInfo("metadata.json")
    member.size = len(data)
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return Path(path)


def serving(*paths):
    return Flows(Files(Settings(domain=tuple(map(Path, paths)))).pipeline)


def with_responses(**responses):
    return serving(save("domain.yml", {"responses": responses}))


def said(talk, response="utter_a", **arguments):
    reply = talk.utter(response, **arguments)
    assert reply["nlg"]["source"] == "domain"
    return reply["text"]


@pytest.mark.parametrize("paths", [["bot"], ["bot/domain.yml", "bot/models/m.tar.gz"]])
def test_built_in_responses_come_from_a_model_and_the_files_win(paths):
    save("bot/domain.yml", {"responses": {"utter_cannot_handle": [{"text": "Mine."}]}})
    save("bot/data/flows.yml", FLOWS)
    model("bot/models/m.tar.gz", responses=OWN)
    talk = serving(*paths)
    talk.stack = [
        frame("book"),
        frame("pattern_correction", corrected_slots={"city": {"value": "Oslo"}}),
    ]
    assert said(talk, "utter_corrected_previous_input") == "Changed city: Oslo."
    assert said(talk, "utter_cannot_handle") == "Mine."


def test_check_and_the_log_name_what_rasa_will_ask_for(caplog):
    save("bot/domain.yml", "actions: [utter_listed, utter_faq, utter_cast]")
    save("bot/data/flows.yml", FLOWS)
    save("bot/data/nlu.yml", "nlu: [{intent: faq/price}, {intent: faq/hours}]")
    save("bot/data/faq.yml", "responses: {utter_faq/price: [{text: Free.}]}")
    save("bot/data/rules.yml", "rules: [{rule: r, steps: [{action: utter_ruled}]}]")
    rules = save("rules.yml", "rules: [{response: utter_cast, table: cast}]")
    files = Files(Settings(rules=rules, domain=Path("bot"), uses_reader=False))
    checked = CliRunner().invoke(main, ["check", "--rules", "rules.yml", "--domain", "bot"])
    lacking = "for utter_ask_city, utter_done, utter_faq/hours, utter_listed, utter_ruled, and get"
    for text in (caplog.text, checked.stderr):
        assert lacking in text and "pass a trained model" in text
        assert all(name in text for name in BUILT_IN)
    model("bot/models/m.tar.gz", responses=OWN)
    caplog.clear()
    assert (files.reload(), files.reload()) == (False, True)
    assert "utter_cannot_handle" not in caplog.text
    assert said(Flows(files.pipeline), "utter_cannot_handle") == "Built in."


def test_a_project_has_faqs_linked_folders_and_button_types():
    buttons = [{"title": "Yes", "payload": "/affirm"}]
    asking = {"text": "Sure?", "buttons": buttons, "button_type": "vertical"}
    save("elsewhere/more.yml", {"responses": {"utter_a": [asking]}})
    save("bot/domain.yml", "intents: [faq]")
    save("bot/data/nlu.yml", "nlu: []\nresponses: {utter_faq/price: [{text: Free.}]}")
    save("bot/chart/values.yml", "{{- if .Values }}\n: [")
    save("bot/venv/pyvenv.cfg", "")
    save("bot/venv/domain.yml", "responses: {utter_faq/price: [{text: Installed.}]}")
    Path("bot/shared").symlink_to(Path("elsewhere").resolve())
    Path("elsewhere/loop").symlink_to(Path("bot").resolve())
    for paths in (["bot"], ["bot/domain.yml", "bot/data", "elsewhere/more.yml"]):
        talk = serving(*paths)
        assert said(talk, "utter_faq/price") == "Free."
        assert talk.utter("utter_a") == {**asking, "nlg": {"source": "domain"}}
    save("bot/data/broken.yml", "responses:\n  a: [")
    with pytest.raises(NlgError, match=r"broken\.yml.*not valid YAML"):
        serving("bot")


def test_jinja_sees_slots_arguments_and_the_flow_and_a_value_stays_text():
    text = "{{ city|upper }} {{ slots.city }} {{ value }} {{ context.flow_id }} {{context.collect}}"
    talk = with_responses(utter_a=template(text)).hear("x", "book", city="{{ 7*7 }}")
    talk.stack.append(frame("pattern_collect_information", collect="day"))
    assert said(talk, value="{% x") == "{{ 7*7 }} {{ 7*7 }} {% x book day"


@pytest.mark.parametrize(
    "source",
    [
        "{% for a, b in {'x': 1, 'y': 2}.items() %}{{ a ~ b }}{{ loop.length }}{% endfor %}",
        "{{ [1, 2]|map('string')|join(', ')|replace('1', 'one')|center(12) }}{{ -2 ** 3 % 5 }}",
        "{{ '%.2f' % 1.5 }} {{ '{:,} in 2024'.format(1234567) }} {{ 1234567.891|round(2) }}",
        "{% macro m(x) %}<{{ x }}{{ caller() }}>{% endmacro %}{% call m(1) %}a{% endcall %}",
        "{% set t | upper %}a{% endset %}{% set u %}b{% endset %}"
        "{% filter title %}{{t}} {{u}}{% endfilter %}",
        "{% for x in [[1], [2]] recursive %}{{ loop(x) if x is iterable else x }}{% endfor %}",
        "{{ missing|default('-') }}{{ ', '.join(['a', 'b']|reverse) }}{{ [1, 2]|sum * 1.5 }}",
    ],
)
def test_the_limits_change_no_ordinary_template(source):
    assert jinja.render(source, {}) == Template(source).render()


@pytest.mark.parametrize(
    "source",
    [
        "{{ ''.__class__.__name__ }}",
        "{{ slots.clear() }}",
        "{% include 'domain.yml' %}",
        "{{ nothing.more }}",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% for a in range(9999) %}twenty characters...{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% set n = namespace(s='ab') %}{% for a in range(25) %}"
        "{% set n.s = n.s ~ n.s %}{% endfor %}",
        "{{ ('a' * count)[0] }}",
        "{{ 9 ** count }}",
        "{{ 'a'|center(count) }}",
        "{{ 'a'.ljust(count) }}",
        "{{ '%9999999d' % 1 }}",
        "{{ '{:{}}'.format(1, count) }}",
    ],
)
def test_a_template_that_fails_or_meets_a_limit_is_never_sent(source, caplog):
    talk = with_responses(utter_a=template(source)).hear("x", count=10**7)
    started = time.thread_time()
    assert talk.utter("utter_a") == {}
    assert time.thread_time() - started < 1 and "Could not render 'utter_a'" in caplog.text
    talk = with_responses(utter_a=template(source), utter_internal_error_rasa=[{"text": "Oops."}])
    assert said(talk.hear("x", count=10**7)) == "Oops."


SLOTS = {"age": 18, "name": "Ann", "tags": ["a"], "none": None, "no": False, "list": []}
SLOTS["typed"] = 'x" or "1'


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ("slots.age >= 18 and slots.name is 'Ann'", True),
        ('slots.name == "ann"', False),
        ("slots.name is not null AND not slots.no", True),
        ("slots.no and slots.no or true", False),
        ("(slots.no and slots.no) or true", True),
        ("slots.tags contains 'a' # a comment", True),
        ("{'Bob' 'Ann'} contains slots.name", True),
        ("slots.name matches '^A'", True),
        ("slots.list is empty and slots.other is undefined", True),
        ("slots.other is null", False),
        ("not slots.none < 3", False),
        ("{{ slots.age + 1 }} = 19 and '{{ slots.name|lower }}' = 'ann'", True),
        ('"{{ slots.typed }}" = "Ann"', False),
    ],
)
def test_a_predicate_chooses_the_variation(predicate, expected):
    talk = with_responses(utter_a=[{"text": "True", "condition": predicate}, {"text": "False"}])
    assert said(talk.hear("x", **SLOTS)) == str(expected)


def test_a_slow_pattern_is_given_up():
    assert not predicates.holds("slots.a matches '^(a|aa)+$'", {"a": "a" * 80 + "!"})


PARTS = (
    "slots.age slots.tags.x slots.none 1 'a' '(' ( ) { } and or not is < = contains matches empty"
)


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(PARTS.split()) | st.text(max_size=3), max_size=6))
def test_any_predicate_is_refused_in_a_line_or_worked_out(parts):
    predicate = " ".join(parts)
    try:
        result = predicates.holds(predicate, SLOTS)
    except NlgError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert not (result and predicates.holds(f"not ({predicate}\n)", SLOTS))


def test_translations_follow_the_language_slot():
    button = {"title": "Yes", "payload": "/yes", "translation": {"de": {"title": "Ja"}}}
    hello = {"text": "Hi {name}", "translation": {"de": "Hallo {name}"}, "buttons": [button]}
    talk = with_responses(utter_a=[hello], utter_b=[*[{"text": "Hey"}] * 50, hello])
    for language, text, title in (("de", "Hallo Ann", "Ja"), ("fr", "Hi Ann", "Yes")):
        assert talk.act(language=language, name="Ann").utter("utter_a") == {
            "text": text,
            "buttons": [{"title": title, "payload": "/yes"}],
            "nlg": {"source": "domain"},
        }
    assert said(talk.act(language="de"), "utter_b") == "Hallo Ann"


@pytest.mark.parametrize(
    ("variations", "error"),
    [
        (template("{% for %}"), "not valid Jinja"),
        ([{"text": "a", "condition": "slots.a >"}], "it ends too early"),
        ([{"text": "a", "condition": "{% if a %}true{% endif %}"}], "'%' is out of place"),
        ([{"text": "a", "translation": ["de"]}], "write `translation` by language"),
        ([{"buttons": [{"translation": {"de": "Ja"}}]}], "write `translation` by language"),
    ],
)
def test_a_mistake_is_named_at_the_start(variations, error):
    with pytest.raises(NlgError, match=f"domain.yml: response 'utter_a': .*{error}"):
        with_responses(utter_a=variations)
