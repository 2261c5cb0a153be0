"""Trains the reply model on lines in the format of training/replies/README.md."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import AutoTokenizer

from nlg_plugin.english.accents import unaccented
from nlg_plugin.errors import NlgError
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.tagger import Token, tag_with_values, template_like
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.replies.encoding import reply_input, spelt, with_slots
from nlg_plugin.models.seq2seq import AdaptedSeq2Seq
from nlg_plugin.training import loop
from nlg_plugin.training.recipe import ReplyRecipe
from nlg_plugin.training.tagged_text import text_lines
from nlg_plugin.wording.keywords.free_words import NEUTRAL

# How often a line is shown without its example: with its tags, or with no template at all.
_WITH_TAGS, _BARE = 0.2, 0.25
_LONGEST_BARE = 13  # in words
_WHOLE = {"ca": "can", "wo": "will", "n't": "not", "'ve": "have", "'ll": "will", "'d": "would"}
_WHOLE |= {"'m": "am", "'re": "are"}

_Pair = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Line:
    reply: str
    keywords: tuple[str, ...] = ()
    example: str = ""


def read_lines(paths: Sequence[Path]) -> list[Line]:
    found = []
    for place, text in text_lines(paths):
        reply, *rest = (field.strip() for field in text.split("|"))
        if len(rest) not in (0, 2) or not all([reply, *rest]):
            raise NlgError(f"{place}: write a reply alone, or `reply | keywords | example`")
        keywords = tuple(filter(None, map(str.strip, rest[0].split(", ")))) if rest else ()
        found.append(Line(reply, keywords, *rest[1:]))
    return found


def inputs_of(line: Line, tokens: Sequence[Token]) -> dict[str, float]:
    """The ways in which a rule could ask for the reply, each with its weight."""
    whole = [*map(_shown, (*line.keywords, *_unlisted(line.keywords, tokens)))]
    ending = tokens[-1].text if tokens[-1].text in ("?", "!") else ""
    tags = [token.tag for token in tokens]
    shape = PosTemplate.parse(" ".join([*tags[:-1], ending or tags[-1]]))
    ways = {reply_input(whole, shape): _WITH_TAGS}
    if ending != "?" and len(tokens) <= _LONGEST_BARE:
        ways[reply_input(whole, None)] = _BARE
    if line.example:
        like = reply_input(map(_shown, line.keywords), template_like(line.example))
        ways[like] = 1 - _WITH_TAGS - _BARE
    return ways


def _unlisted(keywords: Sequence[str], tokens: Sequence[Token]) -> Iterator[str]:
    """The words that only an example could lend, which a rule without one gives as keywords."""
    listed = {part for one in keywords for part in one.lower().replace("-", " ").split()}
    listed |= {one.lower() for one in keywords}
    for token in tokens:
        word = _WHOLE.get(token.text.lower(), token.text.lower())
        is_listed = listed & {word, token.lemma, *lemmas(word).values()}
        if not is_listed and word not in NEUTRAL and any(map(str.isalnum, word)):
            is_name = token.tag in NAME_TAGS or word.startswith("{")
            yield token.text if is_name else token.lemma or word


def _shown(keyword: str) -> str:
    return with_slots(spelt(keyword))


def train(recipe: ReplyRecipe, out: Path) -> None:
    lines, tokenizer = read_lines(recipe.text), pretrained(AutoTokenizer, recipe.base)
    tagged = tag_with_values([line.reply for line in lines])
    lessons = [
        (inputs_of(line, tokens), tokenizer.encode(with_slots(unaccented(line.reply))))
        for line, tokens in zip(lines, tagged, strict=True)
    ]

    def epoch(rng: random.Random) -> list[_Pair]:
        return [
            (tokenizer.encode(rng.choices([*ways], [*ways.values()])[0]), target)
            for ways, target in lessons
        ]

    def loss(network: AdaptedSeq2Seq, batch: Sequence[_Pair], _: int) -> torch.Tensor:
        sources, targets = map(list, zip(*batch, strict=True))
        return -network.log_likelihoods(sources, targets).sum() / sum(map(len, targets))

    stream = loop.batches(epoch, lambda pair: (len(pair[0]) // 4, len(pair[1])), recipe, 100)
    loop.train(AdaptedSeq2Seq, stream, recipe, out, loss)
