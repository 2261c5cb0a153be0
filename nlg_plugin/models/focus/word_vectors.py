"""A fixed vector for each common word, so that a question is read without torch."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from nlg_plugin.english.grammar import singular

SIZE = 128
Array = NDArray[np.float32]

_WORDS, _VECTORS = "words.txt", "vectors.safetensors"


class WordVectors:
    """`words` are in order of their frequency in questions. Vectors are stored in 8 bits."""

    def __init__(self, words: list[str], stored: NDArray[np.int8]) -> None:
        self._words, self._stored = words, stored
        self._ranks = {word: rank for rank, word in enumerate(words)}

    def rank(self, word: str) -> int | None:
        return self._ranks[word] if word in self._ranks else self._ranks.get(singular(word))

    def of(self, words: Iterable[str]) -> Array:
        """Shape `(words, SIZE)`, each of length one. An unknown word's is zero."""
        ranks = [self.rank(word) for word in words]
        vectors = self._stored[[rank or 0 for rank in ranks]].astype(np.float32)
        vectors[[rank is None for rank in ranks]] = 0
        return unit(vectors)

    def write(self, folder: Path) -> None:
        (folder / _WORDS).write_text("\n".join(self._words) + "\n", encoding="utf-8")
        (folder / _VECTORS).write_bytes(save({"vectors": self._stored}))

    @classmethod
    def read(cls, folder: Path) -> "WordVectors":
        words = (folder / _WORDS).read_text(encoding="utf-8").split()
        return cls(words, load_file(folder / _VECTORS)["vectors"])


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled
