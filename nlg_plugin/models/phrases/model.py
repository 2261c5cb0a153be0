"""Draws candidate words for a table."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.phrases import encoding
from nlg_plugin.models.phrases.encoding import MOST_COLUMNS, Sampled, Wording
from nlg_plugin.models.phrases.network import PhraseNetwork

_BEAM = 4
_ALWAYS_SEEN = 2
_DEFAULT_THRESHOLD = 0.5


class PhraseModel:
    """`threshold` is the least probability at which a phrase is trusted."""

    def __init__(self, network: PhraseNetwork, threshold: float) -> None:
        self._network, self.threshold = network, threshold
        self._drawn = lru_cache(maxsize=1)(self._draw)

    @classmethod
    def load(cls, folder: Path) -> Self:
        threshold = Manifest.read(folder, "phrases").threshold
        network = PhraseNetwork.load(folder).to(adapters.pick_device())
        return cls(network, _DEFAULT_THRESHOLD if threshold is None else threshold)

    def rows(self, table: str, columns: Sequence[Sampled]) -> list[tuple[str, str]]:
        """Nouns for a row, each with a name. The likeliest is first."""
        seen = _window(columns, 0)
        drawn = self._drawn(table, seen)[encoding.ROW_CUE]
        return [row for output, _ in drawn if (row := encoding.read_row(output, seen))]

    def wordings(
        self, table: str, columns: Sequence[Sampled], at: int
    ) -> list[tuple[Wording, float]]:
        """For one column, with their probabilities."""
        drawn = self._drawn(table, _window(columns, at))[encoding.column_cue(columns[at])]
        return [(encoding.read_column(output), math.exp(score)) for output, score in drawn]

    def _draw(self, table: str, seen: tuple[Sampled, ...]) -> dict[str, list[tuple[str, float]]]:
        """Every cue at once, which costs little more than one."""
        cues = [encoding.ROW_CUE, *map(encoding.column_cue, seen)]
        answers = self._network.search(encoding.table_input(table, seen), cues, _BEAM)
        return dict(zip(cues, answers, strict=True))


def _window(columns: Sequence[Sampled], at: int) -> tuple[Sampled, ...]:
    """A wide table is read in parts. Each has the first columns, which mostly name the row."""
    size = MOST_COLUMNS - _ALWAYS_SEEN
    start = _ALWAYS_SEEN + max(0, at - _ALWAYS_SEEN) // size * size
    return (*columns[:_ALWAYS_SEEN], *columns[start : start + size])
