"""T5's beam search with fixed shapes, so that CUDA can replay each step as one graph.

A step is some 600 small kernels. Launching them one by one takes far longer than running them.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from nlg_plugin.models.generator.encoding import MAX_OUTPUT_TOKENS
from nlg_plugin.models.generator.network import Seq2Seq

_NEVER = -1e9
_FREE = -1  # a place that no prefix fixes


class GraphedDecoder:
    """For one thread at a time. On the CPU it runs the same steps without a graph."""

    def __init__(self, network: Seq2Seq) -> None:
        self._network = network
        self._searches: dict[tuple[int, int, int], _Search] = {}

    @torch.inference_mode()
    def decode_batch(
        self, inputs: Sequence[tuple[list[str], list[str]]], count: int, width: int
    ) -> list[list[list[str]]]:
        """For each source and prefix, its `count` best outputs. Sources are padded to `width`."""
        tokenizer, form = self._network.tokenizer, (len(inputs), count, width)
        if form not in self._searches:
            self._searches[form] = _Search(self._network, *form)
        to_ids, pad = tokenizer.convert_tokens_to_ids, tokenizer.pad_token_id
        sources = [(to_ids(source) + [pad] * width)[:width] for source, _ in inputs]
        prefixes = [
            (to_ids(p) + [_FREE] * MAX_OUTPUT_TOKENS)[:MAX_OUTPUT_TOKENS] for _, p in inputs
        ]
        found = self._searches[form].run(sources, prefixes)
        return [list(map(tokenizer.convert_ids_to_tokens, outputs)) for outputs in found]


class _Search:
    """Every tensor that a step touches is made once, and then only written in place."""

    def __init__(self, network: Seq2Seq, batch: int, beam: int, width: int) -> None:
        self._t5, config, device = network.t5, network.t5.config, network.t5.device
        self._batch, self._beam, self._unknown = batch, beam, network.tokenizer.unk_token_id
        self._blocks, heads, steps = self._t5.decoder.block, config.num_heads, MAX_OUTPUT_TOKENS
        like, layers = self._t5.lm_head.weight, len(self._blocks)
        self._own = like.new_zeros(layers, 2, batch * beam, heads, steps, config.d_kv)
        self._source = like.new_zeros(layers, 2, batch, heads, width, config.d_kv)
        self._padding = like.new_zeros(batch, 1, 1, width)
        future = torch.ones(steps, steps, dtype=torch.bool, device=device).triu(1)
        bias = self._blocks[0].layer[0].SelfAttention.compute_bias(steps, steps)
        self._bias = bias.masked_fill(future, _NEVER)
        self._at = torch.zeros(1, dtype=torch.long, device=device)
        self._prefixes, self._tokens = (
            self._at.new_zeros(batch, steps),
            self._at.new_zeros(batch, beam),
        )
        self._scores = torch.zeros(batch, beam, device=device)
        # For the host: the score of ending each beam, and each new beam's parent and token.
        self._report = self._scores.new_zeros(batch, 3, beam)
        self._advance = _graphed(self._step) if device.type == "cuda" else self._step

    def run(self, sources: list[list[int]], prefixes: list[list[int]]) -> list[list[list[int]]]:
        """An input stops taking part once it has enough ends, whatever its neighbours do."""
        self._begin(sources, prefixes)
        beams: list[list[list[int]]] = [[[]] * self._beam for _ in sources]
        ended: list[list[tuple[float, list[int]]]] = [[] for _ in sources]
        for length in range(1, MAX_OUTPUT_TOKENS + 1):
            self._advance()
            for row, (ends, parents, tokens) in enumerate(self._report.tolist()):
                if len(ended[row]) < self._beam:
                    scored = zip(ends, beams[row], strict=True)
                    ended[row] += [(end / length, ids) for end, ids in scored if end > _NEVER / 2]
                    grown = zip(parents, tokens, strict=True)
                    beams[row] = [[*beams[row][int(parent)], int(new)] for parent, new in grown]
            if all(len(found) >= self._beam for found in ended):
                break
        return [
            [*(ids for _, ids in sorted(found, reverse=True)), *unended][: self._beam]
            for found, unended in zip(ended, beams, strict=True)
        ]

    def _begin(self, sources: list[list[int]], prefixes: list[list[int]]) -> None:
        config, ids = self._t5.config, self._at.new_tensor(sources)
        real = ids != config.pad_token_id
        states = self._t5.encoder(input_ids=ids, attention_mask=real).last_hidden_state
        for cache, block in zip(self._source, self._blocks, strict=True):
            attention = block.layer[1].EncDecAttention
            cache[0], cache[1] = self._heads(attention.k(states)), self._heads(attention.v(states))
        self._padding.copy_(~real[:, None, None] * _NEVER)
        self._prefixes.copy_(self._at.new_tensor(prefixes))
        self._own.zero_()
        self._at.zero_()
        self._tokens.fill_(config.decoder_start_token_id)
        self._scores.fill_(_NEVER)[:, 0] = 0

    def _step(self) -> None:
        end, odds = self._t5.config.eos_token_id, self._log_odds()
        odds[..., self._unknown] = _NEVER
        forced = self._prefixes.index_select(1, self._at)[..., None]
        others = torch.arange(odds.shape[-1], device=odds.device) != forced
        totals = self._scores[..., None] + odds.masked_fill(others & (forced != _FREE), _NEVER)
        # An end counts if it is among the best continuations. The beams go on without it.
        worst = totals.flatten(1).topk(self._beam).values[:, -1:]
        ends = totals[..., end].masked_fill(totals[..., end] < worst, _NEVER)
        totals[..., end] = 2 * _NEVER
        scores, best = totals.flatten(1).topk(self._beam)
        parents, tokens = best // odds.shape[-1], best % odds.shape[-1]
        rows = parents + torch.arange(self._batch, device=odds.device)[:, None] * self._beam
        self._own.copy_(self._own.index_select(2, rows.flatten()))
        self._report.copy_(torch.stack([ends, parents.float(), tokens.float()], 1))
        self._scores.copy_(scores)
        self._tokens.copy_(tokens)
        self._at += 1

    def _log_odds(self) -> torch.Tensor:
        """Of each beam's next token. Shape `(batch, beam, vocabulary)`."""
        decoder, config = self._t5.decoder, self._t5.config
        states, bias = decoder.embed_tokens(self._tokens), self._bias.index_select(2, self._at)
        for own, source, block in zip(self._own, self._source, self._blocks, strict=True):
            attention = block.layer[0].SelfAttention
            normed = block.layer[0].layer_norm(states).flatten(0, 1)[:, None]
            own[0].index_copy_(2, self._at, self._heads(attention.k(normed)))
            own[1].index_copy_(2, self._at, self._heads(attention.v(normed)))
            states = states + self._attend(attention, normed, own, bias).view_as(states)
            normed = block.layer[1].layer_norm(states)
            attention = block.layer[1].EncDecAttention
            states = block.layer[2](states + self._attend(attention, normed, source, self._padding))
        states = decoder.final_layer_norm(states)
        if config.scale_decoder_outputs:
            states = states * config.d_model**-0.5
        return torch.log_softmax(self._t5.lm_head(states).float(), -1)

    def _attend(
        self, attention: Any, states: torch.Tensor, cache: torch.Tensor, bias: torch.Tensor
    ) -> Any:
        weights = self._heads(attention.q(states)) @ cache[0].mT + bias
        mixed = weights.float().softmax(-1).to(states.dtype) @ cache[1]
        return attention.o(mixed.transpose(1, 2).flatten(2))

    def _heads(self, states: torch.Tensor) -> torch.Tensor:
        """From `(rows, places, size)` to `(rows, heads, places, size of a head)`."""
        return states.view(*states.shape[:2], self._t5.config.num_heads, -1).transpose(1, 2)


def _graphed(step: Callable[[], None]) -> Callable[[], None]:
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()  # type: ignore[no-untyped-call]
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()  # libraries set themselves up on first use, which cannot be recorded
    # Other threads go on using the GPU for the planner and the judge.
    with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
        step()
    return graph.replay
