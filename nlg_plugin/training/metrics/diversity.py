"""Self-BLEU (Zhu et al. 2018) and iBLEU (Sun and Zhou 2012) of several outputs for each input."""

from collections.abc import Sequence
from statistics import fmean

from nlg_plugin.training.metrics.bleu import corpus_bleu

_ALPHA = 0.8  # which the figures of Su et al. 2021, table 6, imply


def self_bleu(runs: Sequence[Sequence[str]]) -> float:
    """The mean BLEU of each run, with the other runs as its references. 100 is no diversity."""
    scores = []
    for at, run in enumerate(runs):
        others = list(zip(*runs[:at], *runs[at + 1 :], strict=True))
        scores.append(corpus_bleu(run, others, "", len(runs) - 1))
    return fmean(scores)


def ibleu(bleu: float, sameness: float) -> float:
    return _ALPHA * bleu - (1 - _ALPHA) * sameness
