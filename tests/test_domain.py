import io
import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.rasa.domain import Domain, read_domain
from nlg_plugin.rasa.placeholders import fill

ORACLE = json.loads((Path(__file__).parent / "rasa_records/template_oracle.json").read_bytes())
# Rasa's bugs: "0[" blocks filling, and a lone brace raises.
CORRECTED = {"{z}": "a0[1]", "10[x] {m}": "10[x] Heat", "a { b": "a { b", "a } b": "a } b"}


@pytest.mark.parametrize("case", ORACLE, ids=lambda case: case["variations"][0]["text"])
def test_rasas_template_engine(case):
    turn = Turn("r", slots=case["slots"], arguments=case["arguments"], channel=case["channel"])
    message = Domain({"r": case["variations"]}).message(turn)
    expected = CORRECTED.get(case["variations"][0]["text"]) or (case["result"] or {}).get("text")
    assert message == (expected and {"text": expected})


@given(st.text("{}m \n", max_size=8), st.text())
def test_filling_never_raises_or_expands_a_value(template, value):
    assert fill(template, {"m": value}) == fill(template, {"m": "§"}).replace("§", value)


def test_a_channels_own_variation_wins_and_variations_vary(root):
    domain = read_domain(root / "tests/rasa_records/domain")
    assert domain.message(Turn("utter_channel", channel="slack")) == {"text": "slack only"}
    greetings = {domain.message(Turn("utter_greet"))["text"] for _ in range(100)}
    assert greetings == {"Hello!", "Hi there!"}


def test_yaml_1_2_and_types_that_rasa_refuses_from_a_server(write):
    text = "responses:\n  a: [{text: yes, custom: null}]\n  b: [{text: 5, attachment: x.pdf}]\n"
    domain = read_domain(write("domain.yml", text))
    assert domain.message(Turn("a")) == {"text": "yes"}
    attachment = {"type": "file", "payload": {"url": "x.pdf"}}
    assert domain.message(Turn("b")) == {"text": "5", "attachment": attachment}


def test_a_folder_is_read_recursively_and_other_yaml_is_skipped(write):
    Path("bot/deep").mkdir(parents=True)
    write("bot/config.yml", "pipeline: []")
    write("bot/deep/d.yaml", "responses: {a: [{text: hi}]}")
    assert read_domain(Path("bot")).message(Turn("a")) == {"text": "hi"}
    with pytest.raises(NlgError, match="holds no Rasa domain"):
        read_domain(Path("bot/config.yml"))


def test_a_model_archive():
    data = json.dumps({"domain": {"responses": {"a": [{"text": "hi"}]}}}).encode()
    with tarfile.open("model.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("metadata.json")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    assert read_domain(Path("model.tar.gz")).message(Turn("a")) == {"text": "hi"}


NESTED = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "above, custom, message",
    [
        ("", "{2020-01-02: x}", "quote it"),
        ("", "&a {k: *a}", "alias"),
        (NESTED, "{k: *a40}", "alias"),
    ],
)
def test_a_response_that_could_not_be_sent_is_refused_at_the_start(write, above, custom, message):
    with pytest.raises(NlgError, match=message):
        read_domain(write("domain.yml", f"{above}responses: {{a: [{{custom: {custom}}}]}}"))
