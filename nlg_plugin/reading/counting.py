"""Reads, by patterns, what a question of "how many" counts."""

import re
from collections.abc import Mapping

from nlg_plugin.english.grammar import (
    FUNCTION_WORDS,
    content_stems,
    is_plural,
    singular,
    stem,
    words_of,
)
from nlg_plugin.profile.privacy import is_identifier
from nlg_plugin.profile.row_names import noun_of
from nlg_plugin.profile.samples import Samples
from nlg_plugin.reading.reading import Reading

_OF_THOSE = re.compile(r"(?i)\bhow many (of|among) (them|those|these)\b")
_COUNTED = re.compile(r"(?i)\b(?:how many|number of|count(?: the)?) ([\0 ]*\w+(?: \w+)?)")
# "How many films did he direct?" counts rows, whatever the table calls them.
_BY_SOMEBODY = re.compile(r"(?i)how many \w+s (did|has|have|does) \0+ (?!have|ha[sd])")
_TALLIES = frozenset("count quantity qty".split())
# The words of a count that leave out no row.
_IDLE = frozenset(
    "how many what number count of the is are there do you we have know about in all total "
    "altogether overall exist listed please tell me can s".split()
)


class Counting:
    """`nouns` are the roots of what a row may be called."""

    def __init__(self, samples: Samples, labels: Mapping[str, str], nouns: frozenset[str]) -> None:
        self._samples, self._labels, self._nouns = samples, labels, nouns
        hints = samples.hints
        self._row_words = {word for n in (hints.noun, noun_of(hints)) for word in words_of(n)[-1:]}
        self._table = content_stems(f"{hints.shown_name} {hints.row or ''}")

    def counted(self, reading: Reading) -> str | None:
        """The column whose different values are counted, or "" for rows."""
        if _OF_THOSE.search(reading.rest):
            return ""
        profile, sought = self._samples.profile, reading.query.sought
        if not (said := self._said(reading.rest)):
            return None
        is_of_one = profile.subject in sought
        named = [
            column
            for column, label in self._labels.items()
            if said & content_stems(label) and (is_of_one or said & self._own_roots(column))
        ]
        if any(column in profile.measures for column in named):
            return None
        if is_of_one and not set(named) - {profile.subject}:
            return "" if said & self._nouns else None
        free = [column for column in named if column not in sought]
        if profile.subject in free and said & self._table and not self._samples.repeats:
            return ""
        counts_rows = said & self._table or _BY_SOMEBODY.search(reading.rest)
        return next(iter(free), "" if counts_rows else None)

    def is_of_all(self, reading: Reading) -> bool:
        """Whether it is a count, with no other word that might have narrowed it."""
        if reading.reference or reading.mentions or (counted := self.counted(reading)) is None:
            return False
        own = content_stems(self._labels[counted]) if counted else self._table
        words = (word for word in words_of(reading.rest) if word not in _IDLE)
        return all(stem(word) in own | self._table for word in words)

    def _said(self, rest: str) -> frozenset[str]:
        """The roots of the noun that is counted. In "plants attract", the second word is none."""
        words = words_of(asked[1]) if (asked := _COUNTED.search(rest)) else []
        if not words or words[0] in FUNCTION_WORDS:
            return frozenset()
        names_rows = is_plural(words[0]) and singular(words[0]) in self._row_words
        return content_stems(words[0] if names_rows else " ".join(words))

    def _own_roots(self, column: str) -> frozenset[str]:
        """In a table of plants, "plant" names neither the plant family nor the plant ID."""
        samples, label = self._samples, self._labels[column]
        words = words_of(label)
        # With several rows to an order ID, the rows are not the orders.
        is_shared = is_identifier(column) and not samples.tells_rows_apart(column)
        if column == samples.profile.subject or is_shared or not _TALLIES.isdisjoint(words):
            return content_stems(label)
        others = " ".join(word for word in words if word not in self._row_words)
        return content_stems(others) or content_stems(label)
