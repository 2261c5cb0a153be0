"""The way of a request: rule, rows, wording, reply. It is handed its models."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from nlg_plugin.answering.outline import Outline
from nlg_plugin.answering.table_answer import TableAnswer
from nlg_plugin.answering.turn_values import from_keywords, from_supplied_rows, supplies_rows
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.models.focus.model import FocusModel
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import Samples, examine
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.writer import Writer

logger = logging.getLogger(__name__)

UNAVAILABLE = Reply("Sorry, I can't look that up right now.", "plain")


@dataclass(frozen=True)
class Pipeline:
    kb: KnowledgeBase | None
    rules: RuleSet
    domain: Domain
    writer: Writer
    focus_model: FocusModel

    def respond(self, turn: Turn) -> dict[str, Any]:
        """A message that Rasa accepts, whatever fails: an error would corrupt the dialogue."""
        rule = self.rules.match(turn.response, turn.intent)
        try:
            if rule:
                return self._message(rule, turn, self._outline(rule, turn))
            if message := self._from_domain(turn):
                return message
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
            return UNAVAILABLE.to_rasa() if rule else {}

    def with_writer(self, writer: Writer) -> "Pipeline":
        return Pipeline(self.kb, self.rules, self.domain, writer, self.focus_model)

    def ask(self, question: str, table: str | None = None) -> Reply:
        """Answer from `table`, or from the table that knows the most of the question."""
        turn = Turn("", storable(question))
        if not turn.text.strip():
            raise NlgError("the question is empty; ask about a value in the table")
        rule, outline = self._database().read(lambda kb: self._best_answer(kb, turn, table))
        return _overridden(rule, outline) or self._word(outline)

    def _database(self) -> KnowledgeBase:
        if self.kb is None:
            raise NlgError("there is no knowledge base; pass --db")
        return self.kb

    def _outline(self, rule: Rule, turn: Turn) -> Outline:
        hints = self.rules.hints(rule.table)
        if rule.own_columns:
            table = Table("", "", rule.own_columns, 0)
            samples = Samples([], TableHints("", subject=hints.subject_among(table.columns)))
            return from_supplied_rows(rule, turn, table, samples)
        if not rule.table:
            return from_keywords(rule, turn)
        if supplies_rows(rule, turn):
            return from_supplied_rows(
                rule, turn, *self._database().read(lambda kb: examine(kb, hints))
            )
        return self._database().read(
            lambda kb: TableAnswer(kb, hints, turn, self.focus_model).follow(rule)
        )

    def _best_answer(self, kb: Snapshot, turn: Turn, table: str | None) -> tuple[Rule, Outline]:
        names = [table] if table else list(kb.tables())
        if not names:
            raise NlgError(f"{self.kb} has no tables; run `nlg-plugin kb load FILE`")
        ruled = {rule.table for rule in self.rules.rules}
        answers = [
            TableAnswer(kb, self.rules.hints(name), turn, self.focus_model) for name in names
        ]
        focuses = {a: a.focus(list(a.reading.selection.where)) for a in answers}
        best = max(answers, key=lambda a: (a.reading.fit, a.table.name in ruled, focuses[a].belief))
        # Where the focus is in doubt, a rule for just one of the likely columns decides.
        focus, name = focuses[best], best.table.name
        columns = [focus.column] if focus.column else focus.likely
        written = [rule for column in columns if (rule := self.rules.for_focus(name, column))]
        ruled_on = len(written) == 1 and best.reader.counted(best.reading) is None
        rule = replace(written[0], where=()) if ruled_on else Rule("", name)
        return rule, best.follow(rule)

    def _message(self, rule: Rule, turn: Turn, outline: Outline) -> dict[str, Any]:
        if named := rule.otherwise.get(outline.case or ""):
            arguments = {**turn.arguments, **outline.values}
            if message := self._from_domain(replace(turn, response=named, arguments=arguments)):
                choices = {"buttons": list(outline.buttons)} if outline.buttons else {}
                return {**choices, **message, "nlg": {**message["nlg"], **outline.memory}}
        reply = _overridden(rule, outline) or self._word(outline)
        # The domain's response beats a bare list of keywords.
        if reply.source == "plain" and outline.orders and rule.brief and not rule.table:
            return self._from_domain(turn) or reply.to_rasa()
        return reply.to_rasa()

    def _from_domain(self, turn: Turn) -> dict[str, Any] | None:
        message = self.domain.message(turn)
        return None if message is None else {**message, "nlg": {"source": "domain"}}

    def _word(self, outline: Outline) -> Reply:
        replies = [self.writer.write(order) for order in outline.orders]
        main = replies[0] if replies else Reply("", "plain", outline.plan)
        return Reply(
            " ".join(filter(None, [outline.lead, *(reply.text for reply in replies)])),
            main.source,
            main.plan,
            outline.rows,
            (*outline.notes, *main.explanation, f"plan: {', '.join(main.plan) or 'none'}"),
            outline.buttons,
            dict(outline.memory),
        )


def _overridden(rule: Rule, outline: Outline) -> Reply | None:
    """The rule's own words for a default reply, when each placeholder has a value."""
    counts = rule.count and outline.case is None and "total" in outline.values
    text = rule.text if counts else rule.otherwise.get(outline.case or "")
    if not text or text.startswith("utter_"):
        return None
    values = [" ".join(value.split()) for value in outline.values.values()]
    try:
        filled = Frame.parse(text, list(outline.values)).join(values.__getitem__)
    except NlgError:
        return None
    memory = dict(outline.memory)
    return Reply(
        filled, "template", outline.plan, outline.rows, outline.notes, outline.buttons, memory
    )
