"""Each channel's limits, by the name of its output class in Rasa."""

from typing import NamedTuple


class Limits(NamedTuple):
    """A payload is measured in bytes of UTF-8, and a text by `length`."""

    text: int
    text_with_buttons: int = 0
    buttons: int = 0
    title: int = 0
    payload: int = 0


LIMITS = {
    # Rasa puts Telegram's buttons in one row, which holds eight.
    "telegram": Limits(text=4096, text_with_buttons=4096, buttons=8, title=64, payload=64),
    "slack": Limits(text=4000, text_with_buttons=3000, buttons=5, title=75, payload=2000),
    "facebook": Limits(text=2000, text_with_buttons=640, buttons=3, title=20, payload=1000),
    "twilio": Limits(text=1600),
}


def length(text: str) -> int:
    """In units of UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    units = text.encode("utf-16-le", "replace")[: 2 * max(0, most - 1)]
    return units.decode("utf-16-le", "ignore").rstrip() + "…"
