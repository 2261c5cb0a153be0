"""A slot's, an entity's or an argument's value as cell text."""

from nlg_plugin.english.user_text import storable

_MOST_VALUES = 50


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
    return tuple(dict.fromkeys(filter(None, texts)))[:most]
