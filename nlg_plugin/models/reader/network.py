"""The reader's network, as it is trained: an encoder with LoRA adapters, under the grid.

The encoder reads the question alone and each column alone, so a table's columns are read once.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.reader.encoder import Encoder
from nlg_plugin.models.reader.grid import Grid

_ROW, _HIDDEN = 48, -1e4


class ReaderNetwork(Grid):
    def __init__(self, manifest: Manifest) -> None:
        encoder = adapters.pretrained(AutoModel, manifest.base, manifest.revision)
        adapters.add_lora(encoder, manifest.lora_rank)
        super().__init__(encoder.config.hidden_size)
        self.encoder = encoder
        self.reading = Encoder(
            adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision), self.states
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = cls(Manifest.read(folder, "reader"))
        adapters.load_weights(network, folder)
        adapters.merge_lora(network)
        return network.eval()

    def states(self, sequences: Sequence[list[int]]) -> Tensor:
        ids, places, members = _packed(sequences).to(self.device).unbind(-1)
        # MPNet takes no mask of this shape as a whole, and counts places from its padding's id.
        first = getattr(self.encoder.embeddings, "padding_idx", -1) + 1
        states = self.encoder.embeddings(input_ids=ids, position_ids=places + first)
        mask = (members[:, None, :, None] != members[:, None, None, :]) * states.new_tensor(_HIDDEN)
        states, is_piece = self.encoder.encoder(states, attention_mask=mask)[0], members >= 0
        in_order: Tensor = states[is_piece][members[is_piece].argsort(stable=True)]
        return in_order


def _packed(sequences: Sequence[list[int]]) -> Tensor:
    """Several to a row, so that little goes on padding. Shape `(rows, length, 3)`.

    Each piece has its id, its place and its sequence's number.
    """
    length = max(map(len, sequences))
    length = max(length, _ROW) if len(sequences) > 1 else length
    rows: list[list[tuple[int, int, int]]] = []
    for number, sequence in sorted(enumerate(sequences), key=lambda pair: -len(pair[1])):
        row = next((row for row in rows if len(row) + len(sequence) <= length), [])
        rows += [] if row else [row]
        row += [(piece, place, number) for place, piece in enumerate(sequence)]
    return torch.tensor([row + [(0, 0, -1)] * (length - len(row)) for row in rows])
