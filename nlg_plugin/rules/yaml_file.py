"""Reads YAML 1.2 and keeps each node's line, so that an error can point at it."""

import io
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.rules.fields import explain

_MOST_ALIASED, _DEEPEST = 200_000, 100

Read = TypeVar("Read", bound=BaseModel)


@dataclass(frozen=True)
class Node:
    """A value, where it was written, and what to call it in a message."""

    value: Any
    path: Path
    line: int
    name: str

    def error(self, message: str) -> NlgError:
        return NlgError(f"{self.path}:{self.line}: {message}")

    def at(self, *steps: str | int) -> "Node":
        """The node that keys and places lead to. A step that leads nowhere is passed over."""
        node = self
        for step in steps:
            node = node._child(step) or node
        return node

    def read(self, spec: type[Read]) -> Read:
        """Validates the value. The first fault is raised as one line."""
        try:
            return spec.model_validate(self.value, context=self.path.parent)
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            node = self.at(*fault["loc"], *filter(None, [fault.get("ctx", {}).get("key")]))
            raise node.error(explain(fault, node.name)) from invalid

    def _child(self, step: str | int) -> "Node | None":
        value = self.value
        if isinstance(value, CommentedSeq) and isinstance(step, int):
            place = (value.lc.data or {}).get(step)  # an item that code added has none
            line = place[0] + 1 if place else self.line
            return Node(value[step], self.path, line, f"this item of {self.name}")
        for key in value if isinstance(value, CommentedMap) else ():
            if str(key) == step:
                place = (value.lc.data or {}).get(key)  # a key merged in with << has none
                return Node(value[key], self.path, place[0] + 1 if place else self.line, f"`{key}`")
        return None


def read_yaml(path: Path, *, plain: bool = False) -> Node:
    """With `plain`, the value is made of built-in types and knows no lines."""
    return parse_yaml(read_bytes(path), path, plain=plain)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise NlgError(f"cannot read {path} ({error.strerror}); check the path") from error


def parse_yaml(data: bytes, path: Path, *, plain: bool = False) -> Node:
    yaml = YAML(typ="safe" if plain else "rt", pure=True)
    if not plain:
        yaml.preserve_quotes = True
    try:
        value = yaml.load(data)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(str(error.problem).split())[:120]
        fix = _remedy(data.splitlines()[:line])
        raise NlgError(f"{path}:{line}: not valid YAML ({problem}); {fix}") from error
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise NlgError(
            f"{path}: not valid YAML ({first_line(error)}); correct it and save it as UTF-8"
        ) from error
    if _outgrows(value, len(data) + _MOST_ALIASED):
        raise NlgError(
            f"{path}: an alias holds itself, or the aliases repeat too much; write them out"
        )
    return Node(value, path, 1, "the file")


def _remedy(lines: list[bytes]) -> str:
    """For a fault in the last of these lines. It names what an editor does not show."""
    for number, text in enumerate(lines, 1):
        if ":\N{NO-BREAK SPACE}".encode() in text:
            return f"line {number} has a no-break space after a colon, so type a plain one there"
    if lines and lines[-1].lstrip(b" ").startswith(b"\t"):
        return "indent with spaces, and not with tabs"
    return "check the indentation and quotes"


def yaml_text(document: object, indent: int = 2, dash: int = 2) -> str:
    """A nested key stands `indent` spaces further in, and a list's dash `dash` spaces."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(mapping=indent, sequence=dash + 2, offset=dash)
    yaml.dump(document, text)
    return text.getvalue()


def write_yaml(path: Path, document: object, option: str) -> None:
    write_bytes(path, yaml_text(document).encode(), option)


def write_bytes(path: Path, data: bytes, option: str) -> None:
    """All or nothing. `option` is the one that named the file."""
    target = path.resolve()
    partial = target.with_name(target.name + ".part")
    try:
        partial.write_bytes(data)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise NlgError(f"cannot write {path} ({error.strerror}); pass another {option}") from error


def block(document: CommentedMap, key: str) -> CommentedSeq:
    """The list under `key`, with one item a line."""
    items: CommentedSeq = document.setdefault(key, CommentedSeq())
    items.fa.set_block_style()
    return items


def inline(value: Any) -> Any:
    """A list or a mapping that is written on one line."""
    if isinstance(value, list | dict):
        value = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
        value.fa.set_flow_style()
    return value


def key_for(parent: CommentedMap, name: str) -> Any:
    """A header such as 2019 may be written without quotes."""
    return next((key for key in parent if str(key) == name), name)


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
