"""Checks the columns that a rules file names, of a table itself or through its links."""

import re
from collections.abc import Collection, Mapping, Sequence

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.kb.catalog import Catalog, UnknownTable
from nlg_plugin.kb.views import HasColumns
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.links import Links, Place
from nlg_plugin.rules.yaml_file import Node

Tables = Mapping[str, HasColumns]


class Columns:
    """`places` gains each linked column as it is checked."""

    def __init__(self, table: str, own: Sequence[str], links: Links) -> None:
        self.table, self.own, self.links = table, tuple(own), links
        self.places: dict[str, Place] = {}

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.own, *self.places)

    def check(self, name: str, node: Node) -> None:
        if name in self.own or "." not in name or not self.table:
            check_among(name, node, self.own)
            return
        try:
            self.places[name] = self.links.place(self.table, name)
        except NlgError as error:
            raise node.error(str(error)) from error

    def check_braces(self, text: str, node: Node, others: Collection[str] = ()) -> None:
        """The linked columns among a text's placeholders."""
        for name in re.findall(r"\{([^{}]*\.[^{}]*)\}", re.sub(r"\{\{|\}\}(?!\})", "", text)):
            if name not in others and '"' not in name and self.links.steps(self.table):
                self.check(name, node)


def columns_of(name: str, node: Node, tables: Tables) -> tuple[str, ...]:
    if name not in tables:
        others = tables.in_other_schemas() if isinstance(tables, Catalog) else ()
        unknown = UnknownTable(name, [*tables, *others])
        raise node.error(str(unknown)) from unknown
    return tables[name].columns


def check_among(name: str, node: Node, names: Collection[str], what: str = "column") -> None:
    if name not in names:
        raise node.error(f"unknown {what} {name!r}; {suggest(name, names)}")


def read_frame(text: str, node: Node, names: Sequence[str]) -> Frame:
    try:
        return Frame.parse(text, names)
    except NlgError as error:
        raise node.error(str(error)) from error
