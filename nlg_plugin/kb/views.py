"""Builds the compiler of a table with its links."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import sqlalchemy as sa

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.compiler import Compiler
from nlg_plugin.kb.connections import Transaction
from nlg_plugin.kb.existing import may_read
from nlg_plugin.kb.schema import Table
from nlg_plugin.profile.hints import Hints, TableHints
from nlg_plugin.profile.joined import Joiner
from nlg_plugin.profile.links import Link, Links, View
from nlg_plugin.profile.ownership import Ownership
from nlg_plugin.profile.profile import Profile


class RepeatedKey(NlgError):
    pass


@dataclass(frozen=True, eq=False)
class Joined:
    """It holds for as long as the tables' own `profiles` do."""

    compiler: Compiler
    profiles: tuple[tuple[TableHints, Profile], ...]


def linked_tables(declared: Sequence[Link], hints: Hints) -> dict[str, frozenset[str]]:
    """The tables that take part in a link, each with its columns that refer to a row."""
    referring: dict[str, frozenset[str]] = {}
    for link in (*declared, *hints.links):
        referring.setdefault(link.parent, frozenset())
        referring[link.table] = referring.get(link.table, frozenset()) | {*link.columns}
    return referring


class HasColumns(Protocol):
    @property
    def columns(self) -> tuple[str, ...]: ...


def links_among(
    tables: Mapping[str, HasColumns], declared: Sequence[Link], hinted: Sequence[Link]
) -> Links:
    """A hint replaces the database's own key on the same column."""
    taken = {link[:2] for link in hinted}
    links = [*hinted, *(link for link in declared if link[:2] not in taken)]
    return Links(links, lambda name: tables[name].columns if name in tables else None)


def join(
    transaction: Transaction,
    view: View,
    links: Links,
    hints: Hints,
    table_of: Callable[[str], Table],
    profile_of: Callable[[TableHints], Profile],
) -> Joined:
    profiles: dict[str, Profile] = {}

    def own_profile(name: str) -> Profile:
        if name not in profiles:
            profiles[name] = profile_of(hints.of(name))
        return profiles[name]

    def primary_key(name: str) -> list[str]:
        table = table_of(name)
        return [] if table.is_loaded else [cell.name for cell in table.sql.primary_key]

    def is_readable(name: str) -> bool:
        return may_read(transaction, table_of(name))

    ownership = Ownership(links, hints.tables)
    profile = Joiner(view, links, ownership, own_profile, is_readable, primary_key).profile()
    paths = [origin.path for origin in profile.origins.values()]
    paths += [guard.to_owner for guard in profile.guards.values()]
    for link in {step.link for path in paths for step in path}:
        if {*link.keys} != {*primary_key(link.parent)}:
            _check_unique(transaction, table_of(link.parent), link)
    tables = {name: table_of(name) for name in profiles}
    compiler = Compiler(tables[view.table], profile, transaction.connection.dialect, tables)
    used = ((hints.of(name), own) for name, own in profiles.items())
    return Joined(compiler, tuple(used))


def _check_unique(transaction: Transaction, parent: Table, link: Link) -> None:
    """Two rows with one key would double a sum, and could give a row two owners."""
    keys = [parent.cell(key) for key in link.keys]
    known = sa.select(*keys).where(*(key.is_not(None) for key in keys))
    if transaction.connection.execute(known.group_by(*keys).having(sa.func.count() > 1)).first():
        raise RepeatedKey(
            f"{link.table}.{link.columns[0]} refers to {link.parent}.{link.keys[0]}, in which a "
            "value comes twice; remove the repeated row, or put `refers_to` on the other table"
        )
