"""Gives each value in a question its column."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nlg_plugin.english.grammar import content_stems, stem, words_of
from nlg_plugin.query.query import Sought
from nlg_plugin.reading.mentions import MASK, Mention, Span
from nlg_plugin.reading.negation import denied_flag
from nlg_plugin.reading.references import Reference

YES_OR_NO = re.compile(
    r"\W*(do|does|did|is|are|was|were|has|can)\b(?! (there|any|you|I)\b)", re.IGNORECASE
)
# The header words for the two ends of a journey or a span.
ENDS = {
    "from": "origin from source sender start departure",
    "to": "destination to target recipient end arrival",
}
# The word before a value, the header words that it points to, and how surely.
_POINTERS = [
    *((end, headers, 3) for end, headers in ENDS.items()),
    ("played|plays|as", "role character part", 1),
    ("in", "city location town country state region film movie title year", 1),
]


class Fit(NamedTuple):
    """How likely a reading is. A greater one is likelier."""

    finds_rows: bool
    pointers: int  # the weight of the words that name its columns
    columns: int


class Assigner:
    """`nouns` are the roots of what a row may be called, and `flags` the yes/no columns."""

    def __init__(
        self, labels: Mapping[str, str], subject: str, nouns: frozenset[str], flags: Sequence[str]
    ) -> None:
        self._labels, self._subject, self._nouns, self._flags = labels, subject, nouns, flags

    def assign(
        self,
        text: str,
        rest: str,
        mentions: Sequence[Mention],
        preferred: Collection[str],
        about_one: Reference | None,
        count: Callable[[Sought], int],
    ) -> tuple[tuple[Mention, ...], dict[str, list[str]], Fit]:
        """Gives each value a column: the one that is named beside it, else one that finds rows."""
        choices = []
        for mention in mentions:
            pointed = {
                c: self._pointing(rest, mention, c) + (c in preferred) for c in mention.columns
            }
            sure = max(pointed.values())
            choices.append([(c, n) for c, n in pointed.items() if n == sure or sure < 2])
        searching = not YES_OR_NO.match(text) and (not about_one or about_one.kind == "among")
        asks_for_rows = re.search(
            r"(?i)\b(which|who|what's|any)\b", text
        ) or self._nouns & content_stems(rest)
        searching = searching and bool(mentions or asks_for_rows)
        flags = self.flags(rest) if searching else {}
        options = []
        for choice in itertools.islice(itertools.product(*choices), 32):
            where: dict[str, list[str]] = {}
            for mention, (column, _) in zip(mentions, choice, strict=True):
                where.setdefault(column, []).append(mention.value)
            if self._subject not in where:
                where = flags | where
            rows = count(where) if where else 0
            fit = Fit(rows > 0, sum(pointed for _, pointed in choice), len(where))
            options.append(((fit, self._subject in where, rows), choice, where))
        (fit, _, _), choice, where = max(options, key=lambda option: option[0])
        chosen = (replace(m, columns=(c,)) for m, (c, _) in zip(mentions, choice, strict=True))
        return tuple(chosen), where, fit

    def _pointing(self, rest: str, mention: Mention, column: str) -> int:
        before = rest[: mention.start].lower().rsplit(MASK, 1)[-1]
        after = rest[mention.end :].split(MASK)[0]
        label = self._labels[column]
        weights = (
            weight
            for said, headers, weight in _POINTERS
            if re.search(rf"\b({said}) $", before) and {*headers.split()} & {*words_of(label)}
        )
        own = content_stems(label) or {stem(word) for word in words_of(label)}
        near = (
            words_of(before)[-len(words_of(label)) - 2 :]
            + words_of(after)[: len(own) if mention.value[0].isdigit() else 0]
        )
        named = own & set(map(stem, near))
        return max(weights, default=0) + (2 if named == own else bool(named))

    def denial(self, rest: str, flag: str) -> Span | None:
        return denied_flag(rest, self._labels[flag], [self._labels[other] for other in self._flags])

    def flags(self, rest: str) -> dict[str, list[str]]:
        """In "Which hotels have wifi?" the yes/no column is a condition, and not the answer."""
        if not self._flags:
            return {}
        said = content_stems(re.sub(r"(?i)^\W*(which|what) \w+", "", rest)) - self._nouns
        stems = {column: content_stems(label) for column, label in self._labels.items()}
        shared = Counter(root for roots in stems.values() for root in roots)
        return {
            column: ["no" if self.denial(rest, column) else "yes"]
            for column in self._flags
            if any(shared[root] == 1 for root in said & stems[column])
        }
