"""Words facts that the caller supplies, with no table and no rule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.facts import Content, Fact, Plan
from nlg_plugin.hints import TableHints
from nlg_plugin.reply import Reply
from nlg_plugin.user_text import storable
from nlg_plugin.values import fact_of, list_fact
from nlg_plugin.wording.writer import Order, Writer

Facts = Mapping[str, Any] | Sequence[Sequence[str]]


def realize(
    writer: Writer,
    facts: Facts,
    plan: Sequence[str] | None = None,
    *,
    table: str = "",
    required: Sequence[str] | None = None,
) -> Reply:
    if not isinstance(table, str):
        raise NlgError('`table` must be text, such as "elements"')
    if isinstance(facts, Mapping):
        return _realize_row(writer, facts, plan, TableHints(table), required)
    if isinstance(facts, list | tuple) and facts and all(map(_is_triple, facts)):
        return _realize_triples(writer, [list(map(str, triple)) for triple in facts], plan)
    raise NlgError("`facts` must be an object, or a list of [subject, predicate, object] triples")


def _realize_row(
    writer: Writer,
    row: Mapping[str, Any],
    plan: Sequence[str] | None,
    hints: TableHints,
    required: Sequence[str] | None,
) -> Reply:
    facts = [fact for key, value in row.items() if (fact := _fact(str(key), value))]
    keys = [fact.key for fact in facts]
    if not facts:
        raise NlgError("`facts` holds no values; give at least one")
    subject = hints.sure_subject([dict(zip(keys, facts, strict=True))], keys)
    fixed = None if plan is None else _indices(plan, keys, "plan")
    content = hints.content(facts, subject, None, None)
    if fixed is None and required is not None and writer.drafter:
        plans = writer.drafter.plans(content, _indices(required, keys, "required"), 1)
        fixed = plans[0] if plans else None
    return writer.write(Order(content, content, plan=fixed))


def _realize_triples(
    writer: Writer, triples: Sequence[Sequence[str]], plan: Sequence[str] | None
) -> Reply:
    """One sentence for each run of up to three triples that share a subject."""
    predicates = [predicate for _, predicate, _ in triples]
    order = range(len(triples)) if plan is None else _indices(plan, predicates, "plan")
    runs: list[tuple[str, list[Fact]]] = []
    for subject, predicate, value in (triples[index] for index in order):
        if not runs or runs[-1][0] != subject or len(runs[-1][1]) == 3:
            runs.append((subject, []))
        runs[-1][1].append(fact_of(storable(predicate), storable(value).strip()))
    replies = []
    for subject, facts in runs:
        content = Content((Fact("name", "name", storable(subject).strip()), *facts), subject=0)
        replies.append(writer.write(Order(content, content, plan=tuple(range(len(facts) + 1)))))
    generated = all(reply.source == "generator" for reply in replies)
    return Reply(
        " ".join(reply.text for reply in replies),
        "generator" if generated else "plain",
        tuple(predicates[index] for index in order),
        explanation=tuple(line for reply in replies for line in reply.explanation),
    )


def _is_triple(item: object) -> bool:
    parts = item if isinstance(item, list | tuple) else ()
    return len(parts) == 3 and all(
        isinstance(p, str | int | float) and str(p).strip() for p in parts
    )


def _fact(key: str, value: Any) -> Fact | None:
    items = value if isinstance(value, list | tuple) else [value]
    if not all(item is None or isinstance(item, str | int | float) for item in items):
        raise NlgError(f"the value of {key!r} must be text, a number, a boolean or a list of them")
    cells = [storable(str(item)).strip() for item in items if item is not None]
    facts = [replace(fact_of(storable(key), cell), key=key) for cell in cells if cell]
    return list_fact(facts, len(facts)) if len(facts) > 1 else next(iter(facts), None)


def _indices(names: Sequence[str], keys: list[str], what: str) -> Plan:
    """A repeated key names its facts in turn."""
    if not isinstance(names, list | tuple) or not names:
        raise NlgError(f"`{what}` must be a list of one or more keys; or leave it out")
    plan: list[int] = []
    for name in names:
        if name not in keys:
            raise NlgError(f"`{what}` names {name!r}, which has no value; {suggest(name, keys)}")
        unused = [index for index, key in enumerate(keys) if key == name and index not in plan]
        if not unused:
            raise NlgError(f"`{what}` names {name!r} too often; name each fact once")
        plan.append(unused[0])
    return tuple(plan)
