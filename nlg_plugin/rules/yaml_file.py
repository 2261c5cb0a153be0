"""Reads YAML 1.2 and keeps each node's line, so that an error can point at it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from nlg_plugin.errors import NlgError, first_line, suggest

_MOST_ALIASED, _DEEPEST = 200_000, 100


@dataclass(frozen=True)
class Node:
    """A value, where it was written, and what to call it in a message."""

    value: Any
    path: Path
    line: int
    name: str

    def error(self, message: str) -> NlgError:
        return NlgError(f"{self.path}:{self.line}: {message}")

    def mapping(
        self, allowed: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, "Node"]:
        if not isinstance(self.value, CommentedMap):
            raise self.error(f"{self.name} must be a mapping of `key: value`")
        lines = self.value.lc.data or {}  # a key merged in with << has no line of its own
        nodes = {
            str(key): Node(
                v, self.path, lines[key][0] + 1 if key in lines else self.line, f"`{key}`"
            )
            for key, v in self.value.items()
        }
        for key, node in nodes.items():
            if allowed is not None and key not in allowed:
                raise node.error(f"unknown key {key!r}; {suggest(key, allowed)}")
        for key in required:
            if key not in nodes:
                raise self.error(f"{self.name} has no `{key}`; add it")
        return nodes

    def items(self) -> Iterator["Node"]:
        if not isinstance(self.value, CommentedSeq):
            raise self.error(f"{self.name} must be a list")
        for at, value in enumerate(self.value):
            yield Node(value, self.path, self.value.lc.item(at)[0] + 1, f"this item of {self.name}")

    def one_or_more(self) -> list["Node"]:
        return list(self.items()) if isinstance(self.value, list) else [self]

    def text(self) -> str:
        if self.value is None or not str(self.value).strip():
            raise self.error(f"{self.name} is empty; fill it in or remove it")
        if isinstance(self.value, list):
            raise self.error(f"{self.name} takes one value, not a list; keep one")
        if isinstance(self.value, bool) or not isinstance(self.value, str | int):
            raise self.error(f"{self.name} must be text; put it in quotes")
        return str(self.value)

    def choice(self, choices: Collection[str], what: str) -> str:
        if self.text() not in choices:
            raise self.error(f"unknown {what} {self.text()!r}; {suggest(self.text(), choices)}")
        return self.text()

    def integer(self, low: int, high: int) -> int:
        if isinstance(self.value, bool) or not isinstance(self.value, int):
            raise self.error(f"{self.name} must be a whole number from {low} to {high}")
        if not low <= self.value <= high:
            raise self.error(f"{self.name} must be from {low} to {high}, not {self.value}")
        return int(self.value)

    def fraction(self) -> float:
        if not isinstance(self.value, int | float) or not 0 <= self.value <= 1:
            raise self.error(f"{self.name} must be a number from 0 to 1")
        return float(self.value)

    def flag(self) -> bool:
        if self.value not in (True, False):
            raise self.error(f"{self.name} must be true or false")
        return bool(self.value)

    def require_version(self, version: int) -> None:
        if str(self.value) != str(version):
            raise self.error(
                f"this release reads `version: {version}`, not {self.value!r}; "
                "correct it, or upgrade nlg-plugin"
            )


def read_yaml(path: Path, *, plain: bool = False) -> Node:
    """With `plain`, the value is made of built-in types and knows no lines."""
    yaml = YAML(typ="safe" if plain else "rt", pure=True)
    if not plain:
        yaml.preserve_quotes = True
    try:
        data = path.read_bytes()
        value = yaml.load(data)
    except OSError as error:
        raise NlgError(f"cannot read {path} ({error.strerror}); check the path") from error
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(str(error.problem).split())[:120]
        raise NlgError(
            f"{path}:{line}: not valid YAML ({problem}); check the indentation and quotes"
        ) from error
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise NlgError(
            f"{path}: not valid YAML ({first_line(error)}); correct it and save it as UTF-8"
        ) from error
    if _outgrows(value, len(data) + _MOST_ALIASED):
        raise NlgError(
            f"{path}: an alias holds itself, or the aliases repeat too much; write them out"
        )
    return Node(value, path, 1, "the file")


def _outgrows(value: object, most: int) -> bool:
    """Whether, with each alias written out, there are over `most` values or too many levels."""
    level = [value]
    for _ in range(_DEEPEST):
        nested = [
            v.values() if isinstance(v, dict) else v
            for v in level
            if isinstance(v, dict | list | tuple)
        ]
        if (most := most - sum(map(len, nested))) < 0:
            return True
        if not (level := [item for items in nested for item in items]):
            return False
    return True
