"""PARENT (Dhingra et al. 2019), with word overlap for entailment, as ToTTo sets it."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, geometric_mean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

_ORDERS = range(1, 5)
_SMOOTHING = 1e-5

Tokens = Sequence[str]


class Parent(NamedTuple):
    precision: float
    recall: float
    f: float


def parent(
    output: Tokens, references: Sequence[Tokens], allowed: set[str], values: Sequence[Tokens]
) -> Parent:
    """Against the reference that gives the best F. All are from 0 to 1.

    Precision may draw on the `allowed` words. Recall asks for the `values`.
    """
    return max((_against(output, r, allowed, values) for r in references), key=lambda p: p.f)


def _against(
    output: Tokens, reference: Tokens, allowed: set[str], values: Sequence[Tokens]
) -> Parent:
    def entailed(gram: tuple[str, ...]) -> float:
        return sum(word in allowed for word in gram) / len(gram)

    precisions, recalls = [], []
    for order in _ORDERS:
        ours, theirs = _grams(output, order), _grams(reference, order)
        shared = ours & theirs
        right = shared.total() + sum(n * entailed(gram) for gram, n in (ours - theirs).items())
        wanted = sum(n * entailed(gram) for gram, n in theirs.items())
        found = sum(n * entailed(gram) for gram, n in shared.items())
        floor = _SMOOTHING if order > 1 else 0.0
        precisions.append((right / ours.total() if ours else 0.0) or floor)
        recalls.append((found / wanted if wanted else 1.0) or floor)
    precision = geometric_mean(precisions) if all(precisions) else 0.0
    of_reference = geometric_mean(recalls) if all(recalls) else _SMOOTHING
    of_table = _mentioned(values, output) or _SMOOTHING
    # The more of the table a reference leaves out, the more the table counts.
    weight = 1 - _mentioned(values, reference)
    recall = math.pow(of_reference, 1 - weight) * math.pow(of_table, weight)
    return Parent(precision, recall, 2 * precision * recall / (precision + recall))


def _grams(tokens: Tokens, order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[at : at + order]) for at in range(len(tokens) - order + 1))


def _mentioned(values: Sequence[Tokens], text: Tokens) -> float:
    return fmean([LCSseq.similarity(value, text) / len(value) for value in values if value] or [0])
