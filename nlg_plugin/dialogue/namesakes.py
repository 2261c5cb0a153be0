"""Tells apart different things that share a name, such as two films called Dune."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nlg_plugin.english.grammar import words_of
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.query.query import Row

_PLACES = {"country", "state", "region", "province", "county", "city", "town", "location"}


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
