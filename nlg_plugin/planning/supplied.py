"""Reads facts and a plan that a caller supplies, as `realize` and training pairs spell them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.profile.facts import Content, Fact, Plan
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.triples import triple_fact
from nlg_plugin.profile.values import list_fact

Facts = Mapping[str, Any] | Sequence[Sequence[str]]


def content_of(facts: Facts, hints: TableHints) -> Content:
    if isinstance(facts, Mapping):
        cells = [fact for key, value in facts.items() if (fact := _fact(str(key), value, hints))]
        keys = [fact.key for fact in cells]
        if not cells:
            raise NlgError("`facts` holds no values; give at least one")
        subject = hints.sure_subject(dict(zip(keys, cells, strict=True)))
        return hints.content(cells, subject, None, None)
    if isinstance(facts, list | tuple) and facts and all(map(_is_triple, facts)):
        texts = ([storable(str(part)) for part in triple] for triple in facts)
        return Content(tuple(triple_fact(s.strip(), p, o.strip()) for s, p, o in texts))
    raise NlgError("`facts` must be an object, or a list of [subject, predicate, object] triples")


def plan_of(names: Sequence[str], content: Content, what: str) -> Plan:
    """A repeated key names its facts in turn."""
    if not isinstance(names, list | tuple) or not names:
        raise NlgError(f"`{what}` must be a list of one or more keys; or leave it out")
    keys = [fact.key for fact in content.facts]
    plan: list[int] = []
    for name in names:
        if name not in keys:
            raise NlgError(f"`{what}` names {name!r}, which has no value; {suggest(name, keys)}")
        unused = [index for index, key in enumerate(keys) if key == name and index not in plan]
        if not unused:
            raise NlgError(f"`{what}` names {name!r} too often; name each fact once")
        plan.append(unused[0])
    return tuple(plan)


def _is_triple(item: object) -> bool:
    parts = item if isinstance(item, list | tuple) else ()
    return len(parts) == 3 and all(
        isinstance(p, str | int | float) and storable(str(p)).strip() for p in parts
    )


def _fact(key: str, value: Any, hints: TableHints) -> Fact | None:
    items = value if isinstance(value, list | tuple) else [value]
    if not all(item is None or isinstance(item, str | int | float) for item in items):
        raise NlgError(f"the value of {key!r} must be text, a number, a boolean or a list of them")
    cells = [storable(str(item)).strip() for item in items if item is not None]
    facts = [replace(hints.fact(storable(key), cell), key=key) for cell in cells if cell]
    return list_fact(facts, len(facts)) if len(facts) > 1 else next(iter(facts), None)
