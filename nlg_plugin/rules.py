"""Reads a rules file and checks it against the tables. docs/rules.md describes the format."""

import itertools
import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.facts import Position
from nlg_plugin.frame import Frame
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Table
from nlg_plugin.keyword_rules import KEYWORD_KEYS, read_brief
from nlg_plugin.keywords.brief import Brief
from nlg_plugin.values import DATE_STYLES, FORMATS, ColumnHint
from nlg_plugin.yaml_file import Node, read_yaml

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_VARIETY = 5

_RULE_KEYS = (
    "intent", "response", "table", "where", "focus", "answer", "say", "plan", "text", "variety",
    *KEYWORD_KEYS,
)  # fmt: skip


@dataclass(frozen=True)
class Rule:
    """`where` maps a column to the name of the argument, entity or slot that holds its value.

    Only a rule with keywords may have no table.
    """

    response: str
    table: str
    intents: tuple[str, ...] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    focus: str | None = None
    answer: Position | None = None
    say: tuple[str, ...] = ()
    plan: tuple[str, ...] = ()
    text: str | None = None
    variety: int = 1
    brief: Brief | None = None
    origin: str = "the defaults"

    def columns(self) -> set[str]:
        focus = [self.focus] if self.focus and not self.brief else []
        return {*self.where, *self.say, *self.plan, *focus}

    @property
    def is_settled(self) -> bool:
        """Whether it says what to state. If not, the question must."""
        return bool(self.focus or self.plan or self.brief)

    def outside_values(self, columns: Collection[str]) -> list[str]:
        """The keywords in braces that the conversation must supply."""
        return [name for name in (self.brief.values if self.brief else ()) if name not in columns]

    def shadows(self, later: "Rule") -> bool:
        covers = not self.intents or (later.intents and {*later.intents} <= {*self.intents})
        return self.response == later.response and bool(covers)


@dataclass(frozen=True)
class RuleSet:
    rules: tuple[Rule, ...] = ()
    tables: Mapping[str, TableHints] = field(default_factory=dict)

    def match(self, response: str, intent: str | None) -> Rule | None:
        for rule in self.rules:
            if rule.response == response and (not rule.intents or intent in rule.intents):
                return rule
        return None

    def for_focus(self, table: str, focus: str) -> Rule | None:
        return next((r for r in self.rules if (r.table, r.focus) == (table, focus)), None)

    def hints(self, table: str) -> TableHints:
        return self.tables.get(table) or TableHints(table)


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
        fix = suggest(name, tables) if tables else "load it with `nlg-plugin kb load`"
        raise node.error(f"unknown table {name!r}; {fix}")
    return tables[name]


def _by_column(node: Node, table: Table) -> dict[str, Node]:
    nodes = node.mapping()
    for column, value in nodes.items():
        if column not in table.columns:
            raise value.error(f"unknown column {column!r}; {suggest(column, table.columns)}")
    return nodes


def _hints(table: Table, node: Node) -> TableHints:
    keys = node.mapping(("label", "subject", "columns"))
    columns = _by_column(keys["columns"], table) if "columns" in keys else {}
    return TableHints(
        table.name,
        keys["label"].text() if "label" in keys else None,
        keys["subject"].choice(table.columns, "column") if "subject" in keys else None,
        {column: _column_hint(hint) for column, hint in columns.items()},
    )


def _column_hint(node: Node) -> ColumnHint:
    keys = node.mapping(("label", "unit", "currency", "format", "date_style"))
    for key, choices in (("format", FORMATS), ("date_style", DATE_STYLES)):
        if key in keys:
            keys[key].choice(choices, key)
    return ColumnHint(**{key: value.text() for key, value in keys.items()})


def _rule(node: Node, tables: Mapping[str, Table]) -> Rule:
    keys = node.mapping(_RULE_KEYS, required=["response"])
    brief = read_brief(keys)
    for key in keys.keys() & ({"say", "plan"} if brief else ()):
        raise keys[key].error(f"`{key}` does not go with `keywords`; list its columns there")
    if "table" in keys:
        table = _table(keys["table"].text(), keys["table"], tables)
    elif brief and "where" not in keys:
        table = Table("", "", (), 0)
    else:
        raise node.error("this rule has no `table`; name the table that answers it")
    focuses = brief.values if brief else table.columns

    def columns(key: str) -> tuple[str, ...]:
        items = keys[key].one_or_more() if key in keys else []
        names = tuple(item.choice(table.columns, "column") for item in items)
        if len(set(names)) < len(names):
            raise keys[key].error(f"`{key}` names a column twice; remove one")
        return names

    where = _by_column(keys["where"], table) if "where" in keys else {}
    answer = keys["answer"].choice(("first", "last"), "answer") if "answer" in keys else None
    rule = Rule(
        response=keys["response"].text(),
        table=table.name,
        intents=tuple(n.text() for n in keys["intent"].one_or_more()) if "intent" in keys else (),
        where={column: name.text() for column, name in where.items()},
        focus=keys["focus"].choice(focuses, "value" if brief else "column")
        if "focus" in keys
        else None,
        answer=cast(Position | None, answer),
        say=columns("say"),
        plan=columns("plan"),
        text=keys["text"].text() if "text" in keys else None,
        variety=keys["variety"].integer(1, MAX_VARIETY) if "variety" in keys else 1,
        brief=brief,
        origin=f"{node.path}:{node.line}",
    )
    if rule.text:
        read_frame(keys["text"], (*table.columns, *focuses))
    if rule.plan:
        _check_plan(rule, keys["plan"])
    return rule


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
