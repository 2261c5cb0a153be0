"""Trains the planner and the generator on pairs of facts and text."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoTokenizer

from nlg_plugin.errors import NlgError
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.planner.model import MAX_KEYS, Planner
from nlg_plugin.models.text_generator.encoding import text_input, text_target
from nlg_plugin.models.text_generator.network import TextNetwork
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.triples import graph_order, is_graph
from nlg_plugin.training import loop, taught
from nlg_plugin.training.corpus import Example, with_focus
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.training.pair_recipe import PairRecipe
from nlg_plugin.training.reinforce import Pair, structure_loss

_Planned = list[tuple[Content, Plan]]


def train(recipe: PairRecipe, out: Path) -> None:
    if recipe.model == "planner":
        _train_planner(recipe, out)
    elif recipe.input == "markers":
        _train_markers(recipe, out)
    else:
        _train_free_text(recipe, out)


def usable_pairs(entry: Entry) -> list[Pair]:
    """A graph's plan must hold every triple, or the generator would learn to drop some."""
    facts = entry.content.facts
    pairs = []
    for reference in entry.references:
        plan = entry.plan(reference)
        if is_graph(facts) and len(plan) < len(facts):
            plan = entry.plan(replace(reference, given=None))
        if len(plan) == len(facts) or (plan and not is_graph(facts)):
            pairs.append(Pair(entry.content, plan, reference.text))
    return pairs


def _train_planner(recipe: PairRecipe, out: Path) -> None:
    """An item is an input with all its plans, which then share one pass of the encoder."""
    entries = [entry for entry in recipe.entries if 1 < len(entry.content.facts) <= MAX_KEYS]
    items = [_as_planner_sees(pairs) for entry in entries if (pairs := usable_pairs(entry))]

    def build(manifest: Manifest) -> Planner:
        planner = Planner(manifest)
        if planner.predicates and items:
            planner.predicates.fit([example for item in items for example in item])
        return planner

    def loss(planner: Planner, batch: Sequence[_Planned], _: int) -> torch.Tensor:
        return planner.loss([example for item in batch for example in item])

    stream = loop.batches(lambda _: list(items), lambda item: len(item[0][0].facts), recipe)
    loop.train(build, stream, recipe, out, loss)


def _as_planner_sees(pairs: list[Pair]) -> _Planned:
    content = pairs[0].content
    order = graph_order(content.facts)
    walked = content.with_facts(tuple(content.facts[index] for index in order))
    return [(walked, tuple(map(order.index, pair.plan))) for pair in pairs]


def _train_markers(recipe: PairRecipe, out: Path) -> None:
    if is_graph(recipe.entries[0].content.facts):
        raise NlgError("markers cannot word triples; set `input: data_then_plan` in the recipe")
    examples = taught.from_pairs(recipe.entries)

    def epoch(rng: random.Random) -> list[Example]:
        return [with_focus(example, rng) for example in examples]

    loop.train(Seq2Seq, loop.batches(epoch, lambda item: len(item[1].plan), recipe), recipe, out)


def _train_free_text(recipe: PairRecipe, out: Path) -> None:
    pairs = [pair for entry in recipe.entries for pair in usable_pairs(entry)]
    tokenizer = pretrained(AutoTokenizer, recipe.base)

    def loss(network: TextNetwork, batch: Sequence[Pair], step: int) -> torch.Tensor:
        sources = [network.source(pair.content, pair.plan) for pair in batch]
        targets = [text_target(network.tokenizer, pair.text) for pair in batch]
        total = -network.log_likelihoods(sources, targets).sum()
        if (reinforce := recipe.reinforce) and step >= reinforce.after:
            longest = max(map(len, targets)) + 10
            extra = structure_loss(network, batch, sources, reinforce.samples, longest)
            total = total + reinforce.weight * extra
        return total / sum(map(len, targets))

    def size(pair: Pair) -> tuple[int, int]:
        source = text_input(tokenizer, recipe.input, pair.content, pair.plan)
        return len(source) // 8, len(text_target(tokenizer, pair.text))

    stream = loop.batches(lambda _: list(pairs), size, recipe, sorted_together=200)
    loop.train(TextNetwork, stream, recipe, out, loss)
