"""Takes accents off for a model or a metric that cannot read them, and puts them back."""

import re
import unicodedata
from collections.abc import Iterable

# Letters and marks that Unicode does not decompose.
_RESPELT = str.maketrans(
    {
        "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "đ": "d",
        "Đ": "D", "ð": "d", "Ð": "D", "þ": "th", "Þ": "Th", "ł": "l", "Ł": "L", "ı": "i",
        "ħ": "h", "Ħ": "H", "ə": "e", "–": "-", "‐": "-", "−": "-", "—": "--", "‘": "'", "’": "'",
        "´": "'", "“": '"', "”": '"', "„": '"', "×": "x",
    }
)  # fmt: skip
_WORD = re.compile(r"[^\s,.;:!?()\"]+")


def unaccented(text: str) -> str:
    """Other scripts stay as they are."""
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text.translate(_RESPELT))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-zA-Z])[\u0300-\u036f]+", "", parts))


def reaccented(text: str, originals: Iterable[str]) -> str:
    """Spell the words of `text` as `originals` do, unless they also have the bare form."""
    words = [word for original in originals for word in _WORD.findall(original)]
    spellings = {bare: word for word in words if (bare := unaccented(word)) not in words}
    return _WORD.sub(lambda word: spellings.get(word[0], word[0]), text) if spellings else text
