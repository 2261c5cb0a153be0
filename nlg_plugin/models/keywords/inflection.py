"""A word's lemma, forms and parts of speech, from LemmInflect's dictionary."""

import re
from functools import lru_cache

from nlg_plugin.english.grammar import is_plural, plural, third_person

_CLASSES = {"N": "NOUN", "V": "VERB", "J": "ADJ", "R": "ADV"}
_BASE_TAGS = {"N": "NN", "V": "VB", "J": "JJ", "R": "RB"}
_SUFFIXES = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "RBR": "er", "JJS": "est"}
_INFLECTING = frozenset("VB VBP VBZ VBD VBN VBG JJR JJS RBR RBS".split())


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> dict[str, str]:
    """For each part of speech that the word can be, by its tags' first letter."""
    import lemminflect  # it imports spaCy, which takes a second

    found = lemminflect.getAllLemmas(word)
    return {
        letter: word if word in found[name] else found[name][0]
        for letter, name in _CLASSES.items()
        if name in found
    }


def base_tag(letter: str) -> str:
    return _BASE_TAGS[letter]


@lru_cache(maxsize=20_000)
def inflected(lemma: str, tag: str) -> str:
    import lemminflect

    if tag in ("NNS", "NNPS"):
        return plural(lemma)
    if tag not in _INFLECTING:
        return lemma
    # A tagger takes "tired" and "booking" for lemmas.
    forms = lemminflect.getInflection(lemmas(lemma).get(tag[0], lemma), tag)
    return str(forms[0]) if forms else lemma


def _regular_form(lemma: str, tag: str) -> str:
    if tag in ("NNS", "NNPS"):
        return plural(lemma)
    if tag == "VBZ":
        return third_person(lemma)
    suffix = _SUFFIXES.get(tag)
    # A tagger takes "tired" and "boring" for lemmas.
    if not suffix or (suffix in ("ed", "ing") and re.search(f"[aeiou].*[^e]{suffix}$", lemma)):
        return lemma
    if lemma.endswith("e") and not (suffix == "ing" and lemma.endswith(("ee", "ye", "oe"))):
        return lemma[:-1] + suffix
    if suffix != "ing" and re.search(r"[^aeiou]y$", lemma):
        return f"{lemma[:-1]}i{suffix}"
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]", lemma)
    return lemma + (lemma[-1] if doubles else "") + suffix


@lru_cache(maxsize=4096)
def possible_lemmas(word: str) -> list[str]:
    """What `word` would be a regular form of, if that were a word. It loads no dictionary."""
    if not word.endswith(("s", *_SUFFIXES.values())) and not is_plural(word):
        return []
    cuts = [word[:-n] + end for n in (1, 2, 3, 4) for end in ("", "e", "y") if len(word) > n + 1]
    tags = ("NNS", "VBZ", *_SUFFIXES)
    return [lemma for lemma in cuts if any(_regular_form(lemma, tag) == word for tag in tags)]
