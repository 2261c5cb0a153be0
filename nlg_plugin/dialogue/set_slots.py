"""`/SetSlots(a=b)`, the payload of a button under flows. It has no way to quote a value."""

import hashlib
import json
import re
from collections.abc import Sequence

_OPENING = "/SetSlots("
_MOST_BYTES = 64  # Telegram's limit
_SYNTAX = re.compile(r"[(),=\[\]\s]+")
_NO_VALUE = ("", "none", "null", "undefined")  # Rasa empties the slot for these


def is_payload(text: str) -> bool:
    return text.startswith(_OPENING)


def payload(slot: str, value: str) -> str:
    return f"{_OPENING}{slot}={value})"


def values_in(text: str) -> list[str]:
    """The values that a payload sets. Any other text has none."""
    pairs = text.removeprefix(_OPENING).partition(")")[0].split(",") if is_payload(text) else ()
    return [value for pair in pairs if (value := pair.partition("=")[2].strip())]


def as_value(text: str) -> str:
    """Without what would end the value, or set another slot."""
    return _SYNTAX.sub(" ", text).strip()


def value_for(slot: str, parts: Sequence[str]) -> str:
    """A value that stands for just these parts: as they read, or else cut, with a digest."""
    whole, room = " / ".join(parts), _MOST_BYTES - len(payload(slot, "").encode())
    if as_value(whole) == whole and whole.lower() not in _NO_VALUE and len(whole.encode()) <= room:
        return whole
    digest = " #" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]
    start = as_value(whole).encode()[: max(room - len(digest), 0)].decode(errors="ignore")
    return (start.rstrip() + digest).lstrip()
