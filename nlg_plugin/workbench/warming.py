"""Reads the rules' tables in the background, so that Keep and the first question need not."""

import logging
import time
from contextlib import suppress

from nlg_plugin.assembly import load_readers
from nlg_plugin.errors import NlgError
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.server.warming import read_ahead
from nlg_plugin.workbench.bench import Bench

logger = logging.getLogger(__name__)

_STILL_SECONDS = 1.0  # so that the screen that an edit redraws comes first


def keep_warm(bench: Bench) -> None:
    """Never returns. It warms each set of rules once, when that has been still for a moment."""
    seen = warmed = None
    while True:
        before, seen = seen, _rules(bench)
        if seen and seen is before and seen is not warmed:
            warmed = seen
            try:
                warm(bench, seen)
            except Exception:
                logger.exception("Could not read the tables ahead.")
        time.sleep(_STILL_SECONDS)


def warm(bench: Bench, rules: RuleSet) -> None:
    """It loads no base model, holds up no request, and stops if the rules change."""
    if not (tables := dict.fromkeys(rule.table for rule in rules.rules if rule.table)):
        return
    read_ahead(bench.kb, rules, load_readers(None, trained=False))
    for table in tables:
        if _rules(bench) is not rules:
            return
        with suppress(NlgError):  # the screen that needs the table says what is wrong
            bench.survey_under(rules, table)


def _rules(bench: Bench) -> RuleSet | None:
    with suppress(NlgError), bench.current():
        return bench.rules
    return None
