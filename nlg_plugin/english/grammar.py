"""The little English grammar that code needs: articles, number and lists."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

AUXILIARIES = frozenset("is are was were does do did has have can will".split())
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before below between by during "
    "for from in inside into near of off on onto out over per since through to under until up "
    "upon via with within".split()
)
FUNCTION_WORDS = (
    AUXILIARIES
    | PREPOSITIONS
    | frozenset(
        "a an the and be been being had having it its s that there these this those they their "
        "them what when where which while who whom whose how many much one ones you your ll "
        "also each".split()
    )
)

NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()

_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "feet": "foot"}
_PLURALS |= {"lives": "life", "shelves": "shelf", "buses": "bus", "statuses": "status"}
_PLURALS |= {"movies": "movie", "calories": "calorie", "cookies": "cookie", "ties": "tie"}
_PLURALS |= {"heroes": "hero", "campuses": "campus", "bonuses": "bonus", "quizzes": "quiz"}
_NOT_PLURAL = frozenset("series species news gas lens alias canvas plus celsius mbps gbps".split())

_VAGUE_TABLES = frozenset("items records rows values details results exports stats".split())


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def is_plural(word: str) -> bool:
    word = word.lower()
    if word in _PLURALS:
        return True
    if len(word) < 4 or word in _NOT_PLURAL or word in FUNCTION_WORDS:
        return False
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "ics"))


def singular(word: str) -> str:
    if not is_plural(word):
        return word
    if word in _PLURALS:
        return _PLURALS[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def plural(noun: str) -> str:
    irregular = {one: many for many, one in _PLURALS.items()}
    return noun if is_plural(noun) else irregular.get(noun) or _with_s(noun)


def row_noun(table: str) -> str:
    last = table.rsplit(" ", 1)[-1]
    return singular(last) if is_plural(last) and last not in _VAGUE_TABLES else "entry"


def third_person(verb: str) -> str:
    return {"have": "has", "do": "does", "go": "goes"}.get(verb) or _with_s(verb)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A crude root that joins "directed", "director" and "directs"."""
    word = singular(word.lower())
    root = re.sub(r"(?<=...)(ation|ment|ing|ion|ed|er|or|al|ee|ure|e|y)$", "", word)
    root = re.sub(r"(?<=...)(at|i)$", "", root)
    return re.sub(r"(.)\1$", r"\1", root)


@lru_cache(maxsize=4096)
def content_stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words_of(text) if word not in FUNCTION_WORDS)


def article(phrase: str) -> str:
    """ "a" or "an", by the sound that `phrase` probably starts with."""
    phrase = unicodedata.normalize("NFKD", phrase).lstrip("\"'“‘($£€")
    if number := re.match(r"\d+", phrase):
        digits = number[0]
        eleven = digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or len(digits) == 4)
        return "an" if digits[0] == "8" or eleven else "a"
    if re.match(r"[A-Z]{1,3}(?![A-Za-z\u0300-\u036f])", phrase):
        return "an" if phrase[0] in "AEFHILMNORSX" else "a"
    lower = phrase.lower()
    if re.match(r"eu|ewe|onc?e\b|uni(?![nm]|d[a-z]{3})|u[bkrst][aeiou]|ukr", lower):
        return "a"
    return "an" if re.match(r"[aeiou]|hour|honest|hono|heir", lower) else "a"


def join_list(items: Sequence[str], word: str = "and") -> str:
    """ "A", "A and B", "A, B and C"."""
    if len(items) < 3:
        return f" {word} ".join(items)
    return f"{', '.join(items[:-1])} {word} {items[-1]}"


def number_word(count: int) -> str:
    return NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else f"{count:,}"


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]
