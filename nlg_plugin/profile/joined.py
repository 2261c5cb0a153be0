"""Makes one profile of a table and what its links lead to, so that it reads as one table."""

from collections.abc import Callable, Collection
from dataclasses import replace

from nlg_plugin.profile.links import Links, Path, Place, Step, View
from nlg_plugin.profile.ownership import Ownership
from nlg_plugin.profile.profile import Guard, Origin, Profile, RowName
from nlg_plugin.profile.row_names import linked_label, linked_noun, noun_of, row_name
from nlg_plugin.profile.types import TEXT
from nlg_plugin.profile.values import ColumnHint


class Joiner:
    """`profile_of` gives a table's own profile, without its links."""

    def __init__(
        self,
        view: View,
        links: Links,
        ownership: Ownership,
        profile_of: Callable[[str], Profile],
        may_read: Callable[[str], bool],
        primary_key: Callable[[str], Collection[str]],
    ) -> None:
        self._view, self._links, self._ownership = view, links, ownership
        self._profile_of, self._may_read, self._primary_key = profile_of, may_read, primary_key
        self._root = profile_of(view.table)
        self._types, self._hints = dict(self._root.types), dict(self._root.hints.columns)
        self._origins: dict[str, Origin] = {}
        self._parents: dict[str, Origin] = {}
        self._guards: dict[str, Guard] = {}
        self._owner: dict[str, str] = {}

    def profile(self) -> Profile:
        root, hints = self._root, self._root.hints
        self._guard(())
        for column in root.columns:
            self._follow(column, Place((), column))
        for key in sorted({*self._view.linked, *hints.naming} - {*root.columns}):
            self._add(key, self._links.place(root.name, key))
        for path in sorted({origin.path for origin in self._origins.values()}):
            for length in range(1, len(path) + 1):
                self._guard(path[:length])
        hints = replace(hints, columns=self._hints, owner=self._owner, row=noun_of(hints))
        name, keys = (
            self._name(root),
            [*(self._primary_key(root.name) or self._referred(root.name))],
        )
        if name and len(name.columns) > 1 and not hints.row_name:
            text = " ".join(f"{{{column}}}" for column in name.columns)
            hints = replace(hints, row_name=text, naming=name.columns, subject=name.columns[-1])
        named_by = name.columns[-1] if name else keys[0] if len(keys) == 1 else None
        links = self._origins, self._parents, self._guards
        is_referred_to = bool(self._referred(root.name)) and not root.hints.subject
        return Profile(hints, self._types, *links, named_by, is_referred_to)

    def _add(self, key: str, place: Place) -> None:
        path, column = place
        home = self._profile_of(path[-1].end)
        name, noun = self._name(home), self._noun(path)
        is_name = name is not None and name.columns == (column,)
        identifies = column in (name.columns[-1:] if name else ()) or self._is_key(home, column)
        is_tag = is_name and not path[-1].is_up and not self._referred(home.name)
        self._origins[key] = Origin(path, home, column, noun, identifies, is_tag=is_tag)
        self._types[key] = home.types[column]
        hint = replace(
            home.hints.column(column),
            label=noun if is_name else linked_label(noun, home, column),
            says=None,  # which is said of the other table's row
            header=column,
        )
        if self._ownership.holds_id(self._root.name, place):
            hint = replace(hint, hidden=True)
        self._hints[key] = hint.under(self._root.hints.column(key))
        self._follow(key, place)

    def _follow(self, key: str, place: Place) -> None:
        """A column that refers to a row is said as that row's name."""
        home = self._profile_of(place.path[-1].end) if place.path else self._root
        step, hint = self._links.up_from(home.name, place.column), self._hints.get(key)
        is_unsaid = key in self._owner or place.column in home.never_said | home.secrets
        if not step or is_unsaid or (hint and hint.hidden) or not self._may_read(step.end):
            return
        parent, path = self._profile_of(step.end), (*place.path, step)
        noun, name = self._noun(path), self._name(parent)
        self._parents[key] = Origin(path, parent, step.link.keys[0], noun, True)
        if self._ownership.holds_id(self._root.name, place):
            self._hints[key] = replace(hint or ColumnHint(), hidden=True)
            return
        if self._ownership.is_owned(step.end) and not self._ownership.is_owned(home.name):
            return
        is_kept = key in self._view.as_ids or home.hints.column(place.column).format != "auto"
        if is_kept or not name or name.columns == step.link.keys:
            return
        column, by_id = name.columns[-1], Origin(place.path, home, place.column, noun, False)
        is_whole = name.words == ("", "")
        self._origins[key] = Origin(
            path, parent, column, noun, True, None if is_whole else name, by_id
        )
        self._types[key] = parent.types[column] if is_whole else TEXT
        named = parent.hints.column(column) if is_whole else ColumnHint(format="verbatim")
        named = replace(named, label=noun, says=None, header="name")
        own = self._root.hints.column(key)
        self._hints[key] = named.under(ColumnHint(own.label, hidden=own.hidden, says=own.says))

    def _guard(self, path: Path) -> None:
        """The table at the end of `path` shows only its owner's rows."""
        tables = [self._root.name, *(step.end for step in path)]
        table = tables[-1]
        for owner in self._ownership.of(table):
            if path and self._ownership.is_implied(owner, tables[-2], path[-1]):
                continue
            guard = Guard(path, owner.path, self._home(table, owner.path), owner.column)
            if guard in self._guards.values():
                continue
            key = owner.column if not (path or owner.path) else f"\0owner {len(self._guards)}"
            self._guards[key], self._owner[key] = guard, owner.slot
            self._types[key] = guard.home.types[owner.column]

    def _home(self, table: str, path: Path) -> Profile:
        return [self._profile_of(name) for name in (table, *(step.end for step in path))][-1]

    def _noun(self, path: Path) -> str:
        tables = [self._root.name, *(step.end for step in path)]
        return linked_noun(path, [self._profile_of(table).hints for table in tables])

    def _name(self, profile: Profile) -> RowName | None:
        steps = self._links.steps(profile.name)
        referring = (column for step in steps if step.is_up for column in step.link.columns)
        keys = {*self._primary_key(profile.name), *self._referred(profile.name), *referring}
        return row_name(profile, [key for key in keys if not _is_name(profile, key, steps)])

    def _is_key(self, profile: Profile, column: str) -> bool:
        return [column] in ([*self._primary_key(profile.name)], [*self._referred(profile.name)])

    def _referred(self, table: str) -> dict[str, None]:
        steps = (step for step in self._links.steps(table) if not step.is_up)
        return dict.fromkeys(key for step in steps for key in step.link.keys)


def _is_name(profile: Profile, column: str, steps: list[Step]) -> bool:
    """A key may be a name, as in a table of cities that others refer to by `name`."""
    refers = any(step.is_up and column in step.link.columns for step in steps)
    return not refers and profile.hints.likeness(column, False) > 2
