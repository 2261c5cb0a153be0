"""Answers from rows that an action supplies. It has chosen them, so nothing is looked up."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from nlg_plugin.dialogue import buttons
from nlg_plugin.dialogue.texts import texts_of
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.dialogue.turn_values import missing_value, voice_of
from nlg_plugin.english.folding import fold
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.found import MOST_ROWS, Found, are_level, is_ranked, stated_columns
from nlg_plugin.planning.items import quantity_in
from nlg_plugin.planning.message import Message
from nlg_plugin.planning.sentences import message_for
from nlg_plugin.planning.totals import message_for_totals
from nlg_plugin.profile.inference import infer_type
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.sheet import Sheets
from nlg_plugin.profile.types import ColumnType
from nlg_plugin.query.query import Incomparable, Query, Row, Sort, Totals, seeking
from nlg_plugin.rules.rule import Rule

_MOST_SUPPLIED = 10_000


def supplies_rows(rule: Rule, turn: Turn) -> bool:
    """Rows without the columns that the rule asks for were passed for some other purpose."""
    if not isinstance(rows := turn.arguments.get("rows"), list) or rule.group:
        return False
    asked = {*rule.plan, *filter(None, [rule.focus])}
    return not rows or any(isinstance(row, dict) and asked <= row.keys() for row in rows)


def from_supplied_rows(rule: Rule, turn: Turn, samples: Samples, sheets: Sheets | None) -> Message:
    """The rule's `where` only names columns to state."""
    profile = samples.profile
    if asking := missing_value(rule, profile.columns, turn):
        return asking
    listed = turn.arguments["rows"] if supplies_rows(rule, turn) else []
    hidden = profile.hidden_from(rule.stated) if rule.table else frozenset()
    sayable = [column for column in profile.columns if column not in hidden]
    rows = [_row(row, sayable, profile) for row in listed[:_MOST_SUPPLIED] if isinstance(row, dict)]
    if rule.aggregate and rule.focus:
        return _totalled(rule, rule.focus, rows, len(listed), samples)
    if rule.sort:
        column = rule.sort.column
        kind = infer_type(column, (row[column] for row in rows)).hinted(
            profile.hints.column(column)
        )
        if kind.doubts:
            error = Incomparable(column, kind.remedy())
            return no_answer.incomparable(profile.hints, error)
        rows = _sorted(rows, rule.sort, kind)
        samples = samples.with_type(column, kind)
    filled = [column for column in sayable if any(row[column] for row in rows)]
    query = Query(
        focus=rule.focus,
        counts=rule.count,
        sort=rule.sort,
        limit=rule.limit,
        describes=rule.describes,
        asked=rule.asked,
    )
    for column in rule.asked if not rule.table else ():
        samples = samples.with_type(column, infer_type(column, (row[column] for row in rows)))
    named = [
        profile.subject,
        *profile.hints.naming,
        *(condition.column for condition in rule.where),
    ]
    given = [c for c in filled if c in named] if rule.is_settled or rule.say else filled
    given += [c for c in filled if c not in profile.personal] if rule.describes else ()
    ranked_by = query.ranged if is_ranked(query) else []
    columns = stated_columns(rule, rule.focus, [*given, *ranked_by], sayable)
    distinct = [tuple(row[column] for column in columns) for row in rows]
    distinct = distinct if quantity_in(query, samples.profile) else list(dict.fromkeys(distinct))
    shown = [
        dict(zip(columns, cells, strict=True)) for cells in distinct[: rule.limit or MOST_ROWS]
    ]
    total = len(distinct)
    if rule.count:
        total = (
            len({fold(row[rule.focus] or "") for row in rows} - {""}) if rule.focus else len(rows)
        )
    shared = {
        column: [cell]
        for column in columns
        if column not in (rule.focus, *rule.asked)
        and len({row[column] for row in rows}) == 1
        and (cell := rows[0][column])
    }
    query = replace(query, conditions=seeking(shared))
    total += len(listed[_MOST_SUPPLIED:])
    cut = [dict(zip(columns, cells, strict=True)) for cells in distinct[len(shown) - 1 :][:2]]
    is_tied = len(cut) == 2 and are_level(query, samples.profile, cut)
    found = Found(query, shown, total, rows[0] if len(rows) == 1 else None, is_tied=is_tied)
    message = message_for(found, voice_of(rule, samples, sheets, turn))

    def widen(row: Row, _: list[str]) -> Row | None:
        return next(full for full in rows if row.items() <= full.items())

    return replace(
        message, buttons=tuple(buttons.of_rule(rule, profile.columns, message.rows, widen))
    )


def _totalled(rule: Rule, column: str, rows: list[Row], count: int, samples: Samples) -> Message:
    hints, query = samples.profile.hints, Query(focus=column, aggregate=rule.aggregate)
    if not rows:
        return no_answer.no_rows(samples.profile, query)
    cells = [cell for row in rows if (cell := row[column])]
    kind = infer_type(column, cells).hinted(hints.column(column))
    if cells and (fault := kind.cannot_be_added()):
        return no_answer.incomparable(hints, Incomparable(column, fault))
    sizes = [Decimal(size) for cell in cells if (size := kind.size(cell)) is not None]
    extremes = min(sizes, default=Decimal()), max(sizes, default=Decimal())
    totals = Totals(count, len(sizes), sum(sizes, Decimal()), *extremes)
    return message_for_totals(Found(query, rows, count), totals, samples.with_type(column, kind))


def _row(supplied: dict[str, Any], columns: Sequence[str], profile: Profile) -> Row:
    cells = {column: ", ".join(texts_of(supplied.get(column))) for column in columns}
    return {
        column: cell if cell and cell not in profile.hints.column(column).unknown else None
        for column, cell in cells.items()
    }


def _sorted(rows: list[Row], sort: Sort, kind: ColumnType) -> list[Row]:
    """As the database would."""

    def order(row: Row) -> Any:
        cell = row[sort.column]
        return cell and (kind.size(cell) if kind.has_size else fold(cell))

    ranked = sorted(
        (row for row in rows if order(row) is not None), key=order, reverse=sort.descending
    )
    others = (row for row in rows if order(row) is None)
    return [*ranked, *sorted(others, key=lambda row: row[sort.column] is None)]
