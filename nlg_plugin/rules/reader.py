"""Reads a rules file and checks it against the tables."""

import itertools
import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from nlg_plugin.english.dates import read_duration, read_moment, read_time
from nlg_plugin.english.numbers import read_number
from nlg_plugin.english.periods import read_period
from nlg_plugin.english.sentences import SENTENCES
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.views import links_among
from nlg_plugin.profile.facts import Position
from nlg_plugin.profile.hints import Hints, TableHints
from nlg_plugin.profile.links import Link, Links, Place, branch_of
from nlg_plugin.profile.ownership import OwnerInDoubt, Ownership
from nlg_plugin.query.query import TOTAL, Aggregate, Condition, Match, Operator, Sort
from nlg_plugin.rules.columns import Columns, Tables, check_among, columns_of, read_frame
from nlg_plugin.rules.keywords import read_brief
from nlg_plugin.rules.offering import among_peers
from nlg_plugin.rules.rule import Hole, Rule, RuleSet
from nlg_plugin.rules.specs import OperandSpec, RulesFile, RuleSpec
from nlg_plugin.rules.table_hints import hinted_links, read_hints
from nlg_plugin.rules.yaml_file import Node, read_yaml

logger = logging.getLogger(__name__)


def read_rules(path: Path, tables: Tables, foreign_keys: Sequence[Link] = ()) -> RuleSet:
    return rules_in(read_yaml(path), tables, foreign_keys)


def rules_in(document: Node, tables: Tables, foreign_keys: Sequence[Link]) -> RuleSet:
    file = document.read(RulesFile)
    if not file.model_fields_set - {"version"}:
        raise document.error("the file has no `rules`; add them")
    hinted = tuple(hinted_links(file.tables, document.at("tables"), tables))
    links, hints = links_among(tables, foreign_keys, hinted), {}
    for name, spec in file.tables.items():
        node = document.at("tables", name)
        hints[name] = read_hints(spec, node, Columns(name, columns_of(name, node, tables), links))
    ownership, rules = Ownership(links, hints), []
    for at, rule_spec in enumerate(file.rules):
        node = document.at("rules", at)
        for name in rule_spec.tables:
            columns_of(name, node.at("tables"), tables)
        each = [rule_spec.model_copy(update={"table": t}) for t in dict.fromkeys(rule_spec.tables)]
        own = []
        for one in each or [rule_spec]:
            columns = _columns(one, node, tables, links)
            own.append(rule := _rule(one, node, columns))
            if rule.table:
                _check_sayable(rule, columns, hints, ownership)
                _note_keys(rule, hints)
        rules += among_peers(own, links, ownership, Hints(hints)) if each else own
    if any(rule.more for rule in rules):
        rules = [replace(rule, number=at) for at, rule in enumerate(rules)]
    for earlier, later in itertools.combinations(rules, 2):
        if earlier.shadows(later):
            logger.warning(
                "%s: Rasa never reaches this rule; move it above %s.", later.origin, earlier.origin
            )
    for key, text in file.sentences.items():
        read_frame(text, document.at("sentences", key), re.findall(r"\{(\w+)\}", SENTENCES[key]))
    hints = {name: replace(table, time_zone=file.time_zone) for name, table in hints.items()}
    return RuleSet(tuple(rules), Hints(hints, hinted, file.time_zone), file.sentences)


def _check_sayable(
    rule: Rule, columns: Columns, hints: Mapping[str, TableHints], ownership: Ownership
) -> None:
    places = {column: Place((), column) for column in columns.own} | columns.places
    try:
        for name in (rule.table, *(step.end for p in columns.places.values() for step in p.path)):
            ownership.of(name)
    except OwnerInDoubt as error:
        raise NlgError(f"{rule.origin}: {error}") from error
    for key in sorted(rule.stated):
        path, column = places[key]
        table = path[-1].end if path else rule.table
        is_hidden = any(
            name in hints and hints[name].column(own).hidden
            for name, own in ((table, column), (rule.table, key))
        )
        if is_hidden or ownership.holds_id(rule.table, places[key]):
            why = "hidden" if is_hidden else "an owner's"
            raise NlgError(
                f"{rule.origin}: the column {key!r} is {why}, and so is never said; "
                "take it out of the rule, or change the table's hints"
            )


def _note_keys(rule: Rule, hints: dict[str, TableHints]) -> None:
    """In which columns the rule looks for a value from the conversation."""
    table = hints.get(rule.table) or TableHints(rule.table)
    has_askers = any(hole.may_name_the_asker or not hole.takes_entity for hole in rule.holes)
    keys = table.keys | {hole.column for hole in rule.holes}
    hints[rule.table] = replace(table, has_askers=table.has_askers or has_askers, keys=keys)


def _columns(spec: RuleSpec, node: Node, tables: Tables, links: Links) -> Columns:
    """With every linked column that the rule names."""
    if spec.table and spec.columns:
        raise node.at("columns").error("`columns` does not go with `table`; remove one")
    if not spec.table and (
        spec.where or spec.group or (spec.keywords is None and not (spec.columns or spec.more))
    ):
        raise node.error("this rule has no `table`; name the table that answers it")
    own = columns_of(spec.table, node.at("table"), tables) if spec.table else spec.columns
    columns = Columns(spec.table or "", own, links)
    for key, listed in (("say", spec.say), ("plan", spec.plan), ("focus", spec.focus)):
        for at, column in enumerate(listed if key != "focus" or spec.keywords is None else ()):
            columns.check(column, node.at(key, at))
        if len(set(listed)) < len(listed):
            raise node.at(key).error(f"`{key}` names a column twice; remove one")
    for column in spec.where:
        columns.check(column, node.at("where", column))
    if spec.group:
        columns.check(spec.group, node.at("group"))
    for keyword in (*spec.keywords, *spec.focus) if spec.keywords else ():
        with suppress(NlgError):  # it may be a slot's name, or a word
            columns.check(keyword.strip("{} "), node)
    return columns


def _rule(spec: RuleSpec, node: Node, columns: Columns) -> Rule:
    brief = read_brief(spec, node, columns.names)
    values = brief.values if brief else ()
    for focus in spec.focus if brief else ():
        check_among(focus, node.at("focus"), values, "value")
    where = list(_where(spec, node.at("where")))
    sort = _group_sort(spec, node) if spec.group else _sort(spec.sort, node.at("sort"), columns)
    placeholders = {*_placeholders(spec, node, columns, values)}
    asked = spec.focus[::-1] if spec.answer == "first" else spec.focus
    stated = {
        *asked,
        *spec.say,
        *spec.plan,
        *values,
        *placeholders,
        spec.group,
        sort and sort.column,
    }
    _check_branches(stated - {spec.group}, columns, node)
    sized = [c.column for c in where if c.operator not in (Operator.IS, Operator.NOT)]
    sized += [
        *(spec.focus if spec.aggregate else ()),
        *([sort.column] if sort and not spec.group else ()),
    ]
    # A confirmation's one value answers no question, and so needs no position.
    lone = values if len(values) == 1 and (spec.table or spec.columns or spec.answer) else ()
    rule = Rule(
        response=spec.response,
        table=spec.table or "",
        intents=tuple(spec.intent),
        flows=tuple(spec.flow),
        constants=tuple(condition for condition in where if isinstance(condition, Condition)),
        holes=tuple(hole for hole in where if isinstance(hole, Hole)),
        focus=lone[0] if lone else asked[-1] if asked else None,
        asked=tuple(spec.focus) if len(asked) > 1 else (),
        group=spec.group,
        as_ids=frozenset(sized),
        answer=cast(Position | None, spec.answer),
        say=() if brief else tuple(dict.fromkeys([*spec.say, *asked[:-1]])),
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
        own_columns=() if spec.table else columns.own,
        stated=frozenset(column for column in columns.names if column in stated),
        origin=f"{node.path}:{node.line}",
    )
    if rule.plan:
        _check_plan(rule, node.at("plan"))
    names = [*spec.where, *(hole.name for hole in rule.holes)]
    for case, text in spec.otherwise.items():
        counted = ["total", "answers"] if case == "several" else []
        read_frame(text, node.at("otherwise", case), [*names, *counted])
    return rule


def _where(spec: RuleSpec, node: Node) -> Iterator[Condition | Hole]:
    for column, condition in spec.where.items():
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
        read_period(text, None),
        read_duration(text, short_clock=True),
    )
    return any(reading is not None for reading in readings)


def _sort(text: str | None, node: Node, columns: Columns) -> Sort | None:
    if text is None:
        return None
    descending = text not in columns.own and text.startswith("-")
    column = text[1:] if descending else text
    columns.check(column, node)
    return Sort(column, descending)


def _group_sort(spec: RuleSpec, node: Node) -> Sort:
    text = spec.sort or "-total"
    by = text.removeprefix("-")
    if by not in ("total", "count", spec.group, *spec.focus):
        fix = f"write `total` for its number, or `{spec.group}`"
        raise node.at("sort").error(f"a group cannot be sorted by {by!r}; {fix}")
    return Sort(by if by == spec.group else TOTAL, text.startswith("-"))


def _check_branches(stated: Collection[object], columns: Columns, node: Node) -> None:
    """Two lists in one reply would pair every item of one with every item of the other."""
    branches = {key: branch_of(p.path) for key, p in columns.places.items() if key in stated}
    for (one, short), (other, long) in itertools.permutations(branches.items(), 2):
        if len(short) <= len(long) and long[: len(short)] != short:
            raise node.error(
                f"a row has many of both {one!r} and {other!r}; give each its own rule"
            )


def _placeholders(
    spec: RuleSpec, node: Node, columns: Columns, values: Sequence[str]
) -> Iterator[str]:
    """The names in the braces of the rule's `text` and `buttons`."""
    if spec.text:
        columns.check_braces(spec.text, node.at("text"), values)
        is_number = spec.count or spec.aggregate
        own = [*(["total"] if is_number else []), *(["answers"] if spec.group else [])]
        names = [*own, *columns.names, *values]
        plan = read_frame(spec.text, node.at("text"), names).plan
        yield from (names[at] for at in plan if at >= len(own) and names[at] != spec.group)
    for place, button in enumerate(spec.buttons):
        for key, text in button:
            columns.check_braces(text, node.at("buttons", place, key))
            frame = read_frame(text, node.at("buttons", place, key), columns.names)
            yield from (columns.names[at] for at in frame.plan)


def _check_plan(rule: Rule, node: Node) -> None:
    for column in filter(None, (rule.focus, *rule.say)):
        if column not in rule.plan:
            raise node.error(f"`plan` leaves out {column!r}, which the rule must state; add it")
    if rule.answer and rule.focus and rule.plan[0 if rule.answer == "first" else -1] != rule.focus:
        raise node.error(
            f"`answer: {rule.answer}` contradicts `plan`; move {rule.focus!r}, or remove `answer`"
        )
