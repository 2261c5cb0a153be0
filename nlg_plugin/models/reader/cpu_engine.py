"""An MPNet encoder on CTranslate2 in int8, which has no converter of its own for that model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import torch
from ctranslate2 import specs

from nlg_plugin.models.conversion import open_converted
from nlg_plugin.models.reader.network import ReaderNetwork

_FURTHEST = 128  # places apart, beyond which MPNet's attention bias is the same


class CpuEngine:
    def __init__(self, folder: Path) -> None:
        self._encoder = open_converted(folder, _convert, ctranslate2.Encoder)

    def __call__(self, sequences: Sequence[list[int]]) -> torch.Tensor:
        # Beside an attention bias the engine adds no places, so they go in as token types.
        places = [list(range(len(sequence))) for sequence in sequences]
        output = self._encoder.forward_batch(list(sequences), token_type_ids=places)
        states = np.array(output.last_hidden_state)
        own = [states[at, : len(sequence)] for at, sequence in enumerate(sequences)]
        return torch.from_numpy(np.concatenate(own))


def _convert(folder: Path, target: Path) -> None:
    model = ReaderNetwork.load(folder).encoder.requires_grad_(False)
    config, embeddings = model.config, model.embeddings
    encoder = specs.TransformerEncoderSpec(
        config.num_hidden_layers,
        config.num_attention_heads,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        relative_attention_bias=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = embeddings.word_embeddings.weight
    encoder.embeddings[1].weight = embeddings.position_embeddings.weight[
        embeddings.padding_idx + 1 :
    ]
    _set_norm(encoder.layernorm_embedding, embeddings.LayerNorm)
    for spec, layer in zip(encoder.layer, model.encoder.layer, strict=True):
        attention, own = spec.self_attention, layer.attention.attn
        attention.relative_attention_bias = model.encoder.relative_attention_bias.weight
        attention.relative_attention_max_distance = np.int32(_FURTHEST)
        _set_linear(attention.linear[0], own.q, own.k, own.v)
        _set_linear(attention.linear[1], own.o)
        _set_norm(attention.layer_norm, layer.attention.LayerNorm)
        _set_linear(spec.ffn.linear_0, layer.intermediate.dense)
        _set_linear(spec.ffn.linear_1, layer.output.dense)
        _set_norm(spec.ffn.layer_norm, layer.output.LayerNorm)
    whole = specs.TransformerEncoderModelSpec(encoder)
    whole.config.layer_norm_epsilon = config.layer_norm_eps
    whole.register_vocabulary([str(at) for at in range(config.vocab_size)])
    whole.config.unk_token = "0"
    whole.validate()
    whole.optimize("int8")
    target.mkdir()
    whole.save(str(target))


def _set_linear(spec: Any, *layers: torch.nn.Linear) -> None:
    spec.weight = torch.cat([layer.weight for layer in layers])
    spec.bias = torch.cat([layer.bias for layer in layers])


def _set_norm(spec: Any, norm: torch.nn.LayerNorm) -> None:
    spec.gamma, spec.beta = norm.weight, norm.bias
