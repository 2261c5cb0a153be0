"""BLEU (Papineni et al. 2002) through sacrebleu, on each benchmark's own tokens."""

import re
from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from nlg_plugin.english.accents import unaccented

_13A = Tokenizer13a()  # type: ignore[no-untyped-call]
_SENTENCE = BLEU(tokenize="none", effective_order=True, smooth_method="floor")


def webnlg_tokens(text: str) -> str:
    return " ".join(re.findall(r"\w+|\S", unaccented(text).lower()))


def totto_tokens(text: str) -> str:
    return str(_13A(text.lower()))


def corpus_bleu(
    outputs: Sequence[str], references: Sequence[Sequence[str]], pad: str, count: int = 3
) -> float:
    """From 0 to 100, on tokenized text. References are cut to `count`, or filled with `pad`."""
    rows = [[*texts, *[pad] * count][:count] for texts in references]
    scorer = BLEU(tokenize="none", smooth_method="none", force=True)
    return float(scorer.corpus_score(outputs, list(zip(*rows, strict=True))).score)


def sentence_bleu(output: str, references: Sequence[str]) -> float:
    """From 0 to 1. Only the n-gram orders that fit count, so a short perfect match earns 1."""
    return min(1.0, float(_SENTENCE.sentence_score(output, references).score) / 100)
