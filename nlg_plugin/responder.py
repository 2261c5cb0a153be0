"""The way of a request: rule, rows, wording, reply. It is handed its models."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nlg_plugin import no_answer
from nlg_plugin.domain import Domain
from nlg_plugin.errors import NlgError
from nlg_plugin.facts import Fact
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.snapshot import Conditions, Snapshot
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.lookup import look_up
from nlg_plugin.question import Reading, asks_who, read_question
from nlg_plugin.reply import Reply
from nlg_plugin.rules import Rule, RuleSet
from nlg_plugin.samples import SampleCache, Samples
from nlg_plugin.sentences import Outline, outline, tableless_order
from nlg_plugin.turn import Turn, storable
from nlg_plugin.values import ColumnHint, fact_of, list_fact
from nlg_plugin.wording.writer import Writer

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Decision:
    """What to say, settled within one database transaction, before any model runs."""

    outline: Outline
    notes: tuple[str, ...] = ()


class Responder:
    def __init__(
        self, kb: KnowledgeBase | None, rules: RuleSet, domain: Domain, writer: Writer
    ) -> None:
        self.kb, self.rules, self.domain, self.writer = kb, rules, domain, writer
        self._samples = SampleCache()

    def respond(self, turn: Turn) -> dict[str, Any]:
        """A message that Rasa accepts, whatever fails: an error would corrupt the dialogue."""
        rule = self.rules.match(turn.response, turn.intent)
        try:
            if rule and not rule.table:
                reply = self._word(_Decision(_from_keywords(rule, turn)))
                # The domain's response beats a bare list of keywords, but not asking for a value.
                is_list = reply.source == "plain" and not _missing(rule, (), turn)
                if not is_list or self.domain.message(turn) is None:
                    return reply.to_rasa()
            elif rule and self.kb:
                with self.kb.snapshot() as kb:
                    decision = self._follow(kb, rule, turn)
                return self._word(decision).to_rasa()
            if (message := self.domain.message(turn)) is not None:
                return {**message, "nlg": {"source": "domain"}}
            logger.warning(
                "No rule or domain variation fits %.80r (intent %.80r); sent nothing.",
                *(turn.response, turn.intent),
            )
            return {}
        except Exception as error:
            logger.error(
                "Could not answer %.80r: %s",
                *(turn.response, error),
                exc_info=not isinstance(error, NlgError),
            )
            return no_answer.UNAVAILABLE.to_rasa() if rule else {}

    def ask(self, question: str, table: str | None = None) -> Reply:
        """Answer from `table`, or from the table that knows the most of the question."""
        question = storable(question)
        if not question.strip():
            raise NlgError("the question is empty; ask about a value in the table")
        if self.kb is None:
            raise NlgError("there is no knowledge base; pass --db")
        with self.kb.snapshot() as kb:
            tables = [kb.table(table)] if table else list(kb.tables().values())
            if not tables:
                raise NlgError(f"{self.kb} has no tables; run `nlg-plugin kb load FILE`")
            ruled = {rule.table for rule in self.rules.rules}
            readings = {t: read_question(question, kb, t, self._samples_of(kb, t)) for t in tables}
            best, reading = max(
                readings.items(), key=lambda item: (item[1].fit, item[0].name in ruled)
            )
            # Where two columns fit the question equally, a rule for just one of them decides.
            rules = [self.rules.for_focus(best.name, column) for column in reading.asked]
            written = [rule for rule in rules if rule]
            rule = written[0] if len(written) == 1 else Rule("", best.name)
            decision = self._read(kb, best, rule, Turn("", question), reading)
        return self._word(decision)

    def _follow(self, kb: Snapshot, rule: Rule, turn: Turn) -> _Decision:
        table, hints = kb.table(rule.table), self.rules.hints(rule.table)
        if lost := rule.columns() - set(table.columns):
            raise NlgError(
                f"{rule.origin}: table {table.name!r} no longer has the column {min(lost)!r}; "
                "load it again, or change the rule and restart"
            )
        samples = self._samples_of(kb, table)
        if not rule.where:
            return self._read(kb, table, rule, turn, read_question(turn.text, kb, table, samples))
        fresh = _given({column: turn.fresh(name) for column, name in rule.where.items()})
        slots = _given({column: turn.remembered(name) for column, name in rule.where.items()})
        if not fresh and not slots:
            return _Decision(Outline(no_answer.which_value(hints, list(rule.where))))
        if not rule.is_settled:
            reading = read_question(turn.text, kb, table, samples)
            asked = [column for column in reading.asked if column not in rule.where]
            if len(asked) == 1:
                rule = replace(rule, focus=asked[0])
            elif not rule.say and not rule.text:
                choices = asked or [c for c in table.columns if c not in {**slots, **fresh}]
                if choices:
                    return _Decision(Outline(no_answer.which_column(hints, choices)))
        return self._look_up(kb, table, rule, turn, fresh, slots)

    def _read(
        self, kb: Snapshot, table: Table, rule: Rule, turn: Turn, reading: Reading
    ) -> _Decision:
        """Take from the question what the rule leaves open."""
        hints = self.rules.hints(table.name)
        if not rule.is_settled and len(reading.asked) == 1:
            rule = replace(rule, focus=reading.asked[0])
        if reading.unsupported:
            reply = no_answer.unsupported(reading.unsupported)
        elif reading.unknown:
            reply = no_answer.unknown_names(reading.unknown)
        elif not reading.where:
            reply = no_answer.which_value(hints, [hints.subject_among(table.columns)])
        elif not rule.is_settled and len(reading.where) < len(table.columns):
            others = [column for column in table.columns if column not in reading.where]
            reply = no_answer.which_column(hints, reading.asked or others)
        else:
            return self._look_up(kb, table, rule, turn, reading.where, {})
        return _Decision(Outline(reply), (f"table: {table.name}", f"where: {dict(reading.where)}"))

    def _look_up(
        self, kb: Snapshot, table: Table, rule: Rule, turn: Turn, fresh: Conditions, old: Conditions
    ) -> _Decision:
        if missing := _missing(rule, table.columns, turn):
            return _Decision(Outline(no_answer.which_value(TableHints(""), missing[:1])))
        rule = _placed(rule, turn)
        found = look_up(kb, table, rule, fresh, old)
        notes = (
            f"rule: {rule.origin}",
            f"table: {table.name}",
            f"where: {dict(found.where)}",
            f"focus: {rule.focus}" + ("" if rule.plan else f", answer {rule.answer}"),
            f"rows: {found.total}",
            *(f"  {row}" for row in found.rows),
        )
        outside = [_outside_fact(name, turn) for name in rule.outside_values(table.columns)]
        samples = self._samples_of(kb, table)
        return _Decision(outline(table, rule, found, samples, turn.seed, outside), notes)

    def _samples_of(self, kb: Snapshot, table: Table) -> Samples:
        return self._samples.of(kb, table, self.rules.hints(table.name))

    def _word(self, decision: _Decision) -> Reply:
        lead, orders = decision.outline.lead, decision.outline.orders
        replies = [self.writer.write(order) for order in orders]
        main = replies[0] if replies else lead or no_answer.UNAVAILABLE
        return Reply(
            " ".join(reply.text for reply in (lead, *replies) if reply),
            main.source,
            main.plan,
            decision.outline.rows,
            (*decision.notes, *main.explanation, f"plan: {', '.join(main.plan) or 'none'}"),
        )


def _from_keywords(rule: Rule, turn: Turn) -> Outline:
    if missing := _missing(rule, (), turn):
        return Outline(no_answer.which_value(TableHints(""), missing[:1]))
    facts = [_outside_fact(name, turn) for name in rule.outside_values(())]
    return Outline(None, (tableless_order(_placed(rule, turn), facts, turn.seed),))


def _placed(rule: Rule, turn: Turn) -> Rule:
    return replace(rule, answer=rule.answer or ("first" if asks_who(turn.text) else "last"))


def _missing(rule: Rule, columns: Sequence[str], turn: Turn) -> list[str]:
    names = rule.outside_values(columns)
    return [name for name in names if not turn.fresh(name) and not turn.remembered(name)]


def _outside_fact(name: str, turn: Turn) -> Fact:
    texts = turn.fresh(name) or turn.remembered(name)
    facts = [fact_of(name, " ".join(text.split()), ColumnHint(format="verbatim")) for text in texts]
    return facts[0] if len(facts) == 1 else list_fact(facts, len(facts))


def _given(values: Mapping[str, tuple[str, ...]]) -> Conditions:
    return {column: texts for column, texts in values.items() if texts}
