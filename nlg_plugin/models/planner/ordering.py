"""Exact search for the best valid orders under a linear-chain CRF.

Viterbi alone may give two keys one position or leave a gap. This search tracks the set of used
positions as well, which is cheap for the eight keys that a sentence can hold.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nlg_plugin.profile.facts import Plan, Position

OMIT = 0  # label n, above zero, puts a key in position n

_Path = tuple[float, tuple[int, ...]]


@dataclass(frozen=True)
class Scores:
    """`emissions[key][label]`, `transitions[label][next label]`, `start[label]`, `end[label]`."""

    emissions: Sequence[Sequence[float]]
    transitions: Sequence[Sequence[float]]
    start: Sequence[float]
    end: Sequence[float]


def best_plans(
    scores: Scores,
    *,
    required: Collection[int],
    focus: int | None = None,
    pin: Position | None = None,
    count: int = 1,
) -> list[Plan]:
    """The `count` best non-empty plans that keep the required keys and the focus, best first."""
    keys = len(scores.emissions)
    kept = {*required} if focus is None else {*required, focus}
    paths: list[_Path] = []
    for length in range(max(1, len(kept)), min(keys, len(scores.start) - 1) + 1):
        allowed = open_labels(keys, length, kept, focus, pin)
        paths += _search(scores, allowed, length, count)
    return [plan_of(labels) for _, labels in sorted(paths, reverse=True)[:count]]


def best_few(scores: Scores, among: Collection[int], count: int) -> Plan:
    """The best plan of `count` keys `among` those given, or of them all if they are fewer."""
    keys = range(len(scores.emissions))
    length = min(count, len({*among} & {*keys}), len(scores.start) - 1)
    allowed = [list(range(length + 1)) if key in among else [OMIT] for key in keys]
    _, labels = max(_search(scores, allowed, length, 1))
    return plan_of(labels)


def open_labels(
    keys: int, length: int, kept: Collection[int], focus: int | None, pin: Position | None
) -> list[list[int]]:
    """The labels that each key may have in a plan of `length` facts."""
    pinned = (1 if pin == "first" else length) if focus is not None and pin else None
    allowed = [
        [label for label in range(1 if key in kept else OMIT, length + 1) if label != pinned]
        for key in range(keys)
    ]
    if focus is not None and pinned:
        allowed[focus] = [pinned]
    return allowed


def plan_of(labels: Sequence[int]) -> Plan:
    return tuple(sorted((k for k, n in enumerate(labels) if n != OMIT), key=labels.__getitem__))


def labels_of(plan: Plan, keys: int) -> list[int]:
    return [plan.index(key) + 1 if key in plan else OMIT for key in range(keys)]


def _search(scores: Scores, allowed: list[list[int]], length: int, count: int) -> list[_Path]:
    """The best labellings that use each of the positions 1 to `length` exactly once."""
    states: dict[tuple[int, int | None], list[_Path]] = {(0, None): [(0.0, ())]}
    for emissions, labels in zip(scores.emissions, allowed, strict=True):
        grown: dict[tuple[int, int | None], list[_Path]] = defaultdict(list)
        for (used, last), paths in states.items():
            entry = scores.start if last is None else scores.transitions[last]
            for label in labels:
                bit = 0 if label == OMIT else 1 << (label - 1)
                if not used & bit:
                    step = entry[label] + emissions[label]
                    grown[used | bit, label] += [(s + step, (*path, label)) for s, path in paths]
        states = {state: sorted(paths, reverse=True)[:count] for state, paths in grown.items()}
    return [
        (score + scores.end[path[-1]], path)
        for (used, _), paths in states.items()
        if used == (1 << length) - 1
        for score, path in paths
    ]
