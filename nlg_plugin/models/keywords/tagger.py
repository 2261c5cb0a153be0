"""spaCy's tagger. Only `like:`, training and evaluation need it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.template import TAGS, PosTemplate

_MODEL = "en_core_web_sm"
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class MissingTagger(NlgError):
    """spaCy's model is not installed."""


class Token(NamedTuple):
    """`lemma` is empty unless the word is a noun, verb, adjective or adverb."""

    text: str
    tag: str
    lemma: str


def tag_texts(texts: Iterable[str]) -> Iterator[list[Token]]:
    return map(_tokens, _pipeline().pipe(texts, batch_size=256))


def tag_words(sentences: Iterable[list[str]]) -> Iterator[list[Token]]:
    """For text that is split into words already."""
    nlp = _pipeline()
    from spacy.tokens import Doc

    return map(_tokens, nlp.pipe((Doc(nlp.vocab, words) for words in sentences), batch_size=256))


def template_like(sentence: str) -> PosTemplate:
    [tokens] = tag_texts([" ".join(sentence.replace("’", "'").split())])
    ending = tokens[-1].text if tokens and tokens[-1].text in (".", "?", "!") else None
    return PosTemplate(tuple(t.tag for t in tokens), ending, tuple(t.text.lower() for t in tokens))


def _tokens(doc: Any) -> list[Token]:
    return [
        Token(t.text, t.tag_ if t.tag_ in TAGS else "XX", t.lemma_.lower() * (t.pos_ in _CONTENT))
        for t in doc
    ]


@cache
def _pipeline() -> Any:
    import spacy

    try:
        # The parser stays: without it, "is" and "have" cannot be told from main verbs.
        return spacy.load(_MODEL, exclude=["ner"])
    except OSError as error:
        raise MissingTagger(
            f"spaCy's English model is not installed; run `python -m spacy download {_MODEL}`, "
            "or give the tags themselves with `pos`"
        ) from error
