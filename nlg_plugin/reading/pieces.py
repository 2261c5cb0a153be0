"""The values in a question, and the choice between ways to cut it into them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.models.reader.encoding import Span
from nlg_plugin.query.query import Condition, Operator, Query
from nlg_plugin.reading.agreement import first_rows

_FINDS_ROWS = 2.0  # a logarithm of odds, as a cut's score is
_COMPARED = 30  # rows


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
    is_whole: bool = True  # the words are all of the value


class Linked(NamedTuple):
    pieces: Sequence[Piece]
    sureness: float
    negators: Sequence[Span] = ()


class Cut(NamedTuple):
    score: float
    pieces: tuple[Piece, ...]


_Odds = tuple[float, tuple[Piece, ...]]


def likeliest(
    cuts: Sequence[Cut], rows: ScopedRows, *, must_find: bool
) -> tuple[tuple[Piece, ...], float] | None:
    """Of cuts of the same words, with its lead. Those that find the same rows are no rivals."""
    if len(cuts) == 1 and not (must_find or any(piece.wider for piece in cuts[0].pieces)):
        return cuts[0].pieces, 1.0
    alike: dict[object, list[_Odds]] = defaultdict(list)
    finding_none: list[_Odds] = []
    for score, pieces in cuts:
        odds = math.exp(score - cuts[0].score)
        for tried in (pieces, *_widened(pieces)):
            if found := first_rows(rows, Query(conditions_of(tried), limit=_COMPARED)):
                alike[found].append((odds * math.exp(_FINDS_ROWS), tried))
                break
        else:
            if not must_find:
                finding_none.append((odds, pieces))
    totals = [(sum(odds for odds, _ in some), some[0][1]) for some in alike.values()]
    totals = _absorbed(totals, rows) + finding_none[:1]
    if not totals:
        return None
    best, chosen = max(totals, key=lambda pair: pair[0])
    return chosen, best / sum(odds for odds, _ in totals)


def _absorbed(readings: Sequence[_Odds], rows: ScopedRows) -> list[_Odds]:
    """A whole value takes the odds of a partial one among its rows: York, of the York Inn there."""
    kept: dict[tuple[Piece, ...], float] = {}
    for odds, pieces in sorted(readings, key=lambda reading: _parts(reading[1])):
        own = conditions_of(pieces)
        wholer = (other for other in kept if _parts(other) < _parts(pieces))
        holding = (o for o in wholer if rows.count([*own, *conditions_of(o)]) == rows.count(own))
        heir = next(holding, pieces)
        kept[heir] = kept.get(heir, 0) + odds
    return [(odds, pieces) for pieces, odds in kept.items()]


def _parts(pieces: Sequence[Piece]) -> int:
    return sum(not piece.is_whole for piece in pieces)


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
