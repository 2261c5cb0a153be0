"""A column's distinct values in memory, to find the one that a misspelling meant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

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
LONGEST = 120


def loose(text: str) -> str:
    """Without case, accents, a leading "the", or punctuation that is not inside a number."""
    key = fold(text)
    if key.replace(" ", "").isalpha():
        return key.removeprefix("the ")
    parts = re.split(r"(-?\d(?:[\d.,:/-]*\d)?)", key.replace("&", " and "))
    parts[::2] = [part.translate(_SOFT_MARKS) for part in parts[::2]]
    return " ".join("".join(parts).split()).removeprefix("the ")


# A question's phrases are looked for in every column.
_loose_phrase = lru_cache(maxsize=4096)(loose)


def typos_allowed(key: str) -> int:
    """None in an email address, where one letter more is somebody else."""
    return 0 if len(key) < 4 or "@" in key else 1 if len(key) < 9 else 2


class NearValues:
    def __init__(self, values: Iterable[str]) -> None:
        self._written: dict[str, tuple[str, ...]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for value in values:
            key = loose(value)
            if key not in self._written and len(key) <= LONGEST:
                self._by_length[len(key)].append(key)
            self._written[key] = (*self._written.get(key, ()), value)

    def folded(self, text: str) -> list[str]:
        """The values that differ from `text` in case and accents at most."""
        return [value for value in self._written.get(loose(text), ()) if fold(value) == fold(text)]

    def among(self, texts: Iterable[str]) -> list[str]:
        """Those that may be values."""
        return [text for text in texts if _loose_phrase(text) in self._written]

    def by_distance(self, text: str) -> Iterator[list[str]]:
        """The values with no typo between them and `text`, then those with one, and so on."""
        if not (key := loose(text)):
            return
        if key in self._written:
            yield list(self._written[key])
        fixed = _fixed_parts(key)
        for typos in range(1, typos_allowed(key) + 1):
            near = [
                other
                for length in range(len(key) - typos, len(key) + typos + 1)
                for other, distance, _ in process.extract(
                    key, self._by_length.get(length, ()), scorer=OSA.distance,
                    score_cutoff=typos, limit=None,
                )
                if distance == typos and _fixed_parts(other) == fixed
            ]  # fmt: skip
            if near:
                yield [value for other in sorted(near) for value in self._written[other]]


def _fixed_parts(key: str) -> list[str]:
    return [part for part in _FIXED.findall(key) if part]
