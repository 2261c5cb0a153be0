"""Which facts of a whole row may be told, and those to tell when no planner picks."""

import re
from collections import Counter
from itertools import takewhile

from nlg_plugin.english.grammar import words_of
from nlg_plugin.profile.facts import Content, Fact, Plan
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.types import NOT_KNOWN
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.naming import columns_in

TOLD = 4

_INTERNAL = frozenset(
    "id uuid guid key index hash slug objectid rowid unnamed latitude longitude coordinates".split()
)
_BOOKKEEPING = re.compile(
    r"\b(modified|updated (at|by)|(sort|display) order|row version|deleted)\b"
)
_CODE = re.compile(r"(?<!phone )\b(code|zip|number)$")
_ENOUGH_ROWS = 20  # to see that a column tells nothing
_LONGEST_VALUE, _MOST_WORDS = 120, 8


def is_internal(fact: Fact) -> bool:
    words, value = words_of(fact.label), fact.value
    is_bookkeeping = not words or words[-1] in _INTERNAL or _BOOKKEEPING.search(fact.label)
    is_unsayable = re.match(r"https?://|www\.", value) or len(value) > _LONGEST_VALUE
    return bool(is_bookkeeping or is_unsayable or value.lower() in NOT_KNOWN)


def is_telling(fact: Fact, sheet: Sheet | None) -> bool:
    """Not a code, a long text, half a coordinate, another column's copy or what all rows have."""
    if _CODE.search(fact.label) or len(fact.value.split()) > _MOST_WORDS:
        return False
    if not sheet or fact.key not in sheet.columns:
        return True
    if fact.label == "long" and any(f.label == "latitude" for f in sheet.facts.values()):
        return False
    earlier = takewhile(lambda column: column != fact.key, sheet.columns)
    copied = (all(row[column] == row[fact.key] for row in sheet.rows) for column in earlier)
    if len(sheet.rows) >= _ENOUGH_ROWS and any(copied):
        return False
    cells = Counter(cell for row in sheet.rows if (cell := row[fact.key]))
    return cells.total() < _ENOUGH_ROWS or max(cells.values()) < cells.total() - 1


def required(content: Content, words: Words) -> Plan:
    """What the rule states, and the rest of the row's name."""
    keys = [fact.key for fact in content.facts]
    kept = {key for at, key in enumerate(keys) if at not in content.optional}
    names = (columns_in(name) for name in [*filter(None, [words.name]), *words.drafted_names])
    naming = next((name for name in names if {*name} <= {*keys} and {*name} & kept), [])
    return tuple(at for at, key in enumerate(keys) if key in kept or key in naming)


def in_table_order(content: Content, words: Words) -> Plan:
    """Columns with a person's phrase are told, if there are any."""
    kept = required(content, words)
    free = [index for index in content.optional if index not in kept]
    phrased = [index for index in free if content.facts[index].key in words.phrases]
    return (*kept, *(phrased or free)[:TOLD])
