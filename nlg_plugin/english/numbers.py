"""Reads a number as people write it, with its grouping, sign, scale and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal

from nlg_plugin.english.grammar import singular

PLAIN_NUMBER = r"-?[0-9]{1,30}(\.[0-9]{1,30})?"

# For each dimension, the size of its units in the smallest, with their other names.
_DIMENSIONS = {
    "mass": "mg=1 g,gram,grams=1000 kg,kgs,kilo,kilos=1e6 t,tonne,tonnes=1e9 "
    "oz,ounce,ounces=28349.523125 lb,lbs,pound,pounds=453592.37",
    "length": "mm=1 cm=10 m,metre,metres,meter,meters=1000 km=1e6 in,inch,inches=25.4 "
    "ft,foot,feet=304.8 mi,mile,miles=1609344",
    "volume": "ml=1 cl=10 l,litre,litres,liter,liters=1000",
    "data": "kb=1 mb=1000 gb=1e6 tb=1e9",
    "time": "ms,milliseconds=1 s,sec,secs,second,seconds=1000 min,mins,minute,minutes=60000 "
    "h,hr,hrs,hour,hours=36e5 d,day,days=864e5 wk,week,weeks=6048e5",
    "frequency": "hz=1 khz=1e3 mhz=1e6 ghz=1e9",
    "power": "w,watts=1 kw=1e3 mw=1e6",
    "speed": "km/h,kph=1 mph=1.609344",
    "calendar": "month,months=1 yr,yrs,year,years=12",
}
_UNITS = {
    name: (dimension, Decimal(size))
    for dimension, entries in _DIMENSIONS.items()
    for names, size in (entry.split("=") for entry in entries.split())
    for name in names.split(",")
}
_SYNONYMS = {"usd": "$", "us$": "$", "dollars": "$", "eur": "€", "euros": "€", "gbp": "£"}
_SYNONYMS |= {"percent": "%"}
_SYMBOLS = frozenset("$£€¥₹%")
_CURRENCY_SIGN = "[$£€¥₹₩₽₺₪₫฿₱₦]"
_CURRENCY_NAME = (
    r"(?:USD|EUR|GBP|CHF|JPY|INR|AUD|CAD|NZD|SEK|NOK|DKK|PLN|ZAR|CNY|RM|Rp|Rs\.?|kr\.?)"
    r"(?=[ \u00a0(]|\d+[.,]\d)"  # CAD101 is a code
)
# The brackets of a negative may stand inside its currency or its unit: $(45) and (4.5)%.
_BRACKETED = re.compile(rf"((?:[A-Z]{{0,2}}{_CURRENCY_SIGN}|{_CURRENCY_NAME}) ?)?\((.+)\)( ?[%€])?")
_SCALES = {"k": 3, "K": 3, "thousand": 3, "M": 6, "million": 6, "B": 9, "bn": 9, "billion": 9}
_SCALES |= {"lakh": 5, "mn": 6, "crore": 7, "trillion": 12}
_ORDINAL = re.compile(r"#(\d{1,9})|(\d{1,9})(?:st|nd|rd|th)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
UNIT_PATTERN = "|".join(sorted({*_UNITS, *_SYNONYMS} - {"in", "s", "d", "t", "us$"})[::-1])
"""The units that can be told from other words after a number in a sentence."""


def _pattern(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{3}})+"
    grouped += rf"|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # in lakhs
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?P<before>(?:[A-Z]{{1,2}})?{_CURRENCY_SIGN}|{_CURRENCY_NAME})?"
        rf"[ \u00a0]?(?P<late_sign>[-−]?)(?P<whole>{grouped}|\d{{1,60}}|(?={point}\d))"
        rf"(?:{point}(?P<fraction>\d{{1,60}}))?(?P<exponent>[eE][-+]?\d\d?)?"
        rf"(?:[ \u00a0]?(?P<scale>{'|'.join(_SCALES)})\b)?"
        rf"(?P<gap>[ \u00a0]?)(?P<after>{_CURRENCY_SIGN}|zł|Kč|%|°[CF]?"
        r"|/?[A-Za-z][A-Za-z/²³]{0,11})?",
        re.ASCII,
    )


_PATTERNS = {False: _pattern(r"\.", ","), True: _pattern(",", r"\.")}


@dataclass(frozen=True)
class Quantity:
    size: Decimal | int
    unit: str = ""

    def in_unit(self, unit: str) -> Decimal | int | None:
        """None if the two units measure different things. A bare number takes any unit."""
        if not self.unit or not unit or singular(self.unit) == singular(unit):
            return self.size
        if unit.startswith(f"{self.unit}/"):  # $20 against $9/mo
            return self.size
        own, other = _UNITS.get(self.unit), _UNITS.get(unit)
        return self.size * own[1] / other[1] if own and other and own[0] == other[0] else None


def read_number(text: str, *, decimal_comma: bool = False) -> Quantity | None:
    """`(1,200)` and `1,200-` are negative, as in accounts."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    if ordinal := _ORDINAL.fullmatch(text):
        return Quantity(Decimal(ordinal[1] or ordinal[2]))
    if text.endswith("-") and text[0].isdigit() and text[-2].isdigit():
        text = f"-{text[:-1]}"
    if bracketed := _BRACKETED.fullmatch(text):
        text = "".join(part.strip() for part in bracketed.groups(""))
    if not (match := _PATTERNS[decimal_comma].fullmatch(text)):
        return None
    before, after, power = match["before"] or "", match["after"] or "", 0
    if match["scale"]:
        power = _SCALES[match["scale"]]
    elif before and after == "m":
        after, power = "", 6
    if before and after and not re.fullmatch(r"/.*|[A-Z]{3}|each", after):
        return None  # the word may be a scale that we do not know
    unit = unit_name(before + after if after.startswith("/") else before or after)
    is_code = after.isalpha() and not match["gap"] and unit not in _UNITS  # a seat, such as 12C
    if is_code or after.lower() in ("am", "pm"):
        return None
    digits = re.sub(r"\D", "", match["whole"]) or "0"
    size = Decimal(f"{digits}.{match['fraction'] or ''}{match['exponent'] or ''}")
    size = size.scaleb(power) if power else size
    is_negative = bracketed or match["late_sign"] or match["sign"] not in ("", "+")
    return Quantity(size.copy_negate() if is_negative else size, unit)


def unit_name(unit: str) -> str:
    return _SYNONYMS.get(unit.lower(), unit.lower())


def is_known_unit(unit: str) -> bool:
    return unit in _UNITS or unit in _SYMBOLS
