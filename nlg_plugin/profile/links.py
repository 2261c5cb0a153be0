"""How tables refer to each other, and which way `TABLE.COLUMN` leads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nlg_plugin.english.grammar import join_list, singular
from nlg_plugin.english.headers import header_words
from nlg_plugin.errors import NlgError, suggest

_LONGEST_PATH = 5
_MOST_SHOWN = 3
_KEY_WORDS = frozenset("id fk key code no num number ref uuid".split())


class Link(NamedTuple):
    """The `columns` of a row of `table` hold the `keys` of one row of `parent`."""

    table: str
    columns: tuple[str, ...]
    parent: str
    keys: tuple[str, ...]

    @property
    def role(self) -> str:
        """What the parent is to the row, where that is more than its table's name: "manager"."""
        words = [word for word in header_words(self.columns[0]) if word not in _KEY_WORDS]
        parent = [singular(word) for word in header_words(self.parent)]
        is_plain = [*map(singular, words)] == parent[-len(words) :] or self.columns == self.keys
        return "" if len(self.columns) > 1 or is_plain else " ".join(words)


class Step(NamedTuple):
    """Up a link is one row, its parent. Down it there may be many."""

    link: Link
    is_up: bool

    @property
    def end(self) -> str:
        return self.link.parent if self.is_up else self.link.table


Path = tuple[Step, ...]


class Place(NamedTuple):
    """A column of the table at the end of a path."""

    path: Path
    column: str


class View(NamedTuple):
    """A table with its `linked` columns. A link in `as_ids` is not said by its row's name."""

    table: str
    linked: frozenset[str] = frozenset()
    as_ids: frozenset[str] = frozenset()


def leads_to_many(path: Path) -> bool:
    return not all(step.is_up for step in path)


def branch_of(path: Path) -> Path:
    """The path as far as its last step down. Columns with the same branch vary together."""
    while path and path[-1].is_up:
        path = path[:-1]
    return path


class Links:
    """`columns_of` gives a table's columns, or None if there is no such table."""

    def __init__(
        self, links: Iterable[Link], columns_of: Callable[[str], Sequence[str] | None]
    ) -> None:
        self.all, self._columns_of = tuple(dict.fromkeys(links)), columns_of
        self._steps: dict[str, list[Step]] = defaultdict(list)
        for link in self.all:
            self._steps[link.table].append(Step(link, True))
            self._steps[link.parent].append(Step(link, False))

    def steps(self, table: str) -> list[Step]:
        return self._steps.get(table, [])

    def has_column(self, table: str, column: str) -> bool:
        return column in self.columns(table)

    def columns(self, table: str) -> Sequence[str]:
        return self._columns_of(table) or ()

    def up_from(self, table: str, column: str) -> Step | None:
        own = (s for s in self.steps(table) if s.is_up and s.link.columns == (column,))
        return next(own, None)

    def place(self, table: str, name: str) -> Place:
        """Reads `STEP.COLUMN`. A step is a table, a referring column, or `TABLE(COLUMN)`."""
        path: Path = ()
        here, rest = table, name
        while not path or not self.has_column(here, rest):
            dots = [at for at, mark in enumerate(rest) if mark == "."]
            options = ((at, self._paths(here, rest[:at])) for at in reversed(dots))
            at, paths = next(((at, paths) for at, paths in options if paths), (0, []))
            if not paths:
                raise NlgError(self._lacking(here, rest))
            if len(paths) > 1:
                said = name.removesuffix(rest)
                ways = [f"`{said}{self.spelt(here, one)}{rest[at:]}`" for one in paths]
                raise NlgError(
                    f"more than one path leads from {here!r} to {rest[:at]!r}; "
                    f"write {join_list(ways[:_MOST_SHOWN], 'or')}"
                )
            path, here, rest = (*path, *paths[0]), paths[0][-1].end, rest[at + 1 :]
        return Place(path, rest)

    def spelt(self, table: str, path: Path) -> str:
        """The steps, each in the plainest way that can mean no other."""
        names = []
        for step in path:
            column = ",".join(step.link.columns)
            if [other for other in self.steps(table) if other.end == step.end] == [step]:
                names.append(step.end)
            else:
                names.append(column if step.is_up else f"{step.end}({column})")
            table = step.end
        return ".".join(names)

    def _paths(self, table: str, name: str) -> list[Path]:
        """A direct link comes first. Rows that only share a parent come last."""
        steps = self.steps(table)
        for step in steps:
            column = ",".join(step.link.columns)
            if name == (column if step.is_up else f"{step.end}({column})"):
                return [(step,)]
        direct = [step for step in steps if step.end == name and (step.is_up or name != table)]
        if direct or name == table or name not in self._steps:
            return [(step,) for step in direct]
        paths = sorted(self._walks((table,), name, self._distances(name)), key=len)
        related = [p for p in paths if not any(a.is_up and not b.is_up for a, b in pairwise(p))]
        return related or paths

    def _walks(self, passed: tuple[str, ...], goal: str, away: dict[str, int]) -> Iterator[Path]:
        for step in self.steps(passed[-1]):
            is_in_reach = len(passed) + away.get(step.end, _LONGEST_PATH) <= _LONGEST_PATH
            if step.end == goal:
                yield (step,)
            elif is_in_reach and step.end not in passed:
                yield from ((step, *rest) for rest in self._walks((*passed, step.end), goal, away))

    def _distances(self, goal: str) -> dict[str, int]:
        distances, reached = {goal: 0}, [goal]
        for table in reached:
            for step in self.steps(table):
                if step.end not in distances:
                    distances[step.end] = distances[table] + 1
                    reached.append(step.end)
        return distances

    def _lacking(self, table: str, name: str) -> str:
        head, dot, column = name.rpartition(".")
        columns = self._columns_of(table) or ()
        if head == table and column in columns:
            return f"{column!r} is a column of {table!r} itself; write only `{column}`"
        if dot and self._columns_of(head) is not None:
            return (
                f"no link leads from {table!r} to {head!r}; "
                "give the column that holds the other's key the hint `refers_to: TABLE.COLUMN`"
            )
        if dot and self.steps(table):
            return f"unknown table {head!r}; {suggest(head, self._steps)}"
        return f"unknown column {name!r}; {suggest(name, columns)}"
