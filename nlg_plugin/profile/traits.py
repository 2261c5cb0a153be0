"""What it is about a value that changes the words around it."""

import re
from functools import lru_cache

from nlg_plugin.profile.facts import COUNTS, Fact, Kind
from nlg_plugin.profile.types import NOT_KNOWN, TRUTHS

_FIGURE, _MEASURE = "12-34", "12 kg"
_HAS_UNIT = re.compile(r"[$£€¥₹] ?\d|\d ?(?:[%°€]|(?!and |more|bn|.illion)[A-Za-z]{2,}|[gmlht]\b)")
_SPECIAL = frozenset([*TRUTHS, *NOT_KNOWN])
_NUMERIC = (*COUNTS, Kind.AMOUNT)


def trait(fact: Fact) -> tuple[Kind, str]:
    """Values with the same trait take the same wording. Its text, if any, is one such value."""
    return fact.kind, _special(fact.value[:60], fact.kind)


def has_unit(fact: Fact) -> bool:
    return fact.kind is Kind.AMOUNT or trait(fact)[1] == _MEASURE


def is_numeric(fact: Fact) -> bool:
    return fact.kind in _NUMERIC or trait(fact)[1] == _MEASURE


def may_act(fact: Fact) -> bool:
    """ "Ann" may be who delayed a train, and "20 minutes" may not."""
    return fact.kind in (Kind.TEXT, Kind.LIST) and not trait(fact)[1]


def truth_of(fact: Fact) -> bool | None:
    truth = TRUTHS.get(fact.value.lower())
    return None if truth is None else bool(truth)


def is_like(fact: Fact, kind: Kind) -> bool:
    """Whether words that were meant for a `kind` of value hold for this one."""
    special = trait(fact)[1]
    if kind is Kind.YES_NO:
        return truth_of(fact) is not None
    if special in NOT_KNOWN or fact.kind is Kind.YES_NO:
        return False
    if kind in _NUMERIC:
        return is_numeric(fact)
    if kind in (Kind.DATE, Kind.TIME):
        return fact.kind is kind or special == _FIGURE
    return fact.kind is kind or kind is not Kind.YEAR


@lru_cache(maxsize=8192)
def _special(value: str, kind: Kind) -> str:
    if value.lower() in _SPECIAL:
        return value.lower()
    if kind is not Kind.TEXT or not re.match(r"[-$£€¥₹]?\d", value):
        return ""
    return _MEASURE if _HAS_UNIT.search(value) and len(value.split()) < 3 else _FIGURE
