"""Draws candidate words for a table, once: what it draws is kept on disk."""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from nlg_plugin.models.disk_cache import DiskCache
from nlg_plugin.models.folder import Manifest, cache_folder, weights_digest
from nlg_plugin.models.phrases import encoding
from nlg_plugin.models.phrases.encoding import MOST_COLUMNS, MOST_OUTPUT_TOKENS, Wording
from nlg_plugin.profile.sheet import Sampled, Sheet

logger = logging.getLogger(__name__)

_BEAM, _ROW_BEAM = 5, 10
_CUES_AT_ONCE = 4
_ALWAYS_SEEN = 2

Answers = list[tuple[str, float]]
Search = Callable[[str, Sequence[str], int], list[Answers]]


@dataclass(frozen=True)
class Drawn:
    """Candidates with their probabilities: a noun with a name, and each column's wordings."""

    rows: list[tuple[str, str, float]]
    columns: dict[str, list[tuple[Wording, float]]]


class PhraseModel:
    """It runs on the CPU in int8, and is in memory only while it drafts."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._manifest = folder, Manifest.read(folder, "phrases")
        self._cache = DiskCache(cache_folder() / "phrases", weights_digest(folder))
        self._lock = threading.Lock()

    def drawn(self, sheet: Sheet) -> Drawn:
        key = (sheet.digest, _BEAM, _ROW_BEAM, MOST_COLUMNS)
        with self._lock:
            if (answers := self._cache.get(key)) is None:
                from nlg_plugin.models.conversion import give_back_memory

                answers = self._draw(sheet)
                give_back_memory()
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
        columns = list(sheet.columns.values())
        search = self._load()
        is_table = len(sheet.rows) > 1 or len(columns) > _CUES_AT_ONCE
        if is_table:
            logger.info("Drafting the words of %.80r. This happens once.", sheet.table)
        source = encoding.table_input(sheet.table, columns[:MOST_COLUMNS])
        answers = search(source, [encoding.ROW_CUE], _ROW_BEAM)
        hidden = None if is_table else True  # None shows it on a terminal
        with tqdm(total=len(columns), unit=" columns", leave=False, disable=hidden) as bar:
            for seen, asked in _parts(columns):
                cues = list(map(encoding.column_cue, asked))
                answers += search(encoding.table_input(sheet.table, seen), cues, _BEAM)
                bar.update(len(asked))
        return answers

    def _load(self) -> Search:
        from nlg_plugin.models.adapters import shared_tokenizer
        from nlg_plugin.models.conversion import open_translator

        tokenizer = shared_tokenizer(self._manifest.base, self._manifest.revision)
        translator = open_translator(self._folder)

        def search(source: str, cues: Sequence[str], beam: int) -> list[Answers]:
            starts = [tokenizer.tokenize(cue) for cue in cues]
            results = translator.translate_batch(
                [[*tokenizer.tokenize(source), tokenizer.eos_token]] * len(cues),
                target_prefix=starts,
                beam_size=beam,
                num_hypotheses=beam,
                length_penalty=0,
                return_scores=True,
                max_decoding_length=MOST_OUTPUT_TOKENS,
            )
            return [
                [
                    (tokenizer.convert_tokens_to_string(tokens[len(start) :]), math.exp(score))
                    for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                ]
                for start, result in zip(starts, results, strict=True)
            ]

        return search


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
