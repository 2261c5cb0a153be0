"""Gets the best sentences for keywords: the network's, reranked by a language model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from nlg_plugin.english.grammar import capitalize
from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.sentence import Request, Sentence
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.keywords.vocabulary import Keyword, Vocabulary

BEAM = 32
MOST_KEYWORDS = 20

_FLUENCY_WEIGHT = 4.0  # of the language model's log-probability, beside the network's


class Fluency(Protocol):
    def log_probabilities(self, sentences: Sequence[str]) -> list[float]: ...


class Model(Protocol):
    vocabulary: Vocabulary
    fluency: Fluency
    is_shipped: bool

    def sentences(self, requests: Sequence[Request], beam: int) -> list[list[Sentence]]: ...


def in_order(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Sorted, so that not even rounding or a tie depends on the order in which they came."""
    ordered = tuple(sorted(keywords))
    if not 0 < len(ordered) <= MOST_KEYWORDS:
        raise NlgError(f"give 1 to {MOST_KEYWORDS} keywords, not {len(ordered)}")
    return ordered


def compose(
    model: Model, keywords: tuple[Keyword, ...], template: PosTemplate | None, beam: int = BEAM
) -> list[Sentence]:
    """Best first. The network may leave a keyword out, and fill a place with any word.

    The language model overrules neither an example's words nor a developer's own network.
    """
    [found] = model.sentences([Request(keywords, template)], beam)

    def fullness(sentence: Sentence) -> tuple[int, int]:
        return sum(keywords[at].verbatim for at in sentence.said()), len(sentence.said())

    # The language model would rather leave a name or a rare word out.
    most = max(map(fullness, found), default=None)
    fullest = [sentence for sentence in found if fullness(sentence) == most]
    example = template.example if template else ()
    kept = [one for one in fullest if _echoes(one, example) >= _echoes(fullest[0], example)]
    if len(kept) < 2 or not model.is_shipped:
        return kept
    return reranked(model, kept, [f'"{_with_capitals(s)}"' for s in kept], _FLUENCY_WEIGHT)


def reranked(
    model: Model, sentences: Sequence[Sentence], texts: Sequence[str], weight: float
) -> list[Sentence]:
    """Best first, by the language model's score for each one's text as well as its own."""
    fluencies = model.fluency.log_probabilities(texts) if texts else []
    pairs = zip(sentences, fluencies, strict=True)
    scored = (replace(one, score=one.score + weight * fluency) for one, fluency in pairs)
    return sorted(scored, key=lambda sentence: -sentence.score)


def _echoes(sentence: Sentence, example: Sequence[str]) -> set[int]:
    """The places at which it has the example's word, and no keyword."""
    pairs = enumerate(zip(sentence.words, example, strict=False))
    return {
        at
        for at, (word, shown) in pairs
        if word.keyword is None and word.text == ("a" if shown == "an" else shown)
    }


def _with_capitals(sentence: Sentence) -> str:
    """For names that were given in lower case."""
    words = (
        replace(w, text=capitalize(w.text)) if w.tag in NAME_TAGS else w for w in sentence.words
    )
    return str(replace(sentence, words=tuple(words)))
