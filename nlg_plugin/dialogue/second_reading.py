"""Lets the patterns settle the trained reader's doubt, where the rule itself says what is asked."""

from collections.abc import Callable

from nlg_plugin.english.grammar import words_of
from nlg_plugin.reading.cues import ASKERS_VERB
from nlg_plugin.reading.mentions import is_chatter
from nlg_plugin.reading.question import QuestionReader
from nlg_plugin.reading.reading import Objection, Obstacle, Reading


def confirmed(reading: Reading, text: str, patterns: Callable[[], QuestionReader]) -> Reading:
    """The patterns' reading, if it picks the same rows and leaves no word unexplained."""
    if reading.objection != Objection(Obstacle.UNCLEAR):
        return reading
    reader = patterns()
    second = reader.read(text)
    rows, same = ((one.query.conditions, one.query.sort) for one in (reading, second))
    left = words_of(ASKERS_VERB.sub("", second.rest))
    is_whole = all(reader.scanner.is_ordinary(word) or is_chatter(word) for word in left)
    return second if rows == same and is_whole else reading
