"""A message's entities, with all that their extractor said of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.english.user_text import storable

_LONGEST_WORDS, _LEAD = 200, 30

ByName = dict[str | tuple[str, str], list[Any]]


@dataclass(frozen=True)
class Entity:
    """`words` are as the user wrote it, after `lead`. `details` are Duckling's."""

    name: str
    value: Any
    role: str | None = None
    group: str | None = None
    span: tuple[int, int] | None = None
    words: str = ""
    lead: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def said(self) -> str:
        return self.words or ", ".join(texts_of(self.value))


def read_entities(listed: object, text: object) -> tuple[Entity, ...]:
    """A part of the wrong type counts as absent."""
    records = listed if isinstance(listed, list) else ()
    sound = (r for r in records if isinstance(r, dict) and isinstance(r.get("entity"), str))
    return tuple(_entity(record, text if isinstance(text, str) else "") for record in sound)


def by_name(entities: Iterable[Entity]) -> ByName:
    """Each value under its entity's name, and under `(name, role)`."""
    values: ByName = {}
    for entity in entities:
        values.setdefault(entity.name, []).append(entity.value)
        if entity.role:
            values.setdefault((entity.name, entity.role), []).append(entity.value)
    return values


def _entity(record: dict[str, Any], text: str) -> Entity:
    start, end, role, group, details, value, words = map(
        record.get, ("start", "end", "role", "group", "additional_info", "value", "text")
    )
    span, lead = None, ""
    if type(start) is int and type(end) is int and 0 <= start <= end:
        span, lead = (start, end), text[max(0, start - _LEAD) : start]
        words = words or text[start : min(end, start + _LONGEST_WORDS)]
    words = storable(words[:_LONGEST_WORDS]) if isinstance(words, str) else ""
    if (
        isinstance(value, dict)
        and value
        and not texts_of(value)
        and not record["entity"].startswith("nlg_")
    ):
        value = words or "?"  # so that it is sought and not found, rather than left out
    return Entity(
        record["entity"],
        value,
        role if isinstance(role, str) and role else None,
        str(group) if isinstance(group, str | int) and group != "" else None,
        span,
        words,
        lead,
        details if isinstance(details, dict) else {},
    )
