"""BLEU (Papineni et al. 2002) through sacrebleu, on each benchmark's own tokens."""

import re
from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from nlg_plugin.english.accents import unaccented
from nlg_plugin.training.metrics.bootstrap import Sums

_13A = Tokenizer13a()  # type: ignore[no-untyped-call]
_CORPUS = BLEU(tokenize="none", smooth_method="none", force=True)
_SENTENCE = BLEU(tokenize="none", effective_order=True, smooth_method="floor")


def webnlg_tokens(text: str) -> str:
    return " ".join(re.findall(r"\w+|\S", unaccented(text).lower()))


def totto_tokens(text: str) -> str:
    return str(_13A(text.lower()))


def corpus_bleu(
    outputs: Sequence[str], references: Sequence[Sequence[str]], pad: str, count: int = 3
) -> float:
    """From 0 to 100, on tokenized text. References are cut to `count`, or filled with `pad`."""
    return bleu_of(bleu_counts(outputs, references, pad, count).sum(0))


def bleu_counts(
    outputs: Sequence[str], references: Sequence[Sequence[str]], pad: str, count: int = 3
) -> Sums:
    """For each output: its length, its reference's, and its matched and total n-grams."""
    scores = (
        _CORPUS.corpus_score([output], [[text] for text in [*texts, *[pad] * count][:count]])
        for output, texts in zip(outputs, references, strict=True)
    )
    return np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in scores], float)


def bleu_of(sums: Sums) -> float:
    own, wanted, *grams = map(int, sums)
    return float(BLEU.compute_bleu(grams[:4], grams[4:], own, wanted).score)


def sentence_bleu(output: str, references: Sequence[str]) -> float:
    """From 0 to 1. Only the n-gram orders that fit count, so a short perfect match earns 1."""
    return min(1.0, float(_SENTENCE.sentence_score(output, references).score) / 100)
