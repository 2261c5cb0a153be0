"""Links what the reader takes for values to the table's own. The best whole reading wins."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nlg_plugin.english.grammar import FUNCTION_WORDS, plural, singular, words_of
from nlg_plugin.english.word_index import Candidate, Fidelity, best_of
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.models.reader.beliefs import Beliefs
from nlg_plugin.models.reader.encoding import Span
from nlg_plugin.models.reader.marks import BOUNDS, VALUES, Mark
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Condition, Incomparable, Operator, Query
from nlg_plugin.reading.sizes import sized

_OPERATORS = {Mark.IS: Operator.IS, Mark.NOT: Operator.NOT, Mark.BELOW: Operator.BELOW}
_OPERATORS |= {Mark.AT_MOST: Operator.AT_MOST, Mark.ABOVE: Operator.ABOVE}
_OPERATORS |= {Mark.AT_LEAST: Operator.AT_LEAST}
MOST_VALUES = 300  # that part of a name may stand for

_LONGEST, _COLUMNS_TRIED, _BEAM = 14, 4, 12
_MAY_BE_VALUE = 0.08
# Scores are logarithms of odds.
_WHOLE, _GUESSED, _PIECE, _MISSING, _FINDS_ROWS = 2.0, -0.7, -1.0, -1.6, 2.0


class Piece(NamedTuple):
    """Words that are one value. Without `conditions`, the table lacks it.

    `wider` has the values of which the words are a part, where one is all of them.
    """

    span: Span
    column: str
    operator: Operator
    conditions: tuple[Condition, ...]
    sureness: float
    wider: Condition | None = None


class _Path(NamedTuple):
    score: float
    pieces: tuple[Piece, ...]


class Linker:
    def __init__(self, rows: ScopedRows, samples: Samples, is_word: Callable[[str], bool]) -> None:
        self._rows, self._samples, self._is_word = rows, samples, is_word
        self._values, self._profile = rows.values, rows.profile
        self.index = self._values.words(rows.scope.columns)

    def pieces(self, beliefs: Beliefs) -> list[Piece]:
        paths = self._paths(beliefs)
        close = [path for path in paths if path.score > paths[0].score - _FINDS_ROWS]
        for path in close:
            if not all(piece.conditions for piece in path.pieces):
                break
            for pieces in (path.pieces, *_widened(path.pieces)):
                if self._finds_rows(pieces):
                    return list(pieces)
        return list(paths[0].pieces)

    def _paths(self, beliefs: Beliefs) -> list[_Path]:
        """The likeliest ways to cut the question into values and other words, best first."""
        valued = beliefs.by_word(VALUES)
        as_any = valued.sum(1)
        as_none = np.log(np.clip(1 - as_any, 0.003, 1))
        ending: list[list[_Path]] = [[_Path(0.0, ())]]
        for end in range(1, len(beliefs.spans) + 1):
            paths = [_Path(p.score + as_none[end - 1], p.pieces) for p in ending[end - 1]]
            for start in range(max(0, end - _LONGEST), end):
                likely = as_any[start:end] > _MAY_BE_VALUE
                if likely.mean() < 0.4 or not (likely[0] or likely[-1]):
                    continue
                for score, piece in self._readings(beliefs, valued[start:end], start, end):
                    paths += (_Path(p.score + score, (*p.pieces, piece)) for p in ending[start])
            ending.append(heapq.nlargest(_BEAM, paths, key=lambda path: path.score))
        return ending[-1]

    def _readings(
        self, beliefs: Beliefs, valued: np.ndarray, start: int, end: int
    ) -> Iterator[tuple[float, Piece]]:
        """`valued` is `(words, columns)`, for these words alone."""
        span = beliefs.spans[start][0], beliefs.spans[end - 1][1]
        text, as_any = beliefs.text[slice(*span)], valued.sum(1)
        if not any(map(str.isalnum, text)):
            return
        marks = {mark: float(beliefs.by_word([mark])[start:end].sum()) for mark in VALUES}
        mark = max(marks, key=marks.__getitem__)
        near = {Mark.BELOW: Mark.AT_MOST, Mark.ABOVE: Mark.AT_LEAST}
        near |= {one: other for other, one in near.items()}
        of_mark = (marks[mark] + marks.get(near.get(mark, Mark.NONE), 0)) / sum(marks.values())
        shares = valued.sum(0)[1:] / valued.sum()
        as_value = float(np.log(np.clip(as_any, 0.05, 1)).sum()) + _PIECE
        for rank, at in enumerate(np.argsort(-shares, kind="stable")[:_COLUMNS_TRIED]):
            column, share = beliefs.columns[at + 1] or "", float(shares[at])
            piece = Piece(span, column, _OPERATORS[mark], (), of_mark)
            if rank == 0 and not FUNCTION_WORDS.issuperset(words_of(text) or ["0"]):
                yield as_value + _MISSING - _PIECE * 0.5, piece
            score = as_value + math.log(share + 0.02)
            is_sized = self._profile.types[column].has_size
            if is_sized and share > 0.05 and (found := self._sized(text, column, mark)):
                yield score + 1, piece._replace(conditions=found, sureness=min(of_mark, share))
            elif mark not in BOUNDS and (named := self._named(text, piece)):
                yield score + named[0], named[1]

    def _sized(self, text: str, column: str, mark: Mark) -> tuple[Condition, ...]:
        operator, subject = _OPERATORS[mark], self._profile.subject
        if self._profile.types[column].family is Family.YES_NO:
            return ()
        if found := sized(text, column, operator, self._rows, self._samples):
            return found
        if mark not in BOUNDS or subject not in self._rows.scope.columns:
            return ()
        # "cheaper than the Astor"
        if not (names := best_of(self._candidates(text, subject))):
            return ()
        row = Condition(subject, Operator.IS, tuple(one.value for one in names[:MOST_VALUES]))
        cells = self._rows.run(
            Query((row,), (column,), distinct=True, limit=2, totalled=False)
        ).rows
        cell = cells[0][column] if len(cells) == 1 else None
        return (Condition(column, operator, (cell,)),) if cell else ()

    def _named(self, text: str, piece: Piece) -> tuple[float, Piece] | None:
        column, operator = piece.column, piece.operator
        if not (found := self._candidates(text, column)):
            is_held = self._values.is_wordy(column) and self._values.holds(column, text)
            held = Condition(column, operator, (text,))
            return (_WHOLE, piece._replace(conditions=(held,))) if is_held else None
        if len(best := best_of(found)) > MOST_VALUES:
            return None

        def condition(some: Sequence[Candidate]) -> Condition:
            is_part = len(some) > 1 and some[-1].share < 1
            values = tuple(one.value for one in some)
            return Condition(column, operator, values, part=text if is_part else "")

        alike = [one for one in found if one.fidelity >= min(best[0].fidelity, Fidelity.FORM)]
        wider = condition(alike) if len(best) < len(alike) <= MOST_VALUES else None
        score = _WHOLE * best[0].share + _GUESSED * (best[0].fidelity is Fidelity.GUESS)
        return score, piece._replace(conditions=(condition(best),), wider=wider)

    def _candidates(self, text: str, column: str) -> list[Candidate]:
        hints = self._samples.hints
        nouns = {singular(word) for word in words_of(f"{hints.noun} {hints.column_label(column)}")}
        index = self.index if column in self.index else self._values.words_like(column, text)
        return index.candidates(column, text, self._is_word, {*nouns, *map(plural, nouns)})

    def _finds_rows(self, pieces: Sequence[Piece]) -> bool:
        if not (conditions := conditions_of(pieces)):
            return True
        query = Query(conditions, (conditions[0].column,), limit=1, totalled=False)
        try:
            return bool(self._rows.run(query).rows)
        except Incomparable:
            return True  # the look-up will say so


def _widened(pieces: tuple[Piece, ...]) -> Iterator[tuple[Piece, ...]]:
    for at, piece in enumerate(pieces):
        if piece.wider and piece.operator is Operator.IS:
            yield *pieces[:at], piece._replace(conditions=(piece.wider,)), *pieces[at + 1 :]


def conditions_of(pieces: Sequence[Piece]) -> tuple[Condition, ...]:
    """Values that are wanted in one column are alternatives."""
    merged: dict[object, Condition] = {}
    for one in itertools.chain.from_iterable(piece.conditions for piece in pieces):
        key = one[:2] if one.operator in (Operator.IS, Operator.NOT) else one
        if other := merged.get(key):
            values = tuple(dict.fromkeys([*other.values, *one.values]))
            part = f"{other.part} or {one.part}" if other.part and one.part else ""
            one = other._replace(values=values, part=part)
        merged[key] = one
    return tuple(merged.values())
