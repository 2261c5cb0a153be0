"""Reads a cell as a number, a date or a time, so that it compares and sorts as one."""

import re
from datetime import UTC, datetime
from functools import lru_cache

_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)[$£€¥₹]? ?(?P<digits>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)"
    r"(?P<exponent>[eE][-+]?\d{1,3})? ?(?P<scale>[kKMB]|bn|million|billion|thousand)? ?[%€]?"
    r"(?: (?![ap]m$)[a-z/]{1,8})?"  # a unit
)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
_TIME = re.compile(r"(\d\d?)(?::(\d\d))?(?::(\d\d))? ?([ap]m)?", re.IGNORECASE)
_WRITTEN_DATES = (
    "%B %d %Y",
    "%b %d %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d-%b-%Y",
)

Magnitude = tuple[str, float]
"""The kind, "number", "date" or "time", and the size. Only those of one kind compare."""


@lru_cache(maxsize=4096)
def magnitude(cell: str, day_first: bool = False) -> Magnitude | None:
    if number := _NUMBER.fullmatch(cell):
        size = float(number["digits"].replace(",", "") + (number["exponent"] or ""))
        size *= _SCALES.get((number["scale"] or "").lower(), 1)
        return "number", -size if number["sign"] in ("-", "−") else size
    if clock := _TIME.fullmatch(cell):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups()[:3])
        if clock[4]:
            hours = hours % 12 + 12 * (clock[4].lower() == "pm")
        return "time", hours * 3600 + minutes * 60 + seconds
    if moment := _moment(cell, day_first):
        return "date", moment.replace(tzinfo=UTC).timestamp()
    return None


def comparable(cell: Magnitude, bound: Magnitude) -> tuple[float, float] | None:
    """A date meets a bare year as its year: 2019-03-08 is not after 2019."""
    if cell[0] == bound[0]:
        return cell[1], bound[1]
    if (cell[0], bound[0]) == ("date", "number"):
        return datetime.fromtimestamp(cell[1], UTC).year, bound[1]
    return None


def _moment(cell: str, day_first: bool) -> datetime | None:
    if not re.search(r"\d{4}", cell) or len(cell) > 40:
        return None
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        slashed = ("%d/%m/%Y", "%m/%d/%Y") if day_first else ("%m/%d/%Y", "%d/%m/%Y")
    for pattern in (*slashed, *_WRITTEN_DATES):
        try:
            return datetime.strptime(cell.replace(",", ""), pattern)
        except ValueError:
            continue
    return None
