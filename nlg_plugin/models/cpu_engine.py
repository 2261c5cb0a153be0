"""The generator on the CPU: merged, converted to CTranslate2 int8 once, and kept in a cache."""

import hashlib
import logging
import os
import shutil
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.encoding import MAX_OUTPUT_TOKENS
from nlg_plugin.models.folder import WEIGHTS, Manifest
from nlg_plugin.models.seq2seq import Seq2Seq

logger = logging.getLogger(__name__)

CACHE_VARIABLE = "NLG_PLUGIN_CACHE"


class CpuEngine:
    def __init__(self, folder: Path) -> None:
        try:
            converted = _converted(folder)
        except OSError as error:
            raise NlgError(
                f"cannot prepare the generator ({first_line(error)}); "
                f"check {folder}, and that {CACHE_VARIABLE} names a writable folder"
            ) from error
        try:
            self._translator = ctranslate2.Translator(str(converted))
        except (RuntimeError, ValueError) as error:
            raise NlgError(f"the cached model {converted} is damaged; delete it") from error

    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        # One input at a time: in a batch, an output can depend on its neighbours.
        [result] = self._translator.translate_batch(
            [source],
            target_prefix=[prefix],
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=MAX_OUTPUT_TOKENS,
            disable_unk=True,
        )
        return list(result.hypotheses)


class _MergedConverter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
    """Converts the merged model in memory, so that no fp32 copy goes to disk."""

    def __init__(self, base: str, network: Seq2Seq) -> None:
        super().__init__(base)
        self._network = network

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._network.t5

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self._network.tokenizer


def _converted(folder: Path) -> Path:
    manifest = Manifest.read(folder, "generator")
    digest = hashlib.sha256(manifest.base.encode() + (folder / WEIGHTS).read_bytes()).hexdigest()
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nlg-plugin"
    target = Path(os.environ.get(CACHE_VARIABLE) or default) / f"generator-int8-{digest[:20]}"
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            logger.info("Preparing the generator from %s. This happens once.", manifest.base)
            partial = target.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            converter = _MergedConverter(manifest.base, Seq2Seq.load(folder))
            converter.convert(str(partial), quantization="int8")
            partial.rename(target)
    return target
