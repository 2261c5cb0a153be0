"""spaCy's tagger. Only `like:`, training and evaluation need it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.template import TAGS, PosTemplate
from nlg_plugin.models.keywords.values import kind_by_name

VALUE_NAME = re.compile(r"\{([^{}]+)\}")

_MODEL = "en_core_web_sm"
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
_GREETINGS = ("hi", "hello", "hey")  # before a name, the tagger takes them for part of it
_STAND_INS = {"NNP": "Zorbo", "CD": "7719"}  # for a value. Each is one token
_STAND_IN = re.compile("|".join(_STAND_INS.values()))


class MissingTagger(NlgError):
    """spaCy's model is not installed."""


class Token(NamedTuple):
    """`lemma` is empty unless the word is a noun, verb, adjective or adverb."""

    text: str
    tag: str
    lemma: str


def tag_texts(texts: Iterable[str]) -> Iterator[list[Token]]:
    return map(_tokens, _pipeline().pipe(texts, batch_size=256))


def tag_with_values(texts: Sequence[str]) -> Iterator[list[Token]]:
    """A name in braces is one token, with the tag of its kind of value."""
    filled = (VALUE_NAME.sub(lambda m: _STAND_INS[kind_by_name(m[1]).tag], t) for t in texts)
    for text, tokens in zip(texts, tag_texts(filled), strict=True):
        places = (at for at, token in enumerate(tokens) if _STAND_IN.search(token.text))
        for at, name in zip(places, VALUE_NAME.findall(text), strict=False):
            tokens[at] = Token(f"{{{name}}}", kind_by_name(name).tag, "")
        yield tokens


def tag_words(sentences: Iterable[list[str]]) -> Iterator[list[Token]]:
    """For text that is split into words already."""
    nlp = _pipeline()
    from spacy.tokens import Doc

    return map(_tokens, nlp.pipe((Doc(nlp.vocab, words) for words in sentences), batch_size=256))


def template_like(sentence: str) -> PosTemplate:
    text = " ".join(sentence.replace("’", "'").split())
    # The tagger would take the full stop of "seat 14C." for an abbreviation's.
    [tokens] = tag_with_values([re.sub(r"(?<=[A-Z])\.$|(?<=\.m)\.$", " .", text)])
    ending = tokens[-1].text if tokens and tokens[-1].text in (".", "?", "!") else None
    words = tuple(token.text.lower() for token in tokens)
    tags = ("UH" if word in _GREETINGS else t.tag for word, t in zip(words, tokens, strict=True))
    return PosTemplate(tuple(tags), ending, words)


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
