"""The words that the keyword model knows, their tags out of context, and their forms."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.keywords.inflection import possible_lemmas, regular_form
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

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words) if at >= len(RESERVED)}

    @cached_property
    def _irregular_lemmas(self) -> dict[str, str]:
        return {form: lemma for lemma, forms in self.forms.items() for form in forms.values()}

    def keyword(self, text: str) -> Keyword:
        """Names, numbers, phrases and unknown words come out as they went in."""
        shape = tag_by_shape(text)
        if shape in ("NNP", "CD") and text != "I":
            return Keyword(text.lower() if text.lower() in self.ids else "", shape, text, True)
        word = text.lower()
        if word in self.tags_alone:
            return Keyword(word, self.tags_alone[word], word)
        for lemma in (self._irregular_lemmas.get(word, ""), *possible_lemmas(word)):
            if lemma in self.tags_alone:
                return Keyword(lemma, self.tags_alone[lemma], word)
        return Keyword("", shape, text, True)

    def form(self, keyword: Keyword, tag: str) -> str:
        if keyword.verbatim:
            return keyword.text
        if tag in (learnt := self.forms.get(keyword.lemma, {})):
            return learnt[tag]
        # A noun that the user gave in the plural keeps its number where the tag is silent on it.
        return keyword.text if tag in NAME_TAGS else regular_form(keyword.lemma, tag)

    def fits(self, keyword: Keyword, tag: str) -> bool:
        at = self.ids.get(keyword.lemma, len(self.written))
        if at < len(self.written) and tag in self.written[at] and not keyword.verbatim:
            return True
        if keyword.verbatim and keyword.tag in ("NNP", "CD"):
            return tag.startswith(_VALUE_CLASSES)
        return tag.startswith(_OPEN_CLASSES)

    def attests(self, keyword: Keyword, tag: str) -> bool:
        return (
            keyword.verbatim
            or tag[0] not in "NVJR"
            or tag[0] in self.classes.get(keyword.lemma, tag)
        )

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
