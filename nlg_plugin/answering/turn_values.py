"""Answers that need no look-up: from a rule's keywords, or from rows that an action supplies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from nlg_plugin.answering import buttons, no_answer
from nlg_plugin.answering.lookup import MOST_ROWS, Found, stated_columns
from nlg_plugin.answering.outline import Outline
from nlg_plugin.answering.sentences import outline, tableless_order
from nlg_plugin.dialogue.turn import Turn, texts_of
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.selection import Selection, arrange
from nlg_plugin.profile.facts import Fact
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import ColumnHint, fact_of, list_fact
from nlg_plugin.reading.question import asks_who
from nlg_plugin.rules.rule import Rule

_MOST_SUPPLIED = 10_000


def placed(rule: Rule, turn: Turn) -> Rule:
    if rule.answer:
        return rule
    return rule.answering["first" if asks_who(turn.question) else "last"]


def missing_value(rule: Rule, columns: Sequence[str], turn: Turn) -> Outline | None:
    for name in rule.outside_values(columns):
        if not turn.fresh(name) and not turn.remembered(name):
            return no_answer.which_value(TableHints(""), [name])
    return None


def outside_facts(rule: Rule, columns: Sequence[str], turn: Turn) -> list[Fact]:
    outside = []
    for name in rule.outside_values(columns):
        texts = (" ".join(text.split()) for text in turn.fresh(name) or turn.remembered(name))
        facts = [fact_of(name, text, ColumnHint(format="verbatim")) for text in texts]
        outside.append(facts[0] if len(facts) == 1 else list_fact(facts, len(facts)))
    return outside


def from_keywords(rule: Rule, turn: Turn) -> Outline:
    if asking := missing_value(rule, (), turn):
        return asking
    order = tableless_order(placed(rule, turn), outside_facts(rule, (), turn), turn.seed)
    return Outline("", (order,), buttons=tuple(buttons.of_rule(rule, (), (), lambda row, _: row)))


def supplies_rows(rule: Rule, turn: Turn) -> bool:
    """Rows without the columns that the rule asks for were passed for some other purpose."""
    rows, asked = turn.arguments.get("rows"), {*rule.plan, *filter(None, [rule.focus])}
    if not isinstance(rows, list):
        return False
    return not rows or any(isinstance(row, dict) and asked <= row.keys() for row in rows)


def from_supplied_rows(rule: Rule, turn: Turn, table: Table, samples: Samples) -> Outline:
    """The action has chosen the rows, so `where` only names columns to state."""
    if asking := missing_value(rule, table.columns, turn):
        return asking
    supplied = turn.arguments["rows"][:_MOST_SUPPLIED] if supplies_rows(rule, turn) else []
    rows = [_row(row, table) for row in supplied if isinstance(row, dict)]
    rule, hints = placed(rule, turn), samples.hints
    subject = hints.subject_among(table.columns)
    filled = [column for column in table.columns if any(row[column] for row in rows)]
    named = (
        [subject, *(test.column for test in rule.where)] if rule.is_settled or rule.say else filled
    )
    columns = stated_columns(rule, [column for column in named if column in filled], table)
    shown, total = arrange(
        rows, Selection(sort=rule.sort), columns, rule.limit or MOST_ROWS, hints.is_day_first
    )
    shared = {
        c: [v]
        for c in columns
        if c != rule.focus and len({r[c] for r in rows}) == 1 and (v := rows[0][c])
    }
    total += len(turn.arguments["rows"]) - len(supplied) if supplied else 0
    found = Found(
        Selection(shared, sort=rule.sort), shown, total, rows[0] if len(rows) == 1 else None
    )
    answer = outline(
        table, rule, found, samples, turn.seed, outside_facts(rule, table.columns, turn)
    )

    def widen(row: Row, _: list[str]) -> Row | None:
        return next(full for full in rows if row.items() <= full.items())

    return replace(answer, buttons=tuple(buttons.of_rule(rule, table.columns, answer.rows, widen)))


def _row(supplied: dict[str, Any], table: Table) -> Row:
    unknown = dict(table.unknown)
    cells = {column: ", ".join(texts_of(supplied.get(column))) for column in table.columns}
    return {
        c: cell if cell and cell not in unknown.get(c, ()) else None for c, cell in cells.items()
    }
