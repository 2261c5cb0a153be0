"""Sizes as each database takes them, and the functions that let SQLite work one out."""

import sqlite3
from decimal import Decimal
from functools import lru_cache

from pydantic import TypeAdapter

from nlg_plugin.english.folding import fold
from nlg_plugin.profile.types import ColumnType, Size

_TYPE = TypeAdapter(ColumnType)
_LARGEST_INTEGER = 2**63


def bindable(size: Size | None, dialect: str) -> int | float | Decimal | None:
    """SQLite has no decimals, but holds a whole number of up to 18 digits exactly."""
    if size is None or isinstance(size, int):
        return size
    if abs(size) < _LARGEST_INTEGER and size == (whole := int(size)):
        return whole
    return float(size) if dialect == "sqlite" else size


def type_argument(kind: ColumnType) -> str:
    """What `nlg_size` is told of a column."""
    return _TYPE.dump_json(kind, exclude_defaults=True, exclude={"odd"}).decode()


def add_functions(driver: sqlite3.Connection) -> None:
    driver.create_function("nlg_size", 3, _size, deterministic=True)
    driver.create_function("nlg_fold", 1, lambda text: text and fold(text), deterministic=True)


@lru_cache(maxsize=4096)
def _size(text: str | None, argument: str, local: int) -> int | float | None:
    size = bindable(_type(argument).size(text, local=bool(local)), "sqlite") if text else None
    assert not isinstance(size, Decimal)
    return size


@lru_cache(maxsize=256)
def _type(argument: str) -> ColumnType:
    return _TYPE.validate_json(argument)
