"""What the planner reads. Training and serving share it, so the two cannot drift."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from string import ascii_lowercase
from typing import Any

from nlg_plugin.models.encoding import fact_text, inert
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.triples import is_graph

MOST_TO_PICK_FROM = 28  # facts, whose tokens then fit the encoder
_TOKENS = 480


def to_describe(content: Content) -> Content:
    """Marks a whole row, from which the planner is to pick what is worth telling."""
    facts = content.facts[:MOST_TO_PICK_FROM]
    return replace(Content(facts), table=f"tell me about {content.table}")


def planner_input(tokenizer: Any, content: Content) -> tuple[list[int], list[int]]:
    """Token ids, and where in them each key starts."""
    ids = [tokenizer.cls_token_id, *_ids(tokenizer, inert(content.table, 40))]
    starts = []
    for text in _triples(content) if is_graph(content.facts) else map(fact_text, content.facts):
        ids.append(tokenizer.sep_token_id)
        starts.append(len(ids))
        ids += _ids(tokenizer, text)[: min(40, _TOKENS // len(content.facts) - 1)]
    return [*ids, tokenizer.sep_token_id], starts


def _triples(content: Content) -> Iterator[str]:
    """Subjects become letters, which show the graph's shape and carry over to new domains."""
    subjects = dict.fromkeys(fact.about for fact in content.facts)
    letters = dict(zip(subjects, cycle(ascii_lowercase)))
    for place, fact in enumerate(content.facts, 1):
        value = letters.get(fact.value) or " ".join(inert(fact.value, 20).split()[:2])
        yield f"{place} {letters[fact.about]} {inert(fact.label, 60)}: {value}"


def _ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False))
