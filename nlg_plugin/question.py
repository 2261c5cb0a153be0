"""Reads a question without NLU: the table's own values in it, and the column that it asks for."""

import itertools
import re
from dataclasses import dataclass

from nlg_plugin.english import FUNCTION_WORDS, stem, words_of
from nlg_plugin.facts import Kind
from nlg_plugin.focus import asked_columns, is_cue, names_column, points_to
from nlg_plugin.headers import label_of
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.snapshot import Conditions, Snapshot
from nlg_plugin.samples import Samples

_WORD = r"\d+(?:[.,:]\d+)+|[\w\u0300-\u036f]+"
_MOST_TOKENS = 80
_LONGEST_VALUE = 24
_MOST_MENTIONS = 6
_CHATTER = frozenset(
    "i me my we us please tell know name yes no hi hello hey thanks him her total all".split()
)
# A look-up that ignored one of these would answer another question.
_BEYOND_US = re.compile(
    r"\b(not|without|except|\w+n['’]t|than|cheapest|most|least|highest|lowest|best|worst|largest"
    r"|biggest|smallest|longest|shortest|oldest|newest|(?:over|under|above|below|before|after)"
    r"(?= [\d\0$£€]))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """`asked` holds the likeliest columns: one when sure. `unknown` are names the table lacks."""

    where: Conditions
    asked: tuple[str, ...]
    unknown: tuple[str, ...]
    unsupported: str | None
    fit: tuple[bool, int, int, float]  # higher is a likelier reading


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    columns: tuple[str, ...]


def asks_who(text: str) -> bool:
    asking = re.search(r"\b(who|whom|whose|what|which|when|where|how)\b", text, re.IGNORECASE)
    return asking is not None and asking[1].lower().startswith("who")


def read_question(text: str, kb: Snapshot, table: Table, samples: Samples) -> Reading:
    text, hints = text[:2000], samples.hints
    labels = {c: f"{hints.column_label(c)} | {label_of(c)}" for c in table.columns}
    own_words = {stem(word) for word in words_of(" ".join([table.name, *labels.values()]))}
    mentions = _mentions(text, kb, table, own_words)
    rest = text
    for mention in mentions:
        rest = rest[: mention.start] + "\0" * (mention.end - mention.start) + rest[mention.end :]
    unknown = _unknown_names(rest, own_words, uncased=text[1:].islower())
    beyond = (word for word in _BEYOND_US.findall(rest) if stem(word) not in own_words)
    unsupported = next(beyond, None)
    subject = hints.subject_among(table.columns)
    # In "Which hotels have wifi?" the yes/no column is a condition, and not the answer.
    flags = [
        column
        for column, label in labels.items()
        if re.search(r"\b(which|who)\b|\bwhat (?!is|are)", rest, re.IGNORECASE)
        and names_column(rest, label)
        and any(fact.kind is Kind.YES_NO for fact in samples.column(column))
    ]

    # A value may stand in several columns ("Moana"): prefer the reading that finds rows, then the
    # one that the word before the value points to, then the one with the most rows.
    readings = []
    for columns in itertools.islice(itertools.product(*(m.columns for m in mentions)), 32):
        where = {column: ["yes"] for column in flags}
        pointed = 0
        for mention, column in zip(mentions, columns, strict=True):
            where.setdefault(column, []).append(text[mention.start : mention.end])
            pointed += points_to(rest[: mention.start], labels[column])
        asked, strength = asked_columns(rest, labels, set(where), subject, table.name)
        rows = kb.find(table, where, table.columns, 1)[1] if where else 0
        fit = (rows > 0 and not unknown, pointed, len(where), strength)
        readings.append((Reading(where, asked, unknown, unsupported, fit), subject in where, rows))
    return max(readings, key=lambda item: (item[0].fit, item[1:]))[0]


def _mentions(text: str, kb: Snapshot, table: Table, own_words: set[str]) -> list[_Mention]:
    """The table's values in the text, longest first, without overlap."""
    tokens = list(re.finditer(rf"{_WORD}|[^\w\s]", text))[:_MOST_TOKENS]
    spans = [
        (first.start(), last.end())
        for at, first in enumerate(tokens)
        for last in tokens[at : at + _LONGEST_VALUE]
        if _may_be_value(text, first.start(), last.end(), own_words)
    ]
    held = kb.columns_holding(table, {text[start:end] for start, end in spans})
    mentions: list[_Mention] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        columns = tuple(held.get(text[start:end], ()))
        if columns and all(end <= other.start or other.end <= start for other in mentions):
            before = text[:start]
            pointed = tuple(column for column in columns if points_to(before, label_of(column)) > 1)
            mentions.append(_Mention(start, end, pointed or columns))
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


def _unknown_names(rest: str, own_words: set[str], *, uncased: bool) -> tuple[str, ...]:
    """Names and numbers that matched nothing. To ignore one would misread the question."""
    names: list[tuple[int, int]] = []
    for word in re.finditer(_WORD, rest):
        before = rest[: word.start()]
        named = not word[0][0].islower() and not re.search(r"(^|[.!?])\s*$", before)
        # With no capitals to go by, a name shows by its place.
        placed = uncased and re.search(r"\b(play(s|ed)|in|by|from|at) $", before)
        if (word[0][0].isdigit() or named or placed) and not _is_ordinary(
            word[0].lower(), own_words
        ):
            if names and rest[names[-1][1] : word.start()] in (" ", "-"):
                names[-1] = (names[-1][0], word.end())
            else:
                names.append(word.span())
    return tuple(rest[start:end] for start, end in names)
