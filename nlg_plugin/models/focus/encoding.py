"""What the focus model reads. Training and serving share it, so the two cannot drift."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from nlg_plugin.english.grammar import content_stems, stem, words_of
from nlg_plugin.english.headers import header_words
from nlg_plugin.models.focus.word_vectors import SIZE, Array, WordVectors, unit
from nlg_plugin.profile.facts import Fact, Kind

VALUE = "<value>"
FREQUENT = 500  # words that have an embedding of their own, beside their vector
MOST_TOKENS = 32

_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"^[A-Z][a-z]+ [A-Z]",
        r"^[A-Z][a-z]+$",
        r"^[a-z]",
        r"\d",
        r"^[A-Z\d\W]+$",
        r"[@/]",
        r"^\d+ [A-Z]",
        r"^[$£€]",
        r"\.\d",
    )
]
COLUMN_SIZE = 3 * SIZE + len(Kind) + len(_SHAPES) + 1
PAIR_SIZE = 19


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    sample: Fact | None = None
    is_subject: bool = False


@dataclass(frozen=True)
class Query:
    """`mentions` maps the place of each VALUE token to its column's index, where that is known."""

    tokens: tuple[str, ...]
    mentions: Mapping[int, int]
    given: frozenset[int]
    table: str
    columns: tuple[Column, ...]

    def __hash__(self) -> int:
        return hash((self.tokens, self.given, self.table))


class Features(NamedTuple):
    """Arrays of numpy or torch, with a batch dimension first once they are stacked."""

    words: Any  # (tokens, 2 * SIZE): the word, and the label of the column whose value it is
    ranks: Any  # (tokens,): 0 for a rare word, 1 for a value
    present: Any  # (tokens,)
    columns: Any  # (columns, COLUMN_SIZE)
    pairs: Any  # (columns, tokens, PAIR_SIZE)
    open: Any  # (columns,): those that can be the answer


def query_of(
    parts: Sequence[str | int],
    table: str,
    columns: Sequence[Column],
    given: frozenset[int] = frozenset(),
) -> Query:
    """`parts` are the question's text, with a column's index in place of each of its values."""
    tokens: list[str] = []
    mentions = {}
    for part in parts:
        if isinstance(part, int):
            mentions[len(tokens)] = part
            tokens.append(VALUE)
        else:
            words = re.findall(r"[^\W\d_]+|\d[\d.,]*", part.lower().replace("#", " number "))
            tokens += [VALUE if word[0].isdigit() else word for word in words]
    kept = {at: column for at, column in mentions.items() if at < MOST_TOKENS}
    given |= frozenset(mentions.values())
    return Query(tuple(tokens[:MOST_TOKENS]) or (VALUE,), kept, given, table, tuple(columns))


def features(query: Query, vectors: WordVectors) -> Features:
    described = [_described(column, vectors) for column in query.columns]
    columns = np.stack([column.vector for column in described])
    words = vectors.of(query.tokens)
    mentioned = np.zeros_like(words)
    is_mention = np.zeros((len(described), len(words)), np.float32)
    for at, index in query.mentions.items():
        mentioned[at], is_mention[index, at] = columns[index, :SIZE], 1
    stems = [stem(token) for token in query.tokens]
    given = np.array([index in query.given for index in range(len(described))])

    def grid(rows: Any) -> Array:
        return np.broadcast_to(np.asarray(rows, np.float32), is_mention.shape)

    same = grid([[root in column.stems for root in stems] for column in described])
    short = grid([[_abbreviates(column.words, t) for t in query.tokens] for column in described])
    likeness = np.stack([(column.each @ words.T).max(0) for column in described])
    covered = grid([[len(c.stems & {*stems}) / max(1, len(c.stems))] for c in described])
    of_given = grid((same * given[:, None]).max(0))
    table = vectors.of(words_of(query.table) or [VALUE])
    pairs = [
        same, _shifted(same, 1), _shifted(same, -1), short, likeness, covered, is_mention,
        grid(covered == 1), of_given, _shifted(of_given, 1), _shifted(of_given, -1),
        _lead(same, given), _lead(likeness, given), _lead(covered, given),
        columns[:, :SIZE] @ words.T, columns[:, 2 * SIZE : 3 * SIZE] @ words.T,
        grid((table @ words.T).max(0)), grid((likeness * given[:, None]).max(0)),
        grid((columns[:, :SIZE] @ table.T).max(1, keepdims=True)),
    ]  # fmt: skip
    ranks = [_rank(token, vectors) for token in query.tokens]
    present = np.ones(len(ranks), np.float32)
    return Features(
        np.concatenate([words, mentioned], -1),
        np.array(ranks),
        present,
        columns,
        np.stack(pairs, -1),
        ~given,
    )


class _Described(NamedTuple):
    words: tuple[str, ...]
    stems: frozenset[str]
    each: Array
    vector: Array


@lru_cache(maxsize=20_000)
def _described(column: Column, vectors: WordVectors) -> _Described:
    label = words_of(column.label) or [VALUE]
    words = tuple(dict.fromkeys([*label, *header_words(column.name)]))
    value = column.sample.value[:80] if column.sample else ""
    kind = column.sample.kind if column.sample else None
    said = "" if kind is Kind.YES_NO else value
    vector = np.concatenate(
        [
            unit(vectors.of(label).sum(0)),
            vectors.of(label[-1:])[0],
            unit(vectors.of(words_of(said) or [VALUE]).sum(0)),
            [kind is other for other in Kind],
            [bool(shape.search(said)) for shape in _SHAPES],
            [column.is_subject],
        ],
        dtype=np.float32,
    )
    stems = content_stems(column.label) or frozenset(map(stem, label))
    return _Described(words, stems, vectors.of(words), vector)


def _rank(token: str, vectors: WordVectors) -> int:
    rank = vectors.rank(token)
    return 1 if token == VALUE else rank + 2 if rank is not None and rank < FREQUENT else 0


def _abbreviates(words: Sequence[str], token: str) -> bool:
    """ "dep" or "dptr" for "departure"."""
    for word in words:
        if 1 < len(word) < len(token) and word[0] == token[0]:
            letters = iter(token)
            if all(letter in letters for letter in word):
                return True
    return False


def _shifted(grid: Array, step: int) -> Array:
    moved = np.roll(grid, step, axis=1)
    moved[:, 0 if step > 0 else -1] = 0
    return moved


def _lead(grid: Array, given: Any) -> Array:
    """By how much each column beats the best of the other open ones."""
    ordered = np.sort(np.concatenate([grid * ~given[:, None], np.zeros_like(grid[:1])]), axis=0)
    lead: Array = grid - np.where(grid >= ordered[-1], ordered[-2], ordered[-1])
    return lead
