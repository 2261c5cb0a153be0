"""The FROM and WHERE of a statement over linked tables.

A link to many rows is joined only where those rows are wanted. Where it is only tested, it becomes
a subquery, so that it repeats no row.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from nlg_plugin.kb.cells import cell_text, declared_type
from nlg_plugin.kb.schema import Table
from nlg_plugin.profile.links import Path, Step
from nlg_plugin.profile.profile import Guard

Truth = sa.ColumnElement[bool]


class Filter(NamedTuple):
    """A test of the table at the end of `path`. A negated one also has what it is the denial of."""

    path: Path
    test: Truth
    denied: Truth | None = None


class Joins:
    """Each path has its own alias, so one table can be reached in several ways."""

    def __init__(self, root: Table, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        self._nodes: dict[tuple[Path, Path], Table] = {((), ()): root}

    def node(self, path: Path, to_owner: Path = ()) -> Table:
        if (path, to_owner) not in self._nodes:
            table = self._tables[(to_owner or path)[-1].end]
            self._nodes[path, to_owner] = replace(table, sql=table.sql.alias())
        return self._nodes[path, to_owner]

    def identity(self, path: Path) -> list[Any]:
        """What tells its rows apart."""
        node = self.node(path)
        keys = path[-1].link.keys if path and path[-1].is_up else ()
        texts = (cell_text(node, column) for column in node.columns)
        address = [node.sql.c[cell.name] for cell in self._stored(path).sql.c if cell.system]
        return [*node.sql.primary_key] or [*map(node.cell, keys)] or address or [*texts]

    def _stored(self, path: Path) -> Table:
        """Without an alias."""
        return self._tables[path[-1].end] if path else self.node(path)

    def guarded(self, guard: Guard, test: Truth) -> Truth:
        """A test of the owner's column, as one of the row that it owns."""
        for length in range(len(guard.to_owner), 0, -1):
            near, far = (self.node(guard.path, guard.to_owner[:n]) for n in (length - 1, length))
            test = _among(_pairs(guard.to_owner[length - 1], near, far), far.sql, [test])
        return test

    def pairs(self, path: Path) -> list[tuple[Any, Any]]:
        return _pairs(path[-1], self.node(path[:-1]), self.node(path))


class Reach:
    """The rows of the `wanted` paths that pass. A row is kept without those not `required`."""

    def __init__(
        self,
        joins: Joins,
        wanted: Collection[Path],
        required: Collection[Path],
        filters: Sequence[Filter],
        guards: Mapping[Path, list[Truth]],
    ) -> None:
        self._joins, self._guards = joins, guards
        self.joined = _with_prefixes([(), *wanted])
        self._direct: list[Truth] = []
        self._branches: dict[Path, list[Filter]] = defaultdict(list)
        self._required = _with_prefixes(required)
        for one in filters:
            downs = (p for p in _prefixes(one.path) if p not in self.joined and not p[-1].is_up)
            branch = next(downs, None)
            near = branch[:-1] if branch else one.path
            self.joined |= _with_prefixes([near])
            self._required |= _with_prefixes([near])
            if branch:
                self._branches[branch].append(one)
            else:
                self._direct.append(one.test)

    def select(self, *columns: Any) -> Any:
        tests = [*self._guards.get((), ()), *self._direct, *self._branch_tests()]
        tables = self._tables((), self.joined, self._required)
        return sa.select(*columns).select_from(tables).where(*tests)

    def sample(self, path: Path, text: Any) -> Any:
        """The cell of a table that is only tested, from one of its rows that pass."""
        for branch, filters in self._branches.items():
            if path not in self.joined and path[: len(branch)] == branch:
                held = [one for one in filters if one.denied is None]
                return self._linked(branch, held, sa.func.min(text)).scalar_subquery()
        return text

    def repeats(self, path: Path) -> bool:
        """Whether a row at the end of `path` may come more than once."""
        return any(other[-1].is_up == (other == path[: len(other)]) for other in self.joined - {()})

    def _branch_tests(self) -> Iterator[Truth]:
        for branch, filters in self._branches.items():
            if held := [one for one in filters if one.denied is None]:
                yield _among(self._joins.pairs(branch), *self._below(branch, held))
            # "Playlists without Rock" have no such track, and not merely some other one.
            for path, _, denied in filters:
                if denied is not None:
                    yield ~self._linked(branch, [Filter(path, denied)], sa.null()).exists()

    def _linked(self, branch: Path, filters: Sequence[Filter], column: Any) -> Any:
        tables, tests = self._below(branch, filters)
        same = (near == far for near, far in self._joins.pairs(branch))
        outer = self._joins.node(branch[:-1]).sql
        return sa.select(column).select_from(tables).where(*same, *tests).correlate(outer)

    def _below(self, branch: Path, filters: Sequence[Filter]) -> tuple[Any, list[Truth]]:
        paths = _with_prefixes([one.path for one in filters])
        tests = [*self._guards.get(branch, ()), *(one.test for one in filters)]
        return self._tables(branch, paths, paths), tests

    def _tables(self, top: Path, paths: set[Path], required: set[Path]) -> Any:
        tables: Any = self._joins.node(top).sql
        for path in sorted(path for path in paths if len(path) > len(top)):
            same = (near == far for near, far in self._joins.pairs(path))
            on = sa.and_(*same, *self._guards.get(path, ()))
            tables = tables.join(self._joins.node(path).sql, on, isouter=path not in required)
        return tables


def _prefixes(path: Path) -> Iterator[Path]:
    return (path[:length] for length in range(len(path) + 1))


def _with_prefixes(paths: Collection[Path]) -> set[Path]:
    return {prefix for path in paths for prefix in _prefixes(path)}


def _among(pairs: Sequence[tuple[Any, Any]], tables: Any, tests: Sequence[Truth]) -> Truth:
    near, far = zip(*pairs, strict=True)
    keys = sa.select(*far).select_from(tables).where(*tests).correlate(None)
    left: sa.ColumnElement[Any] = sa.tuple_(*near) if len(near) > 1 else near[0]
    return left.in_(keys)


def _pairs(step: Step, near: Table, far: Table) -> list[tuple[Any, Any]]:
    """What must be equal in two linked rows."""
    own, other = step.link.columns, step.link.keys
    columns = zip(*((own, other) if step.is_up else (other, own)), strict=True)
    return [pair for one, two in columns for pair in _same(near, one, far, two)]


def _same(near: Table, one: str, far: Table, other: str) -> list[tuple[Any, Any]]:
    cells = near.cell(one), far.cell(other)
    if not (near.is_loaded or far.is_loaded):
        kinds = {_kind(declared_type(cell)) for cell in cells}
        return [cells] if len(kinds) == 1 else [(cell_text(near, one), cell_text(far, other))]
    sizes = near.beside("size", one), far.beside("size", other)
    if (
        sizes[0] is not None
        and sizes[1] is not None
        and _is_float(near, one) != _is_float(far, other)
    ):
        return [sizes]  # a column of ids with gaps is often saved as 1.0, 2.0
    keys = near.beside("key", one), far.beside("key", other)
    texts = cell_text(near, one), cell_text(far, other)
    return [texts] if keys[0] is None or keys[1] is None else [keys, texts]


def _is_float(table: Table, column: str) -> bool:
    assert table.layout
    return not table.layout[table.columns.index(column)].type.is_code


def _kind(declared: Any) -> type:
    """Types of one kind can be compared as they are, so that an index serves."""
    if isinstance(declared, sa.Integer | sa.Numeric | sa.types.NullType):
        return sa.Numeric
    return sa.String if isinstance(declared, sa.String) else type(declared)
