"""What one request may read of a table."""

from dataclasses import dataclass
from functools import cached_property

from nlg_plugin.query.query import Condition


@dataclass(frozen=True)
class Scope:
    """Only rows that meet `conditions` exist, and only `columns` of them, in the table's order.

    `named` are those of the columns that a button's payload may test or pick, and that may tell
    namesakes apart.
    """

    columns: tuple[str, ...]
    conditions: tuple[Condition, ...] = ()
    named: frozenset[str] = frozenset()

    @cached_property
    def readable(self) -> frozenset[str]:
        return frozenset(self.columns)
