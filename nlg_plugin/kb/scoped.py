"""The one door to a table's rows. Whatever is asked, only what is in the scope can answer."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from nlg_plugin.kb.clauses import SIZED, Clause, clauses_of
from nlg_plugin.kb.compiler import Compiler, Job, Shape
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.list_items import by_item, in_order
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.sources import column_of, id_of
from nlg_plugin.kb.summing import Measure
from nlg_plugin.kb.value_search import ValueSearch
from nlg_plugin.profile.samples import SAMPLE_ROWS, Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import (
    TOTAL,
    Aggregate,
    Condition,
    Group,
    Incomparable,
    Match,
    Operator,
    Query,
    Result,
    Row,
    Totals,
)
from nlg_plugin.query.scope import Scope

_FEW = 200  # rows, among which the distinct ones are found without another statement
_ALL = 2**62


class OutOfScope(Exception):
    """A fault in our own code: nothing should ask for a column that it was not offered."""


class ScopedRows:
    def __init__(
        self, transaction: Transaction, memory: Memory, compiler: Compiler, scope: Scope
    ) -> None:
        self._transaction, self._memory, self._compiler = transaction, memory, compiler
        self.profile, self.scope = compiler.profile, scope
        self._readable = () if compiler.table.sql.primary_key else scope.columns

    @property
    def values(self) -> ValueSearch:
        """Finds which values the scope holds."""
        memory, compiler, scope = self._memory, self._compiler, self.scope

        def anew(transaction: Transaction) -> ValueSearch:
            return ScopedRows(transaction, memory, compiler, scope).values

        return ValueSearch(self._transaction, memory, compiler, self._fetch, scope, anew)

    def run(self, query: Query) -> Result:
        if query.counts:
            return Result((), self.count(query.conditions, query.focus))
        sort = query.sort
        if sort and (kind := self.profile.types[sort.column]).doubts:
            raise Incomparable(sort.column, kind.remedy())
        rows, total = self._distinct_page(query) if query.distinct else self._page(query)
        return Result([dict(zip(query.columns, row, strict=True)) for row in rows], total)

    def count(self, conditions: Sequence[Condition] = (), values_of: str | None = None) -> int:
        """The number of rows, or of a column's different values."""
        size = self._compiler.table.size
        if size is not None and not (conditions or values_of or self.scope.conditions):
            return size
        if values_of and self.profile.types[values_of].family is Family.LIST:
            return len(self.groups(Query(tuple(conditions), (values_of,))))
        if values_of:
            return self._totals(conditions, Measure(values_of)).rows
        return int(self._fetch(Shape(Job.COUNT, ()), conditions)[0][0])

    def totals(self, conditions: Sequence[Condition], column: str) -> Totals:
        return self._totals(conditions, self._measure(column, Aggregate.SUM))

    def groups(self, query: Query) -> list[Group]:
        """By `query.columns`, of which the first is the group's own. Its sort may be by that."""
        column, focus = query.columns[0], query.focus
        if (kind := self.profile.types[column]).family is not Family.LIST:
            return self._groups(query)
        if not self._is_in_one_cell(column, focus, query.aggregate):
            raise Incomparable(column, "its cells are lists; group by it only its own table's rows")
        cells = self._groups(replace(query, columns=(column,), sort=None, limit=_ALL, offset=0))
        items = in_order(by_item(cells, column, kind), query.sort, query.aggregate)
        return items[query.offset :][: query.limit]

    def _is_in_one_cell(self, column: str, focus: str | None, aggregate: Aggregate | None) -> bool:
        """Whether each thing that is counted or added has one cell of the column."""
        own, other = self.profile.path(column), self.profile.path(focus)
        origin = self.profile.origins.get(focus or "")
        counts_values = focus and not aggregate and not (origin and origin.identifies)
        down = (step for at, step in enumerate(other) if own[: at + 1] != other[: at + 1])
        up = (step for at, step in enumerate(own) if own[: at + 1] != other[: at + 1])
        is_one = all(step.is_up for step in up) and not any(step.is_up for step in down)
        return not focus or (is_one and not counts_values)

    def bearers(self, condition: Condition) -> int:
        """How many rows of the column's own table have its values, in the scope or not.

        It is only a quick sign of whether a look-up in the scope is worth making.
        """
        whole = self._whole_column(self._transaction, condition.column)
        return int(whole._fetch(Shape(Job.BEARERS, ()), [condition])[0][0])

    def _groups(self, query: Query) -> list[Group]:
        measure = self._measure(query.focus, query.aggregate)
        shape = Shape(Job.GROUPS, (), query.columns, query.sort, measure=measure)
        page, count = {"limit": query.limit, "offset": query.offset}, len(query.columns)
        return [
            Group(dict(zip(query.columns, row[:count], strict=True)), _totals_in(row[count:]))
            for row in self._fetch(shape, query.conditions, page)
        ]

    def _measure(self, column: str | None, aggregate: Aggregate | None) -> Measure:
        if column and aggregate and (fault := self.profile.types[column].cannot_be_added()):
            raise Incomparable(column, fault)
        return Measure(column, aggregate)

    def _totals(self, conditions: Sequence[Condition], measure: Measure) -> Totals:
        return _totals_in(self._fetch(Shape(Job.TOTALS, (), measure=measure), conditions)[0])

    def each(self, limit: int | None = None) -> Iterator[Row]:
        """Every row in the scope, read as it is used."""
        shape = Shape(Job.ROWS, (), self.scope.columns, None, self._readable)
        shape, values = self._bound(shape, (), {"limit": _ALL if limit is None else limit})
        select = self._compiler.select(shape).execution_options(yield_per=1000)
        for row in self._transaction.connection.execute(select, {"offset": 0, **values}):
            yield dict(zip(self.scope.columns, row, strict=True))

    def samples(self, *, are_private: bool) -> Samples:
        """They are kept, so the scope must be the same for every request."""
        compiler, scope, memory = self._compiler, self.scope, self._memory

        def read(transaction: Transaction) -> list[Row]:
            return ScopedRows(transaction, memory, compiler, scope).first_rows()

        key = (self.profile.name, *self.profile.origins), scope
        ages = not compiler.table.is_loaded
        rows = memory.of(self._transaction, ("first rows", key), compiler, read, ages=ages)
        return memory.of(
            self._transaction,
            ("samples", key),
            (compiler, rows, are_private),
            lambda _: Samples(rows, self.profile, are_private=are_private),
        )

    def first_rows(self) -> list[Row]:
        """Without the columns of which a row has many."""
        columns = tuple(c for c in self.scope.columns if c not in self.profile.many)
        query = Query(columns=columns, limit=SAMPLE_ROWS, totalled=False)
        return list(self.run(query).rows) if columns else []

    def _page(self, query: Query) -> tuple[Sequence[Any], int]:
        limit = _ALL if query.limit is None else query.limit
        rows = self._in_order(query, limit + 1, query.offset)
        is_at_the_end = len(rows) <= limit and (rows or not query.offset)
        if is_at_the_end or not query.totalled:
            return rows[:limit], query.offset + len(rows)
        if not self.profile.many:
            return rows[:limit], self.count(query.conditions)
        shape = Shape(Job.COUNT, (), query.columns, beside=query.beside)
        return rows[:limit], int(self._fetch(shape, query.conditions)[0][0])

    def _distinct_page(self, query: Query) -> tuple[Sequence[Any], int]:
        first = self._in_order(query, _FEW, 0)
        distinct = list(dict.fromkeys(map(tuple, first)))
        end = _ALL if query.limit is None else query.offset + query.limit
        rows: Sequence[Any] = distinct[query.offset : end]
        if len(first) < _FEW or (len(distinct) > end and not query.totalled):
            return rows, len(distinct)
        shape = Shape(Job.COUNT_DISTINCT_ROWS, (), query.columns, beside=query.beside)
        total = int(self._fetch(shape, query.conditions)[0][0])
        if len(distinct) < min(end, total):
            shape = Shape(
                Job.DISTINCT_ROWS, (), query.columns, query.sort, self._readable, query.beside
            )
            page = {"limit": end - query.offset, "offset": query.offset}
            rows = self._fetch(shape, query.conditions, page)
        return rows, total

    def _in_order(self, query: Query, limit: int, offset: int) -> Sequence[Any]:
        def fetch(job: Job, limit: int, offset: int) -> Sequence[Any]:
            shape = Shape(job, (), query.columns, query.sort, self._readable, query.beside)
            return self._fetch(shape, query.conditions, {"limit": limit, "offset": offset})

        if not query.sort:
            return fetch(Job.ROWS, limit, offset)
        ranked = fetch(Job.RANKED, limit, offset)
        if len(ranked) == limit:
            return ranked
        passed = len(fetch(Job.RANKED, offset, 0)) if offset and not ranked else offset
        return [*ranked, *fetch(Job.UNRANKED, limit - len(ranked), offset - passed)]

    def _fetch(
        self, shape: Shape, conditions: Sequence[Condition], more: dict[str, Any] | None = None
    ) -> Sequence[Any]:
        shape, values = self._bound(shape, conditions, more or {})
        return self._transaction.fetch(self._compiler.statement(shape), values)

    def _bound(
        self, shape: Shape, conditions: Sequence[Condition], more: dict[str, Any]
    ) -> tuple[Shape, dict[str, Any]]:
        """Every statement passes here, and gains the scope's conditions."""
        asked = {*map(column_of, shape.columns), *(condition.column for condition in conditions)}
        sized = (
            {shape.sort.column}
            if shape.sort and (shape.sort.column != TOTAL or not shape.measure)
            else set()
        )
        measured = {shape.measure.column} if shape.measure and shape.measure.column else set()
        asked |= sized | measured
        if not asked <= self.scope.readable:
            raise OutOfScope(sorted(asked - self.scope.readable))
        clauses: list[Clause] = []
        operands: list[Any] = []
        for condition in dict.fromkeys([*self.scope.conditions, *conditions]):
            if self.profile.has_id(condition.column) and condition.values:
                clauses += self._by_name_or_id(condition, operands)
            else:
                clauses += self._clauses(condition, operands)
        values = {f"p{at}": operand for at, operand in enumerate(operands)}
        values |= more
        if self._compiler.may_need_sizes:
            tested = (part for clause in clauses for part in clause.parts)
            sized |= {c.column for c in tested for test in c.tests if test.form in SIZED}
            values |= self._sizes(sized | measured)
        return Shape(shape.job, tuple(clauses), *shape[2:]), values

    def _clauses(self, condition: Condition, operands: list[Any]) -> list[Clause]:
        cells = self._compiler.cells(condition.column)
        return clauses_of(condition, cells, self._spellings, operands)

    def _by_name_or_id(self, condition: Condition, operands: list[Any]) -> list[Clause]:
        """For a column said as a linked row's name. Code gives the id, and a user either."""
        column, operator, values, match, _ = condition
        is_binding = condition in self.scope.conditions
        names: tuple[str, ...]
        if match is Match.EXACT or (is_binding and operator not in (Operator.IS, Operator.NOT)):
            names, ids = (), values
        elif is_binding and operator is Operator.NOT:  # it keeps out all that it may mean
            has_words = self._compiler.cells(id_of(column)).type.is_wordy
            worded = (v for v in values if has_words or not self._may_be_id(column, v))
            names, ids = tuple(v for v in worded if self._spellings(column, v)), values
        elif match is Match.LOOSE:
            names = tuple(value for value in values if self._is_name(condition, value))
            ids = tuple(value for value in values if value not in names)
        else:
            names, ids = values, ()
        parts = (condition._replace(values=names), Condition(id_of(column), operator, ids, match))
        clauses = [c for part in parts if part.values for c in self._clauses(part, operands)]
        if operator is Operator.IS and names and ids:
            return [clauses[0]._replace(alternative=clauses[1])]
        return clauses

    def _may_be_id(self, column: str, value: str) -> bool:
        kind = self._compiler.cells(id_of(column)).type
        return kind.family is not Family.NUMBER or kind.has_words or kind.size(value) is not None

    def _is_name(self, condition: Condition, value: str) -> bool:
        """What may be either is a name if a row in the scope has it. No other row has a say."""
        column = condition.column
        if not self._may_be_id(column, value):
            return True
        if not (spellings := self._spellings(column, value)):
            return False
        settled = tuple(c for c in self.scope.conditions if c.match is not Match.LOOSE)
        if not settled:
            return True
        scope = Scope((column,), settled)
        search = ScopedRows(self._transaction, self._memory, self._compiler, scope).values
        return any(search.holds(column, text, Match.WRITTEN) for text in spellings)

    def _spellings(self, column: str, value: str) -> list[str]:
        return self._whole_column(self._transaction, column).values.spellings(column, value)

    def _whole_column(self, transaction: Transaction, column: str) -> "ScopedRows":
        """For writing a statement only. What it reads goes back into SQL, and into no reply."""
        return ScopedRows(transaction, self._memory, self._compiler, Scope((column,)))

    def _sizes(self, columns: Collection[str]) -> dict[str, str]:
        """Each text's size, for the columns in which the database cannot work it out."""
        sizes: dict[str, str] = {}
        for column in columns:
            if not self._compiler.cells(column).needs_sizes:
                continue

            def read(transaction: Transaction, column: str = column) -> dict[str, str]:
                return self._whole_column(transaction, column)._read_sizes(column)

            table, own = self._compiler.sources.home(column)
            if table.is_loaded:
                key, version = ("sizes", table.name, own), self._compiler.cells(column).version
                sizes |= self._memory.of(self._transaction, key, version, read)
            else:
                sizes |= read(self._transaction)
        return sizes

    def _read_sizes(self, column: str) -> dict[str, str]:
        cells, fetched = (
            self._compiler.cells(column),
            self._fetch(Shape(Job.ALL_TEXTS, (), (column,)), (), {"limit": _ALL}),
        )
        sizes = {}
        for local in {False, cells.type.is_zoned}:
            read = (
                (text.strip(" "), cells.type.size(text.strip(), local=local)) for (text,) in fetched
            )
            known = {text: str(size) for text, size in read if size is not None}
            sizes[cells.sizes_name(local=local)] = json.dumps(known)
        return sizes


def _totals_in(fields: Sequence[Any]) -> Totals:
    rows, sizes, *texts = fields
    return Totals(rows, sizes, *(Decimal(text or 0) for text in texts))
