"""Says a sum, an average, a least or a greatest value, rounded as a person would."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from nlg_plugin.english.grammar import number_word
from nlg_plugin.planning import no_answer, summaries
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.message import Message, line
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import fact_of
from nlg_plugin.query.query import Aggregate, Totals

_MEASURES = {Aggregate.SUM: "total", Aggregate.AVERAGE: "average"}
_MEASURES |= {Aggregate.MIN: "lowest", Aggregate.MAX: "highest"}
_EXACT_DIGITS = 14  # which a float's sum still has right
_AVERAGE_DIGITS = 3


def message_for_totals(found: Found, totals: Totals, samples: Samples) -> Message:
    query, hints = found.query, samples.hints
    assert query.focus and query.aggregate
    if not totals.sizes:
        return no_answer.empty_cell(hints, query.focus, [])
    label = hints.fact(query.focus, "2").label
    measure = _MEASURES[query.aggregate]
    value = _written(totals.of(query.aggregate), query.focus, query.aggregate, samples)
    count = f"{number_word(totals.sizes)} " if totals.sizes > 1 else ""
    things = summaries.things(found, None, samples, totals.sizes)
    said = line(
        "aggregate",
        measure=label if label.split()[:1] == [measure] == ["total"] else f"{measure} {label}",
        things=f"{'your' if hints.owner else 'the'} {count}{things}",
        value=value,
    )
    unknown = totals.rows - totals.sizes
    caveat = (line("left_out", count=number_word(unknown), column=label),) if unknown else ()
    values = {"total": value}
    return Message((said, *caveat), plan=(*query.sought, query.focus), values=values)


def _written(size: Decimal, column: str, aggregate: Aggregate, samples: Samples) -> str:
    kind, hint = samples.profile.types[column], samples.hints.column(column)
    size = Decimal(f"{size:.{_EXACT_DIGITS}g}") if size != size.to_integral_value() else size
    if aggregate is Aggregate.AVERAGE:
        places = 2 if abs(size) >= 1 else _AVERAGE_DIGITS - 1 - size.adjusted()
        size = size.quantize(Decimal(10) ** -places, ROUND_HALF_UP) if abs(size) < 10**20 else size
    digits = f"{size.normalize():f}"
    if samples.hints.fact(column, "2").kind is not Kind.AMOUNT:  # the unit is in the cells, if any
        hint = replace(hint, unit=kind.unit or None)
    is_year = samples.profile.measures[column] == "year"
    style = "verbatim" if is_year else "money" if hint.format == "money" else "number"
    value = fact_of(column, digits, replace(hint, format=style, decimal=None, says=None)).value
    return value.translate(str.maketrans(".,", ",.")) if kind.decimal_comma else value
