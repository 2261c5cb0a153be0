"""Tells whether two readings of a question come to the same rows, so that the doubt is idle."""

from dataclasses import replace

from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.query.query import Incomparable, Query

_TELLING = 8  # columns


def first_rows(rows: ScopedRows, query: Query) -> tuple[object, ...]:
    """Up to the query's limit. One that cannot be run agrees with no other."""
    own = [column for column in rows.scope.columns if column not in rows.profile.many]
    columns = tuple(sorted(own, key=lambda column: column != rows.profile.subject)[:_TELLING])
    try:
        found = rows.run(replace(query, columns=columns or rows.scope.columns, totalled=False))
    except Incomparable:
        return (query,)  # the look-up will say so
    return tuple(tuple(row.values()) for row in found.rows)
