"""What the generator reads and writes. Training and serving share it, so the two cannot drift."""

import re
from collections.abc import Sequence
from typing import Any

from nlg_plugin.models.encoding import fact_text, inert
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame

START = "<extra_id_0>"
MAX_OUTPUT_TOKENS = 48

_MARKER = re.compile(r"<extra_id_(\d+)>")
_SPACE = "▁"  # SentencePiece's mark for the start of a word


def marker(position: int) -> str:
    return f"<extra_id_{position + 1}>"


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
