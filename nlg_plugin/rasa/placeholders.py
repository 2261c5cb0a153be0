"""Fills `{slot}` placeholders in a domain response, with the results that Rasa gives."""

import re
from collections.abc import Callable, Mapping
from typing import Any

_TOKEN = re.compile(r"\{\{|\}\}|\{([^\n{}]+)\}|[{}]")
_BRACED = re.compile(r"\{[^\n{}]+\}")


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    return map_strings(template, lambda text: _fill_text(text, values) if values else text)


def map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    """Changes every string in a nested value. Keys stay as they are."""
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _fill_text(text: str, values: Mapping[str, Any]) -> str:
    tokens = list(_TOKEN.finditer(text))
    names = [token[1] for token in tokens if token[1]]
    lone_brace = any(len(token[0]) == 1 for token in tokens)
    # Rasa also gives up on a string that has both a placeholder and an escaped {{name}}.
    mixed = names and len(_BRACED.findall(text)) > len(names)
    if lone_brace or mixed or any(name not in values for name in names):
        return text
    return _TOKEN.sub(lambda token: str(values[token[1]]) if token[1] else token[0][0], text)
