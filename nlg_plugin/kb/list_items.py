"""Groups by each item of a list cell, which SQL knows only as a whole."""

from collections.abc import Iterable

from nlg_plugin.english.folding import fold
from nlg_plugin.profile.types import ColumnType
from nlg_plugin.query.query import TOTAL, Aggregate, Group, Sort, Totals


def by_item(groups: Iterable[Group], column: str, kind: ColumnType) -> list[Group]:
    """From the groups of whole cells, in the order of the items. A row counts under each."""
    merged: dict[str, Group] = {}
    for cells, totals in groups:
        for key, item in {fold(item): item for item in kind.items(cells[column] or "")}.items():
            if earlier := merged.get(key):
                merged[key] = Group(earlier.cells, _added(earlier.totals, totals))
            else:
                merged[key] = Group({column: item}, totals)
    return [merged[key] for key in sorted(merged)]


def in_order(groups: list[Group], sort: Sort | None, aggregate: Aggregate | None) -> list[Group]:
    """`groups` are in the order of their items, which also breaks a tie."""
    if sort and sort.column == TOTAL:
        return sorted(
            groups, key=lambda one: round(one.totals.of(aggregate), 9), reverse=sort.descending
        )
    return groups[::-1] if sort and sort.descending else groups


def _added(one: Totals, other: Totals) -> Totals:
    return Totals(
        one.rows + other.rows,
        one.sizes + other.sizes,
        one.sum + other.sum,
        min(one.least, other.least),
        max(one.greatest, other.greatest),
    )
