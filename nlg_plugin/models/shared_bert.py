"""A BERT for serving on the CPU: one copy of the base, under each model's own adapters.

It runs straight on the stored tensors, as importing transformers' own would take 90 MB.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoConfig
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils.hub import cached_file

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import WEIGHTS, Manifest

Network = TypeVar("Network", bound=torch.nn.Module)

_PROJECTIONS = [f"attention.self.{part}" for part in ("query", "key", "value")]
_LINEAR = [*_PROJECTIONS, "attention.output.dense", "intermediate.dense", "output.dense"]


class SharedBert:
    """Called as a `BertModel` is."""

    def __init__(self, config: Any, base: Mapping[str, Tensor], lora: Mapping[str, Tensor]) -> None:
        self.config, self._base, self._lora = config, base, lora

    def __call__(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None
    ) -> BaseModelOutput:
        """Each has the shape `(batch, length)`."""
        ids = {
            "word": input_ids,
            "token_type": torch.zeros_like(input_ids) if token_type_ids is None else token_type_ids,
            "position": torch.arange(input_ids.shape[1]),
        }
        words, types, places = (
            self._base[f"embeddings.{k}_embeddings.weight"][ids[k]] for k in ids
        )
        states = self._norm("embeddings", words + types + places)
        for layer in _layers(self.config):
            states = self._layer(layer, states, attention_mask.bool()[:, None, None])
        return BaseModelOutput(last_hidden_state=states)

    def _layer(self, layer: str, states: Tensor, mask: Tensor) -> Tensor:
        heads = (self.config.num_attention_heads, -1)
        query, key, value = (
            torch.unflatten(self._linear(f"{layer}.{part}", states), -1, heads).transpose(1, 2)
            for part in _PROJECTIONS
        )
        seen = functional.scaled_dot_product_attention(query, key, value, mask)
        states = self._added(f"{layer}.attention.output", seen.transpose(1, 2).flatten(2), states)
        wide = functional.gelu(self._linear(f"{layer}.intermediate.dense", states))
        return self._added(f"{layer}.output", wide, states)

    def _added(self, block: str, inputs: Tensor, residual: Tensor) -> Tensor:
        return self._norm(block, self._linear(f"{block}.dense", inputs) + residual)

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        down, up = (self._lora[_lora_key(name, half)] for half in "AB")
        base = functional.linear(inputs, self._base[f"{name}.weight"], self._base[f"{name}.bias"])
        return base + functional.linear(functional.linear(inputs, down), up)

    def _norm(self, block: str, states: Tensor) -> Tensor:
        weight, bias = (self._base[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self.config.layer_norm_eps)


def load_network(
    build: Callable[[Manifest, SharedBert | None], Network], manifest: Manifest, folder: Path
) -> Network:
    """One with an `encoder`. Given None, `build` makes transformers' own."""
    device = adapters.pick_device()
    shared = _shared(manifest, folder) if device.type == "cpu" else None
    network = build(manifest, shared)
    adapters.load_weights(network, folder, apart_from="encoder" if shared else None)
    if not shared:
        adapters.merge_lora(network)
    return network.to(device).eval()


def _shared(manifest: Manifest, folder: Path) -> SharedBert | None:
    """None for anything but a plain BERT with LoRA. Loading it as usual then says what is wrong."""
    config = adapters.pretrained(AutoConfig, manifest.base, manifest.revision)
    if config.model_type != "bert" or config.hidden_act != "gelu" or not manifest.lora_rank:
        return None
    try:
        base = _tensors(adapters.pretrained(_BaseFile, manifest.base, manifest.revision))
        lora = {name: tensor.float() for name, tensor in load_file(folder / WEIGHTS).items()}
    except (NlgError, OSError, SafetensorError):
        return None
    linear = [f"{layer}.{part}" for layer in _layers(config) for part in _LINEAR]
    fits = "embeddings.LayerNorm.weight" in base and all(
        _lora_key(name, half) in lora for name in linear for half in "AB"
    )
    return SharedBert(config, base, lora) if fits else None


class _BaseFile:
    """Stands in for an auto class, to get the file of weights and not a model."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> str | None:
        return cached_file(name, "model.safetensors", **options)


@cache
def _tensors(file: str) -> dict[str, Tensor]:
    """They are mapped from the file, so workers share them too."""
    return {name: tensor.float() for name, tensor in load_file(file).items()}


def _layers(config: Any) -> list[str]:
    return [f"encoder.layer.{at}" for at in range(config.num_hidden_layers)]


def _lora_key(name: str, half: str) -> str:
    return f"encoder.{name}.lora_{half}.default.weight"
