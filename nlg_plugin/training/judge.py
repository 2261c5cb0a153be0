"""Trains the judge on true frames, corrupted ones, traps, and the generator's labelled mistakes."""

import random
from pathlib import Path

from nlg_plugin.models.encoding import judge_input
from nlg_plugin.models.judge import Judged, Scorer
from nlg_plugin.models.lexicon import Lexicon, own_words
from nlg_plugin.training import corpus, loop
from nlg_plugin.training.corruption import Corrupter
from nlg_plugin.training.mistakes import read_labelled
from nlg_plugin.training.recipe import Recipe

_LABELLED_REPEATS = 3  # real mistakes are scarcer than made ones, and worth more


def train(recipe: Recipe, out: Path) -> None:
    schemas = corpus.read_schemas(recipe.frames, "train")
    labelled = read_labelled(recipe.labelled) if recipe.labelled else []
    seeded = random.Random(recipe.seed)
    drawn = [example for _ in range(3) for example in corpus.examples(schemas, seeded)]
    corrupter = Corrupter(drawn)

    def epoch(rng: random.Random, finishing: list[corpus.Schema]) -> list[Judged]:
        items = labelled * _LABELLED_REPEATS
        for content, frame in corpus.examples(schemas + finishing, rng):
            if len(own_words(content, frame)) > 1:
                continue  # the lexicon stops most such wordings before they reach the judge
            items.append(Judged(content, frame, True, True))
            if false := corrupter.corrupt(content, frame, rng):
                items.append(Judged(content, false, False))
        for schema in schemas:
            traps = (corpus.fill(schema, trap, rng) for trap in schema.traps)
            items += [Judged(*trap, False) for trap in traps if trap]
        return items

    out.mkdir(parents=True, exist_ok=True)
    loop.train(Scorer, loop.frame_batches(epoch, _size, recipe), recipe, out)
    Lexicon.learn(drawn).write(out)


def _size(item: Judged) -> int:
    return sum(map(len, judge_input(item.content, item.frame)))
