"""Draws candidate words for a table."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.phrases import encoding
from nlg_plugin.models.phrases.encoding import MOST_COLUMNS, Sampled, Wording
from nlg_plugin.models.phrases.network import PhraseNetwork

_BEAM = 4
_DEFAULT_THRESHOLD = 0.5


class PhraseModel:
    """`threshold` is the least probability at which a phrase is trusted."""

    def __init__(self, network: PhraseNetwork, threshold: float) -> None:
        self._network, self.threshold = network, threshold

    @classmethod
    def load(cls, folder: Path) -> Self:
        threshold = Manifest.read(folder, "phrases").threshold
        network = PhraseNetwork.load(folder).to(adapters.pick_device())
        return cls(network, _DEFAULT_THRESHOLD if threshold is None else threshold)

    def rows(self, table: str, columns: Sequence[Sampled]) -> list[tuple[str, str]]:
        """Nouns for a row, each with a name. The likeliest is first."""
        first = columns[:MOST_COLUMNS]
        [drawn] = self._network.search(
            encoding.table_input(table, first), [encoding.ROW_CUE], _BEAM
        )
        return [row for output, _ in drawn if (row := encoding.read_row(output, first))]

    def wordings(
        self, table: str, columns: Sequence[Sampled], at: int
    ) -> list[tuple[Wording, float]]:
        """For one column, with probabilities. Of a wide table it sees the nearest columns."""
        start = max(2, min(at - MOST_COLUMNS // 2, len(columns) - MOST_COLUMNS + 2))
        seen = [*columns[:2], *columns[start : start + MOST_COLUMNS - 2]]
        cue = encoding.column_cue(columns[at])
        [drawn] = self._network.search(encoding.table_input(table, seen), [cue], _BEAM)
        return [(encoding.read_column(output), math.exp(score)) for output, score in drawn]
