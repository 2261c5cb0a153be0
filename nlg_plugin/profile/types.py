"""A column's type: how its cells, and the values compared with them, are read as sizes."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nlg_plugin.english.dates import TICK, read_duration, read_moment, read_time
from nlg_plugin.english.numbers import is_known_unit, read_number, unit_name
from nlg_plugin.english.periods import Period, read_period
from nlg_plugin.profile.values import ColumnHint, list_items

Size = int | Decimal
"""A number; microseconds since 1970 or since midnight; a duration's seconds; or 1 for yes."""

TRUTHS = dict.fromkeys(["yes", "true", "y", "t", "1", "1.0"], 1)
TRUTHS |= dict.fromkeys(["no", "false", "n", "f", "0", "0.0"], 0)
NOT_KNOWN = tuple(
    "na n/a n.a. nan null none nil unknown tbd tba - -- – — ? . "
    "#n/a #div/0! #value! #ref! #name? #num! #null!".split()
)
EPOCH = datetime(1970, 1, 1)


class Family(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    DURATION = "duration"
    YES_NO = "yes/no"
    LIST = "list"


class Doubt(StrEnum):
    """What the cells leave open. Each is settled by a hint."""

    DAY_ORDER = "day order"
    DECIMAL_MARK = "decimal mark"
    ODD_CELLS = "odd cells"
    SERIAL_DATES = "serial dates"  # 43532, as a spreadsheet stores March 8, 2019
    UNREAD = "unread"  # text that looks like sizes, so that its alphabetical order would mislead


class Spelling(StrEnum):
    """A way of writing that every cell shares, and that a database can order by itself."""

    PLAIN = "plain"  # -12.5
    ISO = "iso"  # 2019-03-08 17:30:00, with or without the time
    ISO_T = "iso-t"  # 2019-03-08T17:30:00
    NATIVE = "native"  # not text at all, but the database's own type


class Bound(NamedTuple):
    """The sizes that a value stands for: `low` alone, or from there to just before `high`.

    With `is_local`, it is compared with the time that a cell shows, whatever the cell's zone.
    """

    low: Size
    high: Size | None = None
    is_local: bool = False


@dataclass(frozen=True)
class ColumnType:
    family: Family = Family.TEXT
    unit: str = ""
    decimal_comma: bool = False
    day_first: bool | None = None  # None if no cell shows an order
    is_zoned: bool = False
    is_utc: bool = False  # every cell says so, and so none is `is_zoned`
    time_zone: str | None = None  # in which a day that is asked for begins and ends
    short_clock: str = ""  # what 3:45 is in a duration: "m:ss", or "unknown" if it may be h:mm
    is_code: bool = False  # a number that names, so 007 is not 7
    has_words: bool = False  # some cells have no size, as "Penthouse" among room numbers
    separators: str = ""  # between a list's items
    is_declared: bool = False  # a list by a hint or by the database, and not by its looks
    is_long: bool = False  # some cell is too long for its key to be its text
    holds_cards: bool = False  # of payment
    spelling: Spelling | None = None
    doubts: tuple[Doubt, ...] = ()
    odd: tuple[str, ...] = ()  # cells with digits that are not of the family

    @property
    def has_size(self) -> bool:
        return self.family not in (Family.TEXT, Family.LIST)

    @property
    def is_wordy(self) -> bool:
        """Whether a value may be written in another case, or misspelt."""
        return self.has_words or not (self.has_size or self.is_code)

    @property
    def is_comparable(self) -> bool:
        return self.has_size and self.family is not Family.YES_NO and not self.doubts

    def cannot_be_added(self) -> str | None:
        """The reason, with its fix."""
        if self.doubts:
            return self.remedy()
        is_amount = self.family is Family.NUMBER and not self.is_code
        return None if is_amount else "it holds no amounts; use `sort` and `limit`, or `count`"

    @property
    def reading(self) -> tuple[object, ...]:
        """All that a cell's size depends on."""
        return self.family, self.unit, self.decimal_comma, bool(self.day_first), self.short_clock

    def size(self, cell: str, *, local: bool = False) -> Size | None:
        """None for a cell that is not of the family."""
        if self.family is Family.NUMBER:
            quantity = read_number(cell, decimal_comma=self.decimal_comma)
            return quantity.in_unit(self.unit) if quantity else None
        if self.family is Family.DATE:
            moment = read_moment(cell, day_first=bool(self.day_first))
            return _ticks(moment.local - EPOCH, moment.offset, local) if moment else None
        if self.family is Family.TIME:
            time = read_time(cell)
            return _ticks(time.since_midnight, time.offset, local) if time else None
        if self.family is Family.DURATION:
            return read_duration(cell, short_clock=bool(self.short_clock))
        return TRUTHS.get(cell.lower()) if self.family is Family.YES_NO else None

    def bound(self, value: str) -> Bound | None:
        """A value from a rule or a user. None if it cannot be set against this column."""
        if self.family is Family.DATE:
            return self._span(value)
        size: Size | None
        if self.family is Family.TIME:
            time = read_time(value)
            if time is None:
                return None
            is_local = time.offset is None or not self.is_zoned
            return Bound(_ticks(time.since_midnight, time.offset, is_local), None, is_local)
        if self.family is Family.NUMBER:
            size = self.size(value)
            if size is None and self.decimal_comma:  # code writes 4.5, whatever the cells have
                size = replace(self, decimal_comma=False).size(value)
        elif self.short_clock == "unknown" and value.count(":") != 1:
            return None
        else:
            size = self.size(value)
        return None if size is None else Bound(size)

    def equal(self, value: str) -> Bound | None:
        """The sizes that are the same value in another spelling: 4.50 for 4.5, and 1 for yes."""
        if self.is_code or {*self.doubts} - {Doubt.ODD_CELLS}:
            return None
        if self.family is Family.NUMBER:
            if value.lower() in ("yes", "true", "no", "false"):
                return Bound(TRUTHS[value.lower()])
            quantity = read_number(value)
            if quantity and quantity.unit and not (self.unit or is_known_unit(quantity.unit)):
                return None  # "4 people" is no 4
        return self.bound(value)

    def items(self, cell: str) -> list[str]:
        return list_items(cell, self.separators)

    def named_in(self, cell: str) -> list[str]:
        """What a question may name in a cell: each item of a list, or else all of it."""
        return self.items(cell) if self.family is Family.LIST else [cell]

    def hinted(self, hint: ColumnHint) -> "ColumnType":
        """With what the hint settles or overrides."""
        if hint.format == "list":
            return ColumnType(Family.LIST, separators=hint.separators, is_declared=True)
        if self.spelling is Spelling.NATIVE:
            return replace(self, unit=self.unit or unit_name(hint.unit or hint.currency or ""))
        settled, kind = set(), self
        if (family := _FORMATS.get(hint.format)) is not None:
            unread = tuple(doubt for doubt in self.doubts if doubt is Doubt.UNREAD)
            kind = (
                self if family is self.family else ColumnType(family, doubts=unread, odd=self.odd)
            )
            kind = replace(kind, is_code=False)
            settled |= {Doubt.ODD_CELLS, Doubt.SERIAL_DATES}
        if hint.format == "verbatim" and (
            self.family is Family.LIST or Doubt.UNREAD in self.doubts
        ):
            return ColumnType(is_long=self.is_long)
        if {*self.odd} <= {*hint.unknown}:
            settled.add(Doubt.ODD_CELLS)
        if hint.date_style and (Doubt.DAY_ORDER in kind.doubts or kind.day_first is None):
            kind = replace(kind, day_first=hint.date_style == "day-first")
            settled.add(Doubt.DAY_ORDER)
        if hint.decimal and kind.family is Family.NUMBER:
            is_comma = hint.decimal == "comma"
            kind = replace(
                kind, decimal_comma=is_comma, spelling=None if is_comma else kind.spelling
            )
            settled.add(Doubt.DECIMAL_MARK)
        return replace(kind, doubts=tuple(d for d in kind.doubts if d not in settled))

    def remedy(self) -> str:
        """Why it cannot be compared, and the hint that settles it."""
        if Doubt.UNREAD in self.doubts:
            return (
                f"cells like {self.odd[0]!r} are not read as numbers, dates or times; "
                "write them plainly, or sort them as text with `format: verbatim`"
            )
        if Doubt.DAY_ORDER in self.doubts:
            return "its dates may have the day or the month first; set its `date_style`"
        if Doubt.DECIMAL_MARK in self.doubts:
            return "its numbers may have a decimal point or a comma; set its `decimal`"
        if Doubt.SERIAL_DATES in self.doubts:
            return (
                "its numbers look like a spreadsheet's serial dates; "
                "save them in a date format, or else set `format: number`"
            )
        if Doubt.ODD_CELLS in self.doubts:
            fix = "list such cells under its `unknown`"
            if self.family in (Family.NUMBER, Family.DATE):
                fix += f", or pass over them all with `format: {self.family}`"
            return f"{self.odd[0]!r} is not a {self.family} like the rest; {fix}"
        return "it holds no numbers, dates or times; name another column"

    def period(self, value: str) -> Period | None:
        return read_period(value, self._zone, day_first=bool(self.day_first))

    @property
    def _zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    def _span(self, value: str) -> Bound | None:
        moment = read_moment(value, day_first=bool(self.day_first))
        if self.is_zoned and moment and moment.offset is not None and not moment.is_whole_days:
            low, high = (
                _ticks(at - EPOCH, moment.offset, False) for at in (moment.local, moment.end)
            )
            return Bound(low, high)
        if not (period := self.period(value)):
            return None
        zone = self._zone if self.is_zoned or self.is_utc else None
        low, high = (
            _ticks(at - EPOCH, zone.utcoffset(at) if zone else None, not zone) for at in period
        )
        return Bound(low, high, not zone)


TEXT = ColumnType()

_FORMATS = dict.fromkeys(["number", "money", "year"], Family.NUMBER)
_FORMATS |= {"date": Family.DATE, "yes/no": Family.YES_NO}


def _ticks(span: timedelta, offset: timedelta | None, local: bool) -> int:
    return (span if local or not offset else span - offset) // TICK
