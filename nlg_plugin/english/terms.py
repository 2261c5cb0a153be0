"""Cuts a value or a question into the terms by which they are matched, and lists a term's forms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from nlg_plugin.english.folding import fold
from nlg_plugin.english.grammar import singular

_LETTER = r"[^\W\d_]"
_TERM = re.compile(
    rf"[\w.+-]+@[\w.-]*\w"  # an address, in which one letter more is somebody else
    rf"|(?:{_LETTER}*\d+{_LETTER}+\d|{_LETTER}+\d+{_LETTER})[^\W_]*"  # a code such as 7B3DX
    r"|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?(?:(?:st|nd|rd|th)\b)?"
    rf"|(?:{_LETTER}\.){{2,}}|(?:{_LETTER}|[\u0300-\u036f])+(?:['’]{_LETTER}+)*(?:\+\+?|#)?|&",
    re.IGNORECASE,
)
_ROMAN = dict(zip("2 3 4 5 6 7 8 9".split(), "ii iii iv v vi vii viii ix".split(), strict=True))
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()
PLACES = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()
# Short forms that are not the start of the word, or too short to be found as that.
_SHORT = (
    "st=street st=saint rd=road blvd=boulevard dr=drive dr=doctor ln=lane sq=square pl=place "
    "ct=court hwy=highway pkwy=parkway mt=mount ft=fort ft=feet n=north s=south e=east w=west "
    "oz=ounce lb=pound kg=kilo ctr=center centre=center intl=international natl=national "
    "dept=department jr=junior sr=senior co=company ltd=limited mgr=manager f=female f=women "
    "f=woman m=male m=men m=man w=women s=small m=medium l=large us=usa us=america usa=america "
    "uk=britain vs=versus grey=gray veggie=vegetable veggie=vegetarian omelet=omelette "
    "female=woman female=girl female=lady women=lady women=girl women=female f=girl f=lady "
    "male=man male=boy male=guy men=guy men=boy men=male m=boy vw=volkswagen "
    "chevy=chevrolet ug=undergraduate pg=postgraduate wood=wooden"
)
# British spellings, each with its American one.
_ABROAD = [
    *(("our", "or"), ("tre", "ter"), ("bre", "ber"), ("ise", "ize"), ("isation", "ization")),
    *(("ogue", "og"), ("amme", "am"), ("inium", "inum"), ("lph", "lf"), ("ence", "ense")),
]
_SAME: dict[str, list[str]] = {}
for _one, _other in (pair.split("=") for pair in _SHORT.split()):
    _SAME.setdefault(_one, []).append(_other)
    _SAME.setdefault(_other, []).append(_one)


class Term(NamedTuple):
    start: int
    end: int
    key: str


def terms_of(text: str) -> list[Term]:
    return [Term(*match.span(), _key(match[0])) for match in _TERM.finditer(text)]


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(_key, _TERM.findall(text)))


def _key(term: str) -> str:
    if term.isascii() and term.isalpha():
        return term.lower()
    key = fold(term)
    if number := re.fullmatch(r"0*(\d[\d.,]*?)(?:st|nd|rd|th)?", key):
        return number[1].replace(",", "")
    return key if "@" in key else re.sub(r"['.]", "", key).replace("&", "and")


@lru_cache(maxsize=20_000)
def other_forms(key: str) -> tuple[str, ...]:
    """Its plural or singular, its short or long form, and a number in digits or in words."""
    return tuple(form for form in _forms(key) if form != key)


def _forms(key: str) -> Iterator[str]:
    number = key if key.isdecimal() else _key(alpha2digit(key, "en", threshold=0))
    if number.isdecimal() and len(number) < 10:
        at = int(number)
        yield from (number, *_SPELT[at : at + 1], *PLACES[at : at + 1], _ROMAN.get(number, key))
    yield from (digit for digit, roman in _ROMAN.items() if roman == key)
    if not key.isalpha():
        return
    bare = [key]
    if len(key) > 2:
        yield from (f"{key}s", f"{key}es", re.sub("y$", "ies", key))
        bare += [
            re.sub(*pair, key) for pair in (("s$", ""), ("(?<=[hosxz])es$", ""), ("ies$", "y"))
        ]
        bare.append(singular(key) if key.endswith("ves") else key)
    for one, other in _ABROAD if len(key) > 4 else ():
        yield from (re.sub(f"(?<=...){a}", b, key) for a, b in ((one, other), (other, one)))
    for form in bare:
        yield from (form, f"{form}es" if form.endswith("o") else form, *_SAME.get(form, ()))
