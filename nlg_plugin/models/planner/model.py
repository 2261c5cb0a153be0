"""The content planner of Plan-then-Generate (Su et al. 2021, section 4.1)."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import torch
from torchcrf import CRF
from transformers import AutoTokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.folder import TRIPLES, Manifest
from nlg_plugin.models.planner.encoding import planner_input, to_describe
from nlg_plugin.models.planner.order_scores import PairScores, all_orders, order_scores
from nlg_plugin.models.planner.ordering import (
    OMIT,
    Scores,
    best_few,
    best_plans,
    labels_of,
    open_labels,
)
from nlg_plugin.models.planner.predicate_scores import PredicateScores
from nlg_plugin.models.shared_bert import SharedBert, load_network
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.triples import is_graph

MAX_KEYS = 8
_ENCODER_SHARE = 0.25  # of a graph's score; chosen on WebNLG's dev set and on held-out categories


class Planner(torch.nn.Module):
    """A BERT encoder and a CRF that give each key its position, or omit it."""

    max_facts = MAX_KEYS

    def __init__(self, manifest: Manifest, encoder: SharedBert | None = None) -> None:
        super().__init__()
        self.reads_graphs = manifest.input == TRIPLES
        self.tokenizer = adapters.pretrained(AutoTokenizer, manifest.base, manifest.revision)
        self.encoder: Any = encoder or adapters.adapted_encoder(manifest)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, MAX_KEYS + 1)
        self.crf = CRF(MAX_KEYS + 1, batch_first=True)
        if manifest.crf is False:  # with no transition scores, each key is labelled on its own
            for scores in self.crf.requires_grad_(False).parameters():
                scores.zero_()
        self.pairs = PairScores(self.head.in_features) if manifest.pair_scores else None
        self.predicates = PredicateScores() if manifest.pair_scores else None

    @classmethod
    def load(cls, folder: Path) -> "Planner":
        return load_network(cls, Manifest.read(folder, "planner"), folder)

    def emissions(self, contents: Sequence[Content]) -> tuple[torch.Tensor, torch.Tensor]:
        """Label scores `(batch, keys, labels)` and their mask `(batch, keys)`.

        The key states are gathered densely, because pytorch-crf mis-scores a mask with holes.
        """
        distinct = {content: row for row, content in enumerate(dict.fromkeys(contents))}
        keys, mask = self._key_states(list(distinct))
        rows = [distinct[content] for content in contents]
        return self.head(keys).float()[rows], mask[rows]

    def _key_states(self, contents: Sequence[Content]) -> tuple[torch.Tensor, torch.Tensor]:
        device = self.head.weight.device
        encoded = [planner_input(self.tokenizer, content) for content in contents]
        ids, starts = [pair[0] for pair in encoded], [pair[1] for pair in encoded]
        states = self.encoder(
            input_ids=adapters.padded(ids, self.tokenizer.pad_token_id, device),
            attention_mask=adapters.mask_of(ids, device),
        ).last_hidden_state
        rows = torch.arange(len(ids), device=device)[:, None]
        return states[rows, adapters.padded(starts, 0, device)], adapters.mask_of(starts, device)

    def _orders(self, contents: Sequence[Content], pairs: PairScores) -> torch.Tensor:
        """The log-probability of each of `all_orders`, for graphs of one size."""
        keys, _ = self._key_states(contents)
        linked = pairs(keys, [content.facts for content in contents])
        return order_scores(self.head(keys).float(), linked, self.crf).log_softmax(1)

    def _order_loss(self, batch: Sequence[tuple[Content, Plan]], pairs: PairScores) -> torch.Tensor:
        odds = []
        for size in sorted({len(plan) for _, plan in batch}):
            alike = [(content, plan) for content, plan in batch if len(plan) == size]
            distinct = {c: row for row, c in enumerate(dict.fromkeys(c for c, _ in alike))}
            rows, orders = zip(*((distinct[c], all_orders(size)[p]) for c, p in alike), strict=True)
            odds.append(self._orders(list(distinct), pairs)[list(rows), list(orders)])
        return -torch.cat(odds).mean()

    def loss(self, batch: Sequence[tuple[Content, Plan]]) -> torch.Tensor:
        if self.pairs:
            return self._order_loss(batch, self.pairs)
        emissions, mask = self.emissions([content for content, _ in batch])
        labels = [labels_of(plan, len(content.facts)) for content, plan in batch]
        tags = adapters.padded(labels, OMIT, emissions.device)
        # Labels that the search would never allow cost nothing to rule out, and slow the learning.
        allowed = torch.zeros_like(emissions, dtype=torch.bool)
        for row, (content, plan) in enumerate(batch):
            required = plan if len(plan) == len(content.facts) else ()
            longest = len(plan) if content.pin else min(len(content.facts), MAX_KEYS)
            options = open_labels(len(content.facts), longest, required, content.focus, content.pin)
            for key, choices in enumerate(options):
                allowed[row, key, choices] = True
        emissions = emissions.masked_fill(~allowed & mask[..., None], -30.0)
        likelihood: torch.Tensor = self.crf(emissions, tags, mask=mask, reduction="mean")
        return -likelihood

    @torch.inference_mode()
    def plans(self, content: Content, required: Collection[int], count: int) -> list[Plan]:
        if self.pairs and self.predicates and is_graph(content.facts):
            [odds], orders = self._orders([content], self.pairs), [*all_orders(len(content.facts))]
            odds = torch.lerp(self.predicates(content.facts), odds, _ENCODER_SHARE)
            return [orders[at] for at in odds.topk(min(count, len(orders))).indices.tolist()]
        scores = self._scores(content)
        return best_plans(
            scores, required=required, focus=content.focus, pin=content.pin, count=count
        )

    @torch.inference_mode()
    def described(self, content: Content, among: Collection[int], count: int) -> Plan:
        """The `count` facts `among` a whole row's that are most worth telling, in order."""
        return best_few(self._scores(to_describe(content)), among, count)

    def _scores(self, content: Content) -> Scores:
        emissions, _ = self.emissions([content])
        return Scores(
            emissions[0].tolist(),
            self.crf.transitions.tolist(),
            self.crf.start_transitions.tolist(),
            self.crf.end_transitions.tolist(),
        )
