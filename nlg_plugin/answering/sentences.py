"""Decides which sentences the rows of a look-up need, and which facts go in each."""

from collections.abc import Sequence
from dataclasses import replace

from nlg_plugin.answering import no_answer, summaries
from nlg_plugin.answering.lookup import Found, is_ranked
from nlg_plugin.answering.outline import Outline
from nlg_plugin.english.grammar import join_list
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import list_fact
from nlg_plugin.rules.rule import Rule
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.writer import SentenceRequest

MOST_SENTENCES = 3


def outline(
    table: Table, rule: Rule, found: Found, samples: Samples, seed: int, outside: Sequence[Fact]
) -> Outline:
    """`outside` are the values that the conversation gave to a rule's keywords."""
    hints, where = samples.hints, found.selection.where
    if not found.rows:
        return no_answer.no_rows(hints, found.selection)
    if rule.count:
        return _count(rule, found, samples)
    unknown = [column for column in found.rows[0] if column not in where]
    asked = [rule.focus] if rule.focus and rule.focus in found.rows[0] else unknown
    rows = [row for row in found.rows if any(row[column] for column in asked or row)]
    if not rows and found.total == len(found.rows):
        known = {column: found.rows[0][column] for column in found.rows[0] if column in where}
        return replace(
            no_answer.empty_cell(hints, asked[0], known, where), memory={"about": [known]}
        )

    def order(facts: Sequence[Fact], template: Reply | None = None) -> SentenceRequest:
        return order_for(table, rule, [*facts, *outside], samples, seed, template)

    stated = [hints.facts(row) for row in rows]
    if found.total == 1:
        template = _template(rule, hints, found.for_text, outside)
        return Outline("", (order(stated[0], template),), tuple(rows))
    answers = (
        [fact.value for facts in stated for fact in facts if fact.key == asked[0]] if asked else []
    )
    several = Outline(
        case="several", values={"total": f"{found.total:,}", "answers": join_list(answers)}
    )
    subject = hints.subject_among(table.columns)
    ranked = is_ranked(rule, found.selection)
    if ranked and rule.focus == subject and not rule.say and not rule.plan and not rule.brief:
        lead = _ranked_names(found, rows, subject, samples)
        return replace(several, lead=lead, rows=tuple(rows), plan=(subject,))
    if not ranked and len(rows) == len(found.rows) and may_list(table, samples, rule, list(where)):
        if (listed := _one_list(stated, rule, found)) is not None:
            lead = f"I found {found.total:,}." if found.total > len(rows) else ""
            return replace(several, lead=lead, orders=(order(listed),), rows=tuple(rows))
    if subject not in found.rows[0] and any(
        fact.key == rule.focus and fact.kind is Kind.YES_NO for facts in stated for fact in facts
    ):
        return no_answer.which_value(hints, [subject])  # some do, and some do not
    orders = tuple(map(order, stated[: rule.limit or MOST_SENTENCES]))
    lead = summaries.matches(found.total, len(orders))
    if ranked and found.selection.sort:
        ranking = summaries.ranking(found.selection.sort, len(orders), samples)
        lead = f"I found {found.total:,} matches. {ranking}:"
    return replace(several, lead=lead, orders=orders, rows=tuple(rows[: len(orders)]))


def tableless_order(rule: Rule, facts: Sequence[Fact], seed: int) -> SentenceRequest:
    hints = TableHints("")
    template = _template(rule, hints, {}, facts)
    return order_for(Table("", "", (), 0), rule, facts, Samples([], hints), seed, template)


def order_for(
    table: Table,
    rule: Rule,
    facts: Sequence[Fact],
    samples: Samples,
    seed: int = 0,
    template: Reply | None = None,
) -> SentenceRequest:
    """With a fixed plan, `facts` are in its order already, and it places the answer."""
    # In a cast list, an actor and a role belong to each other, and not to the film.
    linked = sum(fact.key in samples.repeats for fact in facts) > 1
    content = samples.hints.content(
        facts, None if linked else samples.subject, rule.focus, rule.answer
    )
    plan = tuple(range(len(facts))) if rule.plan else None
    if plan and not content.keeps_pin(plan):
        content = replace(content, answer=None)
    sample = samples.like(content)
    return SentenceRequest(
        content, sample, table.name, plan, rule.variety, seed, template, rule.brief
    )


def may_list(table: Table, samples: Samples, rule: Rule, given: Sequence[str]) -> bool:
    """A film has several actors, but "Dune came out in 1984 and 2021" is false."""
    subject = samples.hints.subject_among(table.columns)
    if subject in given:
        return rule.focus in samples.many_valued(subject, None) - samples.measures.keys()
    return rule.focus is not None


def _count(rule: Rule, found: Found, samples: Samples) -> Outline:
    where = found.selection.where
    about = {
        column: cell for column, cell in found.rows[0].items() if len(where.get(column, ())) == 1
    }
    lead = summaries.tally(found, rule.focus, samples) + "."
    return Outline(
        lead, plan=tuple(where), values={"total": f"{found.total:,}"}, memory={"about": [about]}
    )


def _ranked_names(found: Found, rows: Sequence[Row], subject: str, samples: Samples) -> str:
    sort, names = found.selection.sort, []
    measure = sort.column if sort else found.selection.comparisons[0].column
    for row in rows:
        cell = row[measure] if measure != subject else None
        names.append(
            f"{row[subject]}{f' ({samples.hints.fact(measure, cell).value})' if cell else ''}"
        )
    tally = summaries.tally(found, subject if samples.subject else None, samples)
    if sort:
        return f"{tally}. {summaries.ranking(sort, len(names), samples)} {join_list(names)}."
    more = [f"{found.total - len(names):,} more"] if found.total > len(names) else []
    return f"{tally}: {join_list([*names, *more])}."


def _one_list(stated: list[list[Fact]], rule: Rule, found: Found) -> list[Fact] | None:
    """The rows as one sentence, when they differ only in the answer."""
    answers = [fact for facts in stated for fact in facts if fact.key == rule.focus]
    rest = {tuple(fact for fact in facts if fact.key != rule.focus) for facts in stated}
    # Rows that were not fetched are known to agree only on the columns that were searched.
    where = found.selection.where
    searched = all(len(where.get(fact.key, ())) == 1 for facts in rest for fact in facts)
    if len(rest) > 1 or (found.total > len(stated) and not searched):
        return None
    if not answers or any(answer.kind in (Kind.YES_NO, Kind.LIST) for answer in answers):
        return None
    if len(answers) == 1:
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
