"""Finds which values a scope holds, as typed or misspelt.

A column's values are kept in memory for the whole table, and may be a little old. So they only
suggest: the database confirms each suggestion, within the scope.
"""

import re
import string
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from nlg_plugin.english.folding import fold, index_key
from nlg_plugin.english.word_index import WordIndex
from nlg_plugin.kb.clauses import same_size
from nlg_plugin.kb.compiler import COLUMNS_AT_ONCE, KEYS_AT_ONCE, Compiler, Job, Shape
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.near_values import LONGEST, NearValues, loose, typos_allowed
from nlg_plugin.profile.types import ColumnType, Family
from nlg_plugin.query.query import Condition, Match, Operator
from nlg_plugin.query.scope import Scope

MOST_KEPT = 200_000  # values of one column. With more, the database is searched at each miss

_MOST_ALIKE = 50_000
_INDEXED_AFRESH = 200  # rows, as one customer has
_READ_AT_ONCE = 20_000  # rows of a reloaded table, whose new values are worth a moment's wait

Fetch = Callable[[Shape, Sequence[Condition], dict[str, Any]], Sequence[Any]]


class ValueSearch:
    def __init__(
        self,
        transaction: Transaction,
        memory: Memory,
        compiler: Compiler,
        fetch: Fetch,
        scope: Scope,
        anew: Callable[[Transaction], "ValueSearch"],
    ) -> None:
        self._transaction, self._memory, self._compiler = transaction, memory, compiler
        self._fetch, self._scope, self._anew = fetch, scope, anew

    def holds(self, column: str, value: str, match: Match = Match.LOOSE) -> bool:
        condition = Condition(column, Operator.IS, (value,), match)
        return bool(self._fetch(Shape(Job.TEXTS, (), (column,)), [condition], {"limit": 1}))

    def nearest(self, column: str, text: str, *, thorough: bool = True) -> list[str]:
        """The values with the fewest typos between them and `text`. One alone is a clear match.

        Unless `thorough`, a column with too many values to keep is passed over.
        """
        if not self.is_wordy(column) or len(text) > 2 * LONGEST:
            return []
        near = self.kept(column) or (self._alike(column, text) if thorough else NearValues(()))
        for values in near.by_distance(text):
            held = sorted(
                v.strip() for v in values if self.holds(column, v, self._own_match(column))
            )
            if held:
                return list({fold(value): value for value in reversed(held)}.values())[::-1]
        return []

    def columns_holding(
        self, phrases: Collection[str], *, afresh: bool = False
    ) -> dict[str, list[str]]:
        """For each of `phrases` that is a value in the scope, its columns.

        Unless `afresh`, a value that is new to an existing table is seen only if it names a row.
        """
        keyed, held = [], set()
        numeric = [
            phrase for phrase in phrases if re.search(r"(?i)\d|^(yes|no|true|false)$", phrase)
        ]
        sized: dict[ColumnType, list[str]] = {}
        for column in self._scope.columns:
            cells = self._compiler.cells(column)
            if cells.key is not None and cells.type.family is not Family.LIST:
                keyed.append(column)
                likely = [p for p in numeric if cells.type.has_size and cells.type.equal(p)]
            elif cells.is_native and not self.is_wordy(column):
                if cells.type not in sized:
                    sized[cells.type] = [p for p in numeric if same_size(p, cells, Match.LOOSE)]
                likely = sized[cells.type]
            elif not self.is_wordy(column):
                likely = numeric
            elif afresh or column == self._compiler.profile.subject or not self.kept(column):
                likely = self._held_as_typed(column, phrases)
            else:
                likely = self._kept_among(column, phrases)
            origin = self._compiler.profile.origins.get(column)
            if (cells.key is None and cells.type.has_words) or (origin and origin.by_id):
                likely = [*likely, *numeric]
            held |= {(column, phrase) for phrase in likely if self.holds(column, phrase)}
        held |= self._keys_held(keyed, phrases)
        holders: dict[str, list[str]] = {}
        for column, phrase in sorted(held, key=lambda pair: self._scope.columns.index(pair[0])):
            holders.setdefault(phrase, []).append(column)
        return holders

    def spellings(self, column: str, value: str) -> list[str]:
        """The texts and list items that differ from `value` in case and accents at most."""
        if (near := self.kept(column)) is not None:
            return near.folded(value)
        usual = _usual_cases(value)
        if self._texts(column, Condition(column, Operator.IS, usual, Match.WRITTEN)):
            return list(usual)
        pattern = _escaped(value.lower())
        return self._like(column, pattern, _escaped(fold(value)))

    def words(self, columns: Sequence[str]) -> WordIndex:
        """Of those columns that hold words, and not too many values to keep.

        It is made of the scope's own rows, so that no other row sways how a question is read.
        """
        compiler, scope, fetch = self._compiler, self._scope, self._fetch
        wordy = tuple(column for column in columns if self.is_wordy(column))
        if scope.conditions and fetch(Shape(Job.COUNT, ()), (), {})[0][0] <= _INDEXED_AFRESH:
            return self._indexed(wordy)
        tables = [compiler.sources.home(column)[0] for column in wordy]
        return self._memory.of(
            self._transaction,
            ("words", compiler.table.name, wordy, scope.conditions),
            (compiler.table, *(compiler.cells(column).version for column in wordy)),
            lambda transaction: self._anew(transaction)._indexed(wordy),
            ages=not all(table.is_loaded for table in (compiler.table, *tables)),
            may_lag=any(table.size is None or table.size > _READ_AT_ONCE for table in tables),
            is_passing=bool(scope.conditions),
        )

    def words_like(self, column: str, text: str) -> WordIndex:
        """For a column that `words` leaves out: the values that the database finds alike."""
        longest = max(re.findall(r"[^\W_]+", fold(text)), key=len, default="")
        if not self.is_wordy(column) or len(longest) < 3:
            return WordIndex({})
        kind, word = self._compiler.cells(column).type, longest.removesuffix("s")
        texts = (
            self._by_text_index(column, word)
            or self.nearest(column, text)
            or self._like(column, f"%{word}%", f"%{word}%")
        )
        is_whole = len(texts) < _MOST_ALIKE
        return WordIndex({column: {i: 0 for t in texts for i in kind.named_in(t) if is_whole}})

    def _by_text_index(self, column: str, word: str) -> list[str]:
        table, own = self._compiler.sources.home(column)
        if self._compiler.sources.path(column) or own not in table.text_indexes:
            return []
        values = {"k0": table.text_indexes[column].pattern(word), "limit": _MOST_ALIKE}
        return [
            text for (text,) in self._fetch(Shape(Job.TEXTS_INDEXED, (), (column,)), (), values)
        ]

    def _indexed(self, columns: Sequence[str]) -> WordIndex:
        values = {}
        for column in columns:
            kind, page = self._compiler.cells(column).type, {"limit": MOST_KEPT + 1}
            texts = self._fetch(Shape(Job.TEXTS, (), (column,)), (), page)
            if len(texts) <= MOST_KEPT:
                items = (item.strip() for (text,) in texts for item in kind.named_in(text))
                values[column] = {fold(item): item for item in sorted(items)}.values()
        return WordIndex(values)

    def is_wordy(self, column: str) -> bool:
        return self._compiler.cells(column).type.is_wordy

    def kept(self, column: str) -> NearValues | None:
        """None if the column has too many values."""
        compiler, (table, own) = self._compiler, self._compiler.sources.home(column)

        def read(transaction: Transaction) -> NearValues | None:
            statement = compiler.statement(Shape(Job.ALL_TEXTS, (), (column,)))
            texts = [text for (text,) in transaction.fetch(statement, {"limit": MOST_KEPT + 1})]
            return self._near(column, texts) if len(texts) <= MOST_KEPT else None

        return self._memory.of(
            self._transaction,
            ("values", table.name, own),
            compiler.cells(column).version,
            read,
            ages=not table.is_loaded,
            may_lag=table.size is None or table.size > _READ_AT_ONCE,
        )

    def _near(self, column: str, texts: Iterable[str]) -> NearValues:
        kind, texts = self._compiler.cells(column).type, list(texts)
        if kind.family is Family.LIST:
            texts = list(dict.fromkeys([*texts, *(i for text in texts for i in kind.items(text))]))
        return NearValues(text for text in texts if len(text) <= 10 * LONGEST)

    def _own_match(self, column: str) -> Match:
        """What confirms that very text: another spelling of it may be outside the scope."""
        is_list = self._compiler.cells(column).type.family is Family.LIST
        return Match.LOOSE if is_list else Match.WRITTEN

    def _kept_among(self, column: str, phrases: Collection[str]) -> list[str]:
        near = self.kept(column)
        return near.among(phrases) if near else []

    def _held_as_typed(self, column: str, phrases: Collection[str]) -> list[str]:
        listed = list(dict.fromkeys(case for phrase in phrases for case in _usual_cases(phrase)))
        found = set(self._kept_among(column, phrases))
        if listed:
            texts = self._texts(
                column, Condition(column, Operator.IS, _padded(listed), Match.WRITTEN)
            )
            keys = {fold(text) for text in texts}
            found |= {phrase for phrase in phrases if fold(phrase) in keys}
        return list(found)

    def _keys_held(self, columns: list[str], phrases: Collection[str]) -> set[tuple[str, str]]:
        by_key: dict[str, list[str]] = {}
        for phrase in phrases:
            by_key.setdefault(index_key(phrase), []).append(phrase)
        keys, held = list(by_key), set()
        for start in range(0, len(keys), KEYS_AT_ONCE):
            some = (keys[start : start + KEYS_AT_ONCE] + keys[:1] * KEYS_AT_ONCE)[:KEYS_AT_ONCE]
            values = {f"k{at}": key for at, key in enumerate(some)}
            for first in range(0, len(columns), COLUMNS_AT_ONCE):
                shape = Shape(Job.KEYS_HELD, (), tuple(columns[first : first + COLUMNS_AT_ONCE]))
                for at, key in self._fetch(shape, (), values):
                    held |= {(shape.columns[at], phrase) for phrase in by_key[key]}
        return held

    def _alike(self, column: str, text: str) -> NearValues:
        """The values that start or end as `text` does. One typo leaves one of the two whole."""
        key = loose(text)
        if not typos_allowed(key):
            return NearValues(())
        half = len(key) // 2
        cells = self._compiler.cells(column)
        if (
            cells.key is not None and cells.type.family is not Family.LIST
        ):  # whose index spares a scan
            whole, shape = fold(text), Shape(Job.TEXTS_BETWEEN, (), (column,))
            bounds = {"k0": whole[:half], "k1": f"{whole[:half]}zzz", "limit": _MOST_ALIKE}
            starts_alike = [found for (found,) in self._fetch(shape, (), bounds)]
            mended = Condition(
                column, Operator.IS, _padded([*_mendings(whole, half), f"the {whole}"])
            )
            return self._near(column, dict.fromkeys([*starts_alike, *self._texts(column, mended)]))
        starts, ends = f"{_escaped(key[:half])}%", f"%{_escaped(key[half + 1 :])}"
        return self._near(column, self._like(column, starts, ends))

    def _like(self, column: str, one: str, other: str) -> list[str]:
        values = {"k0": one, "k1": other, "limit": _MOST_ALIKE}
        return [text for (text,) in self._fetch(Shape(Job.TEXTS_LIKE, (), (column,)), (), values)]

    def _texts(self, column: str, condition: Condition) -> list[str]:
        shape = Shape(Job.TEXTS, (), (column,))
        return [text for (text,) in self._fetch(shape, [condition], {"limit": _MOST_ALIKE})]


def _mendings(text: str, places: int) -> Iterator[str]:
    """What `text` may be, if it has one typo in its first `places` letters."""
    for at in range(places + 1):
        head, tail = text[:at], text[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        for letter in f"{string.ascii_lowercase} -":
            yield from (head + letter + tail, head + letter + tail[1:])


def _padded(values: list[str]) -> tuple[str, ...]:
    """To one of a few lengths, so that many look-ups share a statement."""
    return (*values, *values[:1] * (2 ** len(values).bit_length() - len(values)))


def _usual_cases(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([text, text.lower(), text.upper(), text.title()]))


def _escaped(text: str) -> str:
    return re.sub(r"[%_^]", r"^\g<0>", text)
