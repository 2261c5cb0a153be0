"""What a word takes: an object, a passive, an article.

valency.tsv is model-written. It has a line for each `Usage`, with its words' lemmas.
Nothing is known of a word that is not there.
"""

from collections import defaultdict
from enum import Enum
from functools import cache
from pathlib import Path


class Usage(Enum):
    NO_PASSIVE = "no passive"  # "it was failed"
    NO_OBJECT = "no object"  # "it arrived the hotel"
    MEASURES = "measures"  # a bare number can be its object: "it seats 40"
    CHANGES = "changes"  # an amount can be its goal or its start: "it rose to $5"
    MOMENTARY = "momentary"  # "it expires for 4 days"
    UNCOUNTED = "uncounted"  # a noun with no "a" and no plural


def has_usage(lemma: str, usage: Usage) -> bool:
    return usage.value in _entries().get(lemma, ())


@cache
def _entries() -> dict[str, list[str]]:
    entries = defaultdict(list)
    for line in Path(__file__).with_name("valency.tsv").read_text(encoding="utf-8").splitlines():
        name, words = line.split("\t")
        for word in words.split():
            entries[word].append(name)
    return dict(entries)
