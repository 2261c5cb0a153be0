"""The knowledge base within one transaction."""

from nlg_plugin.kb.catalog import Catalog, UnknownTable
from nlg_plugin.kb.column_types import column_types
from nlg_plugin.kb.compiler import Compiler
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.memory import Memory
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.kb.views import Joined, join, linked_tables, links_among
from nlg_plugin.profile.hints import Hints, TableHints
from nlg_plugin.profile.links import View
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import TEXT
from nlg_plugin.query.scope import Scope


class Snapshot:
    def __init__(self, transaction: Transaction, memory: Memory) -> None:
        self._transaction, self._memory = transaction, memory
        self._tables = Catalog(transaction, memory)
        self._compilers: dict[Profile, Compiler] = {}
        self.touched: list[str] = []

    def tables(self) -> Catalog:
        return self._tables

    def table(self, name: str) -> Table:
        self.touched.append(name)
        if (table := self._tables.get(name)) is None:
            raise UnknownTable(name, [*self._tables, *self._tables.in_other_schemas()])
        return table

    def view(self, view: View, hints: Hints) -> Profile:
        """A table with its links, and with the owners of all that they reach."""
        transaction, memory, declared = self._transaction, self._memory, self._tables.foreign_keys()
        version = declared, hints
        referring = memory.of(transaction, "linked", version, lambda _: linked_tables(*version))
        if view.table not in referring:
            return self.profile(hints.of(view.table))
        if view.as_ids:  # so that rules with the same view share it
            view = view._replace(as_ids=view.as_ids & (referring[view.table] | view.linked))

        def read(reading: Transaction) -> Joined:
            kb = Snapshot(reading, memory)
            links = links_among(kb.tables(), declared, hints.links)
            return join(reading, view, links, hints, kb.table, kb.profile)

        joined = memory.of(transaction, view, version, read)
        if any(self.profile(own) is not profile for own, profile in joined.profiles):
            memory.forget(view)
            joined = memory.of(transaction, view, version, read)
        self._compilers[joined.compiler.profile] = joined.compiler
        return joined.compiler.profile

    def profile(self, hints: TableHints) -> Profile:
        """The table alone. Replies go through `view`, which knows of inherited owners."""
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
