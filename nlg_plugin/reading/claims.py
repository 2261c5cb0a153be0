"""Reads what a question of yes or no claims: "Is Zen in Oslo?", "Does it cost more than $20?"."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from nlg_plugin.english.grammar import PREPOSITIONS, content_stems, words_of
from nlg_plugin.query.query import Condition, Operator
from nlg_plugin.reading.assignment import YES_OR_NO
from nlg_plugin.reading.negation import NEGATOR

# These add nothing to a claim, where "near" and "from" do.
_PLAIN_PREPOSITIONS = frozenset("in at of by on with".split())
_PLAIN_WORDS = content_stems("my he she located based still yet already please really now got")
_VERBS = {"cost": "price cost fare fee", "weigh": "weight mass", "serve": "cuisine"}
_DIRECTIONS = {"from": "origin from source", "to": "destination to"}


class Claim(NamedTuple):
    """Unless it `is_whole`, the question has more to it, and no yes or no would be safe."""

    condition: Condition
    is_whole: bool


def read_claim(
    text: str,
    rest: str,
    conditions: Collection[Condition],
    labels: Mapping[str, str],
    flags: Collection[str],
    nouns: frozenset[str],
) -> Claim | None:
    """`conditions` are those that do not pick the row, and `rest` is the text without any value."""
    if not YES_OR_NO.match(rest):
        return None
    said = content_stems(rest) - nouns - _PLAIN_WORDS - {"or"}
    named = (column for column in flags if said and content_stems(labels[column]) - nouns == said)
    claimed = [*conditions] or [Condition(column, Operator.IS, ("yes",)) for column in named]
    if len(claimed) != 1 or claimed[0].operator is Operator.NOT:
        return None
    label = {*words_of(labels[claimed[0].column])}
    own = {word for word, of in (_VERBS | _DIRECTIONS).items() if label & {*of.split()}} | label
    if said - content_stems(" ".join(own)):
        return None
    has_more = {*words_of(rest)} & PREPOSITIONS - _PLAIN_PREPOSITIONS - own
    is_one = len(claimed[0].values) == 1 and not re.search(r"(?i)\bor\b", rest)
    return Claim(claimed[0], is_one and not has_more and not NEGATOR.search(text))
