"""Turns a header's words into a label as it is spoken: "temp max" is "maximum temperature"."""

import re
from functools import lru_cache

from nlg_plugin.english.grammar import is_plural, plural
from nlg_plugin.english.headers import split_unit
from nlg_plugin.english.shorthand import is_header_word

_WHOLE = {
    "phone": "phone number",
    "telephone": "phone number",
    "fax": "fax number",
    "email": "email address",
    "zip": "ZIP code",
    "zipcode": "ZIP code",
    "zip code": "ZIP code",
    "web URL": "website",
    "website URL": "website",
    "address1": "address",
    "address 1": "address",
    "kcal": "calories",
    "created date": "creation date",
    "resolved date": "resolution date",
    "completed date": "completion date",
    "shipped date": "shipping date",
    "published date": "publication date",
    "close date": "closing date",
    "geom": "geometry",
    "address locality": "locality",
    "address region": "region",
    "address country": "country",
    "address of headquarters": "headquarters address",
}
_MEASURED = ("lot", "building", "land", "living", "floor", "plot", "basement", "garage")
_AREAS = ("square ", "acres", "hectares")
_LEADING = {"max": "maximum", "min": "minimum", "maximum": "maximum", "minimum": "minimum"}
_LEADING |= {word: word for word in ("average", "median", "total")}
_NOT_COUNTED = ("head", "thread", "read", "all", "stock", "blood", "cell", "daily", "inventory")
_PROPER = {
    name.lower(): name
    for name in "Wikipedia Twitter Facebook Instagram LinkedIn YouTube Google Spotify GitHub "
    "Netflix Yelp Michelin Metacritic Goodreads Billboard English Spanish French German Japanese "
    "Chinese Latin Olympic Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
}
_ORDINALS = "first second third fourth fifth".split()
_NUMBERED = frozenset("author contact director genre type owner ability associate player".split())


@lru_cache(maxsize=4096)
def spoken(label: str, header: str) -> str:
    """`label` is as `label_of` gives it for this header."""
    label = re.sub(r"^the (?=.)|(?<=. email) ID$", "", label)
    label = re.sub(r"^(min(?:imum)? .+) (required|needed)$", r"\1", label)
    if label in _MEASURED and (split_unit(header)[1] or "").startswith(_AREAS):
        return f"{label} area"
    if label in _WHOLE:
        return _WHOLE[label]
    words = re.sub(r"(?<=\w) [$£€]$", "", label).split()
    if len(words) > 1 and words[-1] in _LEADING and words[-1] != "min" and words[0] not in _LEADING:
        words = [words[-1], *words[:-1]]
    elif words[-1:] == ["min"] and words[-2:-1] in (["temp"], ["price"], ["age"], ["salary"]):
        words = [words[-1], *words[:-1]]
    if len(words) > 1 and (bounded := {*words[:-1]} & {*_LEADING}):
        words = [_LEADING[word] if word in bounded else word for word in words]
        words = ["temperature" if word == "temp" else word for word in words]
    if len(words) == 2 and words[0] in _NUMBERED and words[1] in tuple("12345"):
        words = [_ORDINALS[int(words[1]) - 1], words[0]]
    if len(words) in (2, 3) and words[-1] == "count" and _is_counted(words[-2]):
        words = ["number", "of", *words[:-2], plural(words[-2])]
    return " ".join(_cased(word, header) for word in words)


def names_a_rank(label: str) -> bool:
    """Whether its first place has the number 1."""
    return bool(re.search(r"(?i)\b(rank|ranking|position|placing|seed)$|^place$", label))


def _is_counted(word: str) -> bool:
    is_noun = not word.endswith(("ed", "ing")) and word not in (*_LEADING, *_NOT_COUNTED)
    return is_noun and (is_header_word(word) or is_plural(word))


def _cased(word: str, header: str) -> str:
    """An abbreviation keeps the capitals that its header gave it."""
    if word in _PROPER:
        return _PROPER[word]
    is_short = 1 < len(word) <= 4 and not is_header_word(word)
    has_capitals = is_short and re.search(
        rf"(?<![A-Z]){re.escape(word.upper())}(?![A-Za-z])", header
    )
    return word.upper() if has_capitals else word
