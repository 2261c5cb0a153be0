"""The keys of a rules file. What depends on a table's columns is checked by the reader."""

from datetime import date
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from nlg_plugin.english.sentences import SENTENCES
from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.values import DATE_STYLES, FORMATS
from nlg_plugin.query.query import Aggregate
from nlg_plugin.rules.fields import (
    ByName,
    Flag,
    OneOrMore,
    Spec,
    Text,
    as_text,
    between,
    fault,
    keys_among,
    one_of,
)
from nlg_plugin.rules.rule import CASES

MAX_VARIETY = 5
MAX_LIMIT = 50


def _constant(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(int(value)).zfill(getattr(value, "_width", 0) or 0)  # 02134
    return str(value) if isinstance(value, float | date) else as_text(value)


def _spelt_out(value: Any) -> Any:
    """A bare word is a name. A bare number, date or truth value cannot be one."""
    if isinstance(value, dict):
        return value
    return {"value": value} if isinstance(value, int | float | date) else {"entity": as_text(value)}


def _phrase(sentences: list[str]) -> list[str]:
    try:
        Phrase.parse(sentences or [""])
    except NlgError as error:
        raise fault(str(error)) from error
    return sentences


def _time_zone(name: str) -> str:
    if name not in (zones := available_timezones()):
        raise fault(f"unknown time zone {name!r}; {suggest(name, ['Europe/Oslo', *sorted(zones)])}")
    return name


Says = Annotated[OneOrMore[Text], AfterValidator(_phrase)]


class OperandSpec(Spec):
    value: OneOrMore[Annotated[str, BeforeValidator(_constant)]] = []
    entity: Text | None = None
    role: Text | None = None
    slot: Text | None = None
    match: Annotated[Text, one_of(("exact", "loose"), "match")] | None = None

    @model_validator(mode="after")
    def _validate(self) -> Self:
        self._check()
        return self

    def _check(self) -> None:
        is_named = bool(self.entity or self.slot)
        if bool(self.value) == is_named or (self.role and not self.entity):
            raise fault(
                "write either {value: ...}, {slot: ...}, or {entity: ..., role: ..., slot: ...}"
            )


Operand = Annotated[OperandSpec, BeforeValidator(_spelt_out)]


class ConditionSpec(OperandSpec):
    below: Operand | None = None
    at_most: Operand | None = None
    above: Operand | None = None
    at_least: Operand | None = None
    other_than: Operand | None = Field(None, alias="not")

    @property
    def comparisons(self) -> dict[str, OperandSpec]:
        keys = {field.alias or name: name for name, field in ConditionSpec.model_fields.items()}
        operands = {key: getattr(self, name) for key, name in keys.items()}
        return {
            key: operand for key, operand in operands.items() if isinstance(operand, OperandSpec)
        }

    def _check(self) -> None:
        if not self.comparisons:
            super()._check()
            return
        for key in self.model_fields_set & OperandSpec.model_fields.keys():
            raise fault(f"put `{key}` inside the comparison: {{below: {{{key}: ...}}}}", key)


class ButtonSpec(Spec):
    title: Text
    payload: Text


class RuleSpec(Spec):
    response: Text
    intent: OneOrMore[Text] = []
    flow: OneOrMore[Text] = []
    tables: OneOrMore[Text] = []
    table: Text | None = None
    columns: OneOrMore[Text] = []
    where: ByName[Annotated[ConditionSpec, BeforeValidator(_spelt_out)]] = {}
    focus: OneOrMore[Text] = []
    answer: Annotated[Text, one_of(("first", "last"), "answer")] | None = None
    say: OneOrMore[Text] = []
    plan: OneOrMore[Text] = []
    text: Text | None = None
    prefer_text: Flag = False
    describe: Flag = False
    variety: Annotated[int, between(1, MAX_VARIETY)] = 1
    sort: Text | None = None
    limit: Annotated[int, between(1, MAX_LIMIT)] | None = None
    count: Flag = False
    more: Flag = False
    aggregate: Annotated[Text, one_of([*map(str, Aggregate)], "aggregate")] | None = None
    group: Text | None = None
    buttons: list[ButtonSpec] = []
    otherwise: Annotated[ByName[Text], keys_among(CASES)] = {}
    keywords: list[Text] | None = None
    pos: OneOrMore[Text] = []
    like: OneOrMore[Text] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        keys = self.model_fields_set - {"response", "intent", "flow"}
        for key in sorted(keys - {"tables"}):
            if self.tables:
                raise fault(f"under `tables` the question decides all; remove `{key}`", key)
        if self.prefer_text and not self.text:
            raise fault("`prefer_text` needs a `text`; add one", "prefer_text")
        for key in sorted(keys - {"more", "otherwise"}):
            if self.more:
                raise fault(f"`more` follows the last list's rule; remove `{key}`", key)
        if self.aggregate and not self.focus:
            raise fault("`aggregate` needs a `focus`; name the column", "aggregate")
        if self.group and not (self.count or self.aggregate):
            raise fault("`group` needs `count` or `aggregate`; add one", "group")
        for key in ("plan", "say", "keywords", "answer") if self.group else ():
            if getattr(self, key):
                raise fault(f"`group` does not go with `{key}`; remove one", "group")
        for key in ("aggregate", "count", "keywords") if len(self.focus) > 1 else ():
            if getattr(self, key):
                raise fault(f"`{key}` takes one `focus`; keep one", "focus")
        for key in ("plan", "say", "count", "keywords", *(() if self.group else ("sort", "limit"))):
            if self.aggregate and getattr(self, key):
                raise fault(f"`aggregate` does not go with `{key}`; remove one", "aggregate")
        for key in ("focus", "plan", "count", "keywords"):
            if self.describe and getattr(self, key):
                raise fault(f"`describe` does not go with `{key}`; remove one", "describe")
        return self


class ColumnSpec(Spec):
    label: Text | None = None
    unit: Text | None = None
    currency: Text | None = None
    format: Annotated[Text, one_of(FORMATS, "format")] = "auto"
    date_style: Annotated[Text, one_of(DATE_STYLES, "date_style")] | None = None
    decimal: Annotated[Text, one_of(("point", "comma"), "decimal")] | None = None
    unknown: OneOrMore[Text] = []
    hidden: Flag | None = None
    says: Says | None = None
    refers_to: Text | None = None


class TableSpec(Spec):
    label: Text | None = None
    row: Text | None = None
    name: Text | None = None
    subject: Text | None = None
    owner: ByName[Text] = {}
    columns: ByName[ColumnSpec] = {}
    unknown: OneOrMore[Text] = []


class RulesFile(Spec):
    VERSION = 1

    version: Any = None
    tables: ByName[TableSpec] = {}
    time_zone: Annotated[Text, AfterValidator(_time_zone)] | None = None
    rules: list[RuleSpec] = []
    sentences: Annotated[ByName[Text], keys_among(SENTENCES)] = {}
