"""A small grid of words by columns, in which each pair sees its neighbours and its rivals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nlg_plugin.models.reader.encoding import COLUMN_TRAITS, PAIR_TRAITS, WORD_TRAITS, Seen
from nlg_plugin.models.reader.marks import OF_COLUMNS, Aim, Mark

_WIDTH, _LAYERS, _DROPOUT = 96, 3, 0.1
_NEVER, _SHARPNESS = -1e4, 8
_JUDGED = [list(Mark).index(mark) for mark in OF_COLUMNS]


class Logits(NamedTuple):
    """The first column stands for none. Shapes, after the batch:

    `aims` is `(aims,)`, `words` is `(words, columns, marks)`, `columns` is `(columns, OF_COLUMNS)`.
    """

    aims: Tensor
    words: Tensor
    columns: Tensor
    cosines: Tensor  # of each word and each real column's label


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.later_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.near = nn.Linear(3 * _WIDTH, _WIDTH)
        self.of_word, self.of_column = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.of_all = nn.Linear(_WIDTH, _WIDTH)
        self.context = nn.GRU(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.out = nn.Linear(_WIDTH, _WIDTH)

    def forward(self, grid: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """`grid` is `(batch, words, columns, width)`, and `mask` the same with a width of 1."""
        normed = self.norm(grid) * mask
        beside = functional.pad(normed, (0, 0, 0, 0, 1, 1))
        mixed = self.near(torch.cat([beside[:, :-2], normed, beside[:, 2:]], -1))
        visible = normed.masked_fill(~mask, -10)
        by_word, by_column = visible.amax(2), visible.amax(1)
        packed = nn.utils.rnn.pack_padded_sequence(by_word.float(), lengths, True, False)
        with torch.autocast(grid.device.type, enabled=False):
            context, _ = nn.utils.rnn.pad_packed_sequence(self.context(packed)[0], True)
        mixed = mixed + (self.of_word(by_word) + context)[:, :, None]
        mixed = mixed + (self.of_column(by_column) + self.of_all(by_word.amax(1))[:, None])[:, None]
        result: Tensor = grid + self.out(functional.gelu(self.later_norm(mixed)))
        return result


class Grid(nn.Module):
    """`size` is that of the encoder's vectors."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.word = nn.Linear(2 * size + WORD_TRAITS, 2 * _WIDTH)
        self.column = nn.Linear(2 * size + COLUMN_TRAITS, 2 * _WIDTH)
        self.no_column = nn.Parameter(torch.zeros(2 * _WIDTH))
        self.pair = nn.Linear(PAIR_TRAITS + 6, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm = nn.LayerNorm(_WIDTH)
        self.aims = nn.Linear(size + _WIDTH, len(Aim))
        self.marks = nn.Linear(_WIDTH, len(Mark))
        self.plain_marks = nn.Linear(size, len(Mark))  # by the word alone
        self.judged = nn.Linear(_WIDTH, len(OF_COLUMNS))

    @property
    def device(self) -> torch.device:
        return self.no_column.device

    def forward(self, batch: Sequence[Seen], words: Tensor, columns: Tensor) -> Logits:
        """`words` is `(batch, words, size)`, and `columns` is `(batch, columns, 2, size)`."""
        word_traits, column_traits, pairs, mask = self._arrays(batch)
        lengths = torch.tensor([len(seen.words) for seen in batch])
        whole = words.sum(1, keepdim=True) / lengths.to(self.device)[:, None, None]
        words, whole, columns = (_sized(part) for part in (words, whole, columns))
        cosines = torch.einsum("bws,bcks->bwck", torch.cat([whole, words], 1), columns).float()
        cosines = cosines / words.shape[-1]
        hidden = cosines[:, :1].masked_fill(~mask[:, :1, 1:], -1)
        behind = (cosines[:, :1] - hidden.amax(2, keepdim=True)).expand_as(cosines[:, 1:])
        likeness = torch.cat([cosines[:, 1:], cosines[:, :1].expand_as(behind), behind], -1) * 4
        pairs = functional.pad(torch.cat([pairs * 2, likeness], -1), (0, 0, 1, 0))

        read = _thinned(torch.cat([words, whole.expand_as(words)], -1))
        of_words = self.word(torch.cat([read, word_traits * 4], -1))
        of_columns = self.column(torch.cat([_thinned(columns.flatten(2)), column_traits * 4], -1))
        of_columns = torch.cat([self.no_column.expand(len(batch), 1, -1), of_columns], 1)
        word, asking = of_words[:, :, None].chunk(2, -1)
        column, offering = of_columns[:, None].chunk(2, -1)
        grid = word + column + asking * offering + self.pair(pairs)
        for layer in self.layers:
            grid = layer(grid, mask, lengths)
        grid = self.norm(grid)

        overall = grid.masked_fill(~mask, -10).amax((1, 2))
        # The encoder's own sense of a word and a label counts from the first step.
        plain = self.plain_marks(read[..., : words.shape[-1]]).float()[:, :, None] / 4
        plain = plain + functional.pad(cosines[:, 1:, :, :1] * _SHARPNESS, (0, 0, 1, 0), value=2)
        marks = (self.marks(grid).float() + plain).masked_fill(~mask, _NEVER)
        marks[:, :, 1:, 0] = _NEVER  # a word that does nothing has no column
        judged = self.judged(grid).float() + plain[..., _JUDGED]
        judged = judged.masked_fill(~mask, _NEVER).logsumexp(1) - 9
        aims = self.aims(torch.cat([whole[:, 0], overall], -1)).float()
        return Logits(aims, marks, judged, cosines[:, 1:, :, 0])

    def _arrays(self, batch: Sequence[Seen]) -> list[Tensor]:
        length = max(len(seen.words) for seen in batch)
        width = max(len(seen.columns) for seen in batch)
        words = np.zeros((len(batch), length, WORD_TRAITS), np.float32)
        columns = np.zeros((len(batch), width, COLUMN_TRAITS), np.float32)
        pairs = np.zeros((len(batch), length, width, PAIR_TRAITS), np.float32)
        mask = np.zeros((len(batch), length, width + 1, 1), bool)
        for at, seen in enumerate(batch):
            count, across = seen.pairs.shape[:2]
            words[at, :count], pairs[at, :count, :across] = seen.word_traits, seen.pairs
            columns[at, :across] = [column.traits for column in seen.columns]
            mask[at, :count, : across + 1] = True
        return [torch.from_numpy(array).to(self.device) for array in (words, columns, pairs, mask)]


def _thinned(vectors: Tensor) -> Tensor:
    """Dropout for the grid's inputs alone. In the encoder it would double a CPU's time."""
    return functional.dropout(vectors, _DROPOUT, torch.is_grad_enabled())


def _sized(vectors: Tensor) -> Tensor:
    """With a mean square of one, whatever the encoder's own scale."""
    sized: Tensor = functional.normalize(vectors, dim=-1) * vectors.shape[-1] ** 0.5
    return sized
