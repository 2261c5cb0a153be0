"""Keeps cells and users' words from being read as Slack's markup. The other channels have none."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nlg_plugin.dialogue.entities import by_name
from nlg_plugin.dialogue.filling import Declared, FilledBy
from nlg_plugin.dialogue.slot_events import Setter
from nlg_plugin.dialogue.turn import Turn

SLACK = "slack"

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Slack hands over what a user typed already escaped, and Rasa keeps it so in slots.
_CONTROL = re.compile(r"[<>]|&(?!(?:amp|lt|gt);)")
_STYLED = re.compile(r"(?<![^\W_])([*_~`])(?=\S)(.{1,500}?)\1(?![^\W_])")
_MARK = re.compile(r"[*_~`]")
_PLACEHOLDER = re.compile(r"\{[^{}]+\}")


def escaped(text: str) -> str:
    """Slack has no escape for `*bold*` and the like, so zero-width spaces set such marks apart."""
    text = _CONTROL.sub(lambda control: _ENTITIES[control[0]], text)
    return _STYLED.sub(lambda styled: _MARK.sub("\u200b\\g<0>\u200b", styled[0]), text)


def escaped_within(text: str, templates: Iterable[str]) -> str:
    """If the text is one of the developer's templates, filled, the template's own markup stays."""
    for template in templates:
        fixed = _PLACEHOLDER.split(template)
        if (values := _between(text, fixed)) is not None:
            return "".join(a + escaped(b) for a, b in zip(fixed, [*values, ""], strict=True))
    return escaped(text)


def _between(text: str, fixed: list[str]) -> list[str] | None:
    """None also if a value has a fixed part's markup in it, and so might be taken for that part."""
    marked = (part for part in fixed if "<" in part or ">" in part)
    if any(text.count(part) != sum(other.count(part) for other in fixed) for part in marked):
        return None
    if len(fixed) == 1:
        return [] if text == fixed[0] else None
    first, *middle, last = fixed
    if not (text.startswith(first) and text[len(first) :].endswith(last)):
        return None
    values, rest = [], text[len(first) : len(text) - len(last)]
    for part in middle:
        if (at := rest.find(part)) < 0:
            return None
        values.append(rest[:at])
        rest = rest[at + len(part) :]
    return [*values, rest]


def for_text(turn: Turn, declared: Declared) -> Turn:
    """With all that can fill a domain response's text escaped: slots, arguments and the stack."""
    if turn.channel != SLACK:
        return turn
    slots = {
        name: value if _is_own(name, turn, declared) else _all_escaped(value)
        for name, value in turn.slots.items()
    }
    stack = replace(turn.stack, frames=_all_escaped(list(turn.stack.frames)))
    return replace(turn, slots=slots, arguments=_all_escaped(dict(turn.arguments)), stack=stack)


def _is_own(slot: str, turn: Turn, declared: Declared) -> bool:
    """Whether the slot holds the developer's words, which may be markup."""
    if declared.slots.get(slot) is not FilledBy.CODE or turn.slot_events.may_be_commanded(slot):
        return False
    is_from_code = turn.slot_events.setters.get(slot) in (Setter.CODE, None)
    return is_from_code and str(turn.slots[slot]) not in turn.text


def _all_escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {_all_escaped(key): _all_escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_all_escaped(item) for item in value]
    return escaped(value) if isinstance(value, str) else value


def as_typed(turn: Turn) -> Turn:
    """Without Slack's own escapes, so that "AT&amp;T" finds AT&T."""
    if turn.channel != SLACK:
        return turn
    # A command's value never binds, so no owner or binding value is changed here.
    collected = {
        name: _unescaped(value)
        for name, value in turn.slots.items()
        if isinstance(value, str) and _unescaped(value) != value
        if turn.slot_events.setters.get(name) is Setter.COMMAND
    }
    turn = replace(turn, slots={**turn.slots, **collected}) if collected else turn
    if _unescaped(turn.text) == turn.text:
        return turn
    listed = tuple(
        replace(e, value=_unescaped(e.value) if isinstance(e.value, str) else e.value, span=None)
        for e in turn.listed
    )
    text = _unescaped(turn.text)
    return replace(turn, text=text, entities=by_name(listed), listed=listed, places={})


def _unescaped(text: str) -> str:
    for character, entity in _ENTITIES.items():
        text = text.replace(entity, character)
    return text
