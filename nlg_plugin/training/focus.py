"""Trains the focus model, on word vectors distilled from a sentence encoder."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from nlg_plugin.english.grammar import words_of
from nlg_plugin.english.headers import header_words, label_of
from nlg_plugin.models import adapters
from nlg_plugin.models.focus.encoding import Column, Features, Query, features, query_of
from nlg_plugin.models.focus.network import LAYERS, MEMBERS, logits
from nlg_plugin.models.focus.word_vectors import SIZE, WordVectors
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.training import loop
from nlg_plugin.training.checkpoint import CHECKPOINT
from nlg_plugin.training.questions import Asked, read_questions, wikisql
from nlg_plugin.training.recipe import QuestionRecipe
from nlg_plugin.training.schedule import public_data

_DROPOUT = 0.2
# How often an example shows what serving must cope with.
_ABSENT_COLUMN = 0.04
_NO_QUESTION = 0.02
_PRONOUN = 0.06
_NO_SAMPLES = 0.05
_BARE = ("", "tell me about ", "what about ", "and ", "i like ", "info on ", "show me ")

Example = tuple[Query, int | None]


class FocusNetwork(torch.nn.Module):
    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        self.vectors = vectors
        self.members = torch.nn.ModuleList(
            torch.nn.ParameterDict(
                {
                    name: torch.randn(inputs + 1, outputs) * 0.7 * inputs**-0.5
                    for name, (inputs, outputs) in LAYERS.items()
                }
            )
            for _ in range(MEMBERS)
        )

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        device = next(self.parameters()).device
        parts = zip(*(features(query, self.vectors) for query, _ in batch), strict=True)
        stacked = Features(*(torch.from_numpy(_stacked(part)).to(device) for part in parts))
        none = stacked.open.shape[1]
        targets = torch.tensor([none if at is None else at for _, at in batch], device=device)

        def drop(values: torch.Tensor) -> torch.Tensor:
            return values * (torch.rand_like(values) > _DROPOUT) / (1 - _DROPOUT)

        scores = [logits(torch, dict(m.named_parameters()), stacked, drop) for m in self.members]
        return torch.nn.functional.cross_entropy(torch.cat(scores), targets.repeat(MEMBERS))


def train(recipe: QuestionRecipe, out: Path) -> None:
    own = [asked for path in recipe.questions for asked in read_questions(path)]
    public = wikisql(public_data() / "wikisql", "train") if recipe.wikisql else []
    accelerator = loop.start_accelerator()
    with accelerator.main_process_first():
        if accelerator.is_main_process and not (out / CHECKPOINT).exists():
            distil(recipe.base, own, public).write(out)
    vectors = WordVectors.read(out)

    def epoch(rng: random.Random) -> list[Example]:
        drawn = [*own, *rng.sample(public, min(len(public), recipe.wikisql))]
        return [found for asked in drawn if (found := example(asked, rng))]

    def size(item: Example) -> int:
        return len(item[0].tokens) // 3 * 100 + len(item[0].columns)

    loop.train(lambda _: FocusNetwork(vectors), loop.batches(epoch, size, recipe), recipe, out)


def example(asked: Asked, rng: random.Random) -> Example | None:
    hints, row = TableHints(asked.table), rng.choice(asked.rows)
    names = list(row)
    subject = hints.subject_among(names)
    parts = list(asked.parts)
    given = [part for part in parts if not isinstance(part, str)]
    focus: str | None = asked.focus
    if focus not in names or focus in (column for column, _ in given):
        return None
    if rng.random() < _ABSENT_COLUMN and len(names) > 3:
        names.remove(asked.focus)
        focus = None
    elif rng.random() < _NO_QUESTION and given:
        parts, focus = [rng.choice(_BARE), given[0]], None
    elif rng.random() < _PRONOUN and len(given) == 1:
        parts = [part if isinstance(part, str) else " it " for part in parts]
    # WikiSQL's rows are made up, and would give the answer away.
    blind = not asked.table or rng.random() < _NO_SAMPLES
    cells = dict.fromkeys(names, rng.choice(["", "Abc", "x1", "12"])) if blind else row
    columns = [
        Column(
            name,
            hints.column_label(name),
            hints.fact(name, cell) if (cell := cells[name]) else None,
            name == subject,
        )
        for name in names
    ]
    numbered = [part if isinstance(part, str) else names.index(part[0]) for part in parts]
    query = query_of(numbered, label_of(asked.table) if rng.random() > 0.1 else "", columns)
    if not query.given and subject in names and subject != focus and rng.random() < 0.5:
        query = replace(query, given=frozenset([names.index(subject)]))  # as an earlier turn does
    return query, None if focus is None else names.index(focus)


@torch.inference_mode()
def distil(base: str, own: Sequence[Asked], public: Sequence[Asked]) -> WordVectors:
    """Each word's encoding on its own, cut to its main components."""
    tokenizer = adapters.pretrained(AutoTokenizer, base)
    encoder = adapters.pretrained(AutoModel, base).eval()
    counts = Counter(
        w for a in own for part in a.parts if isinstance(part, str) for w in words_of(part)
    )
    counts.update(w for a in public[::20] for w in words_of(a.text))
    labels = {w for a in own for name in a.rows[0] for w in header_words(name) if w.isalpha()}
    known = sorted(w for w in tokenizer.get_vocab() if w.isascii() and w.isalpha() and len(w) > 1)
    words = list(
        dict.fromkeys([*(word for word, _ in counts.most_common()), *sorted(labels), *known])
    )
    order = sorted(range(len(words)), key=lambda at: len(tokenizer.tokenize(words[at])))
    encoded = torch.zeros(len(words), encoder.config.hidden_size)
    for start in range(0, len(order), 512):
        some = order[start : start + 512]
        batch = tokenizer([words[at] for at in some], padding=True, return_tensors="pt")
        encoded[some] = (
            encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]
        ).sum(1)
    centred = torch.nn.functional.normalize(encoded, dim=-1)
    centred -= centred.mean(0)
    _, axes = torch.linalg.eigh(centred.T @ centred)
    vectors = centred @ axes[:, -SIZE:]
    scaled = vectors / vectors.abs().amax(-1, keepdim=True) * 127
    return WordVectors(words, scaled.round().to(torch.int8).numpy())


def _stacked(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Padded with zeros to the largest of each dimension."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for at, array in enumerate(arrays):
        stacked[at][tuple(slice(size) for size in array.shape)] = array
    return stacked
