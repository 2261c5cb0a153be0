"""What the keyword model is asked for, and the sentence that it gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from nlg_plugin.english.grammar import article, capitalize
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.vocabulary import Keyword

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]]+|n't|'(s|m|d|re|ve|ll)?|na|ta")
_TAKES_NT = re.compile(r"is|are|was|were|do|does|did|ha[sd]|have|ca|wo|ai|must|(c|w|sh)ould")
# The tagger splits "can't" and "gonna", and the first half is no word by itself.
_CLIPPED = {("ca", "not"): "n't", ("wo", "not"): "n't", ("wan", "to"): "na", ("gon", "to"): "na"}
_CLINGS_RIGHT = ("(", "[", "$")


@dataclass(frozen=True)
class Place:
    """The words and keywords that may stand at one place, each with a bonus to its score."""

    words: Mapping[str, float]
    keywords: Mapping[int, float]


@dataclass(frozen=True)
class Request:
    """With `places`, one for each tag, it is a reply: an assistant says only what they allow."""

    keywords: tuple[Keyword, ...]
    template: PosTemplate | None
    places: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Word:
    """`keyword` is the one that this word says. `gate` is the paper's λ.

    The last three are zero unless the network wrote it.
    """

    text: str
    tag: str
    keyword: int | None
    verbatim: bool
    gate: float = 0.0
    attended: int = 0
    attention: float = 0.0


@dataclass(frozen=True)
class Sentence:
    words: tuple[Word, ...]
    score: float

    def said(self) -> set[int]:
        return {word.keyword for word in self.words if word.keyword is not None}

    def tokens(self) -> list[str]:
        """The words apart, with "a" or "an" chosen and "I" in capitals."""
        texts = [word.text for word in self.words]
        for at, word in enumerate(self.words):
            if not word.verbatim and word.text == "a" and word.tag == "DT":
                texts[at] = article(" ".join(texts[at + 1 : at + 2]))
            elif not word.verbatim and word.text == "i":
                texts[at] = "I"
            elif word.text == "n't" and not (at and _TAKES_NT.fullmatch(texts[at - 1])):
                texts[at] = "not"
            elif at and (rest := _CLIPPED.get((texts[at - 1], word.text))):
                texts[at] = rest
        return texts

    def pieces(self) -> list[str]:
        """Each word in normal case, after its space if it has one."""
        pieces: list[str] = []
        joined, opens = True, True
        for word, text in zip(self.words, self.tokens(), strict=True):
            clings = word.tag in ("HYPH", "''") or bool(_CLINGS_LEFT.fullmatch(text))
            clings = clings or (text == "not" and pieces[-1:] in ([" can"], ["Can"]))
            if opens and not word.verbatim:
                text = capitalize(text)
            pieces.append(text if joined or (clings and not word.verbatim) else " " + text)
            joined = word.tag in ("HYPH", "``") or text in _CLINGS_RIGHT
            opens = word.tag == "." or (opens and word.tag == "``")
        return pieces

    def __str__(self) -> str:
        return "".join(self.pieces())
