"""A model for the CPU: merged, converted to CTranslate2 int8 once, and kept."""

import functools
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
    manifest = Manifest.read(folder)
    name = f"{manifest.kind}-int8-{weights_digest(folder)}"
    return open_kept(name, manifest.base, functools.partial(convert, folder), engine)


def open_kept(
    name: str, base: str, convert: Callable[[Path], None], engine: Callable[[str], T]
) -> T:
    """Opens what the cache holds under `name`, which `convert` writes if it is not there."""
    target = cache_folder() / name
    try:
        _keep(target, base, convert)
        try:
            return engine(str(target))
        except (RuntimeError, ValueError, IndexError, MemoryError):
            logger.warning("The cached model %s is damaged; preparing it again.", target)
            shutil.rmtree(target)
            _keep(target, base, convert)
            return engine(str(target))
    except OSError as error:
        raise NlgError(
            f"cannot prepare a model ({first_line(error)}); "
            f"check that {CACHE_VARIABLE} names a writable folder"
        ) from error


def convert_seq2seq(folder: Path, target: Path) -> None:
    from nlg_plugin.models import seq2seq_conversion

    seq2seq_conversion.convert(folder, target)


def _keep(target: Path, base: str, convert: Callable[[Path], None]) -> None:
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            logger.info("Preparing the %s model from %s, once.", target.name.split("-")[0], base)
            partial = target.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            in_child_process(_convert_quietly, convert, partial)
            partial.rename(target)


def _convert_quietly(convert: Callable[[Path], None], target: Path) -> None:
    from nlg_plugin.models.adapters import quietly

    with quietly():
        convert(target)
