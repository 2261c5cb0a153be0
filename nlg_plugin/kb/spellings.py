"""Other ways in which a table may have written a number, a date or a yes."""

import re
from datetime import datetime

_YES, _NO = ("yes", "true", "y", "t", "1"), ("no", "false", "n", "f", "0")
_DATES = ("%B %d, %Y", "%B %d %Y", "%d %B %Y")


def spellings(value: str) -> list[str]:
    """Never another value: 4.5 may be 4.50, and not 4.55."""
    for truths in (_YES, _NO):
        if value.lower() in truths[:2]:
            return list(truths)
    if number := re.fullmatch(r"(-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+))(?:\.(\d+))?", value):
        whole, fraction = number[1].replace(",", ""), (number[2] or "").rstrip("0")
        return [f"{whole}.{fraction.ljust(places, '0')}".rstrip(".") for places in range(4)]
    if midnight := re.match(r"(\d{4}-\d\d-\d\d)T00:00:00", value):  # as Duckling gives a day
        return [midnight[1]]
    for pattern in _DATES if value[-4:].isdigit() else ():
        try:
            return [datetime.strptime(value, pattern).date().isoformat()]
        except ValueError:
            continue
    return []
