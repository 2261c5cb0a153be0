"""A model for the CPU: merged, converted to CTranslate2 int8 once, and kept."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
from filelock import FileLock

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.child_process import in_child_process
from nlg_plugin.models.folder import CACHE_VARIABLE, Manifest, cache_folder, weights_digest

logger = logging.getLogger(__name__)

T = TypeVar("T")
Convert = Callable[[Path, Path], None]
"""From a model folder, into a folder that is not there yet. It runs in a child process."""


def open_translator(folder: Path) -> Any:
    return open_converted(folder, convert_seq2seq, ctranslate2.Translator)


def open_converted(folder: Path, convert: Convert, engine: Callable[[str], T]) -> T:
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


def convert_seq2seq(folder: Path, target: Path) -> None:
    from nlg_plugin.models import seq2seq_conversion

    seq2seq_conversion.convert(folder, target)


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
            in_child_process(_convert_quietly, convert, folder, partial)
            partial.rename(target)
    return target


def _convert_quietly(convert: Convert, folder: Path, target: Path) -> None:
    from nlg_plugin.models.adapters import quietly

    with quietly():
        convert(folder, target)
