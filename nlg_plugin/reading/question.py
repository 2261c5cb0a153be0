"""Puts together what a question says: its conditions, what it refers to, and what it asks for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem, words_of
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.selection import Conditions, Selection
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.models.focus.encoding import Column, query_of
from nlg_plugin.models.focus.model import Focus, FocusModel
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.reading import ranges
from nlg_plugin.reading.assignment import YES_OR_NO, Assigner
from nlg_plugin.reading.mentions import Mention, Scanner, masked
from nlg_plugin.reading.references import Reference, read_reference

_LONGEST_QUESTION = 2000
# A look-up that ignored one of these would answer another question.
_BEYOND_US = re.compile(
    r"\b(not|without|except|\w+n['’]t|than|between|average|cheapest|most|least|highest|lowest|best"
    r"|worst|largest|biggest|smallest|longest|shortest|oldest|newest|latest|earliest|youngest"
    r"|no(?= [a-z]{3})|(?:over|under|above|below|before|after)(?= [\d$£€]))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """`unknown` are names that the table lacks, and `rest` is the text without its values."""

    selection: Selection
    limit: int | None
    mentions: tuple[Mention, ...]  # each with its one column
    rest: str
    reference: Reference | None
    unknown: tuple[str, ...]
    unsupported: str | None
    fit: tuple[bool, int, int]  # higher is a likelier reading


def asks_who(text: str) -> bool:
    asking = re.search(r"\b(who|whom|whose|what|which|when|where|how)\b", text, re.IGNORECASE)
    return asking is not None and asking[1].lower().startswith("who")


class QuestionReader:
    def __init__(self, kb: Snapshot, table: Table, samples: Samples, model: FocusModel) -> None:
        self._kb, self._table, self._samples, self._model = kb, table, samples, model
        self.scanner = Scanner(kb, table, samples, model.knows)
        hints = samples.hints
        self.subject = hints.subject_among(table.columns)
        self.names_rows = samples.subject is not None
        self._name = hints.shown_name
        self._labels, self._nouns, self._columns, self._assigner = kb.memory.of(
            ("question terms", table.name), samples, self._terms
        )

    def _terms(self) -> tuple[dict[str, str], frozenset[str], list[Column], Assigner]:
        """What depends on the table alone."""
        labels = {c: self._samples.hints.column_label(c) for c in self._table.columns}
        nouns = content_stems(f"{self._name} {labels[self.subject]}") - {stem("name")}
        columns = [
            Column(c, label, next(iter(self._samples.column(c)), None), c == self.subject)
            for c, label in labels.items()
        ]
        flags = [c.name for c in columns if c.sample and c.sample.kind is Kind.YES_NO]
        return labels, nouns, columns, Assigner(labels, self.subject, nouns, flags)

    def read(self, text: str, preferred: Collection[str] = ()) -> Reading:
        """A value that several columns hold goes to a `preferred` one, if it can."""
        text = text[:_LONGEST_QUESTION]
        headers = [span for span, _ in self.scanner.numbered_headers(text)]
        mentions = self.scanner.mentions(text)
        # "2009" may be a header and a value too, but the 2 of "team 2" is only the header's.
        mentions = [
            m
            for m in mentions
            if not any(a <= m.start and m.end <= b and b - a > m.end - m.start for a, b in headers)
        ]
        # Only a value of several words can hide a phrase: "Over the Top", and not "over 40".
        phrases = masked(text, [(m.start, m.end) for m in mentions if not _is_bare(text, m)])
        measures = ranges.Measures(self._labels, self._samples.measures, self._asked_by)
        compared = ranges.comparisons(phrases, measures)
        taken = [span for span, _ in compared]
        extreme = ranges.superlative(masked(phrases, taken), measures)
        taken += [extreme[0]] if extreme else []
        mentions = [m for m in mentions if all(m.end <= a or b <= m.start for a, b in taken)]
        mentions = [m for m in mentions if not self._is_stray(text, m)]

        rest = masked(text, [*taken, *((m.start, m.end) for m in mentions)])
        reference = read_reference(rest, self._nouns)
        unknown = self.scanner.unknown_names(
            masked(rest, [*headers, *([reference.span] if reference else [])])
        )
        chosen, where, fit = self._assigner.assign(
            text, rest, mentions, preferred, reference, partial(self._kb.count, self._table)
        )
        # Of one row, "its best lap" ranks nothing.
        one_row = len(where.get(self.subject, ())) == 1 and not self._samples.repeats
        words = (w for w in _BEYOND_US.findall(rest) if not (one_row and w.lower().endswith("st")))
        beyond = (word for word in words if not self.scanner.is_own(word))
        return Reading(
            Selection(where, tuple(c for _, c in compared), extreme[1] if extreme else None),
            extreme[2] if extreme else None,
            chosen,
            rest,
            reference,
            tuple(text[start:end] for start, end in unknown),
            next(beyond, None),
            (fit[0] and not unknown, *fit[1:]),
        )

    def focus(self, text: str, reading: Reading, given: Collection[str]) -> Focus:
        """`given` are the columns whose values are known, from the question or from before."""
        names, parts, at = list(self._labels), list[str | int](), 0
        for mention in reading.mentions:
            parts += [text[at : mention.start], names.index(mention.columns[0])]
            at = mention.end
        closed = {*given, *(comparison.column for comparison in reading.selection.comparisons)}
        searches = self.subject not in closed and bool(self._nouns & content_stems(reading.rest))
        if reading.selection.sort and self.subject not in closed:
            closed.add(reading.selection.sort.column)
            searches = True
        numbered = {column for _, column in self.scanner.numbered_headers(reading.rest)} - closed
        if len(numbered) == 1:  # the model reads no digits
            return Focus(numbered.pop(), belief=1.0)
        shut = frozenset(names.index(column) for column in closed)
        focus = self._model.focus(query_of([*parts, text[at:]], self._name, self._columns, shut))
        if focus.column or not searches:
            return focus
        named = any(
            content_stems(self._labels[c]) & content_stems(reading.rest)
            for c in focus.likely
            if c != self.subject
        )
        return focus if named else Focus(self.subject)

    def counted(self, reading: Reading) -> str | None:
        """What "how many" counts: the different values of a column, or rows ("")."""
        if re.search(r"(?i)\bhow many (of|among) (them|those|these)\b", reading.rest):
            return ""
        asked = re.search(
            r"\b(?:how many|number of|count(?: the)?) ([\0 ]*\w+(?: \w+)?)",
            reading.rest,
            re.IGNORECASE,
        )
        is_noun = asked and FUNCTION_WORDS.isdisjoint(words_of(asked[1])[:1])
        said = content_stems(asked[1]) if asked and is_noun else frozenset()
        named = [column for column, label in self._labels.items() if said & content_stems(label)]
        if not said or any(column in self._samples.measures for column in named):
            return None
        if self.subject in reading.selection.where and not set(named) - {self.subject}:
            return "" if said & self._nouns else None
        free = [column for column in named if column not in reading.selection.where]
        if self.subject in free and said & content_stems(self._name) and not self._samples.repeats:
            return ""
        # "How many films did he direct?" counts rows, whatever the table calls them.
        counts_rows = said & content_stems(self._name) or re.search(
            r"(?i)how many \w+s (did|has|have|does) \0+ (?!have|ha[sd])", reading.rest
        )
        return next(iter(free), "" if counts_rows else None)

    def claim(self, reading: Reading) -> tuple[str, Conditions] | None:
        """For a question that only asks if two values go together: a column, and what to seek."""
        where = reading.selection.where
        labels = content_stems(" ".join(self._labels[column] for column in where))
        is_bare = not content_stems(reading.rest) - self._nouns - labels
        if len(where) != 2 or not is_bare or not YES_OR_NO.match(reading.rest):
            return None
        asked = next(column for column in where if column != self.subject)
        if self.subject not in where or self._samples.repeats or self._kb.count(self._table, where):
            return asked, where
        return asked, {self.subject: where[self.subject]}

    def _is_stray(self, text: str, mention: Mention) -> bool:
        """The 4 of "a table for 4" is no rating, since nothing beside it says so."""
        if not re.fullmatch(r"\d\d?", mention.value) or self.subject in mention.columns:
            return False
        said = content_stems(text)
        labels = (content_stems(self._labels[column]) for column in mention.columns)
        return bool(re.search(r"\bfor $", text[: mention.start])) and not any(
            said & own for own in labels
        )

    def _asked_by(self, question: str) -> str | None:
        given = frozenset([list(self._labels).index(self.subject)])
        return self._model.focus(query_of([question], self._name, self._columns, given)).column


def _is_bare(text: str, mention: Mention) -> bool:
    phrase = text[mention.start : mention.end]
    return (
        phrase[0].isdigit()
        or (phrase[-1].isdigit() and "," in phrase)
        or not re.search("[A-Za-z]", phrase)
    )
