"""What a rule says to the keyword model."""

from dataclasses import dataclass

from nlg_plugin.models.keywords.template import PosTemplate


@dataclass(frozen=True)
class Brief:
    """`values` are the names in braces: columns, arguments or slots.

    With `lacks`, which says what to install, the templates could not be read.
    """

    response: str
    words: tuple[str, ...]
    values: tuple[str, ...]
    templates: tuple[PosTemplate, ...] = ()
    lacks: str | None = None
