"""Scores whole orders of a graph's triples, by the CRF's chain and by each pair of triples.

A chain over position labels cannot say "this triple follows that one", which is most of what
orders a graph. Eight triples have few enough orders to score them all.
"""

import itertools
from collections.abc import Sequence
from functools import cache

import torch
from torchcrf import CRF

from nlg_plugin.facts import Fact

_LINKS = 10
_HIDDEN = 256


class PairScores(torch.nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.one, self.other = torch.nn.Linear(size, _HIDDEN), torch.nn.Linear(size, _HIDDEN)
        self.link, self.out = torch.nn.Linear(_LINKS, _HIDDEN), torch.nn.Linear(_HIDDEN, 2)
        torch.nn.init.normal_(self.link.weight)  # so that the graph counts as much as the words

    def forward(self, states: torch.Tensor, facts: Sequence[Fact]) -> torch.Tensor:
        """For one triple to come anywhere before another, and just before it. `(keys, keys, 2)`."""
        numbered = list(enumerate(facts))
        links = states.new_tensor(
            [[_links(*one, *other) for other in numbered] for one in numbered]
        )
        hidden = self.one(states)[:, None] + self.other(states)[None] + self.link(links)
        scores: torch.Tensor = self.out(torch.nn.functional.gelu(hidden))
        return scores.float()


def _links(at: int, one: Fact, other_at: int, other: Fact) -> list[bool]:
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
    """From `(keys, labels)` and `(keys, keys, 2)` to `(orders,)`."""
    count, device = len(emissions), emissions.device
    places = _places(count).to(device)
    labels = places + 1
    chain = emissions[torch.arange(count, device=device), labels].sum(1)
    chain = chain + crf.transitions[labels[:, :-1], labels[:, 1:]].sum(1)
    chain = chain + crf.start_transitions[labels[:, 0]] + crf.end_transitions[labels[:, -1]]
    gaps = places[:, None, :] - places[:, :, None]
    scores: torch.Tensor = chain + (torch.stack([gaps > 0, gaps == 1], -1) * pairs).sum((1, 2, 3))
    return scores


@cache
def _places(count: int) -> torch.Tensor:
    """Where each key stands in each order. Shape `(orders, keys)`."""
    with torch.inference_mode(False):  # it is kept, and may be used in training later
        return torch.tensor(list(all_orders(count))).argsort(1)
