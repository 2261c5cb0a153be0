"""Trains the phrase drafter on tables in the format of training/phrases/README.md."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.models.phrases import encoding
from nlg_plugin.models.phrases.encoding import Wording
from nlg_plugin.models.phrases.model import PhraseModel
from nlg_plugin.models.phrases.network import Lesson, PhraseNetwork
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.sheet import Sampled
from nlg_plugin.profile.values import fact_of
from nlg_plugin.training import loop, selector
from nlg_plugin.training.corpus import Split, split_of
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.recipe import PhraseRecipe

_NAMELESS = 0.1  # the share of tables shown without their name, as a `data.csv` is


@dataclass(frozen=True)
class PhrasedTable:
    table: str
    row: str
    name: str
    columns: tuple[Sampled, ...]
    wordings: tuple[Wording, ...]
    describe: tuple[str, ...]  # the headers worth telling, in order

    @property
    def split(self) -> Split:
        return split_of(" ".join([self.table, *(column.header for column in self.columns)]))


def read_tables(path: Path, split: Split) -> list[PhrasedTable]:
    return [table for table in read_records(path, _table) if table.split == split]


def _table(record: dict[str, Any]) -> PhrasedTable:
    columns, wordings = [], []
    for header, (cell, label, *says) in record["columns"].items():
        kind = fact_of(header, cell).kind
        kind = {Kind.ONE: Kind.NUMBER, Kind.YES_NO: Kind.TEXT}.get(kind, kind)
        if says and "|" in says[0]:
            kind, says = Kind.YES_NO, says[0].split("|")
        columns.append(Sampled(header, kind, cell))
        wordings.append(Wording(label, tuple(says)))
    names = record["table"], record["row"], record["name"]
    return PhrasedTable(*names, (*columns,), (*wordings,), (*record.get("describe", ()),))


def lesson(table: PhrasedTable, rng: random.Random) -> Lesson:
    name = "data" if rng.random() < _NAMELESS else table.table
    answers = [(encoding.ROW_CUE, encoding.row_target(table.row, table.name))]
    for column, wording in zip(table.columns, table.wordings, strict=True):
        if wording.says:
            answers.append((encoding.column_cue(column), encoding.column_target(wording)))
    return Lesson(encoding.table_input(name, table.columns), tuple(answers))


def train(recipe: PhraseRecipe, out: Path) -> None:
    tables = read_tables(recipe.tables, "train")
    stream = loop.batches(
        lambda rng: [lesson(table, rng) for table in tables],
        lambda taught: sum(len(cue) + len(answer) for cue, answer in taught.answers),
        recipe,
        sorted_together=60,
    )
    loop.train(PhraseNetwork, stream, recipe, out)
    if recipe.labelled and loop.start_accelerator().is_main_process:
        pairs = [pair for t in tables for pair in zip(t.columns, t.wordings, strict=True)]
        attested, labelled = selector.attested_in(pairs), selector.read_labelled(recipe.labelled)
        examples = [
            (offer.features, label)
            for table, key, offer in selector.offered(labelled, PhraseModel(out), attested)
            if (label := table.labels.get(key, {}).get(offer.text))
        ]
        selector.fit(examples, attested).write(out)
