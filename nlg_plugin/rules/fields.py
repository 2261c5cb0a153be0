"""The kinds of field in our YAML files, as pydantic types, and the words for their faults."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from nlg_plugin.errors import suggest

Item = TypeVar("Item")

_COMPLAINTS = {
    "model_type": "must be a mapping of `key: value`",
    "dict_type": "must be a mapping of `key: value`",
    "list_type": "must be a list",
}


def fault(message: str, key: str = "") -> PydanticCustomError:
    """A whole message, for the line of the field or of its `key`.

    A `ValueError`'s message, in contrast, follows the field's name.
    """
    return PydanticCustomError("whole", "{message}", {"message": message, "key": key})


def explain(error: ErrorDetails, name: str) -> str:
    """`name` is what to call the value at the error's line."""
    context = error.get("ctx", {})
    if error["type"] == "whole":
        return str(context["message"])
    if error["type"] == "missing":
        return f"{name} has no `{error['loc'][-1]}`; add it"
    return f"{name} {_COMPLAINTS.get(error['type']) or context.get('error') or error['msg']}"


class Spec(BaseModel):
    """A mapping with known keys. One that is written must have a value."""

    model_config = ConfigDict(frozen=True, defer_build=True, protected_namespaces=())
    VERSION: ClassVar[int | None] = None  # of the format, if this is a whole file

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, value: Any) -> Any:
        written = value.get("version", cls.VERSION) if isinstance(value, dict) else cls.VERSION
        # First, as its keys may be new. An earlier version only lacks some.
        if cls.VERSION and str(written) not in map(str, range(1, cls.VERSION + 1)):
            ours = f"this release reads `version: {cls.VERSION}`, not {written!r}"
            raise fault(f"{ours}; correct it, or upgrade nlg-plugin", "version")
        known = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key, item in value.items() if isinstance(value, dict) else ():
            if key not in known:
                raise fault(f"unknown key {str(key)!r}; {suggest(key, known)}", str(key))
            if item is None and known[key].annotation is not Any:
                raise fault(f"`{key}` is empty; fill it in or remove it", key)
        return value


def as_text(value: Any) -> str:
    if value is None or not str(value).strip():
        raise ValueError("is empty; fill it in or remove it")
    if isinstance(value, list):
        raise ValueError("takes one value, not a list; keep one")
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("must be text; put it in quotes")
    return str(value)


def _flag(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError("must be true or false")
    return bool(value)


def _fraction(value: Any) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("must be a number from 0 to 1")
    return float(value)


def _with_text_keys(value: Any) -> Any:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else value


Text = Annotated[str, BeforeValidator(as_text)]
Flag = Annotated[bool, BeforeValidator(_flag)]
Fraction = Annotated[float, BeforeValidator(_fraction)]
OneOrMore = Annotated[list[Item], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
ByName = Annotated[dict[str, Item], BeforeValidator(_with_text_keys)]


def between(low: int, high: int = 10**9) -> BeforeValidator:
    def check(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int):
            raise ValueError(f"must be a whole number from {low} to {high}")
        if not low <= value <= high:
            raise ValueError(f"must be from {low} to {high}, not {value}")
        return int(value)

    return BeforeValidator(check)


def one_of(choices: Collection[str], what: str) -> AfterValidator:
    def check(text: str) -> str:
        if text not in choices:
            raise fault(f"unknown {what} {text!r}; {suggest(text, choices)}")
        return text

    return AfterValidator(check)


def keys_among(choices: Collection[str]) -> AfterValidator:
    def check(mapping: dict[str, Any]) -> dict[str, Any]:
        for key in (key for key in mapping if key not in choices):
            raise fault(f"unknown key {key!r}; {suggest(key, choices)}", key)
        return mapping

    return AfterValidator(check)
