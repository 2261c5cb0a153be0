"""Reads a column header as words: `unitPrice` is "unit price", and `weight_kg` is in kilograms."""

import re
from functools import lru_cache

from nlg_plugin.english.shorthand import spelt_out, taken_apart

# Last words of a header that can only be a unit, with how to say it.
_UNITS = {
    short: unit
    for unit, shorts in {
        "kg": "kg kgs", "g": "grams", "mg": "mg", "lb": "lb lbs", "oz": "oz", "tonnes": "tonnes",
        "km": "km", "cm": "cm", "mm": "mm", "metres": "metres", "meters": "meters",
        "miles": "mi miles", "feet": "ft feet", "inches": "inches", "acres": "acres",
        "hectares": "ha hectares", "square feet": "sqft", "square metres": "sqm m2",
        "square kilometres": "km2 sqkm", "ml": "ml", "litres": "litres", "liters": "liters",
        "mph": "mph", "km/h": "kph kmh", "kWh": "kwh", "kW": "kw", "MW": "mw", "GB": "gb",
        "MB": "mb", "TB": "tb", "Mbps": "mbps", "GHz": "ghz", "MHz": "mhz", "mAh": "mah",
        "milliseconds": "ms", "seconds": "sec secs seconds", "minutes": "mins minutes",
        "hours": "hrs hours", "days": "days", "weeks": "wks weeks", "months": "months",
        "years": "yrs years", "%": "pct percent %", "$": "usd $", "£": "gbp £", "€": "eur €",
    }.items()
    for short in shorts.split()
}  # fmt: skip
# `min` may be a minimum and `m` millions, so these are units only beside a word that settles it.
_UNITS_IN_CONTEXT = {
    "min": ("minutes", "duration runtime length time delay wait prep cook downtime headway"),
    "m": ("metres", "length height width depth elevation altitude distance span diameter"),
    "in": ("inches", "length height width depth screen diameter"),
    "g": ("g", "weight mass protein fat carbs sugar fibre fiber salt"),
    "sf": ("square feet", "size area space lot bldg building land"),
    "c": ("°C", "temp temperature point high low"),
    "f": ("°F", "temp temperature point high low"),
}
_UNITS_IN_CONTEXT |= {
    code.lower(): (code, "price cost fee fees salary amount total revenue rent budget value fare")
    for code in "INR JPY CNY AUD CAD NZD CHF SEK NOK DKK PLN ZAR AED SGD BRL MXN PKR IDR".split()
}
SPOKEN_UNITS = frozenset(unit for unit in _UNITS.values() if unit.isalpha())
_TIME_UNITS = ("seconds", "minutes", "hours", "days", "weeks", "months", "years")
_SPANS = frozenset(
    "duration runtime length time delay wait age lifespan term period warranty tenure experience "
    "life retention interval uptime downtime turnaround playtime notice".split()
)


@lru_cache(maxsize=4096)
def header_words(header: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-zA-Z])|(?<=[a-z])(?=[A-Z])", " ", header)
    spaced = re.sub(r"(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", spaced)
    words = re.findall(r"[^\W_]+|[%$£€]", spaced.replace("#", " number ").lower())
    return tuple(part for word in words for part in taken_apart(word))


@lru_cache(maxsize=4096)
def label_of(header: str) -> str:
    return _label([*header_words(header)]) or header


@lru_cache(maxsize=4096)
def split_unit(header: str) -> tuple[str, str | None]:
    """The label and unit of a numeric column."""
    *rest, last = header_words(header) or [""]
    unit = _UNITS.get(last)
    if last in _UNITS_IN_CONTEXT and set(_UNITS_IN_CONTEXT[last][1].split()) & set(rest):
        unit = _UNITS_IN_CONTEXT[last][0]
    if rest[-1:] == ["in"]:
        rest.pop()
    counted = unit in _TIME_UNITS and not _SPANS & set(rest)  # `sick_days` counts days
    compound = set(rest) & {"per", "sq", "square", "cubic", "cu", "wh", "g", "l", *_UNITS}
    scaled = set(rest) & {"k", "m", "bn", "thousand", "thousands", "million", "millions", "billion"}
    is_rate = unit == "%" and "".join(rest[-1:]).isdigit()  # `Tax 5%` holds an amount
    if not unit or not rest or is_rate or counted or compound or scaled:
        return label_of(header), None
    return _label(rest), unit


def _label(words: list[str]) -> str:
    if len(words) > 1 and words[-1] == "no":
        words = [*words[:-1], "number"]
    if len(words) > 1 and words[0] in ("num", "n", "nb", "number") and words[1] != "of":
        if words[-1].endswith("s"):
            words = ["number", "of", *words[1:]]
    if words[:2] == ["no", "of"]:
        words = ["number", *words[1:]]
    return " ".join(map(spelt_out, words))
