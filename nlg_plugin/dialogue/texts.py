"""A slot's, an entity's or an argument's value as cell text."""

from typing import Any, TypeGuard

from nlg_plugin.english.user_text import storable

_MOST_VALUES = 50


def is_range(value: object) -> TypeGuard[dict[str, Any]]:
    """As Duckling gives one: `from`, `to` or both."""
    if not isinstance(value, dict) or not value.keys() <= {"from", "to"}:
        return False
    ends = [end for end in value.values() if end is not None]
    return bool(ends) and all(type(end) in (str, int, float) and end != "" for end in ends)


def texts_of(value: object, most: int | None = _MOST_VALUES) -> tuple[str, ...]:
    """Each distinct value once: two extractors give each entity twice."""
    if value is None:
        return ()
    if isinstance(value, list) and len(value) == 1:
        value = value[0] if isinstance(value[0], str) else value
    if isinstance(value, str):
        return (text,) if (text := storable(value).strip()) else ()
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str):
            texts.append(storable(item).strip())
        elif isinstance(item, float) and item.is_integer():
            texts.append(str(int(item)))
        elif isinstance(item, int | float):
            texts.append(str(item))
        elif is_range(item):
            ends = ((end, text) for end in ("from", "to") for text in texts_of(item.get(end)))
            texts.append(" ".join(f"{end} {text}" for end, text in ends))
    return tuple(dict.fromkeys(filter(None, texts)))[:most]
