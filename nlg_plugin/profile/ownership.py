"""Whose rows a table holds: by its own hint, or because they belong to an owned table's rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nlg_plugin.english.grammar import join_list
from nlg_plugin.errors import NlgError
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.links import Links, Path, Place, Step, leads_to_many


class Owner(NamedTuple):
    """A row may be read if the `column` at the end of `path` holds the slot's value."""

    path: Path
    column: str
    slot: str


class OwnerInDoubt(NlgError):
    pass


class Ownership:
    def __init__(self, links: Links, hints: Mapping[str, TableHints]) -> None:
        self._links, self._hints = links, hints
        self._owners: dict[str, list[Owner]] = defaultdict(list)
        self._doubts: dict[str, str] = {}
        for table in hints.values():
            for column, slot in table.owner.items():
                place = owner_place(links, table.name, column)
                self._owners[table.name].append(Owner(*place, slot))
        for slot in sorted({owner.slot for owners in self._owners.values() for owner in owners}):
            # An order line is its order's, even if it also names somebody as a gift's recipient.
            while self._inherit(slot, by_roles=False) or self._inherit(slot, by_roles=True):
                pass

    def of(self, table: str) -> Sequence[Owner]:
        if table in self._doubts:
            raise OwnerInDoubt(self._doubts[table])
        return self._owners.get(table, ())

    def is_owned(self, table: str) -> bool:
        return bool(self._owners.get(table))

    def is_implied(self, owner: Owner, start: str, step: Step) -> bool:
        """Whether the owners of `start` already bind the rows that `step` leads down to."""
        leads_back = not step.is_up and owner.path[:1] == (Step(step.link, True),)
        return leads_back and owner._replace(path=owner.path[1:]) in self.of(start)

    def holds_id(self, table: str, place: Place) -> bool:
        """Whether it is an owner's column, the key that one refers to, or refers to one itself."""
        end = place.path[-1].end if place.path else table
        up = self._links.up_from(end, place.column)
        refers_to_id = up is not None and self._names_owner(up.end, Place((), up.link.keys[0]))
        return refers_to_id or self._names_owner(table, place)

    def _names_owner(self, table: str, place: Place) -> bool:
        """Also for `customers.id`, when it is reached from an order's own `customer_id`."""
        path, column = place
        for at, passed in enumerate([table, *(step.end for step in path)]):
            if any(owner[:2] == (path[at:], column) for owner in self._owners.get(passed, ())):
                return True
        link = path[-1].link if path and path[-1].is_up else None
        if not link or column not in link.keys:
            return False
        return self._names_owner(table, Place(path[:-1], link.columns[link.keys.index(column)]))

    def _inherit(self, slot: str, *, by_roles: bool) -> bool:
        """One generation. False if it had no table."""
        heirs: dict[str, list[Step]] = defaultdict(list)
        for link in self._links.all:
            hints = self._hints.get(link.table)
            is_settled = (hints and (hints.owner or hints.is_public)) or self._by(link.table, slot)
            if not is_settled and self._by(link.parent, slot) and (by_roles or not link.role):
                heirs[link.table].append(Step(link, True))
        for table, steps in heirs.items():
            ways = [[_through(step, o) for o in self._by(step.end, slot)] for step in steps]
            self._owners[table] += ways[0]
            if len(ways) > 1:
                self._doubts[table] = self._choice(table, [way[0] for way in ways])
            elif steps[0].end in self._doubts:
                self._doubts[table] = self._doubts[steps[0].end]
        return bool(heirs)

    def _by(self, table: str, slot: str) -> list[Owner]:
        return [owner for owner in self._owners.get(table, ()) if owner.slot == slot]

    def _choice(self, table: str, owners: Sequence[Owner]) -> str:
        hints = []
        for path, column, slot in owners:
            name = f"{self._links.spelt(table, path)}.{column}" if path else column
            hints.append(f"`owner: {{{name}: {slot}}}`")
        return (
            f"a row of {table!r} can be somebody's in more than one way; under `tables`, give it "
            f"{join_list(hints, 'or')}, or `owner: {{}}` if all may read it"
        )


def owner_place(links: Links, table: str, column: str) -> Place:
    if links.has_column(table, column):
        return Place((), column)
    place = links.place(table, column)
    if leads_to_many(place.path):
        raise NlgError(f"a row has many of {column!r}, so that cannot be its owner; name another")
    return place


def _through(step: Step, owner: Owner) -> Owner:
    if not owner.path and owner.column in step.link.keys:  # the row holds the owner's id itself
        return Owner((), step.link.columns[step.link.keys.index(owner.column)], owner.slot)
    return Owner((step, *owner.path), owner.column, owner.slot)
