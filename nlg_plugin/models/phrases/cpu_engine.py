"""The drafter's beam search, in a child process that needs no torch."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import ctranslate2
from tqdm import tqdm

from nlg_plugin.models.child_process import in_child_process
from nlg_plugin.models.conversion import convert_seq2seq, open_converted
from nlg_plugin.models.phrases.encoding import MOST_OUTPUT_TOKENS

Hypotheses = list[tuple[list[str], float]]
"""The tokens after a cue, each with their log-probability."""


class Search(NamedTuple):
    """Several cues on one source, in tokens."""

    source: list[str]
    cues: list[list[str]]
    beam: int


def run_searches(folder: Path, searches: Sequence[Search], *, with_bar: bool) -> list[Hypotheses]:
    """For each cue in turn. The bar shows only on a terminal."""
    engine = partial(in_child_process, _search_all, searches, with_bar)
    return open_converted(folder, convert_seq2seq, engine)


def _search_all(searches: Sequence[Search], with_bar: bool, converted: str) -> list[Hypotheses]:
    translator, found = ctranslate2.Translator(converted), []
    total = sum(len(search.cues) for search in searches)
    with tqdm(total=total, unit=" phrases", leave=False, disable=None if with_bar else True) as bar:
        for source, cues, beam in searches:
            results = translator.translate_batch(
                [source] * len(cues),
                target_prefix=cues,
                beam_size=beam,
                num_hypotheses=beam,
                length_penalty=0,
                return_scores=True,
                max_decoding_length=MOST_OUTPUT_TOKENS,
            )
            for cue, result in zip(cues, results, strict=True):
                scored = zip(result.hypotheses, result.scores, strict=True)
                found.append([(tokens[len(cue) :], score) for tokens, score in scored])
            bar.update(len(cues))
    return found
