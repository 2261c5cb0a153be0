"""Reads "tell me about ...", which may ask for a whole row."""

import re

from nlg_plugin.english.grammar import content_stems

_ABOUT = re.compile(
    r"\b((tell|know|say|hear)\b.*\babout|describe|info(rmation)?|details|overview)\b", re.IGNORECASE
)
_ABOUT_WORDS = content_stems(
    "tell know say hear describe info information details overview me us i d more everything all "
    "anything something bit little some any please give show get want would like could hi hello"
)


def topic(text: str) -> frozenset[str] | None:
    """The roots of the other words, if the text asks to be told about something."""
    return content_stems(text) - _ABOUT_WORDS if _ABOUT.search(text) else None
