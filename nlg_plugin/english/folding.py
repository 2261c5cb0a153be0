"""The key under which a cell is indexed: its text without case, accents or typographic marks.

Keys are stored, so a change here needs a new database format version and a migration.
"""

import hashlib
import re
import unicodedata

_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-"}
)
# Latin, Greek and Cyrillic accents only: in Japanese or Hindi a combining mark changes the word.
_ACCENTS = re.compile("[\u0300-\u036f]")
LONGEST_KEY = 200  # PostgreSQL cannot index long values


def fold(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(_ACCENTS.sub("", decomposed).translate(_PLAIN).split())


def index_key(text: str) -> str:
    key = fold(text)
    return key if len(key) <= LONGEST_KEY else hashlib.sha256(key.encode()).hexdigest()
