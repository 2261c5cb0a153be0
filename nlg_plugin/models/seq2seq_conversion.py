"""Converts a model that writes to CTranslate2. Only the process that does so imports this."""

import tempfile
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter

from nlg_plugin.models.seq2seq import AdaptedSeq2Seq


class _MemoryConverter(TransformersConverter):  # type: ignore[misc]
    def __init__(self, config_folder: str, model: Any, tokenizer: Any) -> None:
        super().__init__(config_folder)
        self._model, self._tokenizer = model, tokenizer

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._model

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self._tokenizer


def convert(folder: Path, target: Path) -> None:
    network = AdaptedSeq2Seq.load(folder)
    convert_in_memory(network.t5, network.tokenizer, target)


def convert_in_memory(model: Any, tokenizer: Any, target: Path) -> None:
    """So that no fp32 copy goes to disk."""
    # Given the base's name, the converter would ask the hub for its newest configuration.
    with tempfile.TemporaryDirectory() as config_folder:
        model.config.save_pretrained(config_folder)
        _MemoryConverter(config_folder, model, tokenizer).convert(str(target), quantization="int8")
