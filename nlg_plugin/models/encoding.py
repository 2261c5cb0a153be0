"""What the models read and write. Training and serving share it, so the two cannot drift."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from string import ascii_lowercase
from typing import Any

from nlg_plugin.facts import Content, Fact, Kind, Plan
from nlg_plugin.frame import Frame
from nlg_plugin.graphs import is_graph

START = "<extra_id_0>"
MAX_OUTPUT_TOKENS = 48

_MARKER = re.compile(r"<extra_id_(\d+)>")
_SPACE = "▁"  # SentencePiece's mark for the start of a word


def marker(position: int) -> str:
    return f"<extra_id_{position + 1}>"


def inert(text: str, limit: int) -> str:
    """Short text that no tokenizer can take for a marker, a separator or a special token."""
    printable = "".join(c if c.isprintable() and c not in "<>[]|" else " " for c in text[:200])
    return " ".join(printable.split())[:limit]


def fact_text(fact: Fact) -> str:
    # The wording must fit both answers, so the models do not see which one this row has.
    value = "yes or no" if fact.kind is Kind.YES_NO else inert(fact.value, 40)
    return f"{inert(fact.label, 60)}{' (several)' if fact.kind is Kind.LIST else ''}: {value}"


def planner_input(tokenizer: Any, content: Content) -> tuple[list[int], list[int]]:
    """Token ids, and where in them each key starts."""
    ids = [tokenizer.cls_token_id, *_ids(tokenizer, inert(content.table, 40))]
    starts = []
    for text in _triples(content) if is_graph(content.facts) else map(fact_text, content.facts):
        ids.append(tokenizer.sep_token_id)
        starts.append(len(ids))
        ids += _ids(tokenizer, text)[:40]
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


def generator_input(tokenizer: Any, content: Content, plan: Plan) -> list[str]:
    facts = " ".join(f"{marker(at)} {fact_text(content.facts[i])}" for at, i in enumerate(plan))
    text = f"{content.pin or 'any'} | {inert(content.table, 40)} {facts}"
    return [*tokenizer.tokenize(text), tokenizer.eos_token]


def generator_prefix(content: Content) -> list[str]:
    """The output tokens that are known beforehand."""
    return [START, marker(0)] if content.pin == "first" else [START]


def generator_target(tokenizer: Any, frame: Frame) -> list[str]:
    tokens = [START, *tokenizer.tokenize(frame.words[0].strip())]
    for at, words in enumerate(frame.words[1:]):
        pieces = tokenizer.tokenize(words.strip())
        if pieces[:1] == [_SPACE] and not words.startswith(" "):
            del pieces[0]  # punctuation touches the value
        tokens += [marker(at), *pieces]
    return [*tokens, tokenizer.eos_token]


def generator_frame(tokens: Sequence[str], plan: Plan) -> Frame:
    """Read an output. A marker that the plan lacks becomes index -1, which no check passes."""
    body = tokens[1:] if tokens and tokens[0] == START else tokens
    text = "".join(token for token in body if token not in ("</s>", "<pad>"))
    parts = _MARKER.split(text.replace(_SPACE, " ").strip())
    *before, last = (re.sub(r"\s+", " ", words) for words in parts[::2])
    spaced = [
        words if (at == 0 and not words) or words.endswith(tuple(" ($£€#-/")) else words + " "
        for at, words in enumerate(before)
    ]
    order = tuple(plan[int(n) - 1] if 0 < int(n) <= len(plan) else -1 for n in parts[1::2])
    return Frame((*spaced, last), order)


def judge_input(content: Content, frame: Frame) -> tuple[str, str]:
    """The table's name, and the sentence with each value beside its label."""
    return inert(content.table, 40), frame.join(lambda i: f"[{fact_text(content.facts[i])}]")
