"""The generator on the CPU: merged, converted to CTranslate2 int8 once, and kept in a cache."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.adapters import quietly
from nlg_plugin.models.folder import CACHE_VARIABLE, WEIGHTS, Manifest, cache_folder
from nlg_plugin.models.generator.encoding import MAX_OUTPUT_TOKENS
from nlg_plugin.models.generator.network import Seq2Seq
from nlg_plugin.models.generator.shortlist import OUTPUTS, vocabulary_map

logger = logging.getLogger(__name__)


def open_translator(folder: Path) -> Any:
    try:
        converted = _converted(folder)
        try:
            return ctranslate2.Translator(str(converted))
        except (RuntimeError, ValueError, IndexError, MemoryError):
            logger.warning("The cached model %s is damaged; preparing it again.", converted)
            shutil.rmtree(converted)
            return ctranslate2.Translator(str(_converted(folder)))
    except OSError as error:
        raise NlgError(
            f"cannot prepare the generator ({first_line(error)}); "
            f"check {folder}, and that {CACHE_VARIABLE} names a writable folder"
        ) from error


class CpuEngine:
    def __init__(self, folder: Path) -> None:
        self._shortlisted = (folder / OUTPUTS).exists()
        self._translator = open_translator(folder)

    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        # One input at a time: in a batch, an output can depend on its neighbours.
        [result] = self._translator.translate_batch(
            [source],
            # CTranslate2 garbles a prefix under a shortlist. The model writes it unasked, and
            # the checks drop a candidate that does not.
            target_prefix=None if self._shortlisted else [prefix],
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=MAX_OUTPUT_TOKENS,
            disable_unk=not self._shortlisted,
            use_vmap=self._shortlisted,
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
    files = [file for file in (folder / WEIGHTS, folder / OUTPUTS) if file.exists()]
    digest = hashlib.sha256(manifest.base.encode() + b"".join(f.read_bytes() for f in files))
    target = cache_folder() / f"generator-int8-{digest.hexdigest()[:20]}"
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            logger.info("Preparing the generator from %s. This happens once.", manifest.base)
            partial = target.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            network = Seq2Seq.load(folder)
            with quietly():
                _MergedConverter(manifest.base, network).convert(str(partial), quantization="int8")
            if (folder / OUTPUTS).exists():
                lines = vocabulary_map(folder, sorted(network.tokenizer.get_vocab()))
                (partial / "vmap.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
            partial.rename(target)
    return target
