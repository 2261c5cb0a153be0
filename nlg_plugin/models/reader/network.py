"""The reader's network.

The encoder reads the question alone and each column alone, so a table's columns are read once.
A small grid of words by columns then lets each pair see its neighbours and its rivals.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.reader.encoding import COLUMN_TRAITS, PAIR_TRAITS, WORD_TRAITS, Column, Seen
from nlg_plugin.models.reader.marks import OF_COLUMNS, Aim, Mark

_WIDTH, _LAYERS, _DROPOUT = 96, 3, 0.1
_MOST_OF_A_LABEL, _MOST_OF_A_WORD = 10, 4  # pieces
_ROW = 48
_NEVER = -1e4


class Logits(NamedTuple):
    """The first column stands for none. Shapes, after the batch:

    `aims` is `(aims,)`, `words` is `(words, columns, marks)`, `columns` is `(columns, OF_COLUMNS)`.
    """

    aims: Tensor
    words: Tensor
    columns: Tensor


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


class ReaderNetwork(nn.Module):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base)
        self.encoder = adapters.pretrained(AutoModel, manifest.base)
        adapters.add_lora(self.encoder, manifest.lora_rank)
        size = self.encoder.config.hidden_size
        self.word = nn.Linear(2 * size + WORD_TRAITS, 2 * _WIDTH)
        self.column = nn.Linear(2 * size + COLUMN_TRAITS, 2 * _WIDTH)
        self.no_column = nn.Parameter(torch.zeros(2 * _WIDTH))
        self.pair = nn.Linear(PAIR_TRAITS + 6, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm = nn.LayerNorm(_WIDTH)
        self.aims = nn.Linear(size + _WIDTH, len(Aim))
        self.marks = nn.Linear(_WIDTH, len(Mark))
        self.judged = nn.Linear(_WIDTH, len(OF_COLUMNS))

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(Manifest.read(folder, "reader"))
        adapters.load_weights(network, folder)
        adapters.merge_lora(network)
        return network.eval()

    @property
    def device(self) -> torch.device:
        return self.no_column.device

    def read_columns(self, columns: Sequence[Column]) -> Tensor:
        """What each is called, and what it holds. Shape `(columns, 2, size)`."""
        return self._pooled([list(column.text) for column in columns], _MOST_OF_A_LABEL)

    def read_words(self, questions: Sequence[list[str]]) -> Tensor:
        """Shape `(batch, words, size)`."""
        return self._pooled(questions, _MOST_OF_A_WORD)

    def _pooled(self, texts: Sequence[list[str]], most: int) -> Tensor:
        """For each part of each text, the mean of its first `most` pieces."""
        parts = [part for text in texts for part in text]
        pieces = iter(self.tokenizer(parts, add_special_tokens=False)["input_ids"])
        ends = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        longest, sequences = max(map(len, texts)), []
        for number, text in enumerate(texts):
            own = [
                (p, number * longest + at) for at in range(len(text)) for p in next(pieces)[:most]
            ]
            sequences.append([(ends[0], -1), *own, (ends[1], -1)])
        ids, owners, places, members = _packed(sequences).to(self.device).unbind(-1)
        is_visible = members[:, None, :, None] == members[:, None, None, :]
        states = self.encoder(input_ids=ids, position_ids=places, attention_mask=is_visible)[0]
        states, owners = states.float()[owners >= 0], owners[owners >= 0]
        sums = states.new_zeros(len(texts) * longest, states.shape[-1]).index_add(0, owners, states)
        counts = owners.bincount(minlength=len(sums)).clamp(min=1)
        pooled: Tensor = (sums / counts[:, None]).view(len(texts), longest, -1)
        return pooled

    def forward(self, batch: Sequence[Seen], words: Tensor, columns: Tensor) -> Logits:
        """`words` is from `read_words`, and `columns` is `(batch, columns, 2, size)`."""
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
        marks = self.marks(grid).float().masked_fill(~mask, _NEVER)
        marks[:, :, 1:, 0] = _NEVER  # a word that does nothing has no column
        judged = self.judged(grid).float().masked_fill(~mask, _NEVER).logsumexp(1) - 6
        return Logits(self.aims(torch.cat([whole[:, 0], overall], -1)).float(), marks, judged)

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


def _packed(sequences: Sequence[list[tuple[int, int]]]) -> Tensor:
    """Several to a row, so that little goes on padding. Shape `(rows, length, 4)`.

    Each piece has its id, the part that it belongs to, its place and its sequence's number.
    """
    length = max(map(len, sequences))
    length = max(length, _ROW) if len(sequences) > 1 else length
    rows: list[list[tuple[int, int, int, int]]] = []
    for number, sequence in enumerate(sorted(sequences, key=len, reverse=True)):
        row = next((row for row in rows if len(row) + len(sequence) <= length), [])
        rows += [] if row else [row]
        row += [(*piece, place, number) for place, piece in enumerate(sequence)]
    return torch.tensor([row + [(0, -1, 0, -1)] * (length - len(row)) for row in rows])
