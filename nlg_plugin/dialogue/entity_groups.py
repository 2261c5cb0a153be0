"""Keeps grouped entities paired: "Thai in Oslo and Greek in Rome" is two look-ups."""

from dataclasses import replace

from nlg_plugin.dialogue.entities import Entity, by_name
from nlg_plugin.dialogue.filling import Declared, FilledBy
from nlg_plugin.dialogue.slot_events import Setter
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.rules.rule import Rule

MOST_GROUPS = 5

_BY_USER = (Setter.USER, Setter.FORM, Setter.COMMAND)


def turns_by_group(rule: Rule, turn: Turn, declared: Declared) -> list[Turn]:
    """The turn as if each group had been asked for alone. None, if there is nothing to mix up."""
    grouped = [entity for entity in turn.listed if entity.group]
    if not grouped:
        return []
    filling = [
        (hole, entity)
        for hole in rule.holes
        for entity in grouped
        if (entity.name == hole.name and hole.role in (None, entity.role))
        or (entity.name != hole.name and _is_in_slot(entity, hole.slot, turn))
    ]
    groups = dict.fromkeys(entity.group for _, entity in filling)
    if len(groups) < 2 or len({hole for hole, _ in filling}) < 2:
        return []
    return [_alone(group, grouped, turn, declared) for group in [*groups][: MOST_GROUPS + 1]]


def _is_in_slot(entity: Entity, slot: str | None, turn: Turn) -> bool:
    held = texts_of(turn.slots.get(slot or ""))
    return slot in turn.history.new_slots and not {*held}.isdisjoint(texts_of(entity.value))


def _alone(group: str | None, grouped: list[Entity], turn: Turn, declared: Declared) -> Turn:
    def texts(entities: list[Entity]) -> set[str]:
        return {text for entity in entities for text in texts_of(entity.value)}

    foreign = texts(grouped) - texts([entity for entity in grouped if entity.group == group])
    # A second extractor gives the same values again, with no group.
    kept = tuple(
        entity
        for entity in turn.listed
        if entity.group == group
        or (not entity.group and foreign.isdisjoint(texts_of(entity.value)))
    )
    text = turn.text
    for start, end in (e.span for e in grouped if e.span and e.group != group):
        text = text if turn.is_command else text[:start] + " " * len(text[start:end]) + text[end:]
    slots = dict(turn.slots)
    binding = {name for name, by in declared.slots.items() if by is FilledBy.CODE}
    for name in (turn.history.new_slots & slots.keys()) - binding:
        held = slots[name] if isinstance(slots[name], list) else [slots[name]]
        own = [value for value in held if foreign.isdisjoint(texts_of(value))]
        if len(own) < len(held) and turn.slot_events.setters.get(name) in _BY_USER:
            slots[name] = own
    return replace(turn, text=text, entities=by_name(kept), listed=kept, slots=slots)
