"""Reads a text of the reply model as a sentence of the rule's keywords and other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nlg_plugin.models.keywords.inflection import inflected, lemmas, possible_lemmas
from nlg_plugin.models.keywords.sentence import Sentence, Word
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.vocabulary import Keyword
from nlg_plugin.wording.keywords.free_words import NEUTRAL
from nlg_plugin.wording.keywords.inputs import Inputs
from nlg_plugin.wording.keywords.places import is_in_plural

_TOKEN = re.compile(r"\[[^\]]*\]|\bcan(?=not\b)|\w+(?=n't\b)|n't\b|'\w+|\w+|\S")
_WHOLE = {"n't": "not", "ca": "can", "wo": "will", "'ve": "have", "'ll": "will", "an": "a"}
_INFLECTIONS = "NN JJ VB VBP VBN VBD VBG NNS VBZ RB JJR JJS RBR RBS".split()
_ENDINGS = {"s": ("NNS", "VBZ"), "ed": ("VBN", "VBD", "JJ"), "ing": ("VBG", "NN", "JJ")}
_OF_A_VALUE = ("NNP", "NNPS", "NN", "NNS", "JJ", "CD", "ADD", "FW", "XX", "$", "HYPH")
_OF_A_NAME = ("NNP", "CD", "$")  # a developer may tag each word of "May 3"
_MARKS = {"?": ".", "!": ".", "-": "HYPH", ";": ":"}

_Read = tuple[Word, Sequence[str]]
"""A word, and the tags that it can have."""


def read_draft(
    text: str, score: float, inputs: Inputs, tags: PosTemplate | None
) -> Sentence | None:
    """None unless it says each keyword, and fits the `tags` of a `pos`."""
    tokens = _TOKEN.findall(text)
    unsaid = {at: _TOKEN.findall(shown.lower()) for at, shown in enumerate(inputs.shown)}
    read: list[_Read] = []
    while tokens:
        found = (at for at in unsaid if _says(tokens, unsaid[at], inputs.keywords[at]))
        # "credit card" before "credit", and the keyword "booking" before "book".
        index = max(
            found,
            key=lambda at: (len(unsaid[at]), unsaid[at][-1] == tokens[0].lower()),
            default=None,
        )
        count = 1 if index is None else len(unsaid.pop(index))
        read.append(_read([token.lower() for token in tokens[:count]], index, inputs))
        del tokens[:count]
    words = [word for word, _ in read] if tags is None else next(_fitted(read, tags.tags), None)
    if unsaid or not words or (tags and words[-1].text != (tags.ending or words[-1].text)):
        return None
    return Sentence(tuple(words), score)


def whole(word: str) -> str:
    return _WHOLE.get(word, word)


def _says(tokens: Sequence[str], wanted: Sequence[str], keyword: Keyword) -> bool:
    """A keyword's last word may be inflected, unless it is a name or a plural."""
    said = [whole(token.lower()) for token in tokens[: len(wanted)]]
    if not wanted or said[:-1] != [*map(whole, wanted[:-1])] or len(said) < len(wanted):
        return False
    word, given = said[-1], whole(wanted[-1])
    if keyword.verbatim and keyword.text.istitle() and keyword.text.lower() in NEUTRAL:
        return tokens[0] == keyword.text  # "Will", and plan "A"
    if word == given or not keyword.text.islower() or is_in_plural(keyword):
        return word == given
    return _is_form(word, given)


def _is_form(word: str, given: str) -> bool:
    """ "Found" is one of "find", and "rebooked" of "rebook". "News" and "reseted" are none."""
    ours, theirs = lemmas(given), lemmas(word)
    if {*ours.items()} & {*theirs.items()}:
        return True
    if "V" in ours and word in (inflected(ours["V"], tag) for tag in ("VBD", "VBN")):
        return True
    return given in possible_lemmas(word) and not theirs and "V" not in ours


def _read(tokens: Sequence[str], index: int | None, inputs: Inputs) -> _Read:
    word = "a" if tokens[-1] == "an" else tokens[-1]
    known = inputs.vocabulary.tags_of(word)
    if index is None:
        tags = [_MARKS[word]] if word in _MARKS else known or ["XX"]
        return Word(word, _likeliest(word, tags, inputs), None, False), tags
    keyword = inputs.keywords[index]
    given = _TOKEN.findall(inputs.shown[index].lower())[-1]
    if not keyword.verbatim and given == keyword.text:
        tags = [*_inflections(word), *known] or [keyword.tag]
        return Word(word, _likeliest(word, tags, inputs), index, False), tags
    if whole(word) == whole(given):
        is_unknown = keyword.text.isalpha() and keyword.text.islower()
        tags = [*_OF_A_VALUE, *known, *("VB", "VBP", "RB") * is_unknown]
        return Word(keyword.text, keyword.tag, index, True), tags
    shared = max(count for count in range(len(given) + 1) if word.startswith(given[:count]))
    stem = keyword.text[: len(keyword.text) - len(given) + shared]  # with its accents
    tags = _by_ending(word) or [keyword.tag]
    return Word(stem + word[shared:], tags[0], index, True), tags


def _inflections(word: str) -> list[str]:
    """The tags of which the word is the form."""
    stems = lemmas(word)
    exact = [t for t in _INFLECTIONS if t[0] in stems and inflected(stems[t[0]], t) == word]
    by_ending = _by_ending(word) if word not in stems.values() else []
    return [*exact, *by_ending, *["JJ"] * bool({"NN", "VBN"} & {*exact})]


def _by_ending(word: str) -> list[str]:
    return [tag for ending, tags in _ENDINGS.items() if word.endswith(ending) for tag in tags]


def _likeliest(word: str, tags: Sequence[str], inputs: Inputs) -> str:
    alone = inputs.vocabulary.tags_alone.get(word, "")
    return alone if alone in tags else tags[0]


def _fitted(read: Sequence[_Read], tags: Sequence[str]) -> Iterator[list[Word]]:
    """The words with these tags. A phrase, a name or a value may take several."""
    if not read or not tags:
        yield from [[]] * (not read and not tags)
        return
    (word, possible), *rest = read
    for count in range(1, len(tags) - len(rest) + 1):
        own = tags[:count]
        is_phrase = word.verbatim and count == len(word.text.split()) > 1
        is_name = word.verbatim and not word.text[0].islower() and {*own} <= {*_OF_A_NAME}
        if (count == 1 and own[0] in possible) or is_phrase or is_name:
            tagged = replace(word, tag=own[-1])
            yield from ([tagged, *others] for others in _fitted(rest, tags[count:]))
