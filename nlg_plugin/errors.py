"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class NlgError(Exception):
    """Bad input or set-up. The message is one line that names the cause and the fix."""


def suggest(wrong: object, names: Iterable[str]) -> str:
    """Name the nearest right name, or the choices when none is near."""
    by_lower = {name.lower(): name for name in names}
    if near := get_close_matches(str(wrong).lower(), by_lower, n=1, cutoff=0.5):
        return f"did you mean {by_lower[near[0]]!r}?"
    if not by_lower:
        return "there are none"
    return "use one of " + ", ".join(map(repr, list(by_lower.values())[:20]))


def first_line(error: BaseException) -> str:
    """A library's error, cut to fit inside one of ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
