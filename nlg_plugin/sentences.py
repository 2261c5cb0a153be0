"""Decides which sentences the rows of a look-up need, and which facts go in each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nlg_plugin import no_answer
from nlg_plugin.facts import Fact, Kind
from nlg_plugin.frame import Frame
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.lookup import Found
from nlg_plugin.reply import Reply
from nlg_plugin.rules import Rule
from nlg_plugin.samples import Samples
from nlg_plugin.values import list_fact
from nlg_plugin.wording.writer import Order

MOST_SENTENCES = 3


@dataclass(frozen=True)
class Outline:
    """Fixed words that come first, if any, then the sentences to write."""

    lead: Reply | None
    orders: tuple[Order, ...] = ()
    rows: tuple[Row, ...] = ()


def outline(
    table: Table, rule: Rule, found: Found, samples: Samples, seed: int, outside: Sequence[Fact]
) -> Outline:
    """`outside` are the values that the conversation gave to a rule's keywords."""
    hints = samples.hints
    if not found.rows:
        return Outline(no_answer.no_rows(hints, found.where))
    unknown = [column for column in found.rows[0] if column not in found.where]
    asked = [rule.focus] if rule.focus in found.rows[0] else unknown
    rows = [row for row in found.rows if any(row[column] for column in asked or row)]
    if not rows and found.total == len(found.rows):
        return Outline(no_answer.empty_cell(hints, asked[0], found.rows[0], found.where))

    def order(facts: Sequence[Fact]) -> Order:
        return replace(order_for(table, rule, [*facts, *outside], samples), seed=seed)

    stated = [hints.facts(row) for row in rows]
    if found.total == 1:
        template = _template(rule, hints, found.for_text, outside)
        return Outline(None, (replace(order(stated[0]), template=template),), tuple(rows))
    if len(rows) == len(found.rows) and may_list(table, hints, rule, list(found.where)):
        if (listed := _one_list(stated, rule, found)) is not None:
            return Outline(None, (order(listed),), tuple(rows))
    subject = hints.subject_among(table.columns)
    if subject not in found.rows[0] and any(
        fact.key == rule.focus and fact.kind is Kind.YES_NO for facts in stated for fact in facts
    ):
        return Outline(no_answer.which_value(hints, [subject]))  # some do, and some do not
    orders = tuple(map(order, stated[:MOST_SENTENCES]))
    return Outline(no_answer.matches(found.total, len(orders)), orders, tuple(rows[: len(orders)]))


def tableless_order(rule: Rule, facts: Sequence[Fact], seed: int) -> Order:
    hints = TableHints("")
    order = order_for(Table("", "", (), 0), rule, facts, Samples([], hints))
    return replace(order, seed=seed, template=_template(rule, hints, {}, facts))


def order_for(table: Table, rule: Rule, facts: Sequence[Fact], samples: Samples) -> Order:
    """With a fixed plan, `facts` are in its order already, and it places the answer."""
    content = samples.hints.content(facts, samples.subject, rule.focus, rule.answer)
    plan = tuple(range(len(facts))) if rule.plan else None
    if plan and not content.keeps_pin(plan):
        content = replace(content, answer=None)
    return Order(content, samples.like(content), table.name, plan, rule.variety, brief=rule.brief)


def may_list(table: Table, hints: TableHints, rule: Rule, given: Sequence[str]) -> bool:
    """Rows that share a name may be different things: "Dune came out in 1984 and 2021" is false."""
    return rule.focus is not None and hints.subject_among(table.columns) not in given


def _one_list(stated: list[list[Fact]], rule: Rule, found: Found) -> list[Fact] | None:
    """The rows as one sentence, when they differ only in the answer."""
    answers = [fact for facts in stated for fact in facts if fact.key == rule.focus]
    rest = {tuple(fact for fact in facts if fact.key != rule.focus) for facts in stated}
    # Rows that were not fetched are known to agree only on the columns that were searched.
    searched = all(len(found.where.get(fact.key, ())) == 1 for facts in rest for fact in facts)
    if len(rest) > 1 or (found.total > len(stated) and not searched):
        return None
    if any(answer.kind in (Kind.YES_NO, Kind.LIST) for answer in answers):
        return None
    return [list_fact(answers, found.total) if f.key == rule.focus else f for f in stated[0]]


def _template(
    rule: Rule, hints: TableHints, row: Row | None, outside: Sequence[Fact]
) -> Reply | None:
    """The rule's `text`, when the row has a value for each of its placeholders."""
    if not rule.text or row is None:
        return None
    facts = [*(hints.fact(column, cell or "") for column, cell in row.items()), *outside]
    frame = Frame.parse(rule.text, [fact.key for fact in facts])
    if not all(facts[index].value for index in frame.plan):
        return None
    return Reply(frame.fill(facts), "template", tuple(facts[index].key for index in frame.plan))
