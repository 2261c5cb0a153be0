"""Trains the judge on true frames, corrupted ones, traps, and the generator's labelled mistakes."""

import random
from pathlib import Path

from nlg_plugin.models.judge.encoding import judge_input
from nlg_plugin.models.judge.model import Judged, Scorer
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.answers import read_answers
from nlg_plugin.training.corruption import Corrupter, own_words
from nlg_plugin.training.mistakes import read_labelled
from nlg_plugin.training.recipe import Recipe

_LABELLED_REPEATS = 2  # real mistakes are scarcer than made ones, and worth more
_FRAMES_BESIDE_ANSWERS = 0.12  # the share of them that each epoch takes


def train(recipe: Recipe, out: Path) -> None:
    schemas = corpus.read_schemas(recipe.frames, "train")
    answers = read_answers(recipe.answers, "train") if recipe.answers else []
    labelled = read_labelled(recipe.labelled) if recipe.labelled else []
    seeded = random.Random(recipe.seed)
    drawn = [*answers, *(example for _ in range(3) for example in corpus.examples(schemas, seeded))]
    corrupter = Corrupter(drawn)

    def epoch(rng: random.Random, finishing: list[corpus.Schema]) -> list[Judged]:
        some = [
            s for s in schemas + finishing if not answers or rng.random() < _FRAMES_BESIDE_ANSWERS
        ]
        frames = [example for example in corpus.examples(some, rng) if len(own_words(*example)) < 2]
        items = labelled * _LABELLED_REPEATS
        for content, frame in [*answers, *frames]:
            # Naturalness is learnt from labels alone: corpus sentences would all say yes.
            items.append(Judged(content, frame, True, None if labelled else True))
            if false := corrupter.corrupt(content, frame, rng):
                items.append(Judged(content, false, False))
        traps = (corpus.fill(schema, trap, rng) for schema in some for trap in schema.traps)
        return items + [Judged(*trap, False) for trap in traps if trap]

    loop.train(Scorer, loop.frame_batches(epoch, _size, recipe), recipe, out)


def _size(item: Judged) -> int:
    return sum(map(len, judge_input(item.content, item.frame)))
