"""Draws candidate words for a table, once: what it draws is kept on disk."""

import logging
import math
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.models.disk_cache import DiskCache
from nlg_plugin.models.folder import Manifest, cache_folder, weights_digest
from nlg_plugin.models.phrases import encoding
from nlg_plugin.models.phrases.encoding import MOST_COLUMNS, Wording
from nlg_plugin.profile.sheet import Sampled, Sheet

logger = logging.getLogger(__name__)

_BEAM, _ROW_BEAM = 5, 10
_CUES_AT_ONCE = 4
_ALWAYS_SEEN = 2

Answers = list[tuple[str, float]]


@dataclass(frozen=True)
class Drawn:
    """Candidates with their probabilities: a noun with a name, and each column's wordings."""

    rows: list[tuple[str, str, float]]
    columns: dict[str, list[tuple[Wording, float]]]


class PhraseModel:
    """It runs on the CPU in int8, in a child process that ends with the table."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._manifest = folder, Manifest.read(folder, "phrases")
        self._cache = DiskCache(cache_folder() / "phrases", weights_digest(folder))
        self._lock = threading.Lock()

    def drawn(self, sheet: Sheet) -> Drawn:
        key = (sheet.digest, _BEAM, _ROW_BEAM, MOST_COLUMNS)
        with self._lock:
            if (answers := self._cache.get(key)) is None:
                answers = self._draw(sheet)
                self._cache.put(key, answers)
        for_row, *for_columns = answers
        first = dict(list(sheet.columns.items())[:MOST_COLUMNS])
        return Drawn(
            [(*row, p) for text, p in for_row if (row := encoding.read_row(text, first))],
            {
                column: [(encoding.read_column(text), p) for text, p in some]
                for column, some in zip(sheet.columns, for_columns, strict=True)
            },
        )

    def _draw(self, sheet: Sheet) -> list[Answers]:
        from nlg_plugin.models.adapters import shared_tokenizer
        from nlg_plugin.models.phrases.cpu_engine import Search, run_searches

        columns = list(sheet.columns.values())
        tokenizer = shared_tokenizer(self._manifest.base, self._manifest.revision)

        def search(seen: list[Sampled], cues: Iterable[str], beam: int) -> Search:
            source = tokenizer.tokenize(encoding.table_input(sheet.table, seen))
            return Search([*source, tokenizer.eos_token], [*map(tokenizer.tokenize, cues)], beam)

        searches = [search(columns[:MOST_COLUMNS], [encoding.ROW_CUE], _ROW_BEAM)]
        for seen, asked in _parts(columns):
            searches.append(search(seen, map(encoding.column_cue, asked), _BEAM))
        is_table = len(sheet.rows) > 1 or len(columns) > _CUES_AT_ONCE
        if is_table:
            logger.info("Drafting the words of %.80r. This happens once.", sheet.table)
        return [
            [
                (tokenizer.convert_tokens_to_string(tokens), math.exp(score))
                for tokens, score in some
            ]
            for some in run_searches(self._folder, searches, with_bar=is_table)
        ]


def _parts(columns: list[Sampled]) -> Iterator[tuple[list[Sampled], list[Sampled]]]:
    """What to show and what to ask. Each part of a wide table has the first, naming columns."""
    size = MOST_COLUMNS - _ALWAYS_SEEN
    for start in range(_ALWAYS_SEEN, max(len(columns), _ALWAYS_SEEN + 1), size):
        # The last part is filled up from the one before, so that no column is seen alone.
        first = max(_ALWAYS_SEEN, min(start, len(columns) - size))
        seen = [*columns[:_ALWAYS_SEEN], *columns[first : start + size]]
        asked = columns[0 if start == _ALWAYS_SEEN else start : start + size]
        for at in range(0, len(asked), _CUES_AT_ONCE):
            yield seen, asked[at : at + _CUES_AT_ONCE]
