"""Tells apart different things that share a name, such as two films called Dune."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nlg_plugin.english.folding import fold
from nlg_plugin.english.grammar import words_of
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.planning.found import Found, Merged
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import TOTAL, Group, Operator, Query, Row, Sort

_PLACES = {"country", "state", "region", "province", "county", "city", "town", "location"}
_MOST_MERGED = 200


@dataclass(frozen=True)
class Namesakes:
    """`options` are the values of the `column` that best tells them apart."""

    column: str
    options: list[str]


def namesakes(
    rows: Sequence[Row], subject: str, unsaid: Collection[str], samples: Samples
) -> Namesakes | None:
    """None when the rows are one thing's, as a film's cast is, or only `unsaid` columns differ."""
    usual = samples.many_valued(subject, rows[0][subject])
    identity = [c for c in rows[0] if c not in usual and c != subject]
    things = list({tuple(row[c] for c in identity): row for row in rows}.values())
    values = {c: list(dict.fromkeys(row[c] for row in things)) for c in identity if c not in unsaid}
    differing = [column for column, cells in values.items() if len([*filter(None, cells)]) > 1]

    def merit(column: str) -> tuple[object, ...]:
        cells = values[column]
        kind = samples.hints.fact(column, next(filter(None, cells))).kind
        is_place = bool(_PLACES & set(words_of(samples.hints.column_label(column))))
        is_words = kind is Kind.TEXT and max(len(cell or "") for cell in cells) <= 40
        dated = kind in (Kind.YEAR, Kind.DATE)
        return all(cells), dated, is_place, is_words, len(cells), -sum(len(c or "") for c in cells)

    if not differing:
        return None
    best = max(differing, key=merit)
    return Namesakes(best, [cell for cell in values[best] if cell])


def merged_namesakes(rows: ScopedRows, found: Found) -> tuple[Merged, ...]:
    """The different rows with one name whose linked rows a total or a list has run together."""
    query, profile, merged = found.query, rows.profile, []
    is_summary = bool(query.counts or query.aggregate)
    if not found.rows or query.offset or not (is_summary or query.focus in profile.many):
        return ()
    for condition in query.conditions:
        column = condition.column
        if condition.operator is not Operator.IS or not _names_others(column, query, profile):
            continue
        if rows.bearers(condition) < 2:
            continue
        naming = profile.hints.naming if column == profile.subject else ()
        columns = tuple(c for c in dict.fromkeys([column, *naming]) if c in rows.scope.readable)
        each = Query(
            query.conditions,
            columns,
            query.focus,
            sort=Sort(TOTAL, descending=True),
            limit=_MOST_MERGED,
            aggregate=query.aggregate,
        )
        by_name: dict[str, list[Group]] = {}
        for group in rows.groups(each):
            by_name.setdefault(fold(group.cells[column] or ""), []).append(group)
        merged += [Merged(column, groups) for groups in by_name.values() if len(groups) > 1]
    return tuple(merged)


def _names_others(column: str, query: Query, profile: Profile) -> bool:
    """Whether it names rows that the measured ones belong to, as a customer's name does orders."""
    if profile.types[column].family is not Family.TEXT:
        return False
    if not (origin := profile.origins.get(column)):
        return column == profile.subject and query.focus in profile.many
    return origin.identifies and not origin.is_tag and origin.path != profile.path(query.focus)
