"""The types of a table's columns: as stored, as the database declares, or from the cells."""

from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from nlg_plugin.english.numbers import PLAIN_NUMBER
from nlg_plugin.kb.cells import ARRAY_SEPARATOR, ISO_MARKS, cell_text, declared_type
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.schema import Table
from nlg_plugin.profile.inference import Survey, header_unit
from nlg_plugin.profile.types import NOT_KNOWN, TEXT, ColumnType, Doubt, Family, Spelling
from nlg_plugin.profile.values import is_naming

_FIRST_ROWS = 1000  # a column that is text in these is read no further
_ISO_DAY = "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"
_FAMILIES: list[tuple[Any, Family]] = [
    (sa.Boolean, Family.YES_NO),
    (sa.Integer | sa.Numeric | sa.Float, Family.NUMBER),
    (sa.Date | sa.DateTime, Family.DATE),
    (sa.Time, Family.TIME),
    (sa.Interval | postgresql.INTERVAL, Family.DURATION),
]


def column_types(transaction: Transaction, table: Table) -> dict[str, ColumnType]:
    if table.layout is not None:
        return {name: stored.type for name, stored in zip(table.columns, table.layout, strict=True)}
    declared = {column: _declared(transaction, table, column) for column in table.columns}
    surveys = {column: Survey(column) for column, kind in declared.items() if kind is None}
    texts = [cell_text(table, column, trimmed=False) for column in surveys]
    first = (
        transaction.connection.execute(sa.select(*texts).limit(_FIRST_ROWS)).all() if texts else []
    )
    for at, (column, survey) in enumerate(surveys.items()):
        cells = [row[at] for row in first]
        declared[column] = _inferred(transaction, table, column, survey, cells)
    return {column: kind or TEXT for column, kind in declared.items()}


def _declared(transaction: Transaction, table: Table, column: str) -> ColumnType | None:
    """None for text, whose cells must tell."""
    if table.is_loaded:
        return None
    cell, is_sqlite = table.cell(column), transaction.connection.dialect.name == "sqlite"
    declared = declared_type(cell)
    if isinstance(declared, sa.ARRAY):
        return ColumnType(Family.LIST, separators=ARRAY_SEPARATOR, is_declared=True)
    if isinstance(declared, sa.Enum | sa.Uuid):
        return ColumnType(is_code=isinstance(declared, sa.Uuid))
    family = next((family for kinds, family in _FAMILIES if isinstance(declared, kinds)), None)
    if is_sqlite and family is Family.YES_NO:
        return ColumnType(family)
    if is_sqlite and family:
        # Its types are only advice: a date is text, and a number column may hold "1,200" or "Oslo".
        if family is not Family.NUMBER or _has_text(transaction, table, column):
            return None
    if family is None:
        return None
    return ColumnType(
        family,
        unit=header_unit(column) if family is Family.NUMBER else "",
        is_zoned=bool(getattr(declared, "timezone", False)) and family is Family.DATE,
        is_code=family is Family.NUMBER and is_naming(column),
        spelling=Spelling.NATIVE,
    )


def _has_text(transaction: Transaction, table: Table, column: str) -> bool:
    """On SQLite. To compile this for each column would take longer than to run it."""
    connection, marks = transaction.connection, ("", *NOT_KNOWN)
    quote = connection.dialect.identifier_preparer.quote_identifier
    source = quote(table.sql.name)
    cell = f"{source}.{quote(column)}"  # alone, a name that is gone would be taken for a text
    is_text = f"{cell} >= '' AND lower(trim({cell})) NOT IN ({', '.join('?' * len(marks))})"
    found = connection.exec_driver_sql(f"SELECT 1 FROM {source} WHERE {is_text} LIMIT 1", marks)
    return found.first() is not None


def _inferred(
    transaction: Transaction, table: Table, column: str, survey: Survey, first: list[str | None]
) -> ColumnType:
    is_padded = False

    def add(cell: str | None) -> None:
        nonlocal is_padded
        if cell and (text := cell.strip()):
            is_padded = is_padded or text != cell
            survey.add(text)

    for cell in first:
        add(cell)
    if len(first) == _FIRST_ROWS and ((kind := survey.type()).has_size or not survey.longest):
        dialect = transaction.connection.dialect.name
        text = cell_text(table, column, trimmed=False)
        rest = sa.select(text).where(text.is_not(None), ~_is_more_of_the_same(text, kind, dialect))
        for cell in transaction.connection.scalars(rest.execution_options(yield_per=2000)):
            add(cell)
    kind, declared = survey.type(), declared_type(table.cell(column))
    if kind.family is Family.NUMBER and isinstance(declared, sa.Date | sa.DateTime | sa.Time):
        # Seconds since 1970 sort rightly, but "after 2020" would be compared with them as it is.
        example = next(filter(None, first), "")
        return kind if len(example) <= 4 else ColumnType(doubts=(Doubt.UNREAD,), odd=(example,))
    return replace(kind, spelling=None) if is_padded else kind


def _is_more_of_the_same(
    text: sa.ColumnElement[Any], kind: ColumnType, dialect: str
) -> sa.ColumnElement[bool]:
    """Whether a cell has the spelling of the first rows. The database passes over those."""
    mark = ISO_MARKS.get(kind.spelling) if kind.spelling else None
    if kind.spelling is Spelling.PLAIN and dialect == "sqlite":
        return sa.cast(sa.cast(text, sa.Numeric), sa.Text) == text
    if kind.spelling is Spelling.PLAIN:
        return text.regexp_match(f"^{PLAIN_NUMBER}$") & ~text.regexp_match("^0[0-9]")
    if mark and dialect == "sqlite":
        timed = f"{_ISO_DAY}{mark}[0-2][0-9]:[0-5][0-9]"
        is_unzoned = ~_glob(sa.func.substr(text, 17), "*[^0-9:.]*")
        return _glob(text, _ISO_DAY) | (_glob(text, f"{timed}*") & is_unzoned)
    if mark:
        return text.regexp_match(f"^{_ISO_DAY}({mark}[0-9][0-9]:[0-9:.]+)?$")
    return sa.false()


def _glob(text: sa.ColumnElement[Any], pattern: str) -> sa.ColumnElement[bool]:
    return text.bool_op("GLOB")(sa.literal(pattern))
