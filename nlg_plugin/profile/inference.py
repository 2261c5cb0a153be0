"""Infers a column's type from all of its cells, in one pass and bounded memory."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from nlg_plugin.english.dates import read_duration, read_moment, read_time
from nlg_plugin.english.folding import LONGEST_KEY
from nlg_plugin.english.headers import header_words, split_unit
from nlg_plugin.english.numbers import PLAIN_NUMBER, Quantity, is_known_unit, read_number, unit_name
from nlg_plugin.profile.types import NOT_KNOWN, TRUTHS, ColumnType, Doubt, Family, Spelling
from nlg_plugin.profile.values import is_naming

_REMEMBERED = 2000  # distinct cells, so that a repeated one is weighed once
_MOST_ODD = 20
_MOST_NOTES = 8
_LONGEST_SIZE = 64
_SPANS = frozenset("duration length runtime elapsed lap pace".split())
_DATE_WORDS = frozenset(
    "date dob born birthday opened created updated due deadline expiry expires joined hired".split()
)
_SEPARATORS = ";|,"

_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"[A-Z]{1,5}[-_ ]?\d+[A-Z]?|\d+[A-Z]")
_YEAR_FIRST = re.compile(r"\d\d-(0\d|1[0-2])-([0-2]\d|3[01])")
_PLAIN = re.compile(PLAIN_NUMBER)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SERIAL_DATE = re.compile(r"[2-4]\d{4}(\.\d+)?")  # from 1954 to 2036
_CARD = re.compile(r"[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([ T])\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
_SLASHED = re.compile(r"(?:[A-Za-z]+,? )?\d\d?[-/]\d")


class _Tally:
    """How many cells one way of reading takes, and the first that it does not."""

    def __init__(self) -> None:
        self.count = 0
        self.odd: list[str] = []

    def add(self, cell: str, fits: object) -> None:
        if fits:
            self.count += 1
        elif len(self.odd) <= _MOST_ODD:
            self.odd.append(cell[:_LONGEST_SIZE])


class Survey:
    """Give it every cell of a column, and then ask for the type."""

    def __init__(self, header: str) -> None:
        self._header = header
        self.longest = 0  # in bytes
        self._seen: set[str] = set()
        self._with_digits = self._words = self._cards = self._size_like = 0
        self._example = ""  # of a cell that is like a size
        self._point, self._comma, self._month_first, self._day_first = (_Tally() for _ in range(4))
        self._time, self._duration, self._clock = (_Tally() for _ in range(3))
        self._units: Counter[str] = Counter()
        self._unit_examples: dict[str, str] = {}
        self._signs: set[str] = set()  # what some cell has shown
        self._lists = _Lists()

    def add(self, cell: str) -> None:
        if cell in self._seen:
            return
        self.longest = max(self.longest, len(cell.encode()))
        if len(self._seen) < _REMEMBERED and len(cell) <= LONGEST_KEY:
            self._seen.add(cell)
            self._lists.add(cell)
        if not _DIGIT.search(cell) or cell.startswith("#DIV/"):
            self._add_word(cell.lower())
            return
        self._with_digits += 1
        if cell not in TRUTHS:
            self._signs.add("no truth")
        if len(cell) > 15 and _CARD.fullmatch(cell):
            self._cards += 1
        if len(cell) < 32 and sum(map(str.isalpha, cell)) <= 8 and not _CODE.fullmatch(cell):
            self._size_like += 1
            self._example = self._example or cell
        self._add_number(cell)
        self._add_moment(cell)

    def type(self) -> ColumnType:
        listed = None if is_naming(self._header) else self._lists.type()
        if kind := self._sized():
            kind = replace(
                kind, has_words=bool(self._words or kind.odd) and kind.family is not Family.YES_NO
            )
        kind = kind or listed or self._text()
        holds_cards = self._cards * 2 > self._with_digits + self._words
        return replace(kind, is_long=self.longest > LONGEST_KEY, holds_cards=holds_cards)

    def stray_stop(self) -> str | None:
        """A cell that differs from another only by a closing full stop, as `Oslo.` does."""
        stopped = (cell for cell in self._seen if cell.endswith(".") and cell[:-1] in self._seen)
        return min(stopped, default=None)

    def _text(self) -> ColumnType:
        if self._size_like * 2 > self._with_digits + self._words and not is_naming(self._header):
            return ColumnType(doubts=(Doubt.UNREAD,), odd=(self._example,))
        return ColumnType()

    def _add_word(self, word: str) -> None:
        if word not in NOT_KNOWN:
            self._words += 1
            self._signs.add("truth" if word in TRUTHS else "no truth")

    def _add_number(self, cell: str) -> None:
        point: Quantity | bool | None
        comma: Quantity | bool | None
        if _PLAIN.fullmatch(cell):
            point, comma = True, "." not in cell or bool(_THOUSANDS.fullmatch(cell.lstrip("-")))
            if "." in cell:
                self._signs.add("fraction")
            elif (cell[0] == "0" and len(cell) > 1) or len(cell) > 18:
                self._signs.add("code")
        else:
            self._signs.add("not plain")
            point, comma = (read_number(cell, decimal_comma=mark) for mark in (False, True))
            if (quantity := point or comma) and quantity.unit and len(self._units) < _REMEMBERED:
                self._units[quantity.unit] += 1
                self._unit_examples.setdefault(quantity.unit, cell)
        if "not serial" not in self._signs and not _SERIAL_DATE.fullmatch(cell):
            self._signs.add("not serial")
        self._point.add(cell, point)
        self._comma.add(cell, comma)

    def _add_moment(self, cell: str) -> None:
        is_candidate = len(cell) <= _LONGEST_SIZE and (len(cell) == 4 or not _PLAIN.fullmatch(cell))
        moment = other = read_moment(cell) if is_candidate else None
        if is_candidate and _SLASHED.match(cell):
            other = read_moment(cell, day_first=True)
            if moment != other:
                self._signs.add("day order")
        if (moment or other) and not _YEAR_FIRST.fullmatch(cell):
            self._signs.add("not year first")
        self._month_first.add(cell, moment)
        self._day_first.add(cell, other)
        moment = moment or other
        iso = _ISO.fullmatch(cell) if moment else None
        self._signs.add(f"iso{iso[1] or ''}" if iso else "not iso")
        time = read_time(cell) if is_candidate and not moment else None
        self._time.add(cell, time)
        timed = time or (moment if moment and moment.grain == "instant" else None)
        if timed and timed.offset:
            self._signs.add("zone")
        elif timed and timed.offset is None:
            self._signs.add("no zone")
            self._unit_examples.setdefault("", cell)
        elif timed:
            self._signs.add("utc")
        is_span = is_candidate and not moment and read_duration(cell, short_clock=True) is not None
        self._duration.add(cell, is_span and cell.count(":") != 1)
        self._clock.add(cell, is_span and ":" in cell)

    def _sized(self) -> ColumnType | None:
        if "truth" in self._signs and "no truth" not in self._signs:
            return ColumnType(Family.YES_NO)
        # On a tie the earlier wins.
        clocks = [self._time, self._clock]
        if _SPANS & {*header_words(self._header)}:
            clocks.reverse()
        tallies = [self._point, self._comma, self._month_first, self._day_first]
        best = max([*tallies, *clocks, self._duration], key=lambda tally: tally.count)
        is_most = best.count * 2 > self._with_digits + self._words
        # Prices among "on request" and "sold out".
        is_among_notes = 1 < best.count == self._with_digits and self._words <= _MOST_NOTES
        if not (is_most or (is_among_notes and not is_naming(self._header))):
            return None
        if "fraction" in self._signs and "version" in header_words(self._header):
            return None  # 3.10 comes after 3.9
        odd = list(best.odd)
        if best in (self._point, self._comma):
            kind = self._number(best is self._comma, odd)
        elif best in (self._month_first, self._day_first):
            kind = self._date(best is self._day_first)
        elif best is self._time:
            kind = ColumnType(Family.TIME, is_zoned="zone" in self._signs)
        elif best is self._clock:
            has_hours = self._duration.count > 0
            kind = ColumnType(Family.DURATION, short_clock="m:ss" if has_hours else "unknown")
        else:
            kind = ColumnType(Family.DURATION)
        if kind.is_zoned and "no zone" in self._signs:
            odd.append(self._unit_examples[""])
        if not odd:
            return kind
        if len(odd) > _MOST_ODD:
            odd = [*odd[:_MOST_ODD], "…"]  # no list of `unknown` cells covers these
        return replace(kind, doubts=(*kind.doubts, Doubt.ODD_CELLS), odd=tuple(odd), spelling=None)

    def _number(self, decimal_comma: bool, odd: list[str]) -> ColumnType:
        """Adds to `odd` a cell of each unit that does not convert to the commonest."""
        named = header_unit(self._header)
        unit = self._units.most_common(1)[0][0] if self._units else named
        if named and Quantity(1, unit).in_unit(named) is not None:
            unit = named
        strange = [u for u in self._units if Quantity(1, u).in_unit(unit) is None]
        if strange:
            odd += [*(self._unit_examples[other] for other in strange), "…"]
        is_plain = "not plain" not in self._signs
        names = is_naming(self._header) and "fraction" not in self._signs and not self._units
        # Each mark alone reads some cell that the other cannot.
        is_torn = any(
            cell not in other.odd and len(other.odd) <= _MOST_ODD
            for best, other in [(self._point, self._comma)[:: -1 if decimal_comma else 1]]
            for cell in best.odd
        )
        doubts = [Doubt.DECIMAL_MARK] if is_torn else []
        if "not serial" not in self._signs and _DATE_WORDS & {*header_words(self._header)}:
            doubts.append(Doubt.SERIAL_DATES)
        return ColumnType(
            Family.NUMBER,
            unit,
            decimal_comma,
            is_code=names or "code" in self._signs,
            spelling=Spelling.PLAIN if is_plain else None,
            doubts=tuple(doubts),
        )

    def _date(self, day_first: bool) -> ColumnType:
        has_order = "day order" in self._signs
        is_open = has_order and self._month_first.count == self._day_first.count
        is_open = is_open or "not year first" not in self._signs  # 19-01-03
        spelling = None
        if "not iso" not in self._signs and not {"iso ", "isoT"} <= self._signs:
            spelling = Spelling.ISO_T if "isoT" in self._signs else Spelling.ISO
        return ColumnType(
            Family.DATE,
            day_first=day_first if has_order else None,
            is_zoned="zone" in self._signs,
            is_utc="utc" in self._signs and not {"zone", "no zone"} & self._signs,
            spelling=spelling,
            doubts=(Doubt.DAY_ORDER,) if is_open else (),
        )


class _Lists:
    """Cells are lists if an item turns up in more than one place. In "Paris, France" none does."""

    def __init__(self) -> None:
        self._cells: list[str] = []

    def add(self, cell: str) -> None:
        self._cells.append(cell)

    def type(self) -> ColumnType | None:
        for separator in _SEPARATORS:
            kind = ColumnType(Family.LIST, separators=separator)
            lists = [items for cell in self._cells if (items := kind.items(cell))]
            several = [items for items in lists if len(items) > 1]
            if not several:
                continue
            following = {item for items in several for item in items[1:]}
            is_short = all(len(item.split()) <= 6 for item in following)
            leading = {items[0] for items in several}
            alone = {items[0] for items in lists if len(items) == 1}
            moving = (following & leading) | (alone & (following | leading))
            if len(several) * 5 < len(lists):  # so few need most of their items to recur
                is_list = len(moving) * 2 >= len(following | leading) and separator != ","
            else:
                is_list = separator != "," or len(moving) * 5 >= len(following)
            if is_short and is_list:
                return kind
        return None


def header_unit(header: str) -> str:
    """`weight_kg` and `Milliseconds` name one."""
    whole = " ".join(header_words(header))
    is_unit = len(whole) > 3 and is_known_unit(whole) and whole.endswith("s")
    return unit_name(split_unit(header)[1] or (whole if is_unit else ""))


def infer_type(header: str, cells: Iterable[str | None]) -> ColumnType:
    survey = Survey(header)
    for cell in filter(None, cells):
        survey.add(cell)
    return survey.type()
