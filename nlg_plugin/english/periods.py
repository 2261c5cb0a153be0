"""Reads a stretch of time: "last month", "the past 30 days", "2019 to 2021"."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from nlg_plugin.english.dates import MONTHS, TICK, read_moment
from nlg_plugin.english.grammar import NUMBER_WORDS

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAYS = {"today": 0, "tonight": 0, "yesterday": -1, "tomorrow": 1}
_SHIFTS = {"this": 0, "last": -1, "previous": -1, "past": -1, "next": 1, "coming": 1}
_IN_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_UNIT = "day|week|month|quarter|year"
_COUNT = rf"\d{{1,4}}|an?|{'|'.join(NUMBER_WORDS[1:])}"
_NAME = "|".join([*_WEEKDAYS, *map(str.lower, MONTHS)])
RELATIVE = (
    rf"(?:the )?(?:last|past|previous|next|coming) (?:{_COUNT}) (?:{_UNIT})s?"
    rf"|(?:the )?(?:{'|'.join(_SHIFTS)}) (?:weekend|{_UNIT}|{_NAME})"
    rf"|(?:{_COUNT}) (?:{_UNIT})s? ago|{'|'.join(_DAYS)}"
)
"""A pattern for what depends on today's date, and is not also a name."""

_RANGE = re.compile(r"(?:from |between )?(.+?)(?: (?:to|and|until|through|-) | ?(?:–|\.\.) ?)(.+)")
_LONGEST = 80


def clock() -> datetime:
    return datetime.now(UTC)


class Period(NamedTuple):
    """From `start` to just before `end`, on the wall clock."""

    start: datetime
    end: datetime

    def said(self, *, day_first: bool = False) -> tuple[str, str]:
        """A preposition, and what follows it: "in", "March 2019"."""
        first, last = self.start, self.end - TICK
        for unit, name in (("year", "{year}"), ("month", "{month} {year}")):
            if first.year < datetime.max.year and self == _calendar(first, unit, 0):
                return "in", name.format(year=first.year, month=MONTHS[first.month - 1])
        ends = [_day_name(day, day_first) for day in (first, last)]
        if first.time() != datetime.min.time():
            ends[0] += f" at {first:%H:%M}"
        if self.end.time() != datetime.min.time():
            ends[1] += f" at {last:%H:%M}"
        is_one = first in (last, self.end - timedelta(days=1)) and first.date() == last.date()
        return ("on", ends[0]) if is_one else ("from", " to ".join(ends))


def read_period(text: str, zone: tzinfo | None, *, day_first: bool = False) -> Period | None:
    """`zone` settles which day it is. Without one, the machine's own does."""
    words = re.sub(r"^(in|on|during) ", "", " ".join(text[:_LONGEST].lower().split()))
    now = clock().astimezone(zone).replace(tzinfo=None)
    try:
        if period := _one(words, now, day_first):
            return period
        if ends := _RANGE.fullmatch(words) or re.fullmatch(r"(\d{4})-(\d{4})", words):
            return _range(ends[1], ends[2], now, day_first)
    except (ValueError, OverflowError):  # beyond the calendar
        pass
    return None


def _range(first: str, last: str, now: datetime, day_first: bool) -> Period | None:
    if not (end := _one(last, now, day_first)):
        return None
    start = _one(f"{first} {end.start.year}", now, day_first) or _one(first, now, day_first)
    if start and start.start >= end.end:  # "November to February"
        start = _one(f"{first} {end.start.year - 1}", now, day_first)
    return Period(start.start, end.end) if start else None


def _one(words: str, now: datetime, day_first: bool) -> Period | None:
    for text in (words, f"{words} {now.year}" if re.search("[a-z]{3}", words) else ""):
        moment = read_moment(text, day_first=day_first)
        if moment := moment or read_moment(text, day_first=not day_first):
            return Period(moment.local, moment.end)
    if words == "now":
        return Period(now, now + TICK)
    if words in _DAYS:
        return _calendar(now, "day", _DAYS[words])
    if ago := re.fullmatch(rf"({_COUNT}) ({_UNIT})s? ago", words):
        return _calendar(now, ago[2], -_number(ago[1]))
    shifted = re.fullmatch(rf"(the )?(?:({'|'.join(_SHIFTS)}) )?(?:({_COUNT}) )?([a-z]+?)s?", words)
    return _shifted(shifted, now) if shifted else None


def _shifted(words: re.Match[str], now: datetime) -> Period | None:
    the, way, count, unit = words.groups("")
    shift, today = _SHIFTS.get(way, 0), _calendar(now, "day", 0)
    if unit in _WEEKDAYS and not count:
        days = _WEEKDAYS.index(unit) - now.weekday()
        return _calendar(now, "day", shift * ((shift * days) % 7 or 7) if shift else days)
    if unit.title() in MONTHS and not count:
        months = MONTHS.index(unit.title()) + 1 - now.month
        return _calendar(now, "month", shift * ((shift * months) % 12 or 12) if shift else months)
    if unit == "weekend" and way and not count:
        monday = _calendar(now, "week", shift).end
        return Period(monday - timedelta(days=2), monday)
    if not re.fullmatch(_UNIT, unit) or not way or (count and not shift):
        return None
    # "Last month" is the calendar's. "The last month" and "the past month" end today.
    if not (count or way == "past" or (the and way in ("last", "next"))):
        return _calendar(now, unit, shift)
    length = shift * _number(count or "1")
    if shift < 0:
        return Period(moved(today.end, unit, length), today.end)
    return Period(today.start, moved(today.end, unit, length))


def _calendar(now: datetime, unit: str, shift: int) -> Period:
    """The day, week, month, quarter or year that is `shift` from the present one."""
    start = datetime(now.year, now.month, now.day)
    if unit == "week":
        start -= timedelta(days=start.weekday())
    elif unit in _IN_MONTHS:
        start = datetime(now.year, now.month - (now.month - 1) % _IN_MONTHS[unit], 1)
    return Period(moved(start, unit, shift), moved(start, unit, shift + 1))


def moved(day: datetime, unit: str, count: int) -> datetime:
    if unit not in _IN_MONTHS:
        return day + timedelta(days=count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count * _IN_MONTHS[unit], 12)
    first = datetime(year, month + 1, 1)
    return min(first + timedelta(days=day.day - 1), (first + timedelta(days=31)).replace(day=1))


def _number(word: str) -> int:
    return int(word) if word.isdigit() else NUMBER_WORDS.index(word) if word in NUMBER_WORDS else 1


def _day_name(day: datetime, day_first: bool) -> str:
    month = MONTHS[day.month - 1]
    return f"{day.day} {month} {day.year}" if day_first else f"{month} {day.day}, {day.year}"
