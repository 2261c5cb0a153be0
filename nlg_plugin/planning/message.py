"""What a reply will say. It is settled within one database transaction, before any model runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nlg_plugin.english.grammar import FUNCTION_WORDS, capitalize, singular
from nlg_plugin.english.sentences import SENTENCES
from nlg_plugin.profile.frame import Frame
from nlg_plugin.query.query import Row
from nlg_plugin.query.trace import Trace
from nlg_plugin.wording.request import SentenceRequest

_OPENS_WITH_OUR_WORDS = re.compile(r"the |your |[a-z]+ \d")  # and not with a cell, as "eBay"

Button = dict[str, str]


@dataclass(frozen=True)
class Line:
    """A sentence of the catalogue, with the values of its placeholders."""

    key: str
    values: Mapping[str, str] = field(default_factory=dict)

    def text(self, reworded: Mapping[str, str]) -> str:
        frame = Frame.parse(reworded.get(self.key) or SENTENCES[self.key], list(self.values))
        text = frame.join(list(self.values.values()).__getitem__)
        text = text[:-1] if text.endswith("..") and not text.endswith("...") else text  # "Ltd."
        return capitalize(text) if _OPENS_WITH_OUR_WORDS.match(text) else text


def line(key: str, **values: str) -> Line:
    return Line(key, values)


@dataclass(frozen=True)
class Message:
    """Fixed lines that come first, then the sentences to write.

    `case` names the default reply that this is, which a rule may replace using `values`.
    `memory` is what a later turn needs besides `rows`.
    """

    lines: tuple[Line, ...] = ()
    sentences: tuple[SentenceRequest, ...] = ()
    rows: tuple[Row, ...] = ()
    plan: tuple[str, ...] = ()  # the columns that `lines` state
    case: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    buttons: tuple[Button, ...] = ()
    memory: Mapping[str, Any] = field(default_factory=dict)
    trace: Trace | None = None
    closing: tuple[Line, ...] = ()
    verdict: bool | None = None  # the answer to a question of yes or no
    parts: tuple["Message", ...] = ()  # in place of all else, one for each group of entities

    @property
    def asks_back(self) -> bool:
        """Whether its buttons answer a question of ours, and are not a rule's."""
        return any(one.key.startswith("which_") for one in self.lines)

    def completed(
        self, values: Mapping[str, str], memory: Mapping[str, Any], trace: Trace
    ) -> "Message":
        """With the look-up's values and trace, where it has none of its own."""
        said = self.lines, self.sentences, self.rows, self.plan, self.case
        known = {**values, **self.values}, self.buttons, memory, self.trace or trace
        return Message(*said, *known, self.closing, self.verdict)

    def text(self, written: Sequence[str], reworded: Mapping[str, str]) -> str:
        """The whole reply, given its `sentences` as they were written."""
        first, last = ([one.text(reworded) for one in some] for some in (self.lines, self.closing))
        text = " ".join([*first, *written, *last])
        if self.verdict is None:
            return text
        # A capital stays unless it is known to be there only because a sentence began.
        word = text.partition(" ")[0].lower()
        cells = (cell for row in self.rows for cell in row.values() if cell)
        facts = (fact for sentence in self.sentences for fact in sentence.content.facts)
        common = {*FUNCTION_WORDS, *(word for fact in facts for word in fact.label.split())}
        common |= {
            singular(w) for sentence in self.sentences for w in sentence.content.table.split()
        }
        if word in common and not any(map(text.startswith, cells)):
            text = text[0].lower() + text[1:]
        return line("yes" if self.verdict else "no", fact=text).text(reworded)

    def after(self, first: Line) -> "Message":
        return replace(self, lines=(first, *self.lines))


def saying(key: str, case: str | None = None, **values: str) -> Message:
    return Message((Line(key, values),), case=case)
