"""The templates to try for a keyword rule: its own, or the bank's."""

import re
from dataclasses import replace
from functools import cache

from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.keywords.values import MONTHS
from nlg_plugin.wording.phrasebook import DATA

_NOUNS = ("NN", "NNS")
_NUMBER_SIGNS = ("$", "£", "€", "#")
_AFTER_NUMBER = re.compile(rf"[ap]\.?m\.?|%|o'clock|{MONTHS}")

_Places = list[tuple[str, str]]
"""Each has a tag, and the example's word or ""."""


@cache
def bank() -> tuple[PosTemplate, ...]:
    """Statements of the usual kinds of fact, with the answer first and with it last."""
    lines = (DATA / "templates.txt").read_text(encoding="utf-8").splitlines()
    templates = []
    for line in (line for line in lines if line and not line.startswith("#")):
        words, _, tags = zip(*(place.rpartition("/") for place in line.split()), strict=True)
        templates.append(PosTemplate((*tags, "."), ".", (*words, ".")))
    return tuple(templates)


def with_values_joined(template: PosTemplate) -> PosTemplate:
    """In an example, "$ 5", "7 pm", "May 3" and "New York" are each the place of one value."""
    places: _Places = []
    for tag, word in zip(template.tags, template.example, strict=False):
        before_tag, before = places[-1] if places else ("", "")
        is_number = word[:1].isdigit()
        if "{" in before + word:
            places.append((tag, word))
        elif places and (before.endswith("-") or (word == "-" and tag != ":")):
            places[-1] = ("CD" if is_number else tag, before + word)
        elif before in _NUMBER_SIGNS or (before_tag == "CD" and _AFTER_NUMBER.fullmatch(word)):
            places[-1] = ("NNP" if re.fullmatch(MONTHS, word) else "CD", f"{before} {word}")
        elif (is_number and re.fullmatch(MONTHS, before) and before_tag != "MD") or (
            before_tag in NAME_TAGS and tag in NAME_TAGS and not any(map(str.isdigit, word))
        ):
            places[-1] = ("NNP", f"{before} {word}")
        else:
            places.append(("CD" if is_number else tag, word))
    return _with_places(places, template) if places else template


def with_modifiers(template: PosTemplate) -> list[PosTemplate]:
    """With one more word before a noun."""
    places = list(zip(template.tags, template.example, strict=True))
    return [
        _with_places([*places[:at], (modifier, ""), *places[at:]], template)
        for at, tag in enumerate(template.tags)
        if tag in _NOUNS and (not at or template.tags[at - 1] not in _NOUNS)
        for modifier in ("JJ", "NN")
    ]


def _with_places(places: _Places, template: PosTemplate) -> PosTemplate:
    tags, words = zip(*places, strict=True)
    return replace(template, tags=tags, example=words)
