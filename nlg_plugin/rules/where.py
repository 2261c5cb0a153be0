"""Reads the `where` of a rule."""

from collections.abc import Iterator
from datetime import date

from nlg_plugin.kb.magnitudes import magnitude
from nlg_plugin.kb.selection import OPERATORS
from nlg_plugin.rules.rule import Operand, Test
from nlg_plugin.rules.yaml_file import Node

_OPERAND_KEYS = ("value", "entity", "role", "slot")
_COMPARISONS = (*OPERATORS, "not")


def read_tests(column: str, node: Node) -> Iterator[Test]:
    keys = node.mapping((*_OPERAND_KEYS, *_COMPARISONS)) if isinstance(node.value, dict) else {}
    if not keys.keys() & _COMPARISONS:
        yield Test(column, "is", _operand(node))
        return
    for operator, bound in keys.items():
        if operator in _OPERAND_KEYS:
            raise bound.error(
                f"put `{operator}` inside the comparison: {{below: {{{operator}: ...}}}}"
            )
        operand = _operand(bound)
        if operator != "not" and not all(map(magnitude, operand.constant)):
            raise bound.error(f"`{operator}` compares with a number, a date or a time; correct it")
        yield Test(column, operator, operand)


def _operand(node: Node) -> Operand:
    """A bare word is a name. A bare number, date or truth value cannot be one."""
    if isinstance(node.value, int | float | date):
        return Operand(constant=(_constant(node),))
    if not isinstance(node.value, dict):
        return Operand(node.text(), slot=node.text())
    keys = node.mapping(_OPERAND_KEYS)
    if keys.keys() == {"value"} and (values := keys["value"].one_or_more()):
        return Operand(constant=tuple(map(_constant, values)))
    if "value" in keys or "entity" not in keys:
        raise node.error("write either {value: ...}, or {entity: ..., role: ..., slot: ...}")
    name, role, slot = (keys[key].text() if key in keys else None for key in _OPERAND_KEYS[1:])
    return Operand(name or "", role, slot or (None if role else name))


def _constant(node: Node) -> str:
    if isinstance(node.value, bool):
        return "yes" if node.value else "no"
    if isinstance(node.value, int):
        return str(int(node.value)).zfill(getattr(node.value, "_width", 0) or 0)  # 02134
    return str(node.value) if isinstance(node.value, float | date) else node.text()
