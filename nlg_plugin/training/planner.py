"""Trains the planner on the orders that the frames and the public texts use."""

import random
from dataclasses import replace
from pathlib import Path

from nlg_plugin.facts import Content, Plan
from nlg_plugin.models.planner import MAX_KEYS, Planner
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.public import public_examples
from nlg_plugin.training.recipe import Recipe


def train(recipe: Recipe, out: Path) -> None:
    schemas = corpus.read_schemas(recipe.frames, "train")
    public = public_examples(recipe, random.Random(recipe.seed))

    def epoch(rng: random.Random, finishing: list[corpus.Schema]) -> list[tuple[Content, Plan]]:
        examples = [*corpus.examples(schemas + finishing, rng), *public]
        usable = [example for example in examples if 1 < len(example[1].plan) <= MAX_KEYS]
        return [shuffled(example, rng, extra=rng.random() < 0.2) for example in usable]

    loop.train(Planner, loop.batches(epoch, lambda item: len(item[0].facts), recipe), recipe, out)


def shuffled(example: Example, rng: random.Random, *, extra: bool) -> tuple[Content, Plan]:
    """The frame's facts in a random order; with `extra`, among facts that it omits."""
    content, frame = example
    unsaid = [index for index in range(len(content.facts)) if index not in frame.plan]
    shown = [*frame.plan, *(unsaid if extra else [])][:MAX_KEYS]
    rng.shuffle(shown)
    focus = None if content.focus is None else shown.index(content.focus)
    facts = tuple(content.facts[index] for index in shown)
    return replace(content, facts=facts, focus=focus), tuple(map(shown.index, frame.plan))
