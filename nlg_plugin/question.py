"""Reads a question without NLU: the table's own values in it, and the column that it asks for."""

import itertools
import re
from dataclasses import dataclass

from nlg_plugin.english import FUNCTION_WORDS, stem, words_of
from nlg_plugin.focus import asked_columns, is_cue
from nlg_plugin.headers import label_of
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.snapshot import Conditions, Snapshot

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|[\w\u0300-\u036f]+|[^\w\s]")
_MOST_TOKENS = 80
_LONGEST_VALUE = 24
_MOST_MENTIONS = 6
_CHATTER = frozenset("i me my we us please tell know name yes no hi hello hey thanks".split())


@dataclass(frozen=True)
class Reading:
    """`asked` holds the likeliest columns: one when sure. `unknown` are names the table lacks."""

    where: Conditions
    asked: tuple[str, ...]
    unknown: tuple[str, ...]
    fit: tuple[bool, int, float]  # higher is a likelier reading


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    columns: tuple[str, ...]


def asks_who(text: str) -> bool:
    asking = re.search(r"\b(who|whom|whose|what|which|when|where|how)\b", text, re.IGNORECASE)
    return asking is not None and asking[1].lower().startswith("who")


def read_question(text: str, kb: Snapshot, table: Table, hints: TableHints) -> Reading:
    text = text[:2000]
    labels = {c: f"{hints.column_label(c)} | {label_of(c)}" for c in table.columns}
    own_words = {stem(word) for word in words_of(" ".join([table.name, *labels.values()]))}
    mentions = _mentions(text, kb, table, own_words)
    rest = text
    for mention in mentions:
        rest = rest[: mention.start] + "\0" * (mention.end - mention.start) + rest[mention.end :]
    unknown = _unknown_names(rest, own_words)
    subject = hints.subject_among(table.columns)

    # A value may stand in several columns ("Moana"): prefer the reading that finds a row.
    readings = []
    for columns in itertools.islice(itertools.product(*(m.columns for m in mentions)), 32):
        where: dict[str, list[str]] = {}
        for mention, column in zip(mentions, columns, strict=True):
            where.setdefault(column, []).append(text[mention.start : mention.end])
        asked, strength = asked_columns(rest, labels, set(where), subject, table.name)
        matches = bool(where) and kb.find(table, where, list(where), 1)[1] > 0
        fit = (matches and not unknown, len(where), strength)
        readings.append(Reading(where, asked, unknown, fit))
    return max(readings, key=lambda reading: (reading.fit, subject in reading.where))


def _mentions(text: str, kb: Snapshot, table: Table, own_words: set[str]) -> list[_Mention]:
    """The table's values in the text, longest first, without overlap."""
    tokens = list(_TOKEN.finditer(text))[:_MOST_TOKENS]
    spans = [
        (first.start(), last.end())
        for at, first in enumerate(tokens)
        for last in tokens[at : at + _LONGEST_VALUE]
        if _may_be_value(text, first.start(), last.end(), own_words)
    ]
    phrases = {text[start:end] for start, end in spans}
    held = {column: kb.holds(table, column, phrases) for column in table.columns}
    mentions: list[_Mention] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        columns = tuple(column for column in table.columns if text[start:end] in held[column])
        if columns and all(end <= other.start or other.end <= start for other in mentions):
            mentions.append(_Mention(start, end, columns))
    return sorted(mentions[:_MOST_MENTIONS], key=lambda mention: mention.start)


def _may_be_value(text: str, start: int, end: int, own_words: set[str]) -> bool:
    """A word of the question itself counts as a value only when capitalized: the film "It"."""
    phrase = text[start:end]
    if not re.search(r"\w", phrase) or (len(phrase) < 3 and text[:start].endswith(("'", "’"))):
        return False
    if re.search(r"\d", phrase) or not all(_is_ordinary(w, own_words) for w in words_of(phrase)):
        return True
    return start > 0 and phrase[0].isupper() and phrase != "I" and not text.isupper()


def _is_ordinary(word: str, own_words: set[str]) -> bool:
    return word in FUNCTION_WORDS or word in _CHATTER or stem(word) in own_words or is_cue(word)


def _unknown_names(rest: str, own_words: set[str]) -> tuple[str, ...]:
    """Names and numbers that matched nothing. To ignore one would misread the question."""
    names: list[tuple[int, int]] = []
    for word in re.finditer(r"\w+", rest):
        opens = re.search(r"(^|[.!?])\s*$", rest[: word.start()])
        named = word[0].isdigit() or (not word[0][0].islower() and not opens)
        if named and not _is_ordinary(word[0].lower(), own_words):
            if names and rest[names[-1][1] : word.start()] in (" ", "-"):
                names[-1] = (names[-1][0], word.end())
            else:
                names.append(word.span())
    return tuple(rest[start:end] for start, end in names)
