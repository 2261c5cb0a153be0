"""The regular form of a lemma under a tag. The vocabulary learns the irregular ones."""

import re
from functools import lru_cache

from nlg_plugin.english.grammar import is_plural, plural, third_person

_SUFFIXES = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "RBR": "er", "JJS": "est"}


def regular_form(lemma: str, tag: str) -> str:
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
    """What `word` would be a regular form of, if that were a word."""
    if not word.endswith(("s", *_SUFFIXES.values())) and not is_plural(word):
        return []
    cuts = [word[:-n] + end for n in (1, 2, 3, 4) for end in ("", "e", "y") if len(word) > n + 1]
    tags = ("NNS", "VBZ", *_SUFFIXES)
    return [lemma for lemma in cuts if any(regular_form(lemma, tag) == word for tag in tags)]
