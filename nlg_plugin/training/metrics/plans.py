"""Compares content plans, each a sequence of keys."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from nlg_plugin.training.metrics.bleu import sentence_bleu

Keys = tuple[str, ...]


def plan_bleu(plan: Keys, wanted: Keys) -> float:
    """BLEU with a key as a word, from 0 to 1. S-BLEU is its mean."""
    numbers = {key: str(number) for number, key in enumerate({*plan, *wanted})}
    ours, theirs = (" ".join(numbers[key] for key in keys) for keys in (plan, wanted))
    return sentence_bleu(ours, [theirs])


def bleu_2(plan: Keys, references: Sequence[Keys]) -> float:
    """Clipped bigram precision times the brevity penalty, as in Zhao et al. 2020."""
    if len(plan) < 2 or not references:
        return 0.0
    allowed: Counter[tuple[str, str]] = Counter()
    for reference in references:
        allowed |= Counter(pairwise(reference))
    precision = (Counter(pairwise(plan)) & allowed).total() / (len(plan) - 1)
    nearest = min(map(len, references), key=lambda length: (abs(length - len(plan)), length))
    return precision * min(1.0, math.exp(1 - nearest / len(plan)))
