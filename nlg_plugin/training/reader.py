"""Trains the reader. A batch holds a few tables, so that their questions share the columns."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.reader.marks import OF_COLUMNS, Aim, Mark
from nlg_plugin.models.reader.network import ReaderNetwork
from nlg_plugin.training import loop
from nlg_plugin.training.marked import MarkedTable, read_marked
from nlg_plugin.training.marking import from_questions, from_wikisql, from_wikitables
from nlg_plugin.training.phrases import read_tables
from nlg_plugin.training.reader_lessons import Lesson, Teacher, with_doubles
from nlg_plugin.training.recipe import ReaderRecipe
from nlg_plugin.training.schedule import public_data
from nlg_plugin.training.spider import from_spider

_OF_ONE_TABLE = 14  # questions in a batch
_PUBLIC = {"wikisql": from_wikisql, "wikitablequestions": from_wikitables, "spider": from_spider}
_SHARPNESS = 20
_MARKS, _AIMS = list(Mark), list(Aim)


def train(recipe: ReaderRecipe, out: Path) -> None:
    rng = random.Random(recipe.seed)
    own = [with_doubles(table, rng) for path in recipe.marked for table in read_marked(path)]
    others = [table for path in recipe.questions for table in from_questions(path)]
    for name, most in recipe.public:
        others += _some(_PUBLIC[name](public_data() / name), most, rng)
    phrased = read_tables(recipe.phrases, "train") if recipe.phrases else []
    phrases = {
        column.header.lower(): wording.says[0]
        for table in phrased
        for column, wording in zip(table.columns, table.wordings, strict=True)
        if wording.says
    }
    if not any(table.questions for table in own):
        raise NlgError("the recipe's `marked` files hold no questions; check them")
    first, second = ([Teacher(table, phrases) for table in part] for part in (own, others))
    loop.train(ReaderNetwork, _batches(first, second, recipe), recipe, out, _loss)


def _some(tables: list[MarkedTable], most: int, rng: random.Random) -> Iterator[MarkedTable]:
    for table in rng.sample(tables, len(tables)):
        if most > 0 and table.questions:
            most -= len(table.questions)
            yield table


def _batches(
    own: list[Teacher], others: list[Teacher], recipe: ReaderRecipe
) -> Iterator[list[Lesson]]:
    """The other data thins out as the run goes on, so that it ends on customers' voices."""
    rng = random.Random(recipe.seed)
    streams = [_sittings(teachers, rng) for teachers in (own, others or own)]
    for step in range(recipe.steps):
        batch: list[Lesson] = []
        while len(batch) < recipe.batch_size:
            teacher, places = next(streams[rng.random() < 0.4 - 0.3 * step / recipe.steps])
            batch += teacher.lessons(places, rng, batch[-1].seen.columns if batch else ())
        yield batch


def _sittings(teachers: list[Teacher], rng: random.Random) -> Iterator[tuple[Teacher, list[int]]]:
    while True:
        sittings = []
        for teacher in teachers:
            places = rng.sample(range(teacher.count), teacher.count)
            parts = -(-len(places) // _OF_ONE_TABLE)
            sittings += [(teacher, places[part::parts]) for part in range(parts)]
        rng.shuffle(sittings)
        yield from sittings


def _loss(network: ReaderNetwork, batch: Sequence[Lesson], step: int) -> torch.Tensor:
    device, seen = network.device, [lesson.seen for lesson in batch]
    places = {column: 0 for one in seen for column in one.columns}
    places = {column: at for at, column in enumerate(places)}
    chosen = adapters.padded([[places[c] for c in one.columns] for one in seen], 0, device)
    columns = network.reading.columns(list(places))[chosen]
    logits = network(seen, network.reading.words([one.words for one in seen]), columns)

    allowed = torch.zeros(logits.words.shape, dtype=torch.bool)
    judged = torch.zeros(logits.columns.shape)
    for at, lesson in enumerate(batch):
        for word, options in enumerate(lesson.words):
            for mark, column in options:
                allowed[at, word, column, _MARKS.index(mark)] = True
        for mark, column in lesson.judged:
            judged[at, column, OF_COLUMNS.index(mark)] = 1
    allowed, judged = allowed.to(device).flatten(2), judged.to(device)
    chances = logits.words.flatten(2).log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)
    of_words = -(chances * allowed.any(-1)).sum()
    of_columns = functional.binary_cross_entropy_with_logits(
        logits.columns, judged, reduction="sum"
    )
    aims = torch.tensor([_AIMS.index(lesson.aim) for lesson in batch], device=device)
    of_aims = functional.cross_entropy(logits.aims, aims, reduction="sum")
    of_likeness = _contrast(logits.cosines, batch)
    loss: torch.Tensor = (of_words / 2 + of_columns + of_aims + of_likeness) / len(batch)
    return loss


def _contrast(cosines: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    """Teaches the encoder directly that the words which ask for a column are like its label."""
    loss = cosines.new_zeros(())
    for at, lesson in enumerate(batch):
        for option in sorted(option for option in lesson.judged if option[1]):
            if words := [word for word, options in enumerate(lesson.words) if option in options]:
                likeness = cosines[at, words, : len(lesson.seen.columns)].mean(0) * _SHARPNESS
                loss = loss - likeness.log_softmax(-1)[option[1] - 1]
    return loss
