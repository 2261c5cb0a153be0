"""What the phrase drafter reads and writes.

The encoder reads a table once. The decoder is then started with a cue, once for each answer:

    table: imdb top | title (text): Heat | dir (text): Michael Mann
    row:  ->  film | [title]
    dir:  ->  director | X was directed by Y. | Y directed X.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nlg_plugin.english.accents import unaccented
from nlg_plugin.english.headers import header_words
from nlg_plugin.models.encoding import inert
from nlg_plugin.profile.sheet import Sampled

MOST_COLUMNS = 14  # that the model sees at once
MOST_OUTPUT_TOKENS = 48
ROW_CUE = "each row:"


@dataclass(frozen=True)
class Wording:
    """`says` holds `{it}` and `{}`: a phrase, and perhaps one that opens with the value.

    For a yes/no column it holds the sentence for yes and the sentence for no.
    """

    label: str
    says: tuple[str, ...] = ()


def table_input(table: str, columns: Sequence[Sampled]) -> str:
    listed = (f"{_words(c.header)} ({c.kind}): {_text(c.cell, 28)}" for c in columns)
    return " | ".join([f"table: {_words(table)}", *listed])


def column_cue(column: Sampled) -> str:
    return f"{_words(column.header)}:"


def row_target(noun: str, name: str) -> str:
    return unaccented(f"{noun} | " + re.sub(r"\{([^{}]+)\}", lambda m: f"[{_words(m[1])}]", name))


def read_row(output: str, columns: Mapping[str, Sampled]) -> tuple[str, str] | None:
    """The row's noun, and its name with headers in braces. None if the output is malformed."""
    noun, _, name = (part.strip() for part in output.partition("|"))
    headers = {_words(c.header): key for key, c in columns.items() if not {"{", "}"} & {*key}}
    used = re.findall(r"\[(.*?)\]", name)
    if not noun or not used or not headers.keys() >= set(used) or len(set(used)) < len(used):
        return None
    return noun, re.sub(r"\[(.*?)\]", lambda words: f"{{{headers[words[1]]}}}", name)


def column_target(wording: Wording) -> str:
    says = (phrase.replace("{it}", "X").replace("{}", "Y") for phrase in wording.says)
    return unaccented(" | ".join([wording.label, *says]))


def read_column(output: str) -> Wording:
    label, *says = (part.strip() for part in output.split("|"))
    marked = (re.sub(r"\bY\b", "{}", re.sub(r"\bX\b", "{it}", phrase)) for phrase in says)
    return Wording(label, tuple(marked))


def _words(header: str) -> str:
    return _text(" ".join(header_words(header)), 48)


def _text(text: str, limit: int) -> str:
    return inert(unaccented(text), limit)
