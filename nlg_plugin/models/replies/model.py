"""The reply model as it serves: in int8 on the CPU, since a rule is drafted only once."""

import threading
from collections.abc import Sequence
from pathlib import Path

from nlg_plugin.models import adapters
from nlg_plugin.models.conversion import open_translator
from nlg_plugin.models.folder import Manifest
from nlg_plugin.models.replies.encoding import MAX_REPLY_TOKENS


class ReplyModel:
    """Each score is the log-probability of a whole sentence."""

    def __init__(self, folder: Path) -> None:
        manifest = Manifest.read(folder, "replies")
        self._tokenizer = adapters.shared_tokenizer(manifest.base, manifest.revision)
        self._translator, self._lock = open_translator(folder), threading.Lock()

    def drafts(self, source: str, count: int) -> dict[str, float]:
        """Unchecked, and likeliest first."""
        with self._lock:
            [result] = self._translator.translate_batch(
                [[*self._tokens(source), self._tokenizer.eos_token]],
                beam_size=count,
                num_hypotheses=count,
                max_decoding_length=MAX_REPLY_TOKENS,
                length_penalty=0,
                disable_unk=True,
                return_scores=True,
            )
        found: dict[str, float] = {}
        for tokens, score in zip(result.hypotheses, result.scores, strict=True):
            found.setdefault(self._tokenizer.convert_tokens_to_string(tokens).strip(), score)
        return found

    def scores(self, source: str, texts: Sequence[str]) -> list[float]:
        sources = [[*self._tokens(source), self._tokenizer.eos_token]] * len(texts)
        with self._lock:
            results = self._translator.score_batch(
                sources, [*map(self._tokens, texts)], max_batch_size=16
            )
        return [sum(result.log_probs) for result in results]

    def _tokens(self, text: str) -> list[str]:
        return list(self._tokenizer.convert_ids_to_tokens(self._tokenizer.encode(text)[:-1]))
