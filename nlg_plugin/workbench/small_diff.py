"""Carries a change to a YAML document over to the text that a person wrote, line by line.

A round trip through ruamel keeps most comments, but it evens out spacing and drops the comments
that follow a removed key. So only the lines that differ between two dumps are taken from it.
"""

import re
from difflib import SequenceMatcher

_NESTED_KEY = re.compile(r"^( *)[^\s#-].*:\s*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*\1( +)[^\s#-]", re.M)
_DASH = re.compile(r"^( *)[^\s#-].*:\s*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*\1( *)- ", re.M)


def indents(text: str) -> tuple[int, int]:
    """How far the first nested key, and the first list's dash, stand in."""
    key, dash = _NESTED_KEY.search(text), _DASH.search(text)
    return len(key[2]) if key else 2, len(dash[2]) if dash else 2


def carried_over(written: str, before: str, after: str) -> str:
    """`before` is `written` as it is dumped. The caller checks that the result means `after`."""
    old, new = _lines(before), _lines(after)
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = [(start, end) for kind, start, end, _, _ in changes if kind != "equal"]
    leads, kept = _as_written(_lines(written), old, changed)
    result = []
    for kind, start, end, first, last in changes:
        if kind == "equal":
            result += [leads[at] + kept[at] for at in range(start, end)]
            continue
        added = new[first:last]
        aside = [line for line in old[start:end] if _is_aside(line) and line not in added]
        below: list[str] = []
        while start == end < len(old) and result and _opens_what_follows(result[-1], added[0]):
            below.insert(0, result.pop())
        result += [*leads[start:end], *added, *aside, *below]
    return "".join([*result, leads[-1]])


def _as_written(
    own: list[str], dumped: list[str], changed: list[tuple[int, int]]
) -> tuple[list[str], list[str]]:
    """For each dumped line: the written lines before it that a dump leaves out, and its own."""
    leads, kept = [""] * (len(dumped) + 1), list(dumped)
    for _, first, last, start, end in SequenceMatcher(None, own, dumped, False).get_opcodes():
        if last - first == end - start:
            kept[start:end] = own[first:last]
        elif start == end:
            leads[start] = "".join(own[first:last])
        elif not any(low < end and start < high for low, high in changed):
            kept[start:end] = ["".join(own[first:last]), *[""] * (end - start - 1)]
    return leads, kept


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _opens_what_follows(line: str, added: str) -> bool:
    """ruamel adds to a block after the next key's comment. That stands further out."""

    def depth(text: str) -> int:
        return len(text) - len(text.lstrip(" -")) if text.strip() else 0

    return line.count("\n") == 1 and _is_aside(line) and depth(line) < depth(added)


def _is_aside(line: str) -> bool:
    return line.lstrip().startswith("#") or not line.strip()
