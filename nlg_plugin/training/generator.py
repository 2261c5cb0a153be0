"""Trains the generator to write the words between the markers."""

import random
from dataclasses import replace
from pathlib import Path

from nlg_plugin.english.grammar import stem, words_of
from nlg_plugin.models.encoding import fact_text
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.answers import read_answers
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.corruption import own_words
from nlg_plugin.training.public import public_examples
from nlg_plugin.training.recipe import Recipe


def train(recipe: Recipe, out: Path) -> None:
    schemas = corpus.read_schemas(recipe.frames, "train")
    public = public_examples(recipe, random.Random(recipe.seed))
    answers = read_answers(recipe.answers, "train") if recipe.answers else []

    def epoch(rng: random.Random, finishing: list[corpus.Schema]) -> list[Example]:
        if answers:
            frames = _close_frames(schemas + finishing, len(answers) // 5, rng)
        elif finishing:
            frames = list(corpus.examples(finishing, rng))
            frames += _close_frames(schemas, len(frames) // 2, rng)
        else:
            frames = [*corpus.examples(schemas, rng), *public]
        examples = [*answers, *(corpus.with_focus(example, rng) for example in frames)]
        return [_maybe_unnamed(example, rng) for example in examples]

    loop.train(Seq2Seq, loop.frame_batches(epoch, _size, recipe), recipe, out)


def _close_frames(schemas: list[corpus.Schema], count: int, rng: random.Random) -> list[Example]:
    """Frames that stay close to their labels, so that lists, verbs and odd orders are not lost."""
    close = [example for example in corpus.examples(schemas, rng) if len(own_words(*example)) < 2]
    return rng.sample(close, min(len(close), count))


def _maybe_unnamed(example: Example, rng: random.Random) -> Example:
    """`realize` gives no table name. Drop it at times, unless the frame uses a word of it."""
    content, frame = example
    used = set(map(stem, words_of(" ".join(frame.words))))
    if rng.random() < 0.15 and not used & set(map(stem, words_of(content.table))):
        return replace(content, table=""), frame
    return example


def _size(example: Example) -> int:
    content, frame = example
    source = sum(len(fact_text(content.facts[index])) + 8 for index in frame.plan)
    return len(content.table) + source + sum(map(len, frame.words))
