"""The pretrained language model that reranks the keyword network's sentences."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import transformers
from tokenizers import Tokenizer

from nlg_plugin.models import adapters
from nlg_plugin.models.conversion import open_kept

BASE, REVISION = "HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"

_TOKENIZER = "tokenizer.json"
_START = "<|endoftext|>"
_BATCH_TOKENS = 128  # each token's logits take 200 kB


class LanguageModel:
    """In int8 on the CPU. It is loaded when it is first asked."""

    def __init__(self) -> None:
        self._loaded: tuple[Tokenizer, Any] | None = None
        self._lock = threading.Lock()

    def log_probabilities(self, sentences: Sequence[str]) -> list[float]:
        with self._lock:
            self._loaded = self._loaded or open_kept(
                f"language-int8-{REVISION}", BASE, _convert, _open
            )
            tokenizer, engine = self._loaded
        distinct = sorted(set(sentences))
        tokens = [[_START, *tokenizer.encode(text).tokens] for text in distinct]
        results = engine.score_batch(tokens, max_batch_size=_BATCH_TOKENS, batch_type="tokens")
        totals = {text: sum(one.log_probs) for text, one in zip(distinct, results, strict=True)}
        return [totals[text] for text in sentences]


def _open(folder: str) -> tuple[Tokenizer, Any]:
    engine = ctranslate2.Generator(folder, compute_type="auto")
    return Tokenizer.from_buffer(Path(folder, _TOKENIZER).read_bytes()), engine


def _convert(target: Path) -> None:
    from nlg_plugin.models.seq2seq_conversion import convert_in_memory

    tokenizer = adapters.pretrained(transformers.AutoTokenizer, BASE, REVISION)
    model = adapters.pretrained(transformers.AutoModelForCausalLM, BASE, REVISION)
    convert_in_memory(model, tokenizer, target)
    tokenizer.backend_tokenizer.save(str(target / _TOKENIZER))
