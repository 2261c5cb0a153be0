"""A response's `condition` written as a predicate, in the language of pypred, as Rasa Pro has it.

pypred is not used: it takes a template's output for code, and runs a pattern with no time limit.
"""

import functools
import operator
from collections.abc import Callable, Mapping, Sized
from typing import Any

import regex

from nlg_plugin.errors import NlgError
from nlg_plugin.rasa import jinja

Slots = Mapping[str, Any]
Term = Callable[[Slots], Any]

_TOKEN = regex.compile(
    r"""\#.*|(-?\d+(?:\.\d+)?|"[^"]*"|'[^']*'|(?:[\w\-.:;]|\{\{.*?\}\})+|[<>=!]=|\S)"""
)
_NUMBER = regex.compile(r"-?\d+(\.\d+)?")
_MOST_TOKENS = 300


class _Absent:
    """`undefined`, or `empty`, which also equals what has no items."""

    def __bool__(self) -> bool:
        return False

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        is_empty = self is _EMPTY and isinstance(other, Sized) and not other
        return isinstance(other, _Absent) or is_empty

    def __ne__(self, other: object) -> bool:
        return other is not _UNDEFINED if self is _UNDEFINED else not self == other


_UNDEFINED, _EMPTY = _Absent(), _Absent()
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": _UNDEFINED, "empty": _EMPTY}


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: not (isinstance(a, _Absent) or isinstance(b, _Absent)) and compare(a, b)


def _matches(text: Any, pattern: Any) -> bool:
    return isinstance(text, str) and bool(regex.search(pattern, text, timeout=jinja.SECONDS))


_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("=", "==", "is"), operator.eq),
    "!=": operator.ne,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "contains": lambda whole, part: hasattr(whole, "__contains__") and part in whole,
    "matches": _matches,
}


def holds(predicate: str, slots: Slots) -> bool:
    """As in Rasa, one that cannot be worked out, such as null < 3, does not hold."""
    term = parsed(predicate)
    try:
        return bool(term(slots))
    except (TypeError, TimeoutError, regex.error, jinja.TemplateFailed):
        return False


@functools.lru_cache(maxsize=4096)
def parsed(predicate: str) -> Term:
    tokens = [token for token in _TOKEN.findall(predicate) if token]
    if len(tokens) > _MOST_TOKENS:
        raise NlgError(f"it has over {_MOST_TOKENS} parts")
    parser = _Parser(tokens)
    term = parser.expression()
    parser.expect("")
    return term


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._waiting = ["", *reversed(tokens)]

    def expression(self) -> Term:
        """`and` binds no tighter than `or`: both group to the right."""
        left = self._negation()
        if not (joint := self._take("and", "or")):
            return left
        right, combine = self.expression(), all if joint == "and" else any
        return lambda slots: combine(side(slots) for side in (left, right))

    def expect(self, token: str) -> None:
        if self._waiting[-1] != token:
            raise self._unexpected()
        self._waiting.pop()

    def _negation(self) -> Term:
        if self._take("not"):
            denied = self._negation()
            return lambda slots: not denied(slots)
        left = self._operand()
        if not (name := self._take(*_TESTS)):
            return left
        test = _TESTS["!=" if name == "is" and self._take("not") else name]
        right = self._operand()
        return lambda slots: test(left(slots), right(slots))

    def _operand(self) -> Term:
        if self._take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self._take("{"):
            items = []
            while not self._take("}"):
                items.append(self._operand())
            return lambda slots: {item(slots) for item in items}
        token = self._waiting[-1]
        is_operator = token.lower() in (*_TESTS, "and", "or", "not")
        if is_operator or not (len(token) > 1 or token.isalnum()):
            raise self._unexpected()
        if "{{" in token:
            jinja.compiled(token)
        return functools.partial(_value, self._waiting.pop())

    def _take(self, *names: str) -> str | None:
        return self._waiting.pop().lower() if self._waiting[-1].lower() in names else None

    def _unexpected(self) -> NlgError:
        token = self._waiting[-1]
        return NlgError(f"{token!r:.40} is out of place" if token else "it ends too early")


def _value(token: str, slots: Slots) -> Any:
    """What a template puts into a token stays within it, so a slot's text is never code."""
    is_quoted = token[0] in "'\""
    text = token[1:-1] if is_quoted else token
    if "{{" in text:
        text = jinja.render(text, {"slots": slots})
    if is_quoted:
        return text
    if _NUMBER.fullmatch(text):
        return float(text)
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    value: Any = {"slots": slots}
    for key in text.split("."):
        if key not in value:
            return _UNDEFINED
        value = value[key]
    return value
