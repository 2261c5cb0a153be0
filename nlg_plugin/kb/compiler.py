"""Writes the statements of one table. Each is written once for its shape, without its values."""

import itertools
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.sql.visitors import replacement_traverse

from nlg_plugin.kb.cells import Cells
from nlg_plugin.kb.clauses import Clause, clause_sql
from nlg_plugin.kb.schema import SIZE, Table
from nlg_plugin.kb.statement import Statement, parameter
from nlg_plugin.profile.profile import Profile
from nlg_plugin.query.query import Sort

KEYS_AT_ONCE, COLUMNS_AT_ONCE = 24, 32  # in one statement, within the limits of every database

_MOST_STATEMENTS = 2048


class Job(IntEnum):
    ROWS = auto()  # in the table's order
    RANKED = auto()  # those that have a place in the sort, which an index can give
    UNRANKED = auto()  # the others
    DISTINCT_ROWS = auto()
    COUNT = auto()
    COUNT_DISTINCT_ROWS = auto()
    COUNT_VALUES = auto()
    TOTALS = auto()  # the fields of `Totals`
    TEXTS = auto()  # a column's different texts, untrimmed
    TEXTS_LIKE = auto()  # those whose folded form fits one of two patterns
    TEXTS_BETWEEN = auto()  # those whose key is in a range
    KEYS_HELD = auto()  # for each of the columns, which of some keys it holds


class Shape(NamedTuple):
    """`readable` are the columns that may order a table with no key. A hidden one must not."""

    job: Job
    clauses: tuple[Clause, ...]
    columns: tuple[str, ...] = ()
    sort: Sort | None = None
    readable: tuple[str, ...] = ()


class Compiler:
    """Parameters are `p0`, `p1` and so on for the clauses; `limit` and `offset`; `k0` and so on."""

    def __init__(self, table: Table, profile: Profile, dialect: sa.Dialect) -> None:
        self.table, self.profile, self._dialect = table, profile, dialect
        self.may_need_sizes = dialect.name != "sqlite"  # which works them out with our function
        self.statement = lru_cache(_MOST_STATEMENTS)(self._statement)
        self.cells = lru_cache(None)(self._cells)

    def _cells(self, column: str) -> Cells:
        kind, unknown = self.profile.types[column], self.profile.hints.column(column).unknown
        return Cells(self.table, column, kind, unknown, self._dialect.name)

    def _statement(self, shape: Shape) -> Statement:
        return Statement(self.select(shape), self._dialect)

    def select(self, shape: Shape) -> Any:
        parameters = (parameter(f"p{at}") for at in itertools.count())
        tests = [clause_sql(c, self.cells(c.column), parameters) for c in shape.clauses]

        def select(*columns: Any) -> Any:
            return sa.select(*columns).select_from(self.table.sql).where(*tests)

        job, cells = shape.job, [self.cells(column) for column in shape.columns]
        shown = [column.shown.label(f"c{at}") for at, column in enumerate(cells)]
        if job is Job.COUNT:
            return select(sa.func.count())
        if job is Job.COUNT_DISTINCT_ROWS:
            return sa.select(sa.func.count()).select_from(select(*shown).distinct().subquery())
        if job is Job.COUNT_VALUES:
            return select(sa.func.count(cells[0].folded.distinct())).where(*cells[0].not_unknown)
        if job is Job.TOTALS:
            size: Any = sa.case((cells[0].has_order, cells[0].size(local=False)))
            size = size if self._dialect.name == "sqlite" else sa.cast(size, SIZE)
            sizes = (aggregate(size) for aggregate in (sa.func.sum, sa.func.min, sa.func.max))
            return select(
                sa.func.count(), sa.func.count(size), *(sa.cast(s, sa.Text) for s in sizes)
            )
        if job is Job.KEYS_HELD:
            keys = [parameter(f"k{at}") for at in range(KEYS_AT_ONCE)]
            held = (
                select(sa.literal_column(str(at)), c.folded).where(
                    c.folded.in_(keys), *c.not_unknown
                )
                for at, c in enumerate(cells)
            )
            return sa.union_all(*(one.distinct() for one in held))
        if job in (Job.TEXTS, Job.TEXTS_LIKE, Job.TEXTS_BETWEEN):
            texts = select(sa.cast(cells[0].written, sa.Text)).where(cells[0].shown.is_not(None))
            if job is Job.TEXTS_LIKE:
                patterns = (cells[0].folded.like(parameter(f"k{at}"), "^") for at in range(2))
                texts = texts.where(sa.or_(*patterns))
            elif job is Job.TEXTS_BETWEEN:
                texts = texts.where(cells[0].folded.between(parameter("k0"), parameter("k1")))
            return texts.distinct().limit(parameter("limit"))
        if job is Job.DISTINCT_ROWS:
            place = sa.func.row_number().over(order_by=list(self._order(shape))).label("place")
            first, *texts = select(place, *shown).subquery().c
            rows = sa.select(*texts).group_by(*texts).order_by(sa.func.min(first))
        else:
            rows = select(*shown).order_by(*self._order(shape))
        if shape.sort and job in (Job.RANKED, Job.UNRANKED):
            has_order = self.cells(shape.sort.column).has_order
            rows = rows.where(has_order if job is Job.RANKED else ~has_order)
        page = rows.limit(parameter("limit")).offset(parameter("offset"))
        is_costly = (
            job is Job.RANKED and self._dialect.name != "sqlite" and not self.table.is_loaded
        )
        return self._spelt_late(page, shown, shape) if is_costly else page

    def _spelt_late(self, page: Any, shown: list[Any], shape: Shape) -> Any:
        """The same, but only the page's cells are turned into text, and not every sorted row's."""
        needed = {*shape.columns, *shape.readable, *([shape.sort.column] if shape.sort else [])}
        cells = [c for c in self.table.sql.c if c.primary_key or c.name in needed]
        inner = page.with_only_columns(*cells).subquery()

        def moved(element: Any, **_: Any) -> Any:
            return inner.c[element.name] if isinstance(element, sa.Column) else None

        def outer(expression: sa.ColumnElement[Any]) -> Any:
            return replacement_traverse(expression, {}, moved)

        return sa.select(*map(outer, shown)).order_by(*map(outer, self._order(shape)))

    def _order(self, shape: Shape) -> Iterator[Any]:
        if sort := shape.sort:
            cells = self.cells(sort.column)
            order, is_unknown = cells.order, sa.case((cells.shown.is_(None), 1), else_=0)
            if shape.job is Job.DISTINCT_ROWS:
                order = sa.case((cells.has_order, order))
                yield sa.case((cells.has_order, 0), else_=1 + is_unknown)
            if shape.job is Job.UNRANKED:
                yield is_unknown
            else:
                yield order.desc() if sort.descending else order
        yield from self.table.sql.primary_key or (self.cells(c).tiebreak for c in shape.readable)
