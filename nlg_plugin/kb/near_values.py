"""A column's distinct values in memory, to find the one that a misspelling meant."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlg_plugin.english.folding import fold

_SOFT_MARKS = str.maketrans(dict.fromkeys("-:,!?;/", " ") | dict.fromkeys("'.\"", ""))
_NUMBER_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "first second third fourth fifth sixth seventh eighth ninth tenth jr sr"
).split()
# What no typo may change: anything with a digit, a Roman numeral, a lone letter, a symbol.
_FIXED = re.compile(
    rf"\S*\d\S*|\b(?:(?=[xvil])(?:xl|l?x{{0,3}})(?:ix|iv|v?i{{0,3}})|\w|{'|'.join(_NUMBER_WORDS)})\b"
    r"|[^\w\s]|_"
)
_LONGEST = 120


def loose(text: str) -> str:
    """Without case, accents, a leading "the", or punctuation that is not inside a number."""
    key = fold(text)
    if key.replace(" ", "").isalpha():
        return key.removeprefix("the ")
    parts = re.split(r"(-?\d(?:[\d.,:/-]*\d)?)", key.replace("&", " and "))
    parts[::2] = [part.translate(_SOFT_MARKS) for part in parts[::2]]
    return " ".join("".join(parts).split()).removeprefix("the ")


def typos_allowed(key: str) -> int:
    return 0 if len(key) < 4 else 1 if len(key) < 9 else 2


class NearValues:
    def __init__(self, values: Iterable[str]) -> None:
        self._written: dict[str, tuple[str, ...]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for value in values:
            key = loose(value)
            if key not in self._written and len(key) <= _LONGEST:
                self._by_length[len(key)].append(key)
            self._written[key] = (*self._written.get(key, ()), value)

    def folded(self, text: str) -> list[str]:
        """The values that differ from `text` in case and accents at most."""
        return [value for value in self._written.get(loose(text), ()) if fold(value) == fold(text)]

    def nearest(self, text: str) -> list[str]:
        """The values with the fewest typos between them and `text`. One alone is a clear match."""
        key = loose(text)
        if not key or key in self._written:
            return _distinct(self._written[key]) if key else []
        fixed = _fixed_parts(key)
        for typos in range(1, typos_allowed(key) + 1):
            near = [
                other
                for length in range(len(key) - typos, len(key) + typos + 1)
                for other, _, _ in process.extract(
                    key, self._by_length.get(length, ()), scorer=OSA.distance,
                    score_cutoff=typos, limit=None,
                )
                if _fixed_parts(other) == fixed
            ]  # fmt: skip
            if near:
                return _distinct(value for other in sorted(near) for value in self._written[other])
        return []


def _fixed_parts(key: str) -> list[str]:
    return [part for part in _FIXED.findall(key) if part]


def _distinct(values: Iterable[str]) -> list[str]:
    return list({fold(value): value for value in sorted(values, reverse=True)}.values())[::-1]
