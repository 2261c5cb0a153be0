"""Reads the `tables` of a rules file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nlg_plugin.errors import NlgError
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.links import Link, leads_to_many
from nlg_plugin.profile.ownership import owner_place
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.values import ColumnHint
from nlg_plugin.rules.columns import Columns, Tables, check_among, columns_of, read_frame
from nlg_plugin.rules.specs import ColumnSpec, TableSpec
from nlg_plugin.rules.yaml_file import Node


def hinted_links(specs: Mapping[str, TableSpec], node: Node, tables: Tables) -> Iterator[Link]:
    for name, spec in specs.items():
        for column, hint in spec.columns.items():
            if hint.refers_to:
                own = node.at(name, "columns", column)
                check_among(column, own, columns_of(name, node.at(name), tables))
                parent, key = _target(hint.refers_to, own.at("refers_to"), tables)
                yield Link(name, (column,), parent, (key,))


def _target(text: str, node: Node, tables: Tables) -> tuple[str, str]:
    splits = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == "."]
    if not splits:
        raise node.error(f"`refers_to` takes a table and its key column; write one like {text}.id")
    table, key = next((split for split in splits if split[0] in tables), splits[-1])
    check_among(key, node, columns_of(table, node, tables))
    return table, key


def read_hints(spec: TableSpec, node: Node, columns: Columns) -> TableHints:
    for column in spec.columns:
        columns.check(column, node.at("columns", column))
    for column in spec.owner:
        columns.check(column, node.at("owner", column))
        try:
            owner_place(columns.links, columns.table, column)
        except NlgError as error:
            raise node.at("owner", column).error(str(error)) from error
    if spec.subject:
        check_among(spec.subject, node.at("subject"), columns.own)
    hinted = {}
    for column in [*columns.own, *spec.columns] if spec.unknown else spec.columns:
        own = spec.columns.get(column, ColumnSpec())
        says = Phrase.parse(own.says) if own.says else None
        fields = {**dict(own), "unknown": tuple(own.unknown or spec.unknown), "says": says}
        del fields["refers_to"]
        hinted[column] = ColumnHint(**fields)
    is_public = "owner" in spec.model_fields_set and not spec.owner
    hints = TableHints(
        columns.table,
        spec.label,
        spec.subject,
        hinted,
        spec.owner,
        row=spec.row,
        is_public=is_public,
    )
    if spec.subject in hints.never_said:
        hints = replace(hints, subject=None)
    return _named(hints, spec.name, node.at("name"), columns) if spec.name else hints


def _named(hints: TableHints, name: str, node: Node, columns: Columns) -> TableHints:
    columns.check_braces(name, node)
    names: Sequence[str] = columns.names
    naming = tuple(names[at] for at in read_frame(name, node, names).plan)
    if not naming or len(set(naming)) < len(naming):
        raise node.error('`name` has each of its columns once, in braces: "order {id}"')
    if unsayable := hints.never_said & {*naming}:
        raise node.error(f"{min(unsayable)!r} is never said; take it out of `name`")
    for column in (column for column in naming if column in columns.places):
        if leads_to_many(columns.places[column].path):
            raise node.error(f"a row has many of {column!r}; take it out of `name`")
    own = [column for column in reversed(naming) if column in columns.own]
    subject = hints.subject or (hints.subject_among(own) if own else None)
    return replace(hints, subject=subject, row_name=name, naming=naming)
