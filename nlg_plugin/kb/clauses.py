"""Turns a condition into a clause: the shape of its SQL, and apart from that its values."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from enum import IntEnum, auto
from typing import Any, NamedTuple

import sqlalchemy as sa

from nlg_plugin.english.folding import index_key
from nlg_plugin.english.numbers import PLAIN_NUMBER
from nlg_plugin.kb.cells import Cells
from nlg_plugin.profile.types import NOT_KNOWN, Bound, Family, Spelling
from nlg_plugin.query.query import Condition, Incomparable, Match, Operator

_PLAIN = re.compile(PLAIN_NUMBER)
_MOST_PLACES = 9


class Form(IntEnum):
    KEY = auto()
    WRITTEN = auto()
    SPELT = auto()  # one of the spellings that a column with no key has
    ITEM = auto()
    SIZE = auto()
    SPAN = auto()
    BELOW = auto()
    AT_MOST = auto()
    ABOVE = auto()
    AT_LEAST = auto()


SIZED = {Form.SIZE, Form.SPAN, Form.BELOW, Form.AT_MOST, Form.ABOVE, Form.AT_LEAST}
_COMPARE = {Form.BELOW: operator.lt, Form.AT_MOST: operator.le}
_COMPARE |= {Form.ABOVE: operator.gt, Form.AT_LEAST: operator.ge}


class Test(NamedTuple):
    """One comparison, which takes `width` parameters."""

    form: Form
    width: int
    is_local: bool = False


class Clause(NamedTuple):
    """Any of its tests must hold; or, if it is negated, none. Its `alternative` will do as well."""

    column: str
    tests: tuple[Test, ...]
    is_negated: bool = False
    alternative: "Clause | None" = None

    @property
    def parts(self) -> tuple["Clause", ...]:
        return (self, self.alternative) if self.alternative else (self,)


Spell = Callable[[str, str], list[str]]
"""The texts in a column that are a value, without regard to case and accents."""


def clauses_of(condition: Condition, cells: Cells, spell: Spell, values: list[Any]) -> list[Clause]:
    """Adds the clauses' parameters to `values`."""
    column, kind = condition.column, cells.type
    if condition.operator in (Operator.IS, Operator.NOT):
        tests = tuple(_equality(condition, cells, spell, values))
        return [Clause(column, tests, condition.operator is Operator.NOT)]
    if not kind.is_comparable:
        raise Incomparable(column, kind.remedy())
    clauses = []
    for value in condition.values:
        if (bound := kind.bound(value)) is None:
            raise Incomparable(column, f"the value is not a {kind.family} like its cells", value)
        form, size = Form[condition.operator.name], bound.low
        if bound.high is not None and form in (Form.AT_MOST, Form.ABOVE):
            # After a day is from the start of the next.
            form, size = Form.BELOW if form is Form.AT_MOST else Form.AT_LEAST, bound.high
        values.append(cells.operand(size, local=bound.is_local))
        clauses.append(Clause(column, (Test(form, 1, bound.is_local),)))
    return clauses


def _equality(
    condition: Condition, cells: Cells, spell: Spell, values: list[Any]
) -> Iterator[Test]:
    kind, match = cells.type, condition.match
    texts: list[str] = []
    points: dict[bool, list[object]] = {}
    for value in condition.values:
        bound = same_size(value, cells, match) if kind.has_size else None
        if bound is None:
            texts += [] if cells.is_native else [value]
        elif cells.spelling is Spelling.PLAIN:  # as text, so that an index can serve
            texts += [value, *_plain_spellings(Decimal(bound.low))]
        elif bound.high is None:
            operand = cells.operand(bound.low, local=bound.is_local)
            points.setdefault(bound.is_local, []).append(operand)
        else:
            values += [
                cells.operand(size, local=bound.is_local) for size in (bound.low, bound.high)
            ]
            yield Test(Form.SPAN, 2, bound.is_local)
    for is_local, operands in points.items():
        values += operands
        yield Test(Form.SIZE, len(operands), is_local)

    is_list = kind.family is Family.LIST
    has_items = is_list and (match is Match.LOOSE or (match is Match.EXACT and kind.is_declared))
    if match is not Match.WRITTEN and kind.is_wordy and (has_items or cells.key is None):
        # Even an exact value may be stored with spaces around it.
        spelt = ((text, other) for text in texts for other in spell(condition.column, text))
        others = [other for text, other in spelt if match is Match.LOOSE or other.strip() == text]
        texts = list(dict.fromkeys([*texts, *others]))
    if texts := cells.as_written(texts):
        keys = [] if cells.key is None else [index_key(text) for text in texts]
        values += keys if keys and match is Match.LOOSE else [*texts, *keys]
        if keys and match is Match.LOOSE:
            yield Test(Form.KEY, len(keys))
        else:
            yield Test(Form.SPELT if match is Match.LOOSE else Form.WRITTEN, len(texts) + len(keys))
    for text in texts if has_items else ():
        values.append(f"|{text.replace(' ', '')}|")
        yield Test(Form.ITEM, 1)


def same_size(value: str, cells: Cells, match: Match) -> Bound | None:
    """The sizes that equal `value`. A native column holds no value that has none."""
    kind = cells.type
    if not cells.is_native:
        return None if match is Match.WRITTEN else kind.equal(value)
    if kind.family is Family.NUMBER and (kind.is_code or match is Match.WRITTEN):
        return Bound(Decimal(value)) if _PLAIN.fullmatch(value) else None
    return kind.equal(value)


def _plain_spellings(size: Decimal) -> list[str]:
    whole, _, fraction = f"{size:f}".partition(".")
    fraction = fraction.rstrip("0")
    padded = (fraction.ljust(places, "0") for places in range(_MOST_PLACES + 1))
    return [f"{whole}.{digits}".removesuffix(".") for digits in padded]


def clause_sql(clause: Clause, cells: Cells, parameters: Iterator[Any]) -> sa.ColumnElement[bool]:
    tests = (_test_sql(t, cells, [next(parameters) for _ in range(t.width)]) for t in clause.tests)
    holds = sa.or_(sa.false(), *tests)
    if not clause.is_negated:
        return sa.and_(holds, *cells.not_unknown)
    # A test of a size is NULL for a cell that has none, and NOT would leave it so.
    is_known: sa.ColumnElement[bool] = cells.shown.is_not(None)
    if cells.type.has_size:
        is_known = sa.func.lower(cells.shown).not_in(NOT_KNOWN)
    return sa.and_(is_known, sa.case((holds, 1), else_=0) == 0)


def _test_sql(test: Test, cells: Cells, operands: Sequence[Any]) -> sa.ColumnElement[bool]:
    if test.form is Form.ITEM:
        return sa.func.replace(cells.items, operands[0], "") != cells.items
    if test.form not in SIZED:
        if test.form is Form.SPELT:
            return cells.written.in_(operands)
        if cells.key is None:
            return cells.written.in_(operands) & cells.exactly.in_(operands)
        if test.form is Form.KEY:
            return cells.key.in_(operands)
        half = len(operands) // 2
        return cells.written.in_(operands[:half]) & cells.key.in_(operands[half:])
    size = cells.size(local=test.is_local)
    if test.form is Form.SIZE:
        return size.in_(operands)
    if test.form is Form.SPAN:
        return sa.and_(size >= operands[0], size < operands[1])
    return sa.and_(_COMPARE[test.form](size, operands[0]), cells.has_order)
