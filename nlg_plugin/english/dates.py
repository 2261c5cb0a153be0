"""Reads dates, times of day and durations as people write them."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from nlg_plugin.english.numbers import Quantity

MONTHS = (
    "January February March April May June July August September October November December".split()
)
TICK = timedelta(microseconds=1)

_MONTH_NUMBERS = {
    name.lower(): number
    for number, month in enumerate(MONTHS, 1)
    for name in (month, month[:3], *(["sept"] if number == 9 else []))
}
_ZONE = r"(?: ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?))?"
_CLOCK = (
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<part>\d{1,9}))?)?)?"
    rf"(?: ?(?P<half>[ap])\.?m\.?)?{_ZONE}"
)
_YEAR, _DAY = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = rf"(?P<name>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAYS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<one>\d\d?)(?P<mark>[-/])(?P<other>\d\d?)(?P=mark){_YEAR}",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
    rf"{_DAY}(?: of |[ -]){_NAME},?[ -]{_YEAR}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_MOMENTS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        *(rf"{_WEEKDAY}{day}(?:(?:t|,? | at ){_CLOCK})?" for day in _DAYS),
        r"(?P<year>[12]\d{3})(?:-(?P<month>\d\d))?",
        rf"{_NAME},?[ -](?P<year>\d{{4}})",
        rf"{_NAME}-(?P<year>\d\d)",  # a spreadsheet's month; it writes a day as 19-Mar
        r"(?P<month>\d\d?)/(?P<year>[12]\d{3})",
    )
]
_TIME = re.compile(_CLOCK, re.IGNORECASE | re.ASCII)
_STOPWATCH = re.compile(r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d))?(\.\d+)?")
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([a-z]+),? ?(?:and )?")
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_CENTURY_TURNS = 50  # a two-digit year below this is in the 2000s


@dataclass(frozen=True)
class Moment:
    """`local` is on the writer's own clock, which is `offset` ahead of UTC if the text says so."""

    local: datetime
    grain: Literal["year", "month", "day", "instant"]
    offset: timedelta | None = None

    @property
    def end(self) -> datetime:
        """The first instant after it. Midnight stands for its day, as Duckling gives a day."""
        start = self.local
        if start.year == datetime.max.year:
            return datetime.max
        if self.grain == "year":
            return start.replace(year=start.year + 1)
        if self.grain == "month":
            return (start + timedelta(days=31)).replace(day=1)
        return start + (timedelta(days=1) if self.is_whole_days else TICK)

    @property
    def is_whole_days(self) -> bool:
        return self.local.time() == datetime.min.time()


@dataclass(frozen=True)
class TimeOfDay:
    since_midnight: timedelta
    offset: timedelta | None = None


def read_moment(text: str, *, day_first: bool = False) -> Moment | None:
    """`day_first` says how to read 3/4/2019."""
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _MOMENTS)), None)
    if not match:
        return None
    parts = match.groupdict()
    month, day = parts.get("month"), parts.get("day")
    if "one" in parts:
        day, month = (parts["one"], parts["other"])[:: 1 if day_first else -1]
    elif "name" in parts:
        month = str(_MONTH_NUMBERS[parts["name"].lower()])
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < _CENTURY_TURNS else 1900
    try:
        start = datetime(year, int(month or 1), int(day or 1))
    except ValueError:
        return None
    if not parts.get("hour"):
        return Moment(start, "day" if day else "month" if month else "year")
    time = _time_of(match)
    return Moment(start + time.since_midnight, "instant", time.offset) if time else None


def read_time(text: str) -> TimeOfDay | None:
    text = re.sub(r"(?i)^(\d\d?)\.(?=\d\d ?[ap]m$)", r"\1:", _NAMED_TIMES.get(text.lower(), text))
    match = _TIME.fullmatch(text)
    return _time_of(match) if match else None


def _time_of(match: re.Match[str]) -> TimeOfDay | None:
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    half, zone = (match["half"] or "").lower(), match["zone"]
    if hour > (12 if half else 23) or max(minute, second) > 59 or not (half or match["minute"]):
        return None
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    offset = None
    if zone:
        digits = re.sub(r"\D", "", zone).ljust(4, "0")
        offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
        offset = -offset if zone[0] == "-" else offset
    part = int((match["part"] or "").ljust(6, "0")[:6])
    return TimeOfDay(timedelta(0, second, part, minutes=minute, hours=hour), offset)


def read_duration(text: str, *, short_clock: bool = False) -> Decimal | None:
    """The seconds in "1h 30m", "PT90M" or "1:30:00"; with `short_clock`, also in "3:45"."""
    if clock := _STOPWATCH.fullmatch(text):
        days, *parts = clock.groups()[:4]
        if parts[-1] is None and not short_clock:
            return None
        seconds = 0
        for part in filter(None, parts):
            seconds = seconds * 60 + int(part)
        return Decimal(int(days or 0) * 86_400 + seconds) + Decimal(clock[5] or 0)
    words = text.lower()
    if iso := re.fullmatch(r"p(\d+d)?(?:t(\w+))?", words):
        words = "".join(iso.groups(""))
    words = re.sub(r"(?<=\dh)(\d\d)$", r"\1m", words)
    if not words or _PART.sub("", words):
        return None
    total = Decimal(0)
    for size, unit in _PART.findall(words):
        if (length := Quantity(Decimal(size), "min" if unit == "m" else unit).in_unit("s")) is None:
            return None
        total += length
    return total
