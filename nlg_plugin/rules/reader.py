"""Reads a rules file and checks it against the tables."""

import itertools
import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, cast

from nlg_plugin.english.dates import read_duration, read_moment, read_time
from nlg_plugin.english.numbers import read_number
from nlg_plugin.english.sentences import SENTENCES
from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.catalog import UnknownTable
from nlg_plugin.profile.facts import Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.values import ColumnHint
from nlg_plugin.query.query import Aggregate, Condition, Match, Operator, Sort
from nlg_plugin.rules.keywords import read_brief
from nlg_plugin.rules.rule import Hole, Rule, RuleSet
from nlg_plugin.rules.specs import ColumnSpec, OperandSpec, RulesFile, RuleSpec, TableSpec
from nlg_plugin.rules.yaml_file import Node, read_yaml

logger = logging.getLogger(__name__)


class HasColumns(Protocol):
    @property
    def columns(self) -> tuple[str, ...]: ...


Tables = Mapping[str, HasColumns]


def read_rules(path: Path, tables: Tables) -> RuleSet:
    document = read_yaml(path)
    file = document.read(RulesFile)
    if not file.model_fields_set - {"version"}:
        raise document.error("the file has no `rules`; add them")
    hints = {
        name: _hints(name, spec, document.at("tables", name), tables)
        for name, spec in file.tables.items()
    }
    rules = [_rule(spec, document.at("rules", at), tables) for at, spec in enumerate(file.rules)]
    if any(rule.more for rule in rules):
        rules = [replace(rule, number=at) for at, rule in enumerate(rules)]
    for rule in (rule for rule in rules if rule.table):
        table = hints.setdefault(rule.table, TableHints(rule.table))
        if unsayable := rule.stated & table.never_said:
            why = "an owner's" if min(unsayable) in table.owner else "hidden"
            raise NlgError(
                f"{rule.origin}: the column {min(unsayable)!r} is {why}, and so is never said; "
                "take it out of the rule, or change the table's hints"
            )
        has_askers = any(hole.may_name_the_asker or not hole.takes_entity for hole in rule.holes)
        keys = table.keys | {hole.column for hole in rule.holes}
        hints[rule.table] = replace(table, has_askers=table.has_askers or has_askers, keys=keys)
    for earlier, later in itertools.combinations(rules, 2):
        if earlier.shadows(later):
            logger.warning(
                "%s: Rasa never reaches this rule; move it above %s.", later.origin, earlier.origin
            )
    for key, text in file.sentences.items():
        read_frame(text, document.at("sentences", key), re.findall(r"\{(\w+)\}", SENTENCES[key]))
    return RuleSet(tuple(rules), hints, file.sentences)


def read_frame(text: str, node: Node, names: Sequence[str]) -> Frame:
    try:
        return Frame.parse(text, names)
    except NlgError as error:
        raise node.error(str(error)) from error


def _columns_of(name: str, node: Node, tables: Tables) -> tuple[str, ...]:
    if name not in tables:
        unknown = UnknownTable(name, tables)
        raise node.error(str(unknown)) from unknown
    return tables[name].columns


def _check_among(name: str, node: Node, names: Collection[str], what: str = "column") -> None:
    if name not in names:
        raise node.error(f"unknown {what} {name!r}; {suggest(name, names)}")


def _hints(name: str, spec: TableSpec, node: Node, tables: Tables) -> TableHints:
    columns = _columns_of(name, node, tables)
    for key, named in (("columns", spec.columns), ("owner", spec.owner)):
        for column in named:
            _check_among(column, node.at(key, column), columns)
    if spec.subject:
        _check_among(spec.subject, node.at("subject"), columns)
    hinted = {}
    for column in columns if spec.unknown else spec.columns:
        own = spec.columns.get(column, ColumnSpec())
        says = Phrase.parse(own.says) if own.says else None
        fields = {**dict(own), "unknown": tuple(own.unknown or spec.unknown), "says": says}
        hinted[column] = ColumnHint(**fields)
    hints = TableHints(name, spec.label, spec.subject, hinted, spec.owner, row=spec.row)
    if spec.subject in hints.never_said:
        hints = replace(hints, subject=None)
    return _named(hints, spec.name, node.at("name"), columns) if spec.name else hints


def _named(hints: TableHints, name: str, node: Node, columns: Sequence[str]) -> TableHints:
    naming = tuple(columns[at] for at in read_frame(name, node, columns).plan)
    if not naming or len(set(naming)) < len(naming):
        raise node.error('`name` has each of its columns once, in braces: "order {id}"')
    if unsayable := hints.never_said & {*naming}:
        raise node.error(f"{min(unsayable)!r} is never said; take it out of `name`")
    subject = hints.subject or hints.subject_among(naming[::-1])
    return replace(hints, subject=subject, row_name=name, naming=naming)


def _rule(spec: RuleSpec, node: Node, tables: Tables) -> Rule:
    if spec.table and spec.columns:
        raise node.at("columns").error("`columns` does not go with `table`; remove one")
    if not spec.table and (
        spec.where or (spec.keywords is None and not (spec.columns or spec.more))
    ):
        raise node.error("this rule has no `table`; name the table that answers it")
    columns = _columns_of(spec.table, node.at("table"), tables) if spec.table else (*spec.columns,)
    for key, listed in (("say", spec.say), ("plan", spec.plan)):
        for at, column in enumerate(listed):
            _check_among(column, node.at(key, at), columns)
        if len(set(listed)) < len(listed):
            raise node.at(key).error(f"`{key}` names a column twice; remove one")
    brief = read_brief(spec, node, columns)
    values = brief.values if brief else ()
    if spec.focus:
        what = "value" if brief else "column"
        _check_among(spec.focus, node.at("focus"), values if brief else columns, what)
    where = list(_where(spec, node.at("where"), columns))
    sort = _sort(spec.sort, node.at("sort"), columns) if spec.sort else None
    stated = {
        spec.focus,
        *spec.say,
        *spec.plan,
        *values,
        *_placeholders(spec, node, columns, values),
    }
    rule = Rule(
        response=spec.response,
        table=spec.table or "",
        intents=tuple(spec.intent),
        constants=tuple(condition for condition in where if isinstance(condition, Condition)),
        holes=tuple(hole for hole in where if isinstance(hole, Hole)),
        focus=values[0] if len(values) == 1 else spec.focus,
        answer=cast(Position | None, spec.answer),
        say=() if brief else tuple(spec.say),
        plan=() if brief else tuple(spec.plan),
        text=spec.text,
        prefers_text=spec.prefer_text,
        describes=spec.describe,
        variety=spec.variety,
        brief=brief,
        sort=sort,
        limit=spec.limit,
        count=spec.count,
        more=spec.more,
        aggregate=Aggregate(spec.aggregate) if spec.aggregate else None,
        buttons=tuple((button.title, button.payload) for button in spec.buttons),
        otherwise=spec.otherwise,
        own_columns=() if spec.table else columns,
        stated=frozenset(c for c in columns if c in stated or (sort and c == sort.column)),
        origin=f"{node.path}:{node.line}",
    )
    if rule.plan:
        _check_plan(rule, node.at("plan"))
    names = [*spec.where, *(hole.name for hole in rule.holes)]
    for case, text in spec.otherwise.items():
        counted = ["total", "answers"] if case == "several" else []
        read_frame(text, node.at("otherwise", case), [*names, *counted])
    return rule


def _where(spec: RuleSpec, node: Node, columns: Sequence[str]) -> Iterator[Condition | Hole]:
    for column, condition in spec.where.items():
        _check_among(column, node.at(column), columns)
        operands: Mapping[str, OperandSpec] = condition.comparisons or {"is": condition}
        for key, operand in operands.items():
            operator, match = Operator(key), Match(operand.match) if operand.match else None
            if not operand.value:
                name = operand.entity or operand.slot or ""
                slot = operand.slot or (None if operand.role else name)
                yield Hole(column, operator, name, operand.role, slot, bool(operand.entity), match)
                continue
            if operator not in (Operator.IS, Operator.NOT) and not all(
                map(_is_size, operand.value)
            ):
                fault = f"`{key}` compares with a number, a date or a time; correct it"
                raise node.at(column, key).error(fault)
            yield Condition(column, operator, tuple(operand.value), match or operator.strictest)


def _is_size(text: str) -> bool:
    readings = (
        read_number(text),
        read_number(text, decimal_comma=True),
        read_moment(text) or read_moment(text, day_first=True),
        read_time(text),
        read_duration(text, short_clock=True),
    )
    return any(reading is not None for reading in readings)


def _sort(text: str, node: Node, columns: Sequence[str]) -> Sort:
    descending = text not in columns and text.startswith("-")
    column = text[1:] if descending else text
    _check_among(column, node, columns)
    return Sort(column, descending)


def _placeholders(
    spec: RuleSpec, node: Node, columns: Sequence[str], values: Sequence[str]
) -> Iterator[str]:
    """The names in the braces of the rule's `text` and `buttons`."""
    if spec.text:
        names = [*columns, *values, *(["total"] if spec.count or spec.aggregate else [])]
        yield from (names[at] for at in read_frame(spec.text, node.at("text"), names).plan)
    for place, button in enumerate(spec.buttons):
        for key, text in button:
            frame = read_frame(text, node.at("buttons", place, key), columns)
            yield from (columns[at] for at in frame.plan)


def _check_plan(rule: Rule, node: Node) -> None:
    for column in filter(None, (rule.focus, *rule.say)):
        if column not in rule.plan:
            raise node.error(f"`plan` leaves out {column!r}, which the rule must state; add it")
    if rule.answer and rule.focus and rule.plan[0 if rule.answer == "first" else -1] != rule.focus:
        raise node.error(
            f"`answer: {rule.answer}` contradicts `plan`; move {rule.focus!r}, or remove `answer`"
        )
