"""Reads Duckling's times, amounts and ranges in the terms of the column that they are for."""

import re
from collections.abc import Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from nlg_plugin.dialogue.entities import Entity
from nlg_plugin.dialogue.texts import is_range
from nlg_plugin.english.dates import TICK, Moment, read_moment
from nlg_plugin.english.numbers import Quantity, read_number, unit_name
from nlg_plugin.english.periods import Period, moved
from nlg_plugin.profile.types import ColumnType, Family
from nlg_plugin.query.query import Operator

BARE = ("number", "ordinal")  # Duckling also finds these in "Apollo 13" and "the second one"

_CLOCK_GRAINS = {"second": 1, "minute": 60, "hour": 3600}
_CALENDAR_GRAINS = ("day", "week", "month", "quarter", "year")
_UNITS = {"kilometre": "km", "centimetre": "cm", "millimetre": "mm", "millilitre": "ml"}
_UNITS |= {"milligram": "mg", "kilogram": "kg", "foot": "ft", "inch": "inches"}
_UNITS |= {"celsius": "°C", "fahrenheit": "°F", "degree": "", "unknown": ""}
_UNITS |= {
    unit: f"{unit}s"
    for unit in "metre mile litre gram ounce pound second minute hour day week month year".split()
}
_SIGNS = {"inr": "₹", "jpy": "¥", "krw": "₩"}
_CURRENCY = re.compile(r"[$£€]|[A-Z]{3}|cent|dinar|dirham|riy?al")
# Duckling gives "under $20" and "at most $20" alike, and "under 2 hours" as "2 hours".
_COMPARING = {
    Operator.BELOW: "under|below|before|(?:less|lower|fewer|cheaper|shorter|smaller) than",
    Operator.ABOVE: "over|above|after|(?:more|higher|greater|longer|larger|bigger) than",
    Operator.AT_MOST: "at most|up to|within",
    Operator.AT_LEAST: "at least",
}
_THROUGH = re.compile(r"\b(until|till?|through|up to|by)\b(?!.*\bend\b)", re.IGNORECASE)


class Limit(NamedTuple):
    """A cell must stand so to the value. With `IS`, the rule's own operator applies."""

    operator: Operator
    value: str


class Target(NamedTuple):
    """The column. Its `hinted_unit` is for cells that show none."""

    kind: ColumnType
    hinted_unit: str = ""
    has_times: bool = True


class Unusable(Exception):
    """The value has no place among the column's. The text says why, and how to mend that."""


def is_measure(entity: Entity) -> bool:
    """Whether its bare value would say too little."""
    is_number = type(entity.value) in (int, float) and entity.details.get("type") == "value"
    return is_number or is_range(entity.value) or "grain" in entity.details


def limits_of(entity: Entity, target: Target) -> list[Limit]:
    """All of them must hold."""
    value = entity.value
    ends = [value.get("from"), value.get("to")] if is_range(value) else [value]
    is_time = any(isinstance(end, str) and "T" in end and read_moment(end) for end in ends)
    try:
        return _of_time(entity, target) if is_time else _of_amount(entity, target)
    except (ValueError, ArithmeticError) as error:
        raise Unusable("the value is out of range") from error


def _of_amount(entity: Entity, target: Target) -> list[Limit]:
    value, details = entity.value, entity.details
    if not is_range(value):
        lead = entity.lead.lower()
        led = (op for op, words in _COMPARING.items() if re.search(rf"\b({words}) +$", lead))
        return [Limit(next(led, Operator.IS), _amount(value, details, target))]
    limits = []
    for end, inclusive, strict in (
        ("from", Operator.AT_LEAST, Operator.ABOVE),
        ("to", Operator.AT_MOST, Operator.BELOW),
    ):
        if value.get(end) is not None:
            operator = strict if _says(entity, strict) else inclusive
            limits.append(Limit(operator, _amount(value[end], details.get(end), target)))
    return limits


def _says(entity: Entity, operator: Operator) -> bool:
    return bool(re.match(rf"(?:{_COMPARING[operator]})\b", entity.words.lower()))


def _amount(number: Any, details: Any, target: Target) -> str:
    kind = target.kind
    if isinstance(number, str):
        return number
    size = Decimal(str(number))
    if not size.is_finite() or abs(size.adjusted()) > 30:
        raise ValueError(number)
    given = details.get("unit") if isinstance(details, dict) else None
    given = given if isinstance(given, str) and kind.has_size else ""
    unit, own = _UNITS.get(given, given), kind.unit or unit_name(target.hinted_unit)
    if given == "cent":
        size, unit = size / 100, own if own in ("$", "€") else unit
    if not unit or (_CURRENCY.fullmatch(given) and not own and kind.family is Family.NUMBER):
        return _written(size, "", kind)
    if kind.family is Family.DURATION:
        return _written(size, unit, kind)
    if not own:
        raise Unusable("the value has a unit and the column has none; set its `unit`")
    name = own if _SIGNS.get(unit.lower()) == own else unit_name(unit)
    if (converted := Quantity(size, name).in_unit(own)) is None:
        raise Unusable(f"the value cannot be converted to its unit, {own}")
    text = _written(size, name if name in "$£€₹¥₩" else unit, kind)
    if kind.unit and read_number(text, decimal_comma=kind.decimal_comma):
        return text
    return _written(round(Decimal(converted), 6), own if own in "$£€" else "", kind)


def _written(size: Decimal, unit: str, kind: ColumnType) -> str:
    digits = f"{size:f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    digits = digits.replace(".", ",") if kind.decimal_comma else digits
    if len(unit) == 1 and not unit.isalpha():
        return unit + digits
    return f"{digits} {unit.removesuffix('s') if size == 1 and unit != 'inches' else unit}".strip()


def _of_time(entity: Entity, target: Target) -> list[Limit]:
    value, details, family = entity.value, entity.details, target.kind.family
    if not is_range(value):
        if not target.kind.has_size:  # such as a column of weekdays
            return [Limit(Operator.IS, entity.said)]
        moment = _moment(value)
        period = _grain_from(moment, details)
        if family is Family.TIME and details.get("grain") in _CLOCK_GRAINS:
            return [Limit(Operator.IS, _clock(period.start))]
        return _within(period, moment, target)
    if value.get("from") is not None and value.get("to") is not None:
        first, last = _moment(value["from"]), _moment(value["to"])
        if first.local >= last.local:
            raise Unusable("the range ends before it begins")
        return _within(Period(first.local, last.local), first, target)  # `to` is just past its end
    if value.get("from") is not None:
        end, operator = (
            "from",
            Operator.ABOVE if _says(entity, Operator.ABOVE) else Operator.AT_LEAST,
        )
    else:
        end, operator = "to", Operator.AT_MOST if _THROUGH.match(entity.words) else Operator.BELOW
    moment = _moment(value[end])
    period = _grain_from(moment, details.get(end))
    if period.end - period.start >= timedelta(days=1):
        return [Limit(operator, _whole(period, target))]
    if family is Family.TIME:
        return [Limit(operator, _clock(moment.local))]
    if not target.has_times:  # the day itself may then hold such a time
        inclusive = Operator.AT_LEAST if end == "from" else Operator.AT_MOST
        return [Limit(inclusive, _whole(_days_of(period), target))]
    return [Limit(operator, _instant(moment.local, moment, target))]


def _moment(value: Any) -> Moment:
    if not isinstance(value, str) or not (moment := read_moment(value)):
        raise Unusable("the value is not a time")
    return moment


def _grain_from(moment: Moment, details: Any) -> Period:
    grain, start = details.get("grain") if isinstance(details, Mapping) else None, moment.local
    if grain in _CALENDAR_GRAINS:
        return Period(start, moved(start, grain, 1))
    if isinstance(grain, str) and grain in _CLOCK_GRAINS:
        return Period(start, start + timedelta(seconds=_CLOCK_GRAINS[grain]))
    return Period(start, moment.end)


def _within(period: Period, written: Moment, target: Target) -> list[Limit]:
    (start, end), family, days = period, target.kind.family, _days_of(period)
    if family is Family.TIME and period != days and days.end - days.start == timedelta(days=1):
        before = [Limit(Operator.BELOW, _clock(end))] if end != days.end else []
        return [Limit(Operator.AT_LEAST, _clock(start)), *before]
    if family is Family.NUMBER and _is_new_year(start) and _is_new_year(end):
        first, last = str(start.year), str(end.year - 1)
        if first == last:
            return [Limit(Operator.IS, first)]
        return [Limit(Operator.AT_LEAST, first), Limit(Operator.AT_MOST, last)]
    if period == days or not target.has_times or family is not Family.DATE:
        return [Limit(Operator.IS, _whole(days, target))]
    if target.kind.is_zoned:  # a period is on the wall clock, and these are instants
        ends = ((Operator.AT_LEAST, start), (Operator.BELOW, end))
        return [Limit(operator, _instant(at, written, target)) for operator, at in ends]
    return [Limit(Operator.IS, f"{start} to {end - TICK}")]


def _whole(days: Period, target: Target) -> str:
    """ "March 2019", "March 4, 2019 to March 10, 2019"."""
    text = days.said(day_first=bool(target.kind.day_first))[1]
    is_year = target.kind.family is Family.NUMBER and text.isdigit()
    if not is_year and (target.kind.family is not Family.DATE or not target.kind.equal(text)):
        raise Unusable(target.kind.remedy() if target.kind.doubts else "it holds no dates")
    return text


def _instant(at: datetime, written: Moment, target: Target) -> str:
    if target.kind.family is not Family.DATE:
        raise Unusable("it holds no times")
    zone = ""
    if target.kind.is_zoned and written.offset is not None:
        hours, minutes = divmod(abs(written.offset) // timedelta(minutes=1), 60)
        zone = f" {'-' if written.offset < timedelta() else '+'}{hours:02}:{minutes:02}"
    return f"{_whole(_days_of(Period(at, at + TICK)), target)} at {_clock(at)}{zone}"


def _days_of(period: Period) -> Period:
    first, last = (datetime.combine(at, time.min) for at in (period.start, period.end - TICK))
    return Period(first, last + timedelta(days=1))


def _clock(at: datetime) -> str:
    return f"{at:%H:%M:%S}" if at.second else f"{at:%H:%M}"


def _is_new_year(at: datetime) -> bool:
    return at == datetime(at.year, 1, 1)
