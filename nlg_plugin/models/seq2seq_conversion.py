"""Converts an encoder-decoder to CTranslate2. Only the process that does so imports this."""

import tempfile
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter

from nlg_plugin.models.seq2seq import AdaptedSeq2Seq


class _MergedConverter(TransformersConverter):  # type: ignore[misc]
    """Converts the merged model in memory, so that no fp32 copy goes to disk."""

    def __init__(self, config_folder: str, network: AdaptedSeq2Seq) -> None:
        super().__init__(config_folder)
        self._network = network

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._network.t5

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return self._network.tokenizer


def convert(folder: Path, target: Path) -> None:
    network = AdaptedSeq2Seq.load(folder)
    # Given the base's name, the converter would ask the hub for its newest configuration.
    with tempfile.TemporaryDirectory() as config_folder:
        network.t5.config.save_pretrained(config_folder)
        _MergedConverter(config_folder, network).convert(str(target), quantization="int8")
