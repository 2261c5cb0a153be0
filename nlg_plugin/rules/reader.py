"""Reads a rules file and checks it against the tables."""

import itertools
import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.catalog import UnknownTable
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.selection import Sort
from nlg_plugin.profile.facts import Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.values import DATE_STYLES, FORMATS, ColumnHint
from nlg_plugin.rules.keywords import KEYWORD_KEYS, read_brief
from nlg_plugin.rules.rule import CASES, Rule, RuleSet
from nlg_plugin.rules.where import read_tests
from nlg_plugin.rules.yaml_file import Node, read_yaml

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_VARIETY = 5
MAX_LIMIT = 50

_RULE_KEYS = (
    "intent", "response", "table", "columns", "where", "focus", "answer", "say", "plan", "text",
    "variety", "sort", "limit", "count", "buttons", "otherwise", *KEYWORD_KEYS,
)  # fmt: skip


def read_rules(path: Path, tables: Mapping[str, Table]) -> RuleSet:
    top = read_yaml(path).mapping(("version", "tables", "rules"))
    if "version" in top:
        top["version"].require_version(FORMAT_VERSION)
    if "rules" not in top and "tables" not in top:
        raise NlgError(f"{path}:1: the file has no `rules`; add them")
    hinted = top["tables"].mapping() if "tables" in top else {}
    hints = {name: _hints(_table(name, node, tables), node) for name, node in hinted.items()}
    rules = [_rule(node, tables) for node in top["rules"].items()] if "rules" in top else []
    for earlier, later in itertools.combinations(rules, 2):
        if earlier.shadows(later):
            logger.warning(
                "%s: Rasa never reaches this rule; move it above %s.", later.origin, earlier.origin
            )
    return RuleSet(tuple(rules), hints)


def _table(name: str, node: Node, tables: Mapping[str, Table]) -> Table:
    if name not in tables:
        unknown = UnknownTable(name, tables)
        raise node.error(str(unknown)) from unknown
    return tables[name]


def _by_column(node: Node, table: Table) -> dict[str, Node]:
    nodes = node.mapping()
    for column, value in nodes.items():
        if column not in table.columns:
            raise value.error(f"unknown column {column!r}; {suggest(column, table.columns)}")
    return nodes


def _hints(table: Table, node: Node) -> TableHints:
    keys = node.mapping(("label", "subject", "columns", "unknown"))
    nodes = _by_column(keys["columns"], table) if "columns" in keys else {}
    columns = {column: _column_hint(hint) for column, hint in nodes.items()}
    for column in table.columns if "unknown" in keys else ():
        hint = columns.get(column, ColumnHint())
        columns[column] = hint if hint.unknown else replace(hint, unknown=_texts(keys["unknown"]))
    return TableHints(
        table.name,
        keys["label"].text() if "label" in keys else None,
        keys["subject"].choice(table.columns, "column") if "subject" in keys else None,
        columns,
    )


def _column_hint(node: Node) -> ColumnHint:
    keys = node.mapping(("label", "unit", "currency", "format", "date_style", "unknown"))
    for key, choices in (("format", FORMATS), ("date_style", DATE_STYLES)):
        if key in keys:
            keys[key].choice(choices, key)
    unknown = _texts(keys.pop("unknown", None))
    return ColumnHint(**{key: value.text() for key, value in keys.items()}, unknown=unknown)


def _texts(node: Node | None) -> tuple[str, ...]:
    return tuple(item.text() for item in node.one_or_more()) if node else ()


def _rule(node: Node, tables: Mapping[str, Table]) -> Rule:
    keys = node.mapping(_RULE_KEYS, required=["response"])
    if "columns" in keys and "table" in keys:
        raise keys["columns"].error("`columns` does not go with `table`; remove one")
    if "table" in keys:
        table = _table(keys["table"].text(), keys["table"], tables)
    elif keys.keys() & {"keywords", "columns"} and "where" not in keys:
        table = Table("", "", _texts(keys.get("columns")), 0)
    else:
        raise node.error("this rule has no `table`; name the table that answers it")

    def columns(key: str) -> tuple[str, ...]:
        items = keys[key].one_or_more() if key in keys else []
        names = tuple(item.choice(table.columns, "column") for item in items)
        if len(set(names)) < len(names):
            raise keys[key].error(f"`{key}` names a column twice; remove one")
        return names

    named = [column for column in _texts(keys.get("focus")) if column in table.columns]
    brief = read_brief(keys, table.columns, [*named, *columns("say"), *columns("plan")])
    focuses = brief.values if brief else table.columns
    where = _by_column(keys["where"], table) if "where" in keys else {}
    answer = keys["answer"].choice(("first", "last"), "answer") if "answer" in keys else None
    rule = Rule(
        response=keys["response"].text(),
        table=table.name,
        intents=_texts(keys.get("intent")),
        where=tuple(test for column, value in where.items() for test in read_tests(column, value)),
        focus=keys["focus"].choice(focuses, "value" if brief else "column")
        if "focus" in keys
        else None,
        answer=cast(Position | None, answer),
        say=() if brief else columns("say"),
        plan=() if brief else columns("plan"),
        text=keys["text"].text() if "text" in keys else None,
        variety=keys["variety"].integer(1, MAX_VARIETY) if "variety" in keys else 1,
        brief=brief,
        sort=_sort(keys["sort"], table) if "sort" in keys else None,
        limit=keys["limit"].integer(1, MAX_LIMIT) if "limit" in keys else None,
        count="count" in keys and keys["count"].flag(),
        buttons=tuple(_button(n, table) for n in keys["buttons"].items())
        if "buttons" in keys
        else (),
        own_columns=() if table.name else table.columns,
        origin=f"{node.path}:{node.line}",
    )
    if brief and len(brief.values) == 1:
        rule = replace(rule, focus=brief.values[0])
    if rule.text:
        read_frame(keys["text"], (*table.columns, *focuses, *(["total"] if rule.count else [])))
    if rule.plan:
        _check_plan(rule, keys["plan"])
    if "otherwise" in keys:
        return replace(rule, otherwise=_otherwise(keys["otherwise"], rule))
    return rule


def _sort(node: Node, table: Table) -> Sort:
    descending = node.text() not in table.columns and node.text().startswith("-")
    column = replace(node, value=node.text()[descending:]).choice(table.columns, "column")
    return Sort(column, descending)


def _button(node: Node, table: Table) -> tuple[str, str]:
    keys = node.mapping(("title", "payload"), required=("title", "payload"))
    for value in keys.values():
        read_frame(value, table.columns)
    return keys["title"].text(), keys["payload"].text()


def _otherwise(node: Node, rule: Rule) -> dict[str, str]:
    names = [name for test in rule.where for name in (test.column, test.operand.name) if name]
    cases = node.mapping(CASES)
    for case, text in cases.items():
        read_frame(text, (*names, *(("total", "answers") if case == "several" else ())))
    return {case: text.text() for case, text in cases.items()}


def read_frame(node: Node, columns: tuple[str, ...]) -> Frame:
    text = node.text()
    try:
        return Frame.parse(text, columns)
    except NlgError as error:
        raise node.error(str(error)) from error


def _check_plan(rule: Rule, node: Node) -> None:
    for column in filter(None, (rule.focus, *rule.say)):
        if column not in rule.plan:
            raise node.error(f"`plan` leaves out {column!r}, which the rule must state; add it")
    if rule.answer and rule.focus and rule.plan[0 if rule.answer == "first" else -1] != rule.focus:
        raise node.error(
            f"`answer: {rule.answer}` contradicts `plan`; move {rule.focus!r}, or remove `answer`"
        )
