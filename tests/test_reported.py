"""Files and questions of kinds that people have reported to other tools."""

import json
import re
from pathlib import Path

import pytest
from bots import bot_with

FOLDER = Path(__file__).parent / "reported"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("use_models", [False, True], ids=["plain", "models"])
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_reported_case(cli, case, use_models):
    table = Path(case["file"]).stem
    cli("kb", "load", FOLDER / case["file"])
    if case["question"] is None:
        reply = cli("kb", "show", table, "--json")
    elif "entities" in case:
        bot = bot_with((FOLDER / case["rules"]).read_text("utf-8"), use_models=use_models)
        reply = bot.text(case["question"], **case["entities"])
    else:
        rules = ["--rules", FOLDER / case["rules"]] if "rules" in case else []
        models = [] if use_models else ["--no-models"]
        reply = cli("ask", case["question"], "--table", table, *rules, *models)
    is_models_own = use_models and "rules" in case and "entities" not in case
    # A model's wording may replace the rule's `text`, and then need not have the same words.
    assert all(
        part in reply or (is_models_own and part.split()[-1] in reply) for part in case["must"]
    ), reply
    assert not any(re.search(pattern, reply) for pattern in case["must_not"]), reply
