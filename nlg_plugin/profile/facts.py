"""What a reply has to say, before it has any words."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Position = Literal["first", "last"]
Plan = tuple[int, ...]
"""Indices into `Content.facts`, in the order in which they are said. Keys may repeat."""


class Kind(StrEnum):
    """The differences between values that change the words around them."""

    TEXT = "text"
    LIST = "list"
    NUMBER = "number"
    ONE = "one"
    AMOUNT = "amount"  # a number that carries its unit or currency
    YEAR = "year"
    DATE = "date"
    TIME = "time"
    YES_NO = "yes/no"


COUNTS = (Kind.NUMBER, Kind.ONE)


@dataclass(frozen=True)
class Fact:
    """One cell, ready to say. A yes/no fact has the value "yes" or "no".

    A triple is a fact `about` its subject.
    """

    key: str
    label: str
    value: str
    kind: Kind = Kind.TEXT
    about: str = ""


@dataclass(frozen=True)
class Content:
    """The facts of one sentence. `focus` is the answer and `subject` names the row.

    The row was found by the `given` facts. `varying` ones differ between one subject's rows, and
    `optional` ones may be left out. With `of_several`, the focus lists several rows' answers.
    """

    facts: tuple[Fact, ...]
    table: str = ""
    focus: int | None = None
    answer: Position | None = None
    subject: int | None = None
    given: Plan = ()
    varying: Plan = ()
    optional: Plan = ()
    of_several: bool = False

    @property
    def pin(self) -> Position | None:
        """Where the focus must stand. "Is" or "is not" cannot open or close a sentence."""
        if self.focus is None or self.facts[self.focus].kind is Kind.YES_NO:
            return None
        return self.answer

    def keeps_pin(self, plan: Plan) -> bool:
        return self.pin is None or plan[0 if self.pin == "first" else -1] == self.focus

    def keys(self, plan: Plan) -> tuple[str, ...]:
        return tuple(self.facts[index].key for index in plan)

    def with_facts(self, facts: tuple[Fact, ...]) -> "Content":
        roles = self.focus, self.answer, self.subject, self.given, self.varying, self.optional
        return Content(facts, self.table, *roles, self.of_several)
