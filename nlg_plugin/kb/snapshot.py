"""The knowledge base within one transaction."""

from collections.abc import Mapping

from nlg_plugin.kb.catalog import Catalog, UnknownTable
from nlg_plugin.kb.column_types import column_types
from nlg_plugin.kb.compiler import Compiler
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import TEXT
from nlg_plugin.query.scope import Scope


class Snapshot:
    def __init__(self, transaction: Transaction, memory: Memory) -> None:
        self._transaction, self._memory = transaction, memory
        self._tables = Catalog(transaction, memory)
        self._compilers: dict[Profile, Compiler] = {}
        self.touched: list[str] = []

    def tables(self) -> Mapping[str, Table]:
        return self._tables

    def table(self, name: str) -> Table:
        self.touched.append(name)
        if (table := self._tables.get(name)) is None:
            raise UnknownTable(name, self._tables)
        return table

    def profile(self, hints: TableHints) -> Profile:
        transaction, table = self._transaction, self.table(hints.name)
        types = self._memory.of(
            transaction,
            ("types", table.name),
            table,
            lambda reading: column_types(reading, table),
            ages=not table.is_loaded,
        )
        compiler = self._memory.of(
            transaction,
            ("compiler", table.name),
            (table, types, hints),
            lambda _: Compiler(table, Profile.of(hints, types), transaction.connection.dialect),
        )
        self._compilers[compiler.profile] = compiler
        return compiler.profile

    def within(self, profile: Profile, scope: Scope) -> ScopedRows:
        """`profile` must be from this snapshot."""
        return ScopedRows(self._transaction, self._memory, self._compilers[profile], scope)

    def as_stored(self, name: str) -> ScopedRows:
        """Every cell as text, with no hints. It is for `kb show`, and never for a reply."""
        table = self.table(name)
        profile = Profile(TableHints(name), dict.fromkeys(table.columns, TEXT))
        compiler = Compiler(table, profile, self._transaction.connection.dialect)
        return ScopedRows(self._transaction, self._memory, compiler, Scope(table.columns))
