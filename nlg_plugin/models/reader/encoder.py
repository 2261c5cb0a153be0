"""Gives a vector for each word of a question and each part of a column, on either engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from nlg_plugin.models.reader.encoding import Column

_MOST_OF_A_LABEL, _MOST_OF_A_WORD = 10, 4  # pieces

Engine = Callable[[Sequence[list[int]]], Tensor]
"""The states of all the sequences' pieces, one after another. Shape `(pieces, size)`."""


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    engine: Engine

    def columns(self, columns: Sequence[Column]) -> Tensor:
        """What each is called, and what it holds. Shape `(columns, 2, size)`."""
        return self._pooled([list(column.text) for column in columns], _MOST_OF_A_LABEL)

    def words(self, questions: Sequence[list[str]]) -> Tensor:
        """Shape `(batch, words, size)`."""
        return self._pooled(questions, _MOST_OF_A_WORD)

    def _pooled(self, texts: Sequence[list[str]], most: int) -> Tensor:
        """For each part of each text, the mean of its first `most` pieces."""
        parts, tokenizer = [part for text in texts for part in text], self.tokenizer
        cut = tokenizer(parts, add_special_tokens=False, split_special_tokens=True, verbose=False)
        pieces, longest = iter(cut["input_ids"]), max(map(len, texts))
        sequences, places = [], []
        for number, text in enumerate(texts):
            own = [(piece, at) for at in range(len(text)) for piece in next(pieces)[:most]]
            sequences.append([tokenizer.cls_token_id, *(p for p, _ in own), tokenizer.sep_token_id])
            places += [-1, *(number * longest + at for _, at in own), -1]
        states = self.engine(sequences).float()
        owners = torch.tensor(places, device=states.device)
        states, owners = states[owners >= 0], owners[owners >= 0]
        sums = states.new_zeros(len(texts) * longest, states.shape[-1]).index_add(0, owners, states)
        counts = owners.bincount(minlength=len(sums)).clamp(min=1)
        return (sums / counts[:, None]).view(len(texts), longest, -1)
