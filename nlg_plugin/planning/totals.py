"""Says a sum, an average, a least or a greatest value, rounded as a person would."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from nlg_plugin.english.grammar import number_word, plural
from nlg_plugin.planning import no_answer, things
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.message import Message, line
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import fact_of
from nlg_plugin.query.query import Aggregate, Totals

_MEASURES = {Aggregate.SUM: "total", Aggregate.AVERAGE: "average"}
_MEASURES |= {Aggregate.MIN: "lowest", Aggregate.MAX: "highest"}
_FLOAT_ERROR = Decimal("1e-15")  # of each addition, as a share of the sum
_AVERAGE_DIGITS = 3


def message_for_totals(found: Found, totals: Totals, samples: Samples) -> Message:
    query, focus = found.query, found.query.focus
    assert focus and query.aggregate
    if not totals.sizes:
        return no_answer.empty_cell(samples.hints, focus, [])
    value = written(totals, focus, query.aggregate, samples)
    rows = noun(focus, samples)
    rows = f"{number_word(totals.sizes)} {plural(rows)}" if totals.sizes > 1 else rows
    whose = "your" if samples.profile.is_owned(focus) else "the"
    said = line(
        "aggregate",
        measure=measure(focus, query.aggregate, samples),
        things=f"{whose} {things.meeting(rows, found, focus, samples, totals.sizes)}",
        value=value,
    )
    unknown, column = totals.rows - totals.sizes, label(focus, samples)
    caveat = (line("left_out", count=number_word(unknown), column=column),) if unknown else ()
    return Message((said, *caveat), plan=(*query.sought, focus), values={"total": value})


def noun(column: str | None, samples: Samples) -> str:
    """For the rows that hold the column."""
    origin = samples.profile.origins.get(column or "")
    return origin.noun if origin else things.noun_for(None, samples)


def label(column: str, samples: Samples) -> str:
    return samples.profile.own_label(column, samples.hints.fact(column, "2").label)


def measure(column: str, aggregate: Aggregate, samples: Samples) -> str:
    """ "average price"."""
    own, word = label(column, samples), _MEASURES[aggregate]
    return own if own.split()[:1] == [word] == ["total"] else f"{word} {own}"


def written(totals: Totals, column: str, aggregate: Aggregate, samples: Samples) -> str:
    kind, hint = samples.profile.types[column], samples.hints.column(column)
    size = _without_noise(totals.of(aggregate), totals)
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


def _without_noise(size: Decimal, totals: Totals) -> Decimal:
    """The fewest decimals, from two, that adding up floats could have turned into `size`."""
    largest = max(abs(size), abs(totals.least), abs(totals.greatest))
    error = largest * _FLOAT_ERROR * (totals.sizes + 4)
    shorter = (round(size, places) for places in range(2, 15)) if abs(size) < 10**12 else ()
    return next((other for other in shorter if abs(other - size) <= error), size)
