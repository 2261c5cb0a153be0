"""A YAML file of the project, and changes to it that keep all else as it was written."""

from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.errors import NlgError
from nlg_plugin.rules.yaml_file import (
    Node,
    inline,
    key_for,
    parse_yaml,
    read_bytes,
    write_bytes,
    yaml_text,
)
from nlg_plugin.workbench.small_diff import carried_over, indents

Change = Callable[[CommentedMap], object]


class ChangedOutside(NlgError):
    def __init__(self) -> None:
        super().__init__("the files were changed elsewhere, so nothing was saved; reload first")


class Document:
    """`data` is the file as it was last seen, or `blank` while there is none."""

    def __init__(self, path: Path, blank: str, option: str, *, makes_folder: bool = False) -> None:
        self.path, self._blank, self._option = path, blank.encode(), option
        self.data, self._makes_folder = self._blank, makes_folder
        self._node: Node | None = None
        self._dumps: dict[bytes, tuple[Node, str]] = {}  # of the last edit, which spares the next

    def refresh(self) -> None:
        self._become(self._on_disk())

    @property
    def node(self) -> Node:
        if self._node is None:
            self._node = parse_yaml(self.data, self.path)
        return self._node

    def edited(self, change: Change) -> tuple[bytes, Node]:
        """What the file would be. Nothing is written."""
        style = indents(text := self._text())
        node, before = self._dumps.get(self.data) or (self.node, yaml_text(self.node.value, *style))
        self._node, self._dumps = None, {}  # the change may yet be refused
        change(node.value)
        after = yaml_text(node.value, *style)
        merged = carried_over(text, before, after)
        merged = merged if merged == after or self._means(merged, after) else after
        data = merged.replace("\n", "\r\n" if b"\r\n" in self.data else "\n").encode()
        data = BOM_UTF8 + data if self.data.startswith(BOM_UTF8) else data
        has_same_lines = merged.replace(" ", "") == after.replace(" ", "")
        self._dumps = {data: (node, after)} if has_same_lines and indents(merged) == style else {}
        return data, node

    def save(self, data: bytes) -> None:
        if self._on_disk() != self.data:
            raise ChangedOutside
        if self._makes_folder:
            with suppress(OSError):  # the write then says why
                self.path.parent.mkdir(exist_ok=True)
        write_bytes(self.path, data, self._option)
        self._become(data)

    def _become(self, data: bytes) -> None:
        if data != self.data:
            self.data, self._node = data, self._dumps[data][0] if data in self._dumps else None

    def _on_disk(self) -> bytes:
        data = read_bytes(self.path) if self.path.exists() else b""
        return data if data.strip() else self._blank

    def _text(self) -> str:
        try:
            return self.data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise NlgError(f"{self.path} is not UTF-8; save it as that") from error

    def _means(self, text: str, dumped: str) -> bool:
        with suppress(NlgError):
            one, other = (parse_yaml(t.encode(), self.path, plain=True) for t in (text, dumped))
            return bool(one.value == other.value)
        return False


def child(parent: CommentedMap, name: str, *, on_one_line: bool = False) -> CommentedMap:
    """The mapping under `name`, which is made if need be, and which nothing else shares."""
    key = key_for(parent, name)
    is_merged = key in parent and key not in dict(parent.non_merged_items())
    found: CommentedMap = parent.setdefault(key, inline({}) if on_one_line else CommentedMap())
    if not found and not on_one_line and not parent.fa.flow_style():
        found.fa.set_block_style()
    return unshared(found, is_merged=is_merged)


def unshared(mapping: CommentedMap, *, is_merged: bool = False) -> CommentedMap:
    if is_merged or mapping.anchor.value:
        raise NlgError(
            "the file shares this through a YAML anchor; change it there, or write it out"
        )
    return mapping


def put(mapping: CommentedMap, key: str, value: Any) -> None:
    """A key that has this value keeps its spelling. None, or an empty list, removes it."""
    if value is None or value == []:
        mapping.pop(key, None)
    elif mapping.get(key) != value:
        mapping[key] = inline(value)
