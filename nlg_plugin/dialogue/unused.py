"""Finds the times, amounts and numbers of a message that the answer took no account of."""

import re
from collections.abc import Iterator, Sequence

from nlg_plugin.dialogue.duckling import BARE, is_measure
from nlg_plugin.dialogue.entities import Entity
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.folding import fold
from nlg_plugin.query.query import Condition, Query
from nlg_plugin.rules.rule import Rule

Span = tuple[int, int]

# "The blue one" and "which one" count nothing. "A room with one bed" does.
_BEFORE_PRONOUN = re.compile(
    r"\b(?:the|this|that|which|an?|another|any|each|every|no) +"
    r"(?:(?!(?:with|for|ha[sd]|have|of|in|at|on|is|than|only|just|and|or)\b)[\w'-]+ +){0,2}$",
    re.IGNORECASE,
)


def unused(
    rule: Rule, turn: Turn, query: Query, tested: Sequence[Condition], pointing: Span | None
) -> list[str]:
    """The words for each. `tested` held besides the query, and `pointing` chose from a list."""
    if not (measures := [entity for entity in turn.listed if is_measure(entity)]):
        return []
    taken = set(_taken(rule, turn))
    used = [*taken, *(e.words for e in turn.listed if taken.intersection(texts_of(e.value)))]
    used += [value for condition in (*query.conditions, *tested) for value in condition.values]
    idle = [
        entity
        for entity in measures
        if taken.isdisjoint(texts_of(entity.value))
        and not any(_is_part(entity, text) for text in used)
    ]
    bare = [entity for entity in idle if entity.name in BARE]
    spans = [pointing, *(entity.span for entity in turn.listed if entity not in bare)]
    owned_up = (e for e in idle if e not in bare or not _is_explained(e, query, spans))
    return list(dict.fromkeys(entity.said for entity in owned_up))


def _taken(rule: Rule, turn: Turn) -> Iterator[str]:
    for hole in rule.holes:
        yield from texts_of(turn.arguments.get(hole.role or hole.name))
        yield from texts_of(turn.slots.get(hole.slot or ""))
        yield from turn.entity(hole.name, hole.role)
    for name in rule.outside_values(()):
        yield from turn.value(name)


def _is_part(entity: Entity, text: str) -> bool:
    """As "13" and "thirteen" are of "Apollo 13", and "1" is not."""
    ways = (entity.said, *(texts_of(entity.value) if entity.name in BARE else ()))
    return any(re.search(rf"(?<!\w){re.escape(fold(way))}(?!\w)", fold(text)) for way in ways)


def _is_explained(number: Entity, query: Query, spans: Sequence[Span | None]) -> bool:
    """Whether it is part of other words that count, a pronoun, or the size of a ranking."""
    start, end = number.span or (0, 0)
    if any(span and span[0] < end and start < span[1] for span in spans):
        return True
    if number.name == "ordinal":
        return bool(query.sort) and number.value == 1
    is_pronoun = number.words.lower() == "one" and _BEFORE_PRONOUN.search(number.lead)
    return bool(is_pronoun or (query.sort and number.value == query.limit))
