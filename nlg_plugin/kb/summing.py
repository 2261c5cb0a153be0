"""The statements that count and add up, in all or by group. No join makes a row count twice."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from nlg_plugin.kb.joins import Reach
from nlg_plugin.kb.schema import SIZE
from nlg_plugin.kb.sources import Sources
from nlg_plugin.kb.statement import parameter
from nlg_plugin.profile.profile import Profile
from nlg_plugin.query.query import TOTAL, Aggregate, Sort

_PLACES = 9  # beyond which two sums of floats differ only by noise

Reacher = Callable[[Sequence[str], Sequence[str]], Reach]
"""Takes the columns that are wanted, and those whose rows must be there."""


class Measure(NamedTuple):
    """With no aggregate it counts: rows, or else the column's different values."""

    column: str | None
    aggregate: Aggregate | None = None


class Summing:
    def __init__(self, sources: Sources, profile: Profile, measure: Measure, dialect: str) -> None:
        self._sources, self._profile, self._dialect = sources, profile, dialect
        self._column, self._aggregate = measure
        self._measured = [self._column] if self._column else []

    def totals(self, reach: Reacher) -> Any:
        items = self._items(reach(self._measured, self._measured), []).c
        return sa.select(*_totals(items.thing, items.size))

    def groups(self, reach: Reacher, columns: Sequence[str], sort: Sort | None) -> Any:
        """The first of `columns` makes the groups. The others are the rest of a group's name."""
        cells = [self._sources.cells(column) for column in columns]
        keys = [key.label(f"g{at}") for at, key in enumerate(self._group_keys(columns[0]))]
        shown = [column.shown.label(f"c{at}") for at, column in enumerate(cells)]
        place = sa.case((cells[0].has_order, cells[0].order)).label("place")
        rows = reach([*columns, *self._measured], columns[:1])
        items = self._items(rows, keys, [*shown, place], cells[0].shown.is_not(None)).c
        names = [sa.func.min(items[text.name]) for text in shown]
        by_place = sa.func.min(items.place)
        total = self._total(items) if sort and sort.column == TOTAL else by_place
        return (
            sa.select(*names, *_totals(items.thing, items.size))
            .group_by(*(items[key.name] for key in keys))
            .having(sa.func.count(items.size) > 0 if self._aggregate else sa.true())
            .order_by(total.desc() if sort and sort.descending else total, by_place, *names)
            .limit(parameter("limit"))
            .offset(parameter("offset"))
        )

    def _items(self, rows: Reach, keys: list[Any], more: Sequence[Any] = (), *tests: Any) -> Any:
        """Each thing once for each group. `thing` is NULL for a group that has none."""
        path = self._sources.path(self._column or "")
        size: Any = sa.cast(sa.null(), sa.Integer)
        origin = self._profile.origins.get(self._column or "")
        identity = self._sources.joins.identity(path)
        link = self._sources.joins.pairs(path)[0][1] if path else sa.literal_column("1")
        thing, is_repeated = sa.case((link.is_not(None), 1)), rows.repeats(path)
        if self._column and self._aggregate:
            cells = self._sources.cells(self._column)
            size = sa.case((cells.has_order, cells.size(local=False)))
            size = size if self._dialect == "sqlite" else sa.cast(size, SIZE)
        elif self._column and not (origin and origin.identifies):
            cells = self._sources.cells(self._column)
            thing, identity, is_repeated = (
                sa.case((cells.shown.is_not(None), 1)),
                [cells.folded],
                True,
            )
        columns = [*keys, thing.label("thing"), size.label("size")]
        if not is_repeated:
            return rows.select(*columns, *more).where(*tests).subquery()
        own = (key.label(f"i{at}") for at, key in enumerate(identity))
        flat = rows.select(*columns, *own, *more).where(*tests).subquery().c
        same = [column for column in flat if column.name not in {text.name for text in more}]
        texts = (sa.func.min(flat[text.name]).label(text.name) for text in more)
        return sa.select(*same, *texts).group_by(*same).subquery()

    def _group_keys(self, column: str) -> list[Any]:
        """Two customers with one name are two groups. Two spellings of one country are one."""
        origin, path = self._profile.origins.get(column), self._sources.path(column)
        names_root = column == self._profile.subject and self._profile.path(self._column)
        if (origin.identifies and not origin.is_tag) if origin else names_root:
            return self._sources.joins.identity(path)
        return [self._sources.cells(column).folded]

    def _total(self, items: Any) -> Any:
        if not self._aggregate:
            return sa.func.count(items.thing)
        name = "avg" if self._aggregate is Aggregate.AVERAGE else self._aggregate.value
        total = getattr(sa.func, name)(items.size)
        return sa.func.round(total, _PLACES) if self._dialect == "sqlite" else total


def _totals(thing: Any, size: Any) -> list[Any]:
    sizes = (aggregate(size) for aggregate in (sa.func.sum, sa.func.min, sa.func.max))
    return [sa.func.count(thing), sa.func.count(size), *(sa.cast(s, sa.Text) for s in sizes)]
