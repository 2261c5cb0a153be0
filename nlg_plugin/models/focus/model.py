"""Picks the column that a question asks for, or says that it is unsure."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from nlg_plugin.english.grammar import content_stems
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.focus.encoding import Features, Query, features
from nlg_plugin.models.focus.network import LAYERS, MEMBERS, logits
from nlg_plugin.models.focus.word_vectors import Array, WordVectors
from nlg_plugin.models.folder import WEIGHTS, Manifest

_WORTH_OFFERING = 0.1
# Words of a question, and the header words that they mean even where the values look unlikely:
# "how expensive" asks for a `price_range` of "moderate".
_CUES = [
    (frozenset(said.split()), content_stems(headers))
    for said, headers in {
        "expensive cheap pricey cost costs": "price cost fee fare",
        "wrote written": "author writer",
        "heavy weigh weighs": "weight mass",
        "tall": "height",
        "call phone ring": "phone telephone",
    }.items()
]
_CUE_ODDS = 20


@dataclass(frozen=True)
class Focus:
    """`column` when sure. Otherwise `likely` holds the columns worth offering, if any are."""

    column: str | None = None
    likely: tuple[str, ...] = ()
    belief: float = 0.0


class FocusModel:
    def __init__(self, folder: Path) -> None:
        self.threshold = Manifest.read(folder, "focus").threshold or 0.5
        try:
            self._vectors, tensors = WordVectors.read(folder), load_file(folder / WEIGHTS)
            self._members = [
                {name: tensors[f"members.{at}.{name}"].astype(np.float32) for name in LAYERS}
                for at in range(MEMBERS)
            ]
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise NlgError(
                f"cannot read {folder} ({first_line(error)}); restore the folder or train again"
            ) from error
        # A query holds no values, so "Who directed Heat?" and "Who directed Alien?" are one.
        self.focus = lru_cache(maxsize=4096)(self._focus)

    def knows(self, word: str) -> bool:
        return self._vectors.rank(word) is not None

    def likeness(self, word: str, other: str) -> float:
        """The cosine of their vectors, or 0 if one is unknown."""
        first, second = self._vectors.of([word, other])
        return float(first @ second)

    def beliefs(self, query: Query) -> Array:
        """One for each column, then one that the question asks for none of them."""
        batch = Features(*(part[None] for part in features(query, self._vectors)))
        scores = np.concatenate([logits(np, m, batch, lambda x: x) for m in self._members])
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        beliefs: Array = (odds / odds.sum(-1, keepdims=True)).mean(0)
        return beliefs

    def _focus(self, query: Query) -> Focus:
        meant = frozenset().union(*(h for said, h in _CUES if not said.isdisjoint(query.tokens)))
        odds = [_CUE_ODDS if meant & content_stems(c.label) else 1 for c in query.columns]
        weighted = self.beliefs(query) * [*odds, 1]
        beliefs = (weighted / weighted.sum())[:-1].tolist()
        ranked = sorted(zip(beliefs, query.columns, strict=True), key=lambda pair: -pair[0])
        likely = tuple(column.name for belief, column in ranked if belief >= _WORTH_OFFERING)
        belief, best = ranked[0]
        return Focus(best.name if belief >= self.threshold else None, likely, belief)


@lru_cache(maxsize=2)
def load_focus_model(folder: Path) -> FocusModel:
    return FocusModel(folder)
