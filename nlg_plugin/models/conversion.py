"""A model for the CPU: merged, converted to CTranslate2 int8 once, and kept."""

import ctypes
import gc
import logging
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.adapters import quietly
from nlg_plugin.models.folder import CACHE_VARIABLE, Manifest, cache_folder, weights_digest
from nlg_plugin.models.seq2seq import AdaptedSeq2Seq

logger = logging.getLogger(__name__)


Convert = Callable[[Path, Path], None]
"""From a model folder, into a folder that is not there yet."""


def open_translator(folder: Path) -> Any:
    return open_converted(folder, _convert_seq2seq, ctranslate2.Translator)


def open_converted(folder: Path, convert: Convert, engine: Callable[[str], Any]) -> Any:
    try:
        converted = _converted(folder, convert)
        try:
            return engine(str(converted))
        except (RuntimeError, ValueError, IndexError, MemoryError):
            logger.warning("The cached model %s is damaged; preparing it again.", converted)
            shutil.rmtree(converted)
            return engine(str(_converted(folder, convert)))
    except OSError as error:
        raise NlgError(
            f"cannot prepare a model ({first_line(error)}); "
            f"check {folder}, and that {CACHE_VARIABLE} names a writable folder"
        ) from error


def give_back_memory() -> None:
    """glibc keeps what a freed model took, and the next one would come on top of it."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _MergedConverter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
    """Converts the merged model in memory, so that no fp32 copy goes to disk."""

    def __init__(self, config_folder: str, network: AdaptedSeq2Seq) -> None:
        super().__init__(config_folder)
        self._network = network

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._network.t5

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self._network.tokenizer


def _convert_seq2seq(folder: Path, target: Path) -> None:
    network = AdaptedSeq2Seq.load(folder)
    # Given the base's name, the converter would ask the hub for its newest configuration.
    with tempfile.TemporaryDirectory() as config_folder:
        network.t5.config.save_pretrained(config_folder)
        _MergedConverter(config_folder, network).convert(str(target), quantization="int8")


def _converted(folder: Path, convert: Convert) -> Path:
    manifest = Manifest.read(folder)
    target = cache_folder() / f"{manifest.kind}-int8-{weights_digest(folder)}"
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            logger.info("Preparing the %s model from %s, once.", manifest.kind, manifest.base)
            partial = target.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            with quietly():
                convert(folder, partial)
            partial.rename(target)
            give_back_memory()
    return target
