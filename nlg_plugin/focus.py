"""Picks the column that a question asks for, from the words left once its values are taken out."""

import re
from collections.abc import Mapping

from nlg_plugin.english import content_stems, stem, words_of

# Words of a question, and the header words that they point to.
_CUES = [
    (content_stems(said), content_stems(headers))
    for said, headers in {
        "role character part": "role character part",
        "play portray star act appear voice cast": "actor actress performer",
        "film movie": "film movie title",
        "cost price expensive cheap fee fare": "price cost fee fare rate",
        "write wrote written": "author writer written",
        "sing sang sung perform": "artist singer performer",
        "make made": "maker manufacturer brand",
        "phone call telephone": "phone telephone",
        "heavy weigh": "weight mass",
        "tall high": "height elevation",
        "old": "age",
        "food cuisine serve": "cuisine category",
        "kind type sort": "type category genre kind",
    }.items()
]
_QUESTION_WORDS = {
    r"whom?": content_stems(
        "actor actress author director artist owner manager person player writer founder "
        "character role name singer composer winner"
    ),
    r"when": content_stems("year date time day released founded"),
    r"where": content_stems("address location city place venue country region town"),
    r"how long": content_stems("runtime duration length"),
    r"how much": content_stems("price cost fee fare amount"),
}


# The word before a value, the header words that it points to, and how surely.
_POINTERS = [
    ("from", "origin from source sender start", 2),
    ("to", "destination to target recipient end", 2),
    ("played|plays|as", "role character part", 1),
    ("in", "city location town country state region film movie title year", 1),
]


def points_to(before: str, label: str) -> int:
    """2 when the direction settles the column ("from Paris"), 1 for a hint, else 0."""
    for said, headers, weight in _POINTERS:
        if re.search(rf"\b({said}) $", before.lower()) and {*headers.split()} & {*words_of(label)}:
            return weight
    return 0


def names_column(rest: str, label: str) -> bool:
    return bool(content_stems(rest) & content_stems(label))


def is_cue(word: str) -> bool:
    return any(stem(word) in said for said, _ in _CUES)


def asked_columns(
    rest: str, labels: Mapping[str, str], given: set[str], subject: str, table: str
) -> tuple[tuple[str, ...], float]:
    """The best columns and their score. `labels` holds each column's names, parted by "|"."""
    rest = rest.lower()
    said = content_stems(rest)
    # "Which film ..." says more about the answer than a word later in the question.
    head = re.search(r"\b(?:what|which|many)(?:'s| is| was| are)?(?: the)? [\0 ]*(\w+)", rest)
    leading = content_stems(head[1]) if head else frozenset()
    scores = {}
    for column, label in labels.items():
        if column in given:
            continue
        names = [names for names in map(content_stems, label.split("|")) if names]
        own = frozenset().union(*names)
        score = 3 * max((len(name & said) * (1 + (name <= said)) / 2 for name in names), default=0)
        score += 2 * bool(own & leading)
        for cue, headers in _CUES:
            if cue & (said - own) and headers & own:
                score += 1.25 + 2 * bool(cue & leading)
        for pattern, headers in _QUESTION_WORDS.items():
            score += bool(re.search(rf"\b{pattern}\b", rest) and headers & own)
        if column == subject and leading & content_stems(table):
            score += 3
        # "Who did she play?" asks for the part, once the player is given.
        if own & content_stems("role character") and said & content_stems("play portray voice"):
            score += 0.5
        scores[column] = score
    best = max(scores.values(), default=0)
    return tuple(column for column, score in scores.items() if score == best > 0), best
