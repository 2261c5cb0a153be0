"""The words that the keyword model knows, their tags out of context, and their forms."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.keywords.inflection import base_tag, inflected, lemmas
from nlg_plugin.models.keywords.template import NAME_TAGS

VOCABULARY = "vocabulary.json"
RESERVED = ("<end>", "<placeholder>")
END, PLACEHOLDER = range(2)

_OPEN_CLASSES = ("NN", "VB", "JJ", "RB", "RP", "IN", "UH", "FW", "XX", "ADD", "AFX")
_VALUE_CLASSES = ("NN", "JJ", "CD", "FW", "ADD")
_TAGS_BY_SHAPE = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        (r"^[-$£€]?\d", "CD"),
        (r"^[^a-z]|[A-Z ]", "NNP"),
        (r"ly$", "RB"),
        (r"(ous|ful|ive|[ai]ble|ical|ic|less|ish)$", "JJ"),
        (r"(i[sz]e|ify)$", "VB"),
    )
]


@dataclass(frozen=True, order=True)
class Keyword:
    """The model sees `lemma` and `tag`, and never `text`. An empty lemma is a placeholder."""

    lemma: str
    tag: str
    text: str
    verbatim: bool = False


def tag_by_shape(word: str) -> str:
    return next((tag for pattern, tag in _TAGS_BY_SHAPE if pattern.search(word)), "NN")


@dataclass(frozen=True)
class Vocabulary:
    """`words` have embeddings. The model can write the first few, each under its `written` tags."""

    words: list[str]
    written: list[list[str]]
    tags_alone: Mapping[str, str]
    forms: Mapping[str, Mapping[str, str]]
    classes: Mapping[str, str]  # a lemma's parts of speech, by their tags' first letters
    has_voice: bool = False  # whether the model has learnt to speak as an assistant

    def start(self, *, as_assistant: bool) -> int:
        """What the decoder reads before the first word. It sets the voice."""
        return PLACEHOLDER if as_assistant and self.has_voice else END

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words) if at >= len(RESERVED)}

    @cached_property
    def _irregular_lemmas(self) -> dict[str, str]:
        return {form: lemma for lemma, forms in self.forms.items() for form in forms.values()}

    def keyword(self, text: str) -> Keyword:
        """Names, numbers, phrases and unknown words come out as they went in."""
        shape = tag_by_shape(text)
        if " " in text and text.islower() and shape != "CD":  # "credit card" is like "card"
            head = self.keyword(text.partition(" of ")[0].split()[-1])
            return Keyword(head.lemma, "NN", text, True)
        if shape in ("NNP", "CD") and text != "I":
            return Keyword(text.lower() if text.lower() in self.ids else "", shape, text, True)
        word = text.lower()
        if word in self.tags_alone:
            return Keyword(word, self.tags_alone[word], word)
        for lemma in (self._irregular_lemmas.get(word, ""), *lemmas(word).values()):
            if lemma in self.tags_alone:
                return Keyword(lemma, self.tags_alone[lemma], word)
        for letter, lemma in lemmas(word).items():
            return Keyword(lemma, base_tag(letter), word)
        return Keyword("", shape, text, True)

    def form(self, keyword: Keyword, tag: str) -> str:
        if keyword.verbatim:
            return keyword.text
        if tag in (learnt := self.forms.get(keyword.lemma, {})):
            return learnt[tag]
        # A noun that the user gave in the plural keeps its number where the tag is silent on it.
        # So does a participle that stands for an adjective.
        return keyword.text if tag in (*NAME_TAGS, "JJ") else inflected(keyword.lemma, tag)

    def tags_of(self, word: str) -> list[str]:
        """Those under which the model can write it."""
        at = self.ids.get(word, len(self.written))
        return self.written[at] if at < len(self.written) else []

    def fits(self, keyword: Keyword, tag: str) -> bool:
        if tag in self.tags_of(keyword.lemma) and not keyword.verbatim:
            return True
        if keyword.verbatim and keyword.tag in ("NNP", "CD"):
            return tag.startswith(_VALUE_CLASSES)
        return tag.startswith(_OPEN_CLASSES)

    def is_usual(self, keyword: Keyword, tag: str) -> bool:
        """False where the corpus has the keyword, and never as that part of speech."""
        return (
            keyword.verbatim or tag[0] not in "NV" or tag[0] in self.classes.get(keyword.lemma, tag)
        )

    def attests(self, keyword: Keyword, tag: str) -> bool:
        """Whether the corpus or the dictionary has the keyword as that part of speech."""
        if keyword.verbatim or tag[0] not in "NVJR":
            return True
        if tag == "JJ" and keyword.text != keyword.lemma and "V" in lemmas(keyword.text):
            return not keyword.text.endswith("s")
        known = {*self.classes.get(keyword.lemma, ""), *lemmas(keyword.text)}
        return tag[0] in known or not known

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), separators=(",", ":"))
        (folder / VOCABULARY).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Vocabulary":
        try:
            return cls(**json.loads((folder / VOCABULARY).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise NlgError(
                f"cannot read {folder / VOCABULARY} ({first_line(error)}); train the model again"
            ) from error
