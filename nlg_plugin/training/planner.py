"""Trains the planner: to order facts, and to pick those of a row that are worth telling."""

import random
from dataclasses import replace
from pathlib import Path

from nlg_plugin.models.planner.encoding import MOST_TO_PICK_FROM, to_describe
from nlg_plugin.models.planner.model import MAX_KEYS, Planner
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import stand_in
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.answers import read_answers
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.phrases import PhrasedTable, read_tables
from nlg_plugin.training.public import public_examples
from nlg_plugin.training.recipe import Recipe

_SHUFFLED, _PRIVATE = 0.3, 0.15  # the shares of tables shown in another order, and with stand-ins


def train(recipe: Recipe, out: Path) -> None:
    schemas = corpus.read_schemas(recipe.frames, "train")
    public = public_examples(recipe, random.Random(recipe.seed))
    answers = read_answers(recipe.answers, "train") if recipe.answers else []
    # Two facts, of which one is pinned, leave nothing to choose.
    best = [(c, frame.plan) for c, frame in answers if len(c.facts) > (2 if c.pin else 1)]
    tables = [t for t in read_tables(recipe.tables, "train") if t.describe] if recipe.tables else []

    def epoch(rng: random.Random, finishing: list[corpus.Schema]) -> list[tuple[Content, Plan]]:
        return [*orders(rng, finishing), *(_description(table, rng) for table in tables)]

    def orders(rng: random.Random, finishing: list[corpus.Schema]) -> list[tuple[Content, Plan]]:
        examples = [*corpus.examples(schemas + finishing, rng), *public]
        usable = [example for example in examples if 1 < len(example[1].plan) <= MAX_KEYS]
        if not best:
            return [shuffled(example, rng, extra=rng.random() < 0.2) for example in usable]
        # Frames vary their order on purpose, so beside answers they only teach what to omit.
        few = rng.sample(usable, min(len(usable), len(best) // 10))
        return [*best, *(shuffled(example, rng, extra=True) for example in few)]

    loop.train(
        Planner, loop.frame_batches(epoch, lambda item: len(item[0].facts), recipe), recipe, out
    )


def _description(table: PhrasedTable, rng: random.Random) -> tuple[Content, Plan]:
    hints = TableHints(table.table)
    facts = [hints.fact(column.header, column.cell) for column in table.columns[:MOST_TO_PICK_FROM]]
    if rng.random() < _SHUFFLED:
        rng.shuffle(facts)
    if rng.random() < _PRIVATE:
        facts = list(map(stand_in, facts))
    keys = [fact.key for fact in facts]
    told = [keys.index(key) for key in dict.fromkeys(table.describe) if key in keys]
    return to_describe(Content(tuple(facts), hints.shown_name)), tuple(told[:MAX_KEYS])


def shuffled(example: Example, rng: random.Random, *, extra: bool) -> tuple[Content, Plan]:
    """The frame's facts in a random order; with `extra`, among facts that it omits."""
    content, frame = example
    unsaid = [index for index in range(len(content.facts)) if index not in frame.plan]
    shown = [*frame.plan, *(unsaid if extra else [])][:MAX_KEYS]
    rng.shuffle(shown)
    focus = None if content.focus is None else shown.index(content.focus)
    facts = tuple(content.facts[index] for index in shown)
    return replace(content, facts=facts, focus=focus), tuple(map(shown.index, frame.plan))
