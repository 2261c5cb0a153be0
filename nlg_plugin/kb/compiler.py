"""Writes the statements of one table. Each is written once for its shape, without its values."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, auto
from functools import lru_cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.sql.visitors import replacement_traverse

from nlg_plugin.kb.cells import Cells
from nlg_plugin.kb.clauses import Clause, clause_sql
from nlg_plugin.kb.joins import Filter, Reach
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.sources import Sources
from nlg_plugin.kb.statement import Statement, parameter
from nlg_plugin.kb.summing import Measure, Summing
from nlg_plugin.profile.links import Path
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
    TOTALS = auto()  # the fields of `Totals`
    GROUPS = auto()  # for each, its columns and then the same
    ALL_TEXTS = auto()  # a column's different texts, untrimmed, in its own table
    TEXTS = auto()  # those in the rows that pass
    TEXTS_LIKE = auto()  # those whose folded form fits one of two patterns
    TEXTS_BETWEEN = auto()  # those whose key is in a range
    TEXTS_INDEXED = auto()  # those that the column's text index finds
    BEARERS = auto()  # how many rows of a column's own table pass a test of that column
    KEYS_HELD = auto()  # for each of the columns, which of some keys it holds


class Shape(NamedTuple):
    """`readable` are the columns that may order a table with no key. A hidden one must not.

    `beside` is as in a `Query`.
    """

    job: Job
    clauses: tuple[Clause, ...]
    columns: tuple[str, ...] = ()
    sort: Sort | None = None
    readable: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    measure: Measure | None = None


class Compiler:
    """Parameters are `p0`, `p1` and so on for the clauses; `limit` and `offset`; `k0` and so on.

    `linked` has the tables that the profile's links reach.
    """

    def __init__(
        self,
        table: Table,
        profile: Profile,
        dialect: sa.Dialect,
        linked: Mapping[str, Table] | None = None,
    ) -> None:
        self.table, self.profile, self._dialect = table, profile, dialect
        self.may_need_sizes = dialect.name != "sqlite"  # which works them out with our function
        self.statement = lru_cache(_MOST_STATEMENTS)(self._statement)
        self.sources = Sources(table, profile, linked or {}, dialect.name)
        self.cells = self.sources.cells

    def _statement(self, shape: Shape) -> Statement:
        return Statement(self.select(shape), self._dialect)

    def select(self, shape: Shape) -> Any:
        job, cells = shape.job, [self.cells(column) for column in shape.columns]
        if shape.measure:
            summing = Summing(self.sources, self.profile, shape.measure, self._dialect.name)
            reach = partial(self._reach, shape)
            if job is Job.TOTALS:
                return summing.totals(reach)
            return summing.groups(reach, shape.columns, shape.sort)
        if job is Job.BEARERS:
            [clause], operands = shape.clauses, (parameter(f"p{at}") for at in itertools.count())
            test = clause_sql(clause, self.cells(clause.column), operands)
            home = self.sources.joins.node(self.sources.path(clause.column))
            return sa.select(sa.func.count()).select_from(home.sql).where(test)
        if job is Job.KEYS_HELD:
            keys = [parameter(f"k{at}") for at in range(KEYS_AT_ONCE)]
            held = (
                self._reach(shape, [column], [column])
                .select(sa.literal_column(str(at)), c.folded)
                .where(c.folded.in_(keys), *c.not_unknown)
                for at, (column, c) in enumerate(zip(shape.columns, cells, strict=True))
            )
            return sa.union_all(*(one.distinct() for one in held))
        if job in (Job.ALL_TEXTS, Job.TEXTS, Job.TEXTS_LIKE, Job.TEXTS_BETWEEN, Job.TEXTS_INDEXED):
            return self._texts(shape, cells[0])
        wanted = [column for column in shape.columns if column not in shape.beside]
        rows = self._reach(shape, [*wanted, *([shape.sort.column] if shape.sort else [])], ())
        shown = [
            rows.sample(self.sources.path(column), c.shown).label(f"c{at}")
            for at, (column, c) in enumerate(zip(shape.columns, cells, strict=True))
        ]
        if job is Job.COUNT:
            return rows.select(sa.func.count())
        if job is Job.COUNT_DISTINCT_ROWS:
            return sa.select(sa.func.count()).select_from(rows.select(*shown).distinct().subquery())
        return self._page(shape, rows, shown)

    def _reach(self, shape: Shape, wanted: Iterable[str], required: Iterable[str]) -> Reach:
        parameters = (parameter(f"p{at}") for at in itertools.count())
        sources, filters, guards = self.sources, [], defaultdict(list)
        for clause in shape.clauses:
            cells = self.cells(clause.column)
            taken = list(itertools.islice(parameters, sum(test.width for test in clause.tests)))
            test = clause_sql(clause, cells, iter(taken))
            if other := clause.alternative:
                test = sa.or_(test, clause_sql(other, self.cells(other.column), parameters))
            if guard := self.profile.guards.get(clause.column):
                guards[guard.path].append(sources.joins.guarded(guard, test))
                continue
            opposite = clause._replace(is_negated=False)
            denied = clause_sql(opposite, cells, iter(taken)) if clause.is_negated else None
            filters.append(Filter(sources.path(clause.column), test, denied if taken else None))
        paths = ([sources.path(column) for column in some] for some in (wanted, required))
        return Reach(sources.joins, next(paths), next(paths), filters, guards)

    def _texts(self, shape: Shape, cells: Cells) -> Any:
        text = sa.cast(cells.written, sa.Text)
        if shape.job is Job.ALL_TEXTS:
            texts = sa.select(text)
        else:
            texts = self._reach(shape, shape.columns, shape.columns).select(text)
        texts = texts.where(cells.shown.is_not(None))
        if shape.job is Job.TEXTS_LIKE:
            patterns = (cells.folded.like(parameter(f"k{at}"), "^") for at in range(2))
            texts = texts.where(sa.or_(*patterns))
        elif shape.job is Job.TEXTS_BETWEEN:
            texts = texts.where(cells.folded.between(parameter("k0"), parameter("k1")))
        elif shape.job is Job.TEXTS_INDEXED:
            column = shape.columns[0]
            index = self.table.text_indexes[column]
            texts = texts.where(index.test(self.table.cell(column), parameter("k0")))
        return texts.distinct().limit(parameter("limit"))

    def _page(self, shape: Shape, reach: Reach, shown: list[Any]) -> Any:
        job, order = shape.job, list(self._order(shape, reach.joined))
        if job is Job.DISTINCT_ROWS:
            place = sa.func.row_number().over(order_by=order).label("place")
            first, *texts = reach.select(place, *shown).subquery().c
            rows = sa.select(*texts).group_by(*texts).order_by(sa.func.min(first))
        else:
            rows = reach.select(*shown).order_by(*order)
        if shape.sort and job in (Job.RANKED, Job.UNRANKED):
            has_order = self.cells(shape.sort.column).has_order
            rows = rows.where(has_order if job is Job.RANKED else ~has_order)
        page = rows.limit(parameter("limit")).offset(parameter("offset"))
        is_costly = (
            job is Job.RANKED and self._dialect.name != "sqlite" and not self.table.is_loaded
        )
        is_alone = reach.joined == {()} and not shape.beside
        return self._spelt_late(page, shown, shape) if is_costly and is_alone else page

    def _spelt_late(self, page: Any, shown: list[Any], shape: Shape) -> Any:
        """The same, but only the page's cells are turned into text, and not every sorted row's."""
        needed = {*shape.columns, *shape.readable, *([shape.sort.column] if shape.sort else [])}
        cells = [c for c in self.table.sql.c if c.primary_key or c.name in needed]
        inner = page.with_only_columns(*cells).subquery()

        def moved(element: Any, **_: Any) -> Any:
            return inner.c[element.name] if isinstance(element, sa.Column) else None

        def outer(expression: sa.ColumnElement[Any]) -> Any:
            return replacement_traverse(expression, {}, moved)

        return sa.select(*map(outer, shown)).order_by(*map(outer, self._order(shape, {()})))

    def _order(self, shape: Shape, joined: set[Path]) -> Iterator[Any]:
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
        for path in sorted(path for path in joined if not path or not path[-1].is_up):
            own = (c for c in shape.readable or shape.columns if self.sources.path(c) == path)
            node = self.sources.joins.node(path)
            yield from node.sql.primary_key or (self.cells(column).tiebreak for column in own)
