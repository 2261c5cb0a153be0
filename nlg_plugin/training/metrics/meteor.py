"""METEOR (Banerjee and Lavie 2005) as NLTK has it, which is not comparable with METEOR 1.5."""

from collections.abc import Sequence
from statistics import fmean

from nltk.translate.meteor_score import meteor_score

VARIANT = "NLTK's, with stems and no synonyms, averaged over texts"


class _NoSynonyms:
    """In place of WordNet, which NLTK would have to download."""

    def synsets(self, _: str) -> list[object]:
        return []


def meteor(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 100, on tokenized text. Each output is scored by its best reference."""
    return 100 * fmean(
        meteor_score([text.split() for text in texts], output.split(), wordnet=_NoSynonyms())
        for output, texts in zip(outputs, references, strict=True)
    )
