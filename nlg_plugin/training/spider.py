"""Marks those of Spider's questions that one table and one `Query` can answer."""

import re
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import sqlglot
from sqlglot import exp

from nlg_plugin.errors import NlgError
from nlg_plugin.models.reader.marks import GROUPS_NUMBER, Aim, Mark
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.marked import Marked, MarkedTable, Span
from nlg_plugin.training.marking import placed, unplaced

_OPERATORS: dict[type, Mark] = {exp.EQ: Mark.IS, exp.NEQ: Mark.NOT, exp.LT: Mark.BELOW}
_OPERATORS |= {exp.LTE: Mark.AT_MOST, exp.GT: Mark.ABOVE, exp.GTE: Mark.AT_LEAST}
_AIMS: dict[type, Aim] = {exp.Count: Aim.COUNT, exp.Sum: Aim.SUM, exp.Avg: Aim.AVERAGE}
_EXTREMES: dict[type, Mark] = {exp.Max: Mark.GREATEST, exp.Min: Mark.LEAST}
_MOST_ROWS = 200

Value = tuple[str, Mark, str]


class Beyond(Exception):
    """The SQL does what a `Query` that is read from a question cannot."""


def read_databases(folder: Path) -> dict[str, bytes]:
    try:
        with tarfile.open(folder / "databases.tar.gz") as archive:
            return {Path(m.name).stem: f.read() for m in archive if (f := archive.extractfile(m))}
    except OSError as error:
        raise NlgError(f"cannot read {error.filename}; check the public data") from error


def from_spider(folder: Path) -> list[MarkedTable]:
    databases, tables = read_databases(folder), dict[tuple[str, str], MarkedTable]()
    for record in read_records(folder / "train.jsonl.gz", dict):
        try:
            name, aim, judged, values = read_sql(record["query"])
            if (key := (record["db_id"], name)) not in tables:
                tables[key] = MarkedTable(name, _cells(databases[record["db_id"]], name))
        except (Beyond, KeyError, sqlite3.Error):
            continue
        spans, known = placed(record["question"], values), {*tables[key].cells, GROUPS_NUMBER, None}
        if spans is not None and all(span.column in known for span in (*judged, *spans)):
            tables[key].questions.append(Marked(record["question"], aim, (*judged, *spans)))
    return list(tables.values())


def _cells(database: bytes, table: str) -> dict[str, list[str]]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(database)
        cursor = connection.execute(exp.select("*").from_(exp.table_(table, quoted=True)).sql())
        rows = cursor.fetchmany(_MOST_ROWS)
        return {
            header.lower(): ["" if row[at] is None else str(row[at]) for row in rows] or [""]
            for at, (header, *_) in enumerate(cursor.description)
        }


def read_sql(sql: str) -> tuple[str, Aim, list[Span], list[Value]]:
    """The table, the aim, what is done with whole columns, and the values of the conditions."""
    try:
        select = sqlglot.parse_one(re.sub(r'"([^"\']*)"', r"'\1'", sql), "sqlite")
    except sqlglot.ParseError as error:
        raise Beyond from error
    if not isinstance(select, exp.Select) or select.find(exp.Join, exp.Subquery, exp.Having):
        raise Beyond
    aim, spans = Aim.GET, []
    group = [_name(column) for column in select.args.get("group", exp.Group()).expressions]
    ordered = [one.this for one in select.find_all(exp.Ordered)]
    measures = {one.sql().lower(): one for one in (*select.expressions, *ordered)}.values()
    totals = [one for one in measures if isinstance(one, exp.AggFunc)]
    plain = [_name(one) for one in select.expressions if not isinstance(one, exp.AggFunc)]
    if (
        len(totals) > 1
        or len(group) > 1
        or len(ordered) > 1
        or ((totals or group) and plain != group)
    ):
        raise Beyond
    for total in totals:
        if type(total) in _EXTREMES and not group:
            spans.append(unplaced(_EXTREMES[type(total)], _name(total.this)))
        elif type(total) not in _AIMS:
            raise Beyond
        aim = _AIMS.get(type(total), aim)
        if distinct := total.find(exp.Distinct):
            spans.append(unplaced(Mark.ASKED, _name(distinct.expressions[0])))
        elif aim is not Aim.COUNT:
            spans.append(unplaced(Mark.ASKED, _name(total.this)))
    spans += [unplaced(Mark.GROUP if group and totals else Mark.ASKED, name) for name in plain]
    if order := select.find(exp.Ordered):
        limit = select.find(exp.Limit)
        if not limit or (totals and not group):
            raise Beyond
        mark = Mark.GREATEST if order.args.get("desc") else Mark.LEAST
        spans.append(unplaced(mark, GROUPS_NUMBER if group else _name(order.this)))
        spans += [] if limit.expression.name == "1" else [unplaced(Mark.HOW_MANY, None)]
    where, [table] = select.find(exp.Where), select.find_all(exp.Table)
    return table.name.lower(), aim, spans, list(_values(where.this)) if where else []


def _values(test: exp.Expression) -> Iterator[Value]:
    if isinstance(test, exp.And | exp.Or):
        values = [*_values(test.this), *_values(test.expression)]
        if isinstance(test, exp.Or) and {v[:2] for v in values} != {(values[0][0], Mark.IS)}:
            raise Beyond
        yield from values
    elif isinstance(test, exp.Between):
        yield _name(test.this), Mark.AT_LEAST, _literal(test.args["low"])
        yield _name(test.this), Mark.AT_MOST, _literal(test.args["high"])
    elif type(test) in _OPERATORS:
        yield _name(test.this), _OPERATORS[type(test)], _literal(test.expression)
    else:
        raise Beyond


def _name(node: exp.Expression) -> str:
    if not isinstance(node, exp.Column):
        raise Beyond
    return node.name.lower()


def _literal(node: exp.Expression) -> str:
    if not isinstance(node, exp.Literal):
        raise Beyond
    return node.name
