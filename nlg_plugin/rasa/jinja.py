"""Renders Rasa Pro's Jinja templates in a sandbox, within a time and a size."""

import functools
import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextvars import ContextVar
from typing import Any

from jinja2 import Template, TemplateSyntaxError, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from nlg_plugin.errors import NlgError, first_line

SECONDS = 0.1  # of the thread's own processor time, so that a busy machine fails no template
MOST_CHARACTERS = 100_000  # in the text, and in any value on the way to it

_MOST_WORK = 50 * MOST_CHARACTERS
_MOST_BITS = 4096
# One call of these can make far more than it is given, so it is weighed beforehand.
_GROWING = set(
    "batch center expandtabs indent join ljust replace rjust round slice sum to_bytes tojson "
    "translate urlize wordwrap zfill".split()
)
_WIDE_FIELD = re.compile(r"%[^a-zA-Z%]*(\*|\d{4})|\)[-+ #.\d]*\d{4}|\{[^{}]*:[^{}]*(\{|\d{4})")
_MAKING = (
    nodes.BinExpr, nodes.Call, nodes.Concat, nodes.Dict, nodes.Filter, nodes.List, nodes.Tuple
)  # fmt: skip

_deadline: ContextVar[float] = ContextVar("deadline")


class TemplateFailed(NlgError):
    """It met a limit, or an error of its own."""


def render(source: str, values: Mapping[str, Any]) -> str:
    """A value is put in as text, and is never read as a template."""
    template, pieces, size = compiled(source), [], 0
    _deadline.set(time.thread_time() + SECONDS)
    try:
        for piece in template.generate(values):
            pieces.append(piece)
            _check(size := size + len(piece))
    except TemplateFailed:
        raise
    except Exception as error:  # a template can raise anything
        raise TemplateFailed(f"{type(error).__name__}: {first_line(error)!r:.120}") from error
    return "".join(pieces)


@functools.lru_cache(maxsize=4096)
def compiled(source: str) -> Template:
    try:
        tree = _Metering().visit(_SANDBOX.parse(source))
        return _SANDBOX.from_string(tree.set_environment(_SANDBOX))
    except (TemplateSyntaxError, SyntaxError, RecursionError, ValueError) as error:
        raise TemplateFailed(f"not valid Jinja ({first_line(error)})") from error


def _check(size: float = 0, most: int = MOST_CHARACTERS) -> None:
    if size > most:
        raise TemplateFailed(f"it makes over {MOST_CHARACTERS:,} characters")
    if time.thread_time() > _deadline.get():
        raise TemplateFailed(f"it takes over {SECONDS} s")


def _size(value: Any) -> int:
    """With all that it holds. Counting stops past the limit."""
    size, waiting = 0, [value]
    while waiting and size <= MOST_CHARACTERS:
        item = waiting.pop()
        size += len(item) if isinstance(item, Sized) else 0
        if isinstance(item, dict | list | tuple):
            waiting += item.items() if isinstance(item, dict) else item
    return size


def _weigh(name: str, subject: Any, arguments: Iterable[Any]) -> None:
    if name == "format" and isinstance(subject, str) and _WIDE_FIELD.search(subject):
        _check(math.inf)
    if name in _GROWING:
        sizes = [abs(a) if isinstance(a, int) else _size(a) for a in arguments]
        most = _MOST_BITS if name == "round" else _MOST_WORK
        _check(max(_size(subject), 1) * max([1, *sizes]), most)


@pass_context  # so that it is not run when the template is compiled
def _measured(_: Context, value: Any) -> Any:
    if isinstance(value, Iterator):
        return _timed(value)
    _check(_size(value))
    return value


def _timed(items: Iterable[Any]) -> Iterator[Any]:
    for count, item in enumerate(items):
        _check(count)
        yield item


def _weighed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    at = int(hasattr(function, "jinja_pass_arg"))  # Jinja passes something of its own first

    @functools.wraps(function)
    def run(*arguments: Any, **named: Any) -> Any:
        given = [list(a) if isinstance(a, Iterator) else a for a in arguments]
        _weigh(name, given[at], [*given[at + 1 :], *named.values()])
        return function(*given, **named)

    return run


class _Metering(NodeTransformer):
    """Has each loop's step timed, and each new value measured."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node, *args, **kwargs)
        if isinstance(node, nodes.For):
            node.iter = _through("_timed", node.iter)
        elif isinstance(node, nodes.AssignBlock):
            node.filter = _through("_measured", node.filter)
        is_target = isinstance(node, nodes.Tuple) and node.ctx != "load"
        return _through("_measured", node) if isinstance(node, _MAKING) and not is_target else node

    def visit_CallBlock(self, node: nodes.CallBlock) -> nodes.Node:
        call = node.call
        super().generic_visit(node)
        node.call = call  # Jinja needs it bare
        return node


def _through(name: str, node: nodes.Node | None) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno if node else 1)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "%"])

    def __init__(self) -> None:
        super().__init__(optimized=False)
        del self.globals["lipsum"]
        for name in self.filters.keys() & {*_GROWING, "format"}:
            self.filters[name] = _weighed(name, self.filters[name])
        self.filters["_measured"] = _measured
        self.filters["_timed"] = pass_context(lambda _, items: _timed(items))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%":
            _weigh("format", left, ())
        elif isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length()
            _check(bits * right if operator == "**" else bits + right.bit_length(), _MOST_BITS)
        elif isinstance(left, int) or isinstance(right, int):
            _check(left * _size(right) if isinstance(left, int) else right * _size(left))
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        given = [list(a) if isinstance(a, Iterator) else a for a in args]
        if isinstance(subject := getattr(function, "__self__", None), str | bytes | int):
            widths = (value for key, value in kwargs.items() if not key.startswith("_"))
            _weigh(function.__name__, subject, [*given, *widths])
        _check()
        return super().call(context, function, *given, **kwargs)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        if wrapped := super().wrap_str_format(value):
            _weigh("format", value.__self__, ())
        return wrapped


_SANDBOX = _Sandbox()
