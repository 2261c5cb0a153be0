"""Writes an xlsx cell's value as its number format shows it."""

import calendar
import operator
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from nlg_plugin.english.dates import MONTHS, read_moment
from nlg_plugin.english.numbers import read_number

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|am/pm|e[-+]|y+|m+|d+|h+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_DIGITS = ("0", "#", "?")
_LONGEST_FORMAT = 255  # a spreadsheet's own limit
_DAY_ZERO = datetime(1899, 12, 30)


@dataclass(frozen=True)
class _Section:
    """The part of a format that is for positive numbers, for negative ones or for zero."""

    tokens: tuple[str, ...]

    @property
    def shows_number(self) -> bool:
        return any(token in ("0", "#") or token.lower() == "general" for token in self.tokens)

    @property
    def condition(self) -> re.Match[str] | None:
        return next(filter(None, map(_CONDITION.fullmatch, self.tokens)), None)

    def admits(self, number: Decimal) -> bool:
        condition = self.condition
        return not condition or bool(_COMPARISONS[condition[1]](number, Decimal(condition[2])))


def shown_text(value: object, number_format: str) -> str:
    """The cell's text. It departs from the format only where that would be misread."""
    if isinstance(value, bool) or not isinstance(value, int | float | date | time | timedelta):
        return str(value).strip()
    if not isinstance(value, int | float):
        return _moment_text(value, _sections(number_format)[0].tokens)
    plain = f"{value:.15g}" if isinstance(value, float) else str(value)
    if number_format == "General" or not abs(value) < 1e15:
        return plain
    return _number_text(Decimal(plain), _sections(number_format)) or plain


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    # openpyxl's copy of the built-in accounting format lacks its semicolons.
    mended = re.sub(r"(?<=\))(?=_\()", ";", number_format[:_LONGEST_FORMAT])
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(mended):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(_Section(tuple(tokens)) for tokens in sections)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _section_for(number: Decimal, sections: tuple[_Section, ...]) -> _Section:
    first = sections[0]
    if first.condition:
        return next((section for section in sections if section.admits(number)), first)
    at = 1 if number < 0 else 2 if number == 0 else 0
    if at >= len(sections) or (first.shows_number and not sections[at].shows_number):
        return first  # a dash for zero would be taken for unknown
    return sections[at]


def _number_text(number: Decimal, sections: tuple[_Section, ...]) -> str:
    """Empty for a fraction, an exponent or a hidden number, which are best written plainly."""
    section = _section_for(number, sections)
    tokens = section.tokens
    if "@" in tokens or {"/", "?"} <= {*tokens} or {"e+", "e-"} & {*map(str.lower, tokens)}:
        return ""
    if not section.shows_number:
        return "".join(map(_literal, tokens)).strip()
    places = [at for at, t in enumerate(tokens) if t in (*_DIGITS, ".") or t.lower() == "general"]
    first, end = places[0], places[-1] + 1
    size = abs(number) * (100 if "%" in tokens else 1)
    while tokens[end : end + 1] == (",",):
        size, end = size / 1000, end + 1
    digits = _digits(size, tokens[first : places[-1] + 1])
    before, after = ("".join(map(_literal, part)) for part in (tokens[:first], tokens[end:]))
    text = (before + digits + after).strip()
    if any(token.startswith("[$") and _literal(token) for token in tokens):
        text = text if read_number(text) else digits  # an unknown currency could not be compared
    is_signed = section is not sections[0] and re.match(r"[^\d]*[-−(]|.*-$", text)
    return f"-{text}" if number < 0 and not is_signed and digits.strip("0.,") else text


def _digits(size: Decimal, tokens: tuple[str, ...]) -> str:
    """The number in its placeholders, with any text between them, as in 00000-0000."""
    if tokens[0].lower() == "general":
        return f"{size.normalize():f}"
    point = tokens.index(".") if tokens.count(".") == 1 else len(tokens)
    decimals = [token for token in tokens[point:] if token in _DIGITS][:10]
    rounded = size.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP)
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    whole = whole.zfill(tokens[:point].count("0"))
    if "," in tokens[:point]:
        whole = f"{int(whole):,}"
    else:
        remaining, filled = list(whole), ""
        for token in reversed(tokens[:point]):
            if remaining:
                filled = (remaining.pop() if token in _DIGITS else _literal(token)) + filled
        whole = "".join(remaining) + filled
    return f"{whole}.{fraction}" if fraction else whole


def _moment_text(value: date | time | timedelta, tokens: tuple[str, ...]) -> str:
    """A date in digits is written in ISO order, since 03/04/19 would lose which is the day."""
    if isinstance(value, timedelta):
        sign = "-" if value < timedelta(0) else ""
        return sign + _filled(_DAY_ZERO + abs(value), tokens)
    if isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    fields = {token[0].lower() for token in tokens if token.isalpha()}
    if "g" in fields:  # a date stored as such, under the format General
        return str(value).removesuffix(" 00:00:00")
    text = _filled(moment, tokens)
    if not {"y", "m"} <= fields:
        return text
    read = read_moment(text)
    reads_back = read is not None and read.local.year == moment.year
    if reads_back and any(token.lower() in ("mmm", "mmmm") for token in tokens):
        return text
    if "d" not in fields:
        return f"{moment:%Y-%m}"
    if "h" not in fields:
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def _filled(moment: datetime, tokens: tuple[str, ...]) -> str:
    codes = [token.lower() for token in tokens]
    if "0" not in codes:  # no part of a second is shown
        moment = (moment + timedelta(milliseconds=500)).replace(microsecond=0)
    elapsed = int((moment - _DAY_ZERO).total_seconds())
    month, weekday = MONTHS[moment.month - 1], calendar.day_name[moment.weekday()]
    words = {
        "yy": f"{moment:%y}", "yyyy": str(moment.year), "mmm": month[:3], "mmmm": month,
        "mmmmm": month[0], "ddd": weekday[:3], "dddd": weekday, "@": "",
        "am/pm": "AM" if moment.hour < 12 else "PM",
    }  # fmt: skip
    numbers = {
        "m": moment.month, "d": moment.day, "s": moment.second,
        "h": (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour,
        "[h": elapsed // 3600, "[m": elapsed // 60, "[s": elapsed,
    }  # fmt: skip
    fields = {
        at: field for at, code in enumerate(codes)
        if (field := re.fullmatch(r"(\[?([mdhs]))\2?]?", code))
    }  # fmt: skip
    letters = ["", *(field[2] for field in fields.values()), ""]
    parts = [words.get(code, _literal(token)) for code, token in zip(codes, tokens, strict=True)]
    for order, (at, field) in enumerate(fields.items()):
        is_minute = field[1] == "m" and (letters[order] == "h" or letters[order + 2] == "s")
        number = moment.minute if is_minute else numbers.get(field[1], 0)
        parts[at] = str(number).zfill(len(field[0].strip("[]")))
    zeros = (at for at, code in enumerate(codes) if code == "0")
    for at, digit in zip(zeros, f"{moment:%f}", strict=False):
        parts[at] = digit
    return "".join(parts).strip()
