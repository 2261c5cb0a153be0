"""Reads "it", "them" and "the second one"."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from nlg_plugin.english.grammar import FUNCTION_WORDS, stem

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_ORDINAL = re.compile(
    rf"\b(?P<word>{'|'.join(_ORDINALS)}|last|final|former|latter|\d\d?(?:st|nd|rd|th))\b"
    r"(?: (?P<next>[a-z]+))?",
    re.IGNORECASE,
)
_PRONOUNS = {
    "among": "(?:of|among) (?:them|those|these)|which ones?(?! (?:of|in)\\b)",
    "thing": r"it|its|it's|(?:that|this|the same)(?= one\b|\W*$)|(?<!is )(?<!are )there\W*$",
    "person": "he|she|him|her|his",
    "several": "they|them|their|those|these",
}


@dataclass(frozen=True)
class Reference:
    """`kind` is "place", "among", "thing", "person" or "several". The last place is -1."""

    kind: str
    span: tuple[int, int]
    place: int = 0


def read_reference(text: str, nouns: Collection[str]) -> Reference | None:
    """`nouns` are the roots of what a row may be called. "The first name" is no reference."""
    for match in _ORDINAL.finditer(text):
        word, following = match["word"].lower(), (match["next"] or "").lower()
        named = following in ("one", "ones", "option", "result") or stem(following) in nouns
        bare = text[: match.start()].lower().endswith("the ") or not text[: match.start()].strip()
        if named or (bare and following in ("", "please", *FUNCTION_WORDS - {"of", "to", "in"})):
            places = {"former": 0, "last": -1, "final": -1, "latter": -1}
            places |= {ordinal: at for at, ordinal in enumerate(_ORDINALS)}
            place = places[word] if word in places else max(0, int(word[:-2]) - 1)
            return Reference("place", match.span("word"), place)
    for kind, pattern in _PRONOUNS.items():
        if pronoun := re.search(rf"\b(?:{pattern})(?!\w)", text, re.IGNORECASE):
            return Reference(kind, pronoun.span())
    for pointed in re.finditer(r"\b(?:that|this) ([a-z]+)", text, re.IGNORECASE):
        if stem(pointed[1]) in nouns:
            return Reference("thing", pointed.span())
    return None
