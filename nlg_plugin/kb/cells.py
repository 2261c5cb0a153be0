"""The SQL that reads one column: its text, its folded text, and its size."""

import struct
import uuid
import zlib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from nlg_plugin.english.dates import TICK
from nlg_plugin.english.folding import LONGEST_KEY
from nlg_plugin.english.numbers import PLAIN_NUMBER
from nlg_plugin.kb.schema import SIZE, Table
from nlg_plugin.kb.sizes import bindable, type_argument
from nlg_plugin.kb.statement import parameter
from nlg_plugin.profile.types import EPOCH, TRUTHS, ColumnType, Family, Size, Spelling

ARRAY_SEPARATOR = ";"

Expression = sa.ColumnElement[Any]

ISO_MARKS = {Spelling.ISO: " ", Spelling.ISO_T: "T"}  # between the day and the time
_LARGEST_REAL = 3e38


def declared_type(cell: sa.Column[Any]) -> Any:
    return cell.type.data_type if isinstance(cell.type, postgresql.DOMAIN) else cell.type


def cell_text(table: Table, column: str, *, trimmed: bool = True) -> Expression:
    """The cell as it is said, or NULL if it is empty."""
    cell = table.cell(column)
    if table.is_loaded:
        return cell
    declared, text = declared_type(cell), sa.cast(cell, sa.Text)
    if isinstance(declared, sa.Boolean):
        lower = sa.func.lower(sa.func.trim(text))
        spelt = {
            truth: [_text(word) for word in TRUTHS if TRUTHS[word] == truth] for truth in (0, 1)
        }
        spelt[1].append(_text("-1"))  # as Access writes it
        return sa.case((lower.in_(spelt[1]), _text("true")), (lower.in_(spelt[0]), _text("false")))
    if isinstance(declared, sa.ARRAY):
        joined = sa.func.array_to_string(cell, _text(f"{ARRAY_SEPARATOR} "))
        return sa.func.nullif(joined, _text(""), type_=sa.Text)
    return sa.func.nullif(sa.func.trim(text), _text(""), type_=sa.Text) if trimmed else text


class Cells:
    """`unknown` are the texts that a hint says mean "not known"."""

    def __init__(
        self, table: Table, column: str, kind: ColumnType, unknown: tuple[str, ...], dialect: str
    ) -> None:
        self.type, self._dialect, self._cell = kind, dialect, table.cell(column)
        place, self._declared = table.columns.index(column), declared_type(self._cell)
        self.version = table, kind, unknown  # all that its values depend on
        self._tag = f"{zlib.crc32(table.name.encode())}_{place}"
        self._text = cell_text(table, column)
        self.shown = (
            sa.case((self._text.in_(unknown), None), else_=self._text) if unknown else self._text
        )
        self.not_unknown = [self._text.not_in(unknown)] if unknown else []
        self.key = table.beside("key", column)
        self.is_native = kind.spelling is Spelling.NATIVE
        is_stored = table.layout and table.layout[place].type.reading == kind.reading
        self._stored = table.beside("size", column) if is_stored else None
        self._stored_local = table.beside("local", column) if is_stored else None
        self._is_text = isinstance(self._declared, sa.String) and not self._is_enum
        # How the database reads a size that is not stored, if it can.
        self.spelling = kind.spelling if self._stored is None else None
        self.needs_sizes = (
            kind.has_size and self._stored is None and not self.spelling and dialect != "sqlite"
        ) and kind.family is not Family.YES_NO

    @property
    def _is_enum(self) -> bool:
        return isinstance(self._declared, sa.Enum)

    @property
    def written(self) -> Expression:
        """To compare with a text. It is the column itself where its index can serve."""
        return self._cell if self._is_text or isinstance(self._declared, sa.Uuid) else self._text

    @property
    def exactly(self) -> Expression:
        """`written`, whatever the column's collation takes for equal."""
        if not self._is_text:
            return self.written
        if self._dialect == "sqlite":
            return self._cell.collate("BINARY")
        if self._dialect == "postgresql":
            return self._bytewise(sa.cast(self._cell, sa.Text))
        return sa.cast(self._cell, sa.LargeBinary)

    def as_written(self, texts: list[str]) -> list[str]:
        """Those that the column could hold at all."""
        if not isinstance(self._declared, sa.Uuid):
            return texts
        valid = []
        for text in texts:
            with suppress(ValueError):
                valid.append(str(uuid.UUID(text)))
        return valid

    @cached_property
    def folded(self) -> Expression:
        """Without case. Also without accents, except in a server's own tables."""
        if self.key is not None:
            return self.key
        lower = sa.func.lower(self._text, type_=sa.Text)
        if self._dialect != "sqlite":
            return lower
        is_ascii = sa.func.length(self._text) == sa.func.length(sa.cast(self._text, sa.LargeBinary))
        return sa.case((is_ascii, lower), else_=sa.func.nlg_fold(self._text, type_=sa.Text))

    @cached_property
    def items(self) -> Expression:
        """A list as `|red|darkblue|`."""
        text = sa.func.replace(self._text, _text(" "), _text(""))
        for separator in self.type.separators:
            text = sa.func.replace(text, _text(separator), _text("|"))
        return _text("|") + sa.type_coerce(text, sa.Text) + _text("|")

    @property
    def order(self) -> Expression:
        """What it is sorted by."""
        if self.type.has_size:
            return self.size(local=False)
        if self._is_enum:
            return self._cell
        folded = self.folded
        if self.key is not None and self.type.is_long:
            is_hashed = sa.func.length(self._text) > LONGEST_KEY
            folded = sa.case((is_hashed, sa.func.lower(self._text)), else_=folded)
        return self._bytewise(folded)

    @property
    def tiebreak(self) -> Expression:
        """Some stable order, at the least cost. Not every type has one of its own."""
        return self._cell if self._is_text or self.is_native else self._text

    @property
    def has_order(self) -> sa.ColumnElement[bool]:
        """Whether the cell has a place in `order`. It is never NULL."""
        tests: list[sa.ColumnElement[bool]] = [self.order.is_not(None), *self.not_unknown]
        if self.is_native and self._dialect == "sqlite":  # where "NA" sorts after all numbers
            tests.append(self._cell < _text(""))
        elif self.spelling in ISO_MARKS:
            tests.append(sa.func.substr(self.order, 1, 1).between(_text("0"), _text("9")))
        return sa.and_(*tests)

    def size(self, *, local: bool) -> Expression:
        local = local and self.type.is_zoned
        if self._stored is not None:
            return self._stored_local if local and self._stored_local is not None else self._stored
        if self.is_native:
            return self._cell
        if self.spelling in ISO_MARKS:
            return self._bytewise(self._cell)
        if self.type.family is Family.YES_NO:
            return sa.case(TRUTHS, value=sa.func.lower(self._text))
        if self.spelling is Spelling.PLAIN:
            is_number = self._text.regexp_match(f"^{PLAIN_NUMBER}$")
            if self._dialect == "sqlite":
                is_number = self._cell.bool_op("GLOB")(_text("*[0-9]*"))
            return sa.case((is_number, sa.cast(self._cell, SIZE)))
        if self._dialect == "sqlite":
            return sa.func.nlg_size(self._text, type_argument(self.type), int(local))
        sizes = parameter(self.sizes_name(local=local))
        if self._dialect == "postgresql":
            return sa.cast(sa.cast(sizes, postgresql.JSONB).op("->>")(self._text), SIZE)
        path = sa.func.concat(_text("$."), sa.func.json_quote(self._text))
        return sa.cast(sa.func.json_unquote(sa.func.json_extract(sizes, path)), SIZE)

    def sizes_name(self, *, local: bool) -> str:
        """The parameter that holds each text's size, as JSON, where `needs_sizes`."""
        return f"{'locals' if local else 'sizes'}_{self._tag}"

    def operand(self, size: Size, *, local: bool) -> object:
        """`size` in the form that is compared with `self.size`."""
        family = self.type.family
        if self.spelling in ISO_MARKS:
            # Without trailing zeros, it sorts just before every spelling of the same instant.
            text = _moment(size).isoformat(ISO_MARKS[self.spelling], "microseconds")
            day, clock = text[:10], text[10:].rstrip("0").removesuffix(".")
            return day + clock.removesuffix(":00").removesuffix(f"{ISO_MARKS[self.spelling]}00:00")
        if not self.is_native:
            return bindable(size, self._dialect)
        if family is Family.DATE:
            return _moment(size) if local else _moment(size).replace(tzinfo=UTC)
        if family is Family.TIME:
            return _moment(size).time()
        if family is Family.DURATION:
            return timedelta(seconds=min(float(size), timedelta.max.days * 86_400))
        if family is Family.YES_NO:
            return bool(size)
        is_single = isinstance(self._declared, sa.REAL) and self._dialect == "postgresql"
        if is_single and abs(float(size)) < _LARGEST_REAL:  # whose 4.1 is less than a double's
            return struct.unpack("f", struct.pack("f", float(size)))[0]
        return bindable(size, self._dialect)

    def _bytewise(self, text: Expression) -> Expression:
        """So that every database gives one order."""
        if self._dialect != "postgresql":
            return text
        return sa.type_coerce(text, sa.Text).collate("C")


def _moment(size: Size) -> datetime:
    earliest, latest = ((limit - EPOCH) // TICK for limit in (datetime.min, datetime.max))
    return EPOCH + max(earliest, min(int(size), latest)) * TICK


def _text(constant: str) -> sa.ColumnElement[str]:
    """One of our own constants, written into the SQL so that two uses are seen to be the same."""
    return sa.literal_column(f"'{constant}'", sa.Text)
