"""The keys of a file of approved wording."""

from typing import Annotated, Any, Self

from pydantic import model_validator

from nlg_plugin.errors import suggest
from nlg_plugin.rules.fields import ByName, Flag, Spec, Text, fault, one_of
from nlg_plugin.rules.specs import Says


class OptionSpec(Spec):
    text: Text
    sample: Any = None
    drafted_by: Any = None
    approved: Flag = False


class EntrySpec(Spec):
    table: Text = ""
    response: Text | None = None
    keywords: list[Text] = []
    options: list[OptionSpec]
    states: list[Text] = []
    plan: list[Text] = []
    focus: Text | None = None
    answer: Annotated[Text, one_of(("first", "last"), "answer")] | None = None
    several: list[Text] = []
    yes_no: list[Text] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.table or self.response):
            raise fault("an entry needs `table` or `response`, as it was drafted")
        orders = len(self.model_fields_set & {"plan", "states"})
        if orders > 1 or not (orders or self.response):
            raise fault("an entry needs one of `states` and `plan`, as it was drafted")
        if self.focus and self.focus not in self.states:
            raise fault(
                f"unknown column {self.focus!r}; {suggest(self.focus, self.states)}", "focus"
            )
        return self


class RowSpec(Spec):
    noun: Text | None = None
    name: Text | None = None
    approved: Flag = False


class PhraseSpec(Spec):
    says: Says
    label: Text | None = None
    sample: Any = None
    approved: Flag = False


class GroupSpec(Spec):
    table: Text
    whole_rows: Flag = False
    row: RowSpec | None = None
    columns: ByName[PhraseSpec] = {}


class WordingFile(Spec):
    VERSION = 2

    version: Any
    phrases: list[GroupSpec] = []
    wordings: list[EntrySpec] = []
