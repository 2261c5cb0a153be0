"""How far a figure would move with another sample of inputs (Koehn 2004)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Sums = NDArray[np.float64]

_SAMPLES, _TAILS = 1000, (2.5, 97.5)


def interval(counts: Sums, figure: Callable[[Sums], float]) -> tuple[float, float]:
    """Of 95%. `counts` has a row for each input, and `figure` takes their sum."""
    generator, inputs = np.random.default_rng(0), len(counts)
    samples = (counts[generator.integers(inputs, size=inputs)].sum(0) for _ in range(_SAMPLES))
    low, high = np.percentile([*map(figure, samples)], _TAILS)
    return float(low), float(high)


def gain_interval(ours: Sums, theirs: Sums, figure: Callable[[Sums], float]) -> tuple[float, float]:
    """Of our figure less theirs, on the same samples."""
    width = ours.shape[1]
    return interval(np.hstack([ours, theirs]), lambda s: figure(s[:width]) - figure(s[width:]))


def share(sums: Sums) -> float:
    """For rows of a hit or a miss, and a 1."""
    return float(sums[0] / sums[1])
