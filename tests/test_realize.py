import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from nlg_plugin import NlgError, Reply, realize
from nlg_plugin.cli import main
from nlg_plugin.planning import realization
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.writer import Writer

IRON = {"name": "Iron", "symbol": "Fe"}


def test_the_plan_orders_and_selects():
    reply = realize({**IRON, "group": 8}, ["symbol", "name"], use_models=False)
    assert reply == Reply("Fe is the symbol of Iron.", "plain", ("symbol", "name"))


def test_lists_booleans_and_nulls():
    facts = {"name": "Ritz", "owner": ["A", "B"], "has_pool": False, "note": None}
    assert realize(facts, use_models=False).text == (
        "Ritz does not have a pool and has the owners A and B."
    )


def test_triples_with_a_repeated_predicate():
    triples = [["Ada", "mentor", "Bo"], ["Bo", "mentor", "Cy"]]
    reply = realize(triples, ["mentor", "mentor"], use_models=False)
    assert reply.text == "Ada's mentor is Bo. Bo's mentor is Cy."


@pytest.mark.parametrize(
    "facts, plan, message",
    [
        (IRON, ["symbl"], "did you mean 'symbol'"),
        (IRON, ["name", "name"], "too often"),
        (IRON, "name", "must be a list"),
        ({}, None, "no values"),
        ({"a": {}}, None, "must be text"),
        ([["a", "b"]], None, "triples"),
    ],
)
def test_bad_input(facts, plan, message):
    with pytest.raises(NlgError, match=message):
        realize(facts, plan, use_models=False)


def test_a_bad_line_keeps_its_place_and_the_rest_go_on():
    lines = 'nope\n\n{"facts": {"name": "X", "version": 3.10}}\n'
    result = CliRunner().invoke(main, ["realize", "--no-models"], lines)
    bad, good = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, list(bad)) == (1, ["error"])
    assert result.stderr.startswith("Error: line 1: not valid JSON")
    assert good == {
        "text": "The version of X is 3.10.",
        "plan": ["name", "version"],
        "source": "plain",
    }


GRAPH = [["Oslo", "country", "Norway"], ["Ada", "birthPlace", "Oslo"], ["Ada", "employer", "Acme"]]


def test_the_planner_starts_triples_at_their_root_and_the_generator_words_them():
    reply = realize(GRAPH)
    assert (reply.source, reply.plan[-1]) == ("generator", "country"), reply.explanation
    assert reply.text.count(".") == 2


@pytest.mark.parametrize("plan", [["country", "employer"], ["employer", "country", "birthPlace"]])
def test_a_plan_orders_and_selects_triples(plan):
    reply, values = realize(GRAPH, plan), {predicate: value for _, predicate, value in GRAPH}
    places = [reply.text.rindex(values[predicate]) for predicate in plan]
    assert (list(reply.plan), places) == (plan, sorted(places))
    assert reply.text.count(".") == len(plan)


@pytest.mark.parametrize(
    "text, fault",
    [
        ("Ada works for Acme in Oslo, in Norway.", None),
        ("In Oslo, Norway, Ada works for Acme.", "out of order"),
        ("Someone works for Acme in Oslo, in Norway.", "a subject is missing"),
        ("Ada works for Acme in Oslo, not in Norway.", "adds negation"),
        ("Ada works for Acme in Oslo, in Norway, since 1999.", "adds a number"),
        ("Ada works for Acme in Oslo, in Norway, with Bo.", "adds a name"),
    ],
)
def test_free_text_is_checked(text, fault):
    generator = SimpleNamespace(texts=lambda *_: [[text]], frames=lambda *_: [])
    writer = Writer(Drafter(None, generator, SimpleNamespace(review=lambda *_: [])))
    reply = realization.realize(writer, GRAPH, ["employer", "birthPlace", "country"])
    assert reply.source == ("plain" if fault else "generator")
    assert fault in reply.explanation[0] if fault else reply.text == text
