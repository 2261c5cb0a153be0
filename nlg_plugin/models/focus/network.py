"""Scores each column as the one that a question asks for. The last score is for none of them.

It is written once for both libraries: torch trains it, and numpy serves it.
"""

from collections.abc import Callable, Mapping
from typing import Any

from nlg_plugin.models.focus.encoding import COLUMN_SIZE, FREQUENT, PAIR_SIZE, Features
from nlg_plugin.models.focus.word_vectors import SIZE

MEMBERS = 3  # networks from different seeds, whose beliefs are averaged

_HIDDEN = 64
# Each layer's inputs and outputs. Its matrix has one more row, the bias.
LAYERS = {
    "word": (2 * SIZE, _HIDDEN),
    "frequent": (FREQUENT + 1, _HIDDEN),
    "near": (3 * _HIDDEN, _HIDDEN),
    "far": (3 * _HIDDEN, _HIDDEN),
    "column": (COLUMN_SIZE, 2 * _HIDDEN),
    "column_out": (2 * _HIDDEN, _HIDDEN),
    "by_word": (_HIDDEN, _HIDDEN),
    "by_both": (_HIDDEN + PAIR_SIZE, _HIDDEN),
    "pooled": (4 * _HIDDEN, _HIDDEN),
    "score": (_HIDDEN, 1),
    "none": (_HIDDEN, 1),
}


def logits(
    library: Any, weights: Mapping[str, Any], batch: Features, drop: Callable[[Any], Any]
) -> Any:
    """Shape `(batch, columns + 1)`."""

    def layer(name: str, *inputs: Any) -> Any:
        return library.concatenate(inputs, -1) @ weights[name][:-1] + weights[name][-1]

    def relu(values: Any) -> Any:
        return values.clip(0, None)

    present = batch.present[..., None]
    words = (
        layer("word", drop(batch.words) * 4) + drop(weights["frequent"][batch.ranks])
    ) * present
    for name in ("near", "far"):
        edge = words[:, :1] * 0
        before = library.concatenate([edge, words[:, :-1]], 1)
        after = library.concatenate([words[:, 1:], edge], 1)
        words = words + drop(relu(layer(name, before, words, after))) * present
    columns = layer("column_out", drop(relu(layer("column", drop(batch.columns) * 3))))

    meetings = layer("by_both", words[:, None] * columns[:, :, None], batch.pairs * 3)
    meetings = relu(meetings + layer("by_word", words)[:, None]) * present[:, None]
    question = words.sum(1) / present.sum(1)
    strongest, mean = library.amax(meetings, 2), meetings.sum(2) / present.sum(1)[:, None]
    pooled = layer("pooled", drop(strongest), mean, columns, columns * question[:, None])
    scores = layer("score", relu(pooled))[..., 0] - 1e4 * ~batch.open
    return library.concatenate([scores, layer("none", question)], -1)
