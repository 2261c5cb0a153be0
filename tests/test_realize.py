import json

import pytest
from click.testing import CliRunner

from nlg_plugin import NlgError, Reply, realize
from nlg_plugin.cli import main

IRON = {"name": "Iron", "symbol": "Fe"}


def test_the_plan_orders_and_selects():
    reply = realize({**IRON, "group": 8}, ["symbol", "name"], use_models=False)
    assert reply == Reply("Fe is the symbol of Iron.", "plain", ("symbol", "name"))


def test_lists_booleans_and_nulls():
    facts = {"name": "Ritz", "owner": ["A", "B"], "has_pool": False, "note": None}
    assert realize(facts, use_models=False).text == (
        "Ritz has the owner A and B and does not have pool."
    )


def test_triples_with_a_repeated_predicate():
    triples = [["Ada", "mentor", "Bo"], ["Bo", "mentor", "Cy"]]
    reply = realize(triples, ["mentor", "mentor"], use_models=False)
    assert reply.text == "The mentor of Ada is Bo. The mentor of Bo is Cy."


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
