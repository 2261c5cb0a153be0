"""Rewrites an amount, a date or a time as people say it into a form that the parsers read."""

import re
from decimal import Decimal
from functools import lru_cache

from text_to_num import alpha2digit

_SCALES = {"grand": 3, "mil": 6, "mill": 6, "mio": 6, "b": 9}
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(?:about|around|roughly|the|level|number|no\.?|#) ?(?=[\d$£€])", ""),
        (r"^half an? ", "0.5 "),
        (r"^an? (\D+) and a half$", r"1.5 \1"),
        (r"^an? (?=\d)", ""),
        (r"^an? (?!couple|dozen|few)", "1 "),
        (r"^(?:a )?dozen", "12"),
        (r"(\d) and a half", r"\1.5"),
        (r"^(?:minus|negative) (?=\d)", "-"),
        (r"^(?:free|none|nothing|no)$", "0"),
        (r"^(\d\d?) ([0-5]\d) ?([ap]m)$", r"\1:\2 \3"),
        (r"^(\d\d?)\.([0-5]\d) ?([ap]m)$", r"\1:\2 \3"),
        (r"(\d) in the morning$", r"\1 am"),
        (r"(\d) (?:in the (?:afternoon|evening)|at night)$", r"\1 pm"),
        (r" o'?clock", ":00"),
        (r"^(19|20) (\d\d)$", r"\1\2"),
        (r"^christmas(?: day)?", "25 December"),
        (r"^new year'?s(?: day)?(?! eve)", "1 January"),
        (r"(\d)-(?=[a-z]{3})", r"\1 "),
        (r" per ?cent", "%"),
    )
]


@lru_cache(maxsize=4096)
def in_figures(text: str) -> str:
    """ "a hundred dollars" is "100 dollars", and "29 grand" is "29000"."""
    text = alpha2digit(" ".join(text.split()), "en", threshold=0)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    scaled = rf"(\d{{1,9}}(?:\.\d{{1,9}})?)(?: 1(0{{3,12}})| ?({'|'.join(_SCALES)}))\b"
    return re.sub(scaled, _multiplied, text)


def _multiplied(match: re.Match[str]) -> str:
    power = len(match[2]) if match[2] else _SCALES[match[3]]
    return f"{Decimal(match[1]).scaleb(power):f}"


def decade(text: str) -> int | None:
    """The first year of "the 1990s", "the 90s" or "the nineties"."""
    figures = text.lower().removeprefix("the ")
    if figures.endswith("ties"):
        figures = f"{in_figures(figures[:-3] + 'y')}s"
    if not (match := re.fullmatch(r"['’]?((?:1\d|20)?\d0)['’]?s", figures)):
        return None
    year = int(match[1])
    return year if year > 99 else year + (1900 if year > 20 else 2000)
