"""Asking back under flows, where a click or a typed answer arrives as a slot and not an intent.

A reply keeps its options in the `nlg` key. What comes back only says which of them was meant.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from nlg_plugin.dialogue import set_slots
from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.history import applied_backwards, cells_of
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.folding import fold
from nlg_plugin.query.query import Operator

CHOICE_SLOT, CHOICES_KEY = "nlg_choice", "flow_choices"

_MOST_CHOICES, _LONGEST_ANSWER = 50, 300
_FILLER = set("the one i mean meant want please thanks yes ok oh from in of with that".split())
_WORD = re.compile(r"\w+(?:[.,]\d+)*|-(?=\d)|[^\w\s.,!?()/'-]+")  # "C++" is not "C"
_PLACES = "first second third fourth fifth sixth seventh eighth".split()


class Choice(NamedTuple):
    """An option: its button's title, the cells of its row, and the column that is asked for."""

    title: str
    row: Mapping[str, str]
    column: str | None

    def value(self, slot: str) -> str:
        return set_slots.value_for(slot, [*self.row.values(), *filter(None, [self.column])])


def payload(choice: Choice, access: Access, turn: Turn) -> str | None:
    """None if there is no flow, or if sending the intent again will start it again."""
    if not turn.stack.flows:
        return None
    if CHOICE_SLOT in turn.slots:
        return set_slots.payload(CHOICE_SLOT, choice.value(CHOICE_SLOT))
    if turn.intent and turn.stack.is_new:
        return None
    for slot in _own_slots(choice, access):
        return set_slots.payload(slot, choice.value(slot))
    return set_slots.as_value(choice.title).lstrip("/ ")  # as if it were typed


def record(choices: Iterable[Choice], turn: Turn) -> dict[str, Any]:
    """For the `nlg` key."""
    listed = [[title, dict(row), column] for title, row, column in choices if turn.stack.flows]
    return {CHOICES_KEY: listed} if listed else {}


def chosen(access: Access, turn: Turn) -> Choice | None:
    """The option that the user clicked, in any earlier reply, or typed, in answer to the last."""
    if not turn.stack.flows:
        return None
    offers = list(_offers(turn.events, access.rows.profile.name))
    earlier = [choice for offer in offers for choice in offer]
    clicked = set_slots.values_in(turn.text)
    is_answered = CHOICE_SLOT in turn.history.new_slots
    answers = texts_of(turn.slots.get(CHOICE_SLOT)) if is_answered else ()
    for choice in earlier if clicked else ():
        if CHOICE_SLOT in turn.text and choice.value(CHOICE_SLOT) in clicked:
            return choice
    for text in () if clicked or not offers else (turn.text, *answers):
        if typed := _typed(text, offers[0], access):
            return typed
    for choice in earlier:
        if any(turn.slots.get(slot) == choice.value(slot) for slot in _own_slots(choice, access)):
            return choice
    return None


def _own_slots(choice: Choice, access: Access) -> Iterator[str]:
    """The slots that the flow collected, and whose value this choice replaces."""
    for hole, filling in access.open_holes.items():
        if hole.slot and filling.is_answer and hole.operator is Operator.IS:
            if hole.column in choice.row:
                yield hole.slot


def _offers(events: Sequence[Any], table: str) -> Iterator[list[Choice]]:
    """The options of each earlier reply from a table, the last first. Most have none."""
    for event in dropwhile(lambda event: event["event"] != "user", applied_backwards(events)):
        metadata = event.get("metadata") if event["event"] == "bot" else None
        kept = metadata.get("nlg") if isinstance(metadata, dict) else None
        if isinstance(kept, dict) and kept.get("table"):
            listed = kept.get(CHOICES_KEY) if kept["table"] == table else None
            yield list(_choices(listed[:_MOST_CHOICES])) if isinstance(listed, list) else []


def _choices(listed: list[Any]) -> Iterator[Choice]:
    for item in listed:
        match item:
            case [str(title), dict(row), str() | None as column]:
                yield Choice(title, cells_of(row), column and "".join(texts_of(column)))


def _typed(text: str, choices: list[Choice], access: Access) -> Choice | None:
    """ "1984", "the one from 1984" or "the second". Any other word may be a new question."""
    if not choices or len(text) > _LONGEST_ANSWER:
        return None
    said, hints, fitting = _words(text), access.rows.profile.hints, []
    for choice in choices:
        title = _words(choice.title)
        if said and said == title:
            fitting.append((True, choice))
        known = _words(*choice.row.values(), *map(hints.column_label, choice.row))
        if title and title < said <= title | known | _FILLER:
            fitting.append((False, choice))
    best = [choice for is_exact, choice in fitting if is_exact] or [c for _, c in fitting]
    if best:
        return best[0] if len(best) == 1 else None
    places = {"last": choices[-1], **dict(zip(_PLACES, choices, strict=False))}
    rest = said - _FILLER
    return places.get(rest.pop()) if len(rest) == 1 else None


def _words(*texts: str) -> set[str]:
    return {word for text in texts for word in _WORD.findall(fold(text))}
