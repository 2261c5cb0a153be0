"""A column's phrase: a sentence about one row, with `{it}` for the row and `{}` for the value."""

import re
from dataclasses import dataclass

from nlg_plugin.errors import NlgError

IT, VALUE = "{it}", "{}"

_POSSESSED = (
    re.compile(r"[Tt]he (?P<head>[^{}]+?) (?:of|for|in|at|by|on) \{it\} (?P<rest>[a-z].*)"),
    re.compile(r"\{it\}['’]s (?P<head>[^{}]+?) (?P<rest>(?:is|are|was|were) .*)"),
)


@dataclass(frozen=True)
class Clause:
    """`text` has no full stop. Its build decides how it joins others.

    "{it} costs {}" has the `predicate` "costs {}". "The price of {it} is {}" has the `head`
    "price" and the `predicate` "is {}". "You can call {it} on {}" has neither.
    """

    text: str
    predicate: str | None = None
    head: str | None = None

    @classmethod
    def parse(cls, sentence: str) -> "Clause":
        text = " ".join(sentence.split()).removesuffix(".")
        for pattern in _POSSESSED:
            if match := pattern.fullmatch(text):
                return cls(text, match["rest"], match["head"])
        is_simple = text.startswith(f"{IT} ") and not re.search(r"[.!?;:] ", text)
        return cls(text, text.removeprefix(f"{IT} ") if is_simple else None)

    @property
    def opens_with_value(self) -> bool:
        return self.text.startswith(VALUE)

    @property
    def names_the_row_first(self) -> bool:
        return VALUE not in self.text or self.text.index(IT) < self.text.index(VALUE)


@dataclass(frozen=True)
class Phrase:
    """The ways to say a column. For a yes/no column, they are the yes and then the no."""

    clauses: tuple[Clause, ...]
    is_yes_no: bool = False

    @classmethod
    def parse(cls, sentences: list[str]) -> "Phrase":
        is_yes_no = len(sentences) == 1 and "|" in sentences[0] and VALUE not in sentences[0]
        parts = sentences[0].split("|") if is_yes_no else sentences
        if is_yes_no and len(parts) != 2:
            raise NlgError('a yes/no phrase has one bar; write "{it} is open.|{it} is closed."')
        for part in parts:
            marks = sorted(re.findall(r"\{[^{}]*\}|[{}\0]", part))
            if marks != ([IT] if is_yes_no else [IT, VALUE]):
                raise NlgError(
                    'a phrase has {it} and {} once each, as in "{it} costs {}."; '
                    'or for a yes/no column, "{it} is open.|{it} is closed."'
                )
        return cls(tuple(map(Clause.parse, parts)), is_yes_no)

    @property
    def sentences(self) -> list[str]:
        """What `parse` reads."""
        texts = [c.text if c.text.endswith(("!", "?")) else f"{c.text}." for c in self.clauses]
        return ["|".join(texts)] if self.is_yes_no else texts
