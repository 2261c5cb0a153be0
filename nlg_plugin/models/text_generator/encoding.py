"""What a free-text generator reads: the data, then the plan (Su et al. 2021, section 4.2)."""

from typing import Any

from nlg_plugin.english.accents import unaccented
from nlg_plugin.models.encoding import inert
from nlg_plugin.profile.facts import Content, Fact, Plan

MAX_SOURCE_TOKENS = 512
MAX_TEXT_TOKENS = 160


def text_input(tokenizer: Any, form: str, content: Content, plan: Plan) -> list[int]:
    """`form` is a recipe's `input`. A source that is too long loses data, and keeps its plan."""
    facts = [content.facts[i] for i in plan] if form == "data_in_plan_order" else content.facts
    data = " ; ".join(filter(None, [_part(content.table), *map(_item, facts)]))
    tail = ""
    if form == "data_then_plan":
        tail = " | plan: " + " ; ".join(_part(content.facts[index].label) for index in plan)
    ids: list[int] = tokenizer.encode(data + tail, verbose=False)
    if len(ids) > MAX_SOURCE_TOKENS:
        kept = min(len(tokenizer.encode(tail, verbose=False)), MAX_SOURCE_TOKENS // 2)
        del ids[MAX_SOURCE_TOKENS - kept : -kept]
    return ids


def text_target(tokenizer: Any, text: str) -> list[int]:
    ids = tokenizer.encode(unaccented(text), truncation=True, max_length=MAX_TEXT_TOKENS)
    return list(ids)


def _item(fact: Fact) -> str:
    return " | ".join(_part(part) for part in (fact.about, fact.label, fact.value) if part)


def _part(text: str) -> str:
    # T5 cannot spell most accented letters. `reaccented` restores them in the output.
    return inert(unaccented(text), 200)
