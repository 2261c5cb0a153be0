"""Fills a rule's holes. Who set a value decides how it is used: see docs/private-data.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from nlg_plugin.dialogue.slot_events import Setter
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.profile.privacy import is_identifier
from nlg_plugin.profile.profile import Profile
from nlg_plugin.rules.rule import Hole

# Rasa passes these with every response of a custom action, mostly empty.
_RASAS_ARGUMENTS = ("text", "image", "buttons", "attachment", "custom", "elements", "template")


class FilledBy(Enum):
    """What a slot's mappings say."""

    USER = auto()
    CODE = auto()
    UNSAID = auto()  # it has no `mappings`


@dataclass(frozen=True)
class Declared:
    """The domain's slots and entities."""

    slots: Mapping[str, FilledBy] = field(default_factory=dict)
    entities: frozenset[str] = frozenset()


class Binding(NamedTuple):
    """From the developer's code. Without a value, no row is read."""

    values: tuple[str, ...]


class Open(NamedTuple):
    """From the user: in this turn, or else earlier. An answer to a form or a flow is kept."""

    fresh: tuple[str, ...]
    remembered: tuple[str, ...]
    is_answer: bool = False


def fill(hole: Hole, turn: Turn, declared: Declared, profile: Profile) -> Binding | Open:
    argument = hole.role or hole.name
    if argument in turn.arguments:
        values = texts_of(turn.arguments[argument], None)
        if values or argument not in _RASAS_ARGUMENTS:
            return Binding(values)
    slot, is_guarded = hole.slot or "", hole.may_name_the_asker or not hole.takes_entity
    entity = turn.entity(hole.name, hole.role) if hole.takes_entity else ()
    mappings = declared.slots.get(slot)
    if mappings is FilledBy.USER:
        return _open(entity, slot, turn)
    if mappings is FilledBy.CODE:
        setter = turn.slot_events.setters.get(slot)
        is_collected = setter is Setter.COMMAND and slot not in turn.slot_events.from_code
        is_answer = not is_guarded and (setter is Setter.FORM or is_collected)
        return _open(entity, slot, turn) if is_answer else _bound_to(slot, turn)
    if mappings is None and slot not in turn.slots and (declared.slots or declared.entities):
        is_entity = hole.takes_entity and hole.name in declared.entities
        # What is neither a slot nor an entity can only be an argument, and this one is missing.
        return Open(entity, ()) if is_entity or (entity and not is_guarded) else Binding(())
    if is_guarded:
        return _guarded_by_events(entity, slot, turn)
    return _by_events(hole, entity, turn, profile)


def owner_values(slot: str, turn: Turn, declared: Declared) -> tuple[str, ...]:
    """None, unless the developer's code set them."""
    if slot in turn.arguments:
        return texts_of(turn.arguments[slot], None)
    mappings = declared.slots.get(slot)
    if mappings is FilledBy.CODE:
        return _bound_to(slot, turn).values
    may_be_users = mappings is FilledBy.USER or slot in turn.slot_events.untraced
    filling = None if may_be_users else _guarded_by_events((), slot, turn)
    return filling.values if isinstance(filling, Binding) else ()


def _guarded_by_events(entity: tuple[str, ...], slot: str, turn: Turn) -> Binding | Open:
    """It binds unless the events show that the user, and only the user, sets it."""
    events = turn.slot_events
    if events.setters.get(slot) not in (Setter.USER, Setter.FORM, Setter.COMMAND):
        return _bound_to(slot, turn)
    if slot in events.from_code:
        return Binding(texts_of(events.from_code[slot], None) if turn.slots.get(slot) else ())
    return _open(entity, slot, turn)


def _by_events(hole: Hole, entity: tuple[str, ...], turn: Turn, profile: Profile) -> Binding | Open:
    slot, events = hole.slot or "", turn.slot_events
    setter = events.setters.get(slot)
    if setter is Setter.CODE or (setter is Setter.COMMAND and events.from_code.get(slot)):
        return _bound_to(slot, turn)
    if setter or entity or hole.name in events.entities:
        return _open(entity, slot, turn)
    # Nothing shows who fills it. An id that does not name the row may well say whose it is.
    may_own = is_identifier(hole.column) and hole.column != profile.subject
    is_missed_owner = may_own and not (profile.hints.has_askers or profile.hints.owner)
    binds = texts_of(turn.slots.get(slot)) or is_missed_owner
    return _bound_to(slot, turn) if binds else Open((), ())


def _bound_to(slot: str, turn: Turn) -> Binding:
    """`/SetSlots` reaches any slot that a flow collects, whatever its mappings. It binds none."""
    value, events = turn.slots.get(slot), turn.slot_events
    if events.may_be_commanded(slot):
        return Binding(())
    if value is not None and events.setters.get(slot) is Setter.COMMAND:
        value = events.from_code.get(slot)
    return Binding(texts_of(value, None))


def _open(entity: tuple[str, ...], slot: str, turn: Turn) -> Open:
    remembered = texts_of(turn.slots.get(slot))
    is_kept = turn.slot_events.setters.get(slot) is Setter.FORM or _is_the_flows(slot, turn)
    is_answer = bool(remembered and not entity) and is_kept
    return Open(entity, remembered, is_answer)


def _is_the_flows(slot: str, turn: Turn) -> bool:
    """What an earlier flow or a passing entity left in a slot is only context."""
    events, stack = turn.slot_events, turn.stack
    if not stack.is_in_users_flow or (stack.is_new and slot not in turn.history.new_slots):
        return False
    return events.setters.get(slot) is Setter.COMMAND or slot not in events.entities
