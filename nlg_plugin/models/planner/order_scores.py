"""Scores whole orders of a graph's triples, by the CRF's chain and by each pair of triples.

A chain over position labels cannot say "this triple follows that one", which is most of what
orders a graph. Eight triples have few enough orders to score them all.
"""

import itertools
from collections.abc import Sequence
from functools import cache

import torch
from torchcrf import CRF

from nlg_plugin.profile.facts import Fact

_LINKS = 10
_HIDDEN = 256


class PairScores(torch.nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.one, self.other = torch.nn.Linear(size, _HIDDEN), torch.nn.Linear(size, _HIDDEN)
        self.link, self.out = torch.nn.Linear(_LINKS, _HIDDEN), torch.nn.Linear(_HIDDEN, 2)
        torch.nn.init.normal_(self.link.weight)  # so that the graph counts as much as the words

    def forward(self, states: torch.Tensor, graphs: Sequence[Sequence[Fact]]) -> torch.Tensor:
        """For one triple to come anywhere before another, and just before it.

        From `(batch, keys, size)` to `(batch, keys, keys, 2)`.
        """
        numbered = (list(enumerate(facts)) for facts in graphs)
        linked = [[[links(*one, *other) for other in g] for one in g] for g in numbered]
        hidden = self.one(states)[:, :, None] + self.other(states)[:, None]
        hidden = torch.nn.functional.gelu(hidden + self.link(states.new_tensor(linked)))
        scores: torch.Tensor = self.out(hidden)
        return scores.float()


def links(at: int, one: Fact, other_at: int, other: Fact) -> list[bool]:
    return [
        one.about == other.about,
        one.value == other.about,
        one.about == other.value,
        one.value == other.value,
        one.key == other.key,
        one.value in other.value,
        other.value in one.value,
        at < other_at,
        at + 1 == other_at,
        at - 1 == other_at,
    ]


@cache
def all_orders(count: int) -> dict[tuple[int, ...], int]:
    """Each order, and its place in what `order_scores` gives."""
    return {order: at for at, order in enumerate(itertools.permutations(range(count)))}


def order_scores(emissions: torch.Tensor, pairs: torch.Tensor, crf: CRF) -> torch.Tensor:
    """From `(batch, keys, labels)` and `(batch, keys, keys, 2)` to `(batch, orders)`."""
    labels, _ = _layouts(emissions.shape[1], emissions.device)
    chain = emissions[:, torch.arange(labels.shape[1], device=labels.device), labels].sum(2)
    chain = chain + crf.transitions[labels[:, :-1], labels[:, 1:]].sum(1)
    chain = chain + crf.start_transitions[labels[:, 0]] + crf.end_transitions[labels[:, -1]]
    scores: torch.Tensor = chain + summed_pairs(pairs)
    return scores


def summed_pairs(pairs: torch.Tensor) -> torch.Tensor:
    """From `(batch, keys, keys, 2)` to `(batch, orders)`."""
    _, relations = _layouts(pairs.shape[1], pairs.device)
    with torch.autocast(pairs.device.type, enabled=False):
        return pairs.flatten(1) @ relations.T


@cache
def _layouts(count: int, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """For each order, each key's label, and which of the pair scores apply."""
    with torch.inference_mode(False):  # they are kept, and may be used in training later
        labels = torch.tensor(list(all_orders(count)), device=device).argsort(1) + 1
        gaps = labels[:, None, :] - labels[:, :, None]
        return labels, torch.stack([gaps > 0, gaps == 1], -1).flatten(1).float()
