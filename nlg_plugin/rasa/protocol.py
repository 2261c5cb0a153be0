"""Reads the body that Rasa posts to an NLG server."""

from typing import Annotated, Any

from pydantic import BaseModel, GetPydanticSchema, InstanceOf
from pydantic_core import core_schema

from nlg_plugin.dialogue.entities import by_name, read_entities
from nlg_plugin.dialogue.flow_stack import FlowStack, commands_of
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError

# A part of the wrong type counts as absent. Rasa's versions differ, and an error does harm.
_OR_NONE = GetPydanticSchema(
    lambda source, handler: core_schema.with_default_schema(
        handler(source), default=None, on_error="default"
    )
)
_Text = Annotated[InstanceOf[str] | None, _OR_NONE]  # it may hold half a surrogate pair
_Object = Annotated[InstanceOf[dict[str, Any]] | None, _OR_NONE]
_List = Annotated[InstanceOf[list[Any]] | None, _OR_NONE]


class _Named(BaseModel):
    name: _Text = None


class _Message(BaseModel):
    text: _Text = None
    commands: _List = None
    intent: Annotated[_Named | None, _OR_NONE] = None
    entities: _List = None


class _Tracker(BaseModel):
    sender_id: Any = None
    slots: _Object = None
    stack: _List = None
    latest_message: Annotated[_Message | None, _OR_NONE] = None
    events: _List = None


class _Request(BaseModel):
    response: _Text = None
    template: _Text = None  # up to Rasa 2.3
    arguments: _Object = None
    tracker: Annotated[_Tracker | None, _OR_NONE] = None
    channel: Annotated[_Named | None, _OR_NONE] = None


def read_turn(body: object) -> Turn:
    """Only the response's name is required."""
    request = _Request.model_validate(body if isinstance(body, dict) else {})
    if (response := request.template if request.response is None else request.response) is None:
        raise NlgError("the body must be a JSON object with a `response` name, as Rasa sends it")
    tracker = request.tracker or _Tracker()
    message, sender = tracker.latest_message or _Message(), tracker.sender_id
    listed = read_entities(message.entities, message.text)
    places = {text: e.span for e in listed if e.span for text in texts_of(e.value)}
    return Turn(
        response=response,
        text=storable(message.text or ""),
        intent=(message.intent and message.intent.name) or None,
        entities=by_name(listed),
        slots=tracker.slots or {},
        arguments=request.arguments or {},
        channel=(request.channel and request.channel.name) or None,
        stack=FlowStack(
            [frame for frame in tracker.stack or () if isinstance(frame, dict)],
            is_new=bool(commands_of(message.commands, "start flow")),
        ),
        sender=ascii(sender if isinstance(sender, str | int) else None),
        events=tracker.events or (),
        places=places,
        listed=listed,
    )
