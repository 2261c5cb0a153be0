"""Decides which sentences the rows of a look-up need, and which facts go in each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from nlg_plugin.english.grammar import join_list
from nlg_plugin.planning import no_answer, summaries
from nlg_plugin.planning.found import Found, is_ranked
from nlg_plugin.planning.message import Line, Message, line
from nlg_plugin.profile.facts import Content, Fact, Kind, Plan, Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import list_fact
from nlg_plugin.query.query import Row
from nlg_plugin.rules.rule import Rule
from nlg_plugin.wording.composing import Composed, Words, compose
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.writer import SentenceRequest

MOST_SENTENCES = 3


@dataclass(frozen=True)
class Voice:
    """How one turn is to be worded. `outside` are values that it gave to the rule's keywords."""

    rule: Rule
    samples: Samples
    answer: Position
    outside: Sequence[Fact] = ()
    seed: int = 0

    def sentence(
        self,
        facts: Sequence[Fact],
        focus: str | None,
        for_text: Row | None = None,
        *,
        of_several: bool = False,
    ) -> SentenceRequest:
        """With a fixed plan, `facts` are in its order already, and it places the answer."""
        rule, samples, facts = self.rule, self.samples, [*facts, *self.outside]
        # In a cast list, an actor and a role belong to each other, and not to the film.
        linked = sum(fact.key in samples.repeats for fact in facts) > 1
        subject = None if linked else samples.subject
        content = samples.hints.content(facts, subject, focus, self.answer)
        plan = tuple(range(len(facts))) if rule.plan else None
        if plan and not content.keeps_pin(plan):
            content = replace(content, answer=None)
        sample, template = samples.like(content), self._template(for_text)
        has_words = samples.hints.has_words and not rule.brief
        composed = self._composed(content, plan, of_several) if has_words else ()
        return SentenceRequest(
            content,
            sample,
            rule.table,
            plan,
            rule.variety,
            self.seed,
            template,
            rule.brief,
            composed,
        )

    def _composed(
        self, content: Content, plan: Plan | None, of_several: bool
    ) -> tuple[Composed, ...]:
        """Nothing, unless the developer gave a phrase for one of the facts, or the row's name."""
        hints = self.samples.hints
        phrases = {f.key: says for f in content.facts if (says := hints.column(f.key).says)}
        if not (phrases or (hints.row_name and {*hints.naming} <= {f.key for f in content.facts})):
            return ()
        words = Words(hints.noun, hints.row_name, phrases)
        return tuple(compose(content, words, plan, of_several=of_several))

    def _template(self, row: Row | None) -> Reply | None:
        """The rule's `text`, when the row has a value for each of its placeholders."""
        if not self.rule.text or row is None:
            return None
        cells = (self.samples.hints.fact(column, cell or "") for column, cell in row.items())
        facts = [*cells, *self.outside]
        frame = Frame.parse(self.rule.text, [fact.key for fact in facts])
        if not all(facts[index].value for index in frame.plan):
            return None
        return Reply(frame.fill(facts), "template", tuple(facts[index].key for index in frame.plan))


def message_for(found: Found, voice: Voice) -> Message:
    query, hints = found.query, voice.samples.hints
    if not found.rows:
        return no_answer.no_rows(hints, query)
    if query.counts:
        return _count(found, voice.samples)
    first, sought = found.rows[0], query.sought
    asked = (
        [query.focus]
        if query.focus and query.focus in first
        else [c for c in first if c not in sought]
    )

    def is_answered(row: Row) -> bool:
        return any(row[column] for column in asked or row)

    # A ranking stops at a row with no answer. Passing over it would call the next one first.
    is_ranking = query.sort and is_ranked(query)
    rows = tuple((takewhile if is_ranking else filter)(is_answered, found.rows))
    if not rows:
        naming = [voice.samples.profile.subject] if is_ranking else sought
        known = {column: cell for column in naming if (cell := first.get(column))}
        message = no_answer.empty_cell(hints, asked[0], list(known.values()))
        return replace(message, memory={"about": [known]})
    if found.total == 1:
        return Message((), (voice.sentence(hints.facts(first), query.focus, found.for_text),), rows)
    answers = [hints.fact(c, cell).value for row in rows for c in asked[:1] if (cell := row[c])]
    values = {"total": f"{found.total:,}", "answers": join_list(answers)}
    message = _several(found, rows, voice)
    return message if message.case else replace(message, case="several", values=values)


def may_list(samples: Samples, focus: str | None, given: Sequence[str]) -> bool:
    """A film has several actors, but "Dune came out in 1984 and 2021" is false."""
    subject = samples.profile.subject
    if subject in given:
        return focus in samples.many_valued(subject, None) - samples.profile.measures.keys()
    return focus is not None


def _several(found: Found, rows: tuple[Row, ...], voice: Voice) -> Message:
    query, rule, samples = found.query, voice.rule, voice.samples
    subject, ranked = samples.profile.subject, is_ranked(query)
    if ranked and rows and query.focus == subject and not (rule.say or rule.plan or rule.brief):
        return Message(_ranked_names(found, rows, samples), rows=rows, plan=(subject,))
    stated = [samples.hints.facts(row) for row in rows]
    if (
        not ranked
        and len(rows) == len(found.rows)
        and may_list(samples, query.focus, [*query.sought])
    ):
        if (listed := _one_list(stated, found, samples)) is not None:
            total = (line("total", total=f"{found.total:,}"),) if found.total > len(rows) else ()
            return Message(total, (voice.sentence(listed, query.focus, of_several=True),), rows)
    answers = (fact for facts in stated for fact in facts if fact.key == query.focus)
    if subject not in found.rows[0] and any(fact.kind is Kind.YES_NO for fact in answers):
        return no_answer.which_value(samples.hints, [subject])  # some do, and some do not
    said = stated[: query.limit or MOST_SENTENCES]
    lines = summaries.matches(found.total, len(said))
    if ranked and query.sort:
        ranking = summaries.ranking(query.sort, len(said), (), samples)
        lines = (lines[0], ranking) if query.totalled else (ranking,)
    return Message(lines, tuple(voice.sentence(f, query.focus) for f in said), rows[: len(said)])


def _count(found: Found, samples: Samples) -> Message:
    sought, total = found.query.sought, f"{found.total:,}"
    about = {
        column: cell
        for column, cell in found.rows[0].items()
        if samples.profile.pins(column, sought.get(column, ()))
    }
    count = line("count", total=total, things=summaries.things(found, found.query.focus, samples))
    return Message((count,), plan=tuple(sought), values={"total": total}, memory={"about": [about]})


def _ranked_names(found: Found, rows: Sequence[Row], samples: Samples) -> tuple[Line, ...]:
    query, subject, names = found.query, samples.profile.subject, []
    measure = query.sort.column if query.sort else query.comparisons[0].column
    for row in rows:
        cell = row[measure] if measure != subject else None
        aside = f" ({samples.hints.fact(measure, cell).value})" if cell else ""
        names.append(f"{samples.hints.name_of(row) or row[subject]}{aside}")
    total = f"{found.total:,}"
    things = summaries.things(found, subject if samples.subject else None, samples)
    if query.sort:
        ranking = summaries.ranking(query.sort, len(names), names, samples)
        return (
            (line("count", total=total, things=things), ranking) if query.totalled else (ranking,)
        )
    more = [f"{found.total - len(names):,} more"] if found.total > len(names) else []
    return (line("list", total=total, things=things, names=join_list([*names, *more])),)


def _one_list(stated: list[list[Fact]], found: Found, samples: Samples) -> list[Fact] | None:
    """The rows as one sentence, when they differ only in the answer."""
    focus, sought = found.query.focus, found.query.sought
    answers = [fact for facts in stated for fact in facts if fact.key == focus]
    others = [[fact for fact in facts if fact.key != focus] for facts in stated]
    pinned = {column for column, values in sought.items() if samples.profile.pins(column, values)}
    # Oslo and OSLO are one place, if that is what was sought.
    rest = {tuple(f.key if f.key in pinned else f for f in facts) for facts in others}
    # Rows that were not fetched are known to agree only on the columns that were sought.
    is_sure = found.total == len(stated) or all(fact.key in pinned for fact in others[0])
    if len(rest) > 1 or not is_sure or len(answers) < 2:
        return None
    if any(answer.kind in (Kind.YES_NO, Kind.LIST) for answer in answers):
        return None
    return [list_fact(answers, found.total) if f.key == focus else f for f in stated[0]]
