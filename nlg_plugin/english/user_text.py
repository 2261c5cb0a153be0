"""Makes text from outside safe to store and to show."""

from collections.abc import Iterable


def storable(text: str) -> str:
    """JSON and shells can carry NUL and half a surrogate pair, which databases refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()


def quoted(text: str) -> str:
    """A user's words, short and on one line: Rasa splits a message at a blank line."""
    text = " ".join(text.split())
    return f'"{text if len(text) <= 80 else text[:79] + "…"}"'


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """As if the spans had not been written, with every other word in its place."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
