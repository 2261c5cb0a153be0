"""Runs the reader on one question, and keeps what it has read of each column."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from torch.nn import functional
from transformers import AutoConfig, AutoTokenizer

from nlg_plugin.english.grammar import content_stems
from nlg_plugin.english.word_index import Link, WordIndex
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.reader import encoding
from nlg_plugin.models.reader.beliefs import Beliefs
from nlg_plugin.models.reader.cpu_engine import CpuEngine
from nlg_plugin.models.reader.encoder import Encoder
from nlg_plugin.models.reader.encoding import Column
from nlg_plugin.models.reader.grid import Grid
from nlg_plugin.models.reader.marks import Aim
from nlg_plugin.models.reader.network import ReaderNetwork

_WIDEST = 32  # columns in the grid
_MOST_KEPT, _READ_AT_ONCE = 20_000, 64  # columns


class Reader:
    def __init__(self, encoder: Encoder, grid: Grid, threshold: float) -> None:
        self._encoder, self._grid, self.threshold = encoder, grid, threshold
        self._columns: dict[tuple[str, str], torch.Tensor] = {}
        self._lock = threading.Lock()
        # One question may be tried on several tables.
        self._words = lru_cache(maxsize=16)(lambda words: encoder.words([list(words)]))

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        manifest, device = Manifest.read(folder, "reader"), adapters.pick_device()
        config, threshold = (
            adapters.pretrained(AutoConfig, manifest.base, manifest.revision),
            manifest.threshold or 0.5,
        )
        if device.type != "cpu" or config.model_type != "mpnet":
            network = ReaderNetwork.load(folder).to(device)
            return cls(network.reading, network, threshold)
        grid = Grid(config.hidden_size).eval()
        adapters.load_weights(grid, folder, apart_from="encoder")
        tokenizer = adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision)
        return cls(Encoder(tokenizer, CpuEngine(folder)), grid, threshold)

    def prepare(self, columns: Sequence[Column]) -> None:
        for start in range(0, len(columns), _READ_AT_ONCE):
            with self._lock, torch.inference_mode():
                self._vectors(columns[start : start + _READ_AT_ONCE])

    def read(self, text: str, table: str, columns: Sequence[Column], index: WordIndex) -> Beliefs:
        spans = encoding.spans_of(text)
        links = encoding.links_of(text, spans, index)
        with self._lock, torch.inference_mode():
            words = self._words(tuple(text[start:end] for start, end in spans))
            vectors = self._vectors(columns)
            if len(columns) > _WIDEST:
                kept = _likeliest(text, words[0], columns, vectors, links)
                columns, vectors = [columns[at] for at in kept], vectors[kept]
            seen = encoding.see(text, spans, table, columns, links)
            aims, of_words, of_columns, _ = (
                p[0].cpu() for p in self._grid([seen], words, vectors[None])
            )
            return Beliefs(
                text,
                spans,
                [None, *(column.name for column in columns)],
                dict(zip(Aim, aims.softmax(-1).tolist(), strict=True)),
                of_words.flatten(1).softmax(-1).view_as(of_words).numpy(),
                of_columns.sigmoid().numpy(),
                links,
            )

    def _vectors(self, columns: Sequence[Column]) -> torch.Tensor:
        if len(self._columns) > _MOST_KEPT:
            self._columns.clear()
        if new := [column for column in columns if column.text not in self._columns]:
            read = self._encoder.columns(new)
            self._columns.update(zip((column.text for column in new), read, strict=True))
        return torch.stack([self._columns[column.text] for column in columns])


def _likeliest(
    text: str,
    words: torch.Tensor,
    columns: Sequence[Column],
    vectors: torch.Tensor,
    links: Mapping[tuple[int, str], Link],
) -> list[int]:
    """The places of the columns whose labels or values are most like the question's words."""
    labels, said = functional.normalize(vectors[:, 0], dim=-1), content_stems(text)
    likeness = (labels @ functional.normalize(words, dim=-1).T).amax(1).tolist()
    typed, shares = set(text.lower().replace("?", " ").split()), defaultdict[str, float](float)
    for (_, name), link in links.items():
        shares[name] = max(shares[name], link.share)

    def promise(at: int) -> float:
        column = columns[at]
        named = len(column.stems & said) / max(len(column.stems), 1)
        named += typed.issuperset(column.label.lower().split())  # "metric 7" among many metrics
        return float(likeness[at] + named + shares[column.name] + 9 * column.names_rows)

    return sorted(sorted(range(len(columns)), key=promise, reverse=True)[:_WIDEST])
