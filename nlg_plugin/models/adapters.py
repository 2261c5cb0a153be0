"""Base models by name, and the LoRA adapters and heads that we train on top of them.

peft is imported where it is used: it takes 90 MB, and serving on the CPU needs none of it.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.device import device_name
from nlg_plugin.models.folder import WEIGHTS, Manifest

logger = logging.getLogger(__name__)

_NOT_ADAPTED = ("lm_head", "pooler")
_FEWEST_TOKENS = 10


def pretrained(auto_class: Any, name: str, revision: str | None = None) -> Any:
    """Load a base model or tokenizer, downloading it only if it is not on disk."""
    with suppress(OSError, ValueError, TypeError), quietly():
        return _whole(auto_class.from_pretrained(name, revision=revision, local_files_only=True))
    if not Path(name).is_dir() and not huggingface_hub.is_offline_mode():
        _announce_download(name)
    try:
        with quietly(download_bars=True):
            return _whole(auto_class.from_pretrained(name, revision=revision))
    except (OSError, ValueError) as error:
        at = f" at revision {revision}" if revision else ""
        raise NlgError(
            f"cannot load the base model {name!r}{at} ({first_line(error)}); "
            "connect to huggingface.co once, or pass --no-models"
        ) from error


@cache
def _announce_download(name: str) -> None:
    """Once for a model's configuration, tokenizer and weights."""
    logger.info("Downloading %s. This happens once.", name)


@cache
def shared_tokenizer(name: str, revision: str | None) -> Any:
    """For those that only split and join tokens, which is safe from any thread."""
    return pretrained(transformers.AutoTokenizer, name, revision)


def _whole(loaded: Any) -> Any:
    """From a config alone, as after a broken download, transformers makes an empty tokenizer."""
    is_tokenizer = isinstance(loaded, transformers.PreTrainedTokenizerBase)
    if is_tokenizer and len(loaded) - len(loaded.added_tokens_decoder) < _FEWEST_TOKENS:
        raise ValueError("its tokenizer's files are missing")
    return loaded


@contextmanager
def quietly(*, download_bars: bool = False) -> Iterator[None]:
    """Without the libraries' advice and load reports. Only a download deserves a progress bar."""
    output: Any = transformers.logging
    hub: Any = huggingface_hub.utils
    levels = {library: library.get_verbosity() for library in (output, hub.logging)}
    had_bars = output.is_progress_bar_enabled()
    for library in levels:
        library.set_verbosity_error()
    if had_bars:
        output.disable_progress_bar()  # the hub's too
        if download_bars:
            hub.enable_progress_bars()
    try:
        yield
    finally:
        for library, level in levels.items():
            library.set_verbosity(level)
        if had_bars:
            output.enable_progress_bar()


def pick_device() -> torch.device:
    return torch.device(device_name())


def add_lora(model: Any, rank: int) -> None:
    """Freeze `model` and give its linear layers trainable adapters. Rank 0 trains it all."""
    if not rank:
        return
    from peft import LoraConfig, inject_adapter_in_model

    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and not name.startswith(_NOT_ADAPTED)
    ]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), model)


def adapted_encoder(manifest: Manifest) -> Any:
    encoder = pretrained(transformers.AutoModel, manifest.base, manifest.revision)
    add_lora(encoder, manifest.lora_rank)
    return encoder


def halve_frozen(model: torch.nn.Module) -> None:
    """Keep in bf16 the weights that do not learn, which autocast would convert at every step."""
    from peft.tuners.lora import LoraLayer

    for parameter in model.parameters():
        if not parameter.requires_grad:
            parameter.data = parameter.data.bfloat16()
    for module in model.modules():
        if isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False


def merge_lora(model: torch.nn.Module) -> None:
    """Fold the adapters into the base weights, leaving plain linear layers."""
    from peft.tuners.lora import LoraLayer

    for name, module in list(model.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            model.set_submodule(name, module.get_base_layer())


def trained_tensors(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: p.detach().cpu() for name, p in model.named_parameters() if p.requires_grad}


def save_weights(model: torch.nn.Module, folder: Path) -> None:
    # Not `save_file`, whose file only its owner can read.
    halves = {name: tensor.half() for name, tensor in trained_tensors(model).items()}
    (folder / WEIGHTS).write_bytes(save(halves))


def load_weights(model: torch.nn.Module, folder: Path, apart_from: str | None = None) -> None:
    """Tensors whose names begin with `apart_from` belong to a part that runs elsewhere."""
    fix = "restore the folder or train again"
    try:
        stored = load_file(folder / WEIGHTS).items()
        tensors = {name: one for name, one in stored if name.partition(".")[0] != apart_from}
        if tensors.keys() != trained_tensors(model).keys():
            raise NlgError(f"{folder / WEIGHTS} does not fit its manifest; {fix}")
        model.load_state_dict(tensors, strict=False)
    except (OSError, SafetensorError, RuntimeError) as error:
        raise NlgError(f"cannot read {folder / WEIGHTS} ({first_line(error)}); {fix}") from error


def padded(rows: list[list[int]], fill: int, device: torch.device) -> torch.Tensor:
    """Shape `(rows, longest row)`."""
    width = max(map(len, rows))
    return torch.tensor([row + [fill] * (width - len(row)) for row in rows], device=device)


def mask_of(rows: list[list[int]], device: torch.device) -> torch.Tensor:
    """True where `padded` holds a real item."""
    return padded([[1] * len(row) for row in rows], 0, device).bool()
