"""The way of a request: rule, scope, query, result, message, reply. It is handed its models."""

import logging
import math
from dataclasses import dataclass, replace
from typing import Any

from nlg_plugin.dialogue.asking import best_answer, fittest
from nlg_plugin.dialogue.choices import with_choice
from nlg_plugin.dialogue.entity_groups import MOST_GROUPS, turns_by_group
from nlg_plugin.dialogue.paging import Place
from nlg_plugin.dialogue.supplied_rows import from_supplied_rows, supplies_rows
from nlg_plugin.dialogue.table_answer import TableAnswer
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.dialogue.turn_values import from_keywords
from nlg_plugin.dialogue.understood import Readers
from nlg_plugin.english.grammar import join_list, number_word
from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.planning.message import Line, Message, saying
from nlg_plugin.planning.voice import sheets_of
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.samples import Samples
from nlg_plugin.query.trace import Trace
from nlg_plugin.rasa.channels.fitting import fitted
from nlg_plugin.rasa.channels.markup import as_typed
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rasa.joining import joined
from nlg_plugin.rules.offering import constant_scope
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.writer import Writer

logger = logging.getLogger(__name__)

_KEPT = ("unused", "namesakes", "namesake_shares")  # after a rule's own words too

Body = dict[str, Any]
"""A reply as Rasa takes it."""


@dataclass(frozen=True)
class Pipeline:
    kb: KnowledgeBase | None
    rules: RuleSet
    domain: Domain
    writer: Writer
    readers: Readers
    approved_only: bool = False

    def respond(self, turn: Turn) -> Body:
        """A body that Rasa accepts, whatever fails: an error would corrupt the dialogue."""
        return self.answer(self.heard(turn))

    def heard(self, turn: Turn) -> Turn:
        """What the user meant, without what the channel made of it."""
        return with_choice(as_typed(turn), self.rules)

    def answer(self, turn: Turn) -> Body:
        """For a turn that has been `heard`."""
        rule = self.rules.match(turn.response, turn.intent, turn.stack.flows)
        try:
            if rule:
                return self.word(rule, turn, self.message(rule, turn), self.writer)
            if body := self._from_domain(turn):
                return body
            logger.warning(
                "No rule or domain variation fits %.80r (intent %.80r, flow %.200r); sent nothing.",
                *(turn.response, turn.intent, turn.stack.flows),
            )
            return {}
        except Exception as error:
            apology = self.apology(turn, error)
            return apology if rule else {}

    def ask(self, question: str, table: str | None = None) -> Reply:
        """Answer from `table`, or from the table that knows the most of the question."""
        turn = Turn("", storable(question))
        if not turn.text.strip():
            raise NlgError("the question is empty; ask about a value in the table")

        def answer(kb: Snapshot) -> tuple[Rule, Message]:
            if not (names := [table] if table else list(kb.tables())):
                raise NlgError(f"{self.kb} has no tables; run `nlg-plugin kb load FILE`")
            return best_answer(kb, names, self.rules, turn, self.readers)

        rule, message = self._database().read(answer)
        return _overridden(rule, message) or self._reply(message, self.writer)

    def message(self, rule: Rule, turn: Turn, deadline: float = math.inf) -> Message:
        """What to say. This is the only step that reads the database."""
        if rule.more:
            return self._more(turn, deadline)
        if rule.own_columns:
            return from_supplied_rows(rule, turn, Samples.without_rows(rule.own_columns), None)
        if not rule.table:
            return from_keywords(rule, turn)
        if len(turns := turns_by_group(rule, turn, self.domain.declared)) > MOST_GROUPS:
            return saying("too_many", count=number_word(MOST_GROUPS))
        if turns:
            return Message(parts=tuple(self.message(rule, one, deadline) for one in turns))

        def answer(kb: Snapshot) -> Message:
            if supplies_rows(rule, turn):
                profile = kb.view(rule.view, self.rules.hints)
                rows = kb.within(profile, constant_scope(rule, self.rules, profile))
                samples = rows.samples(are_private=profile.is_private)
                return from_supplied_rows(rule, turn, samples, sheets_of(kb, self.rules, rule))
            best = self._fittest(kb, self.rules.peers_of(rule), turn)
            return best if isinstance(best, Message) else best.message()

        return self._database().read(answer, deadline)

    def word(self, rule: Rule, turn: Turn, message: Message, writer: Writer) -> Body:
        parts = message.parts or (message,)
        bodies = [self._worded(rule, turn, part, writer) for part in parts]
        asking = [button for part in parts if part.asks_back for button in part.buttons]
        body = joined(bodies) if message.parts else bodies[0]
        return fitted(body, rule, turn, asking, self.rules.sentences)

    def _worded(self, rule: Rule, turn: Turn, message: Message, writer: Writer) -> Body:
        if named := rule.otherwise.get(message.case or ""):
            arguments = {**turn.arguments, **message.values}
            if body := self._from_domain(replace(turn, response=named, arguments=arguments)):
                choices = {"buttons": list(message.buttons)} if message.buttons else {}
                return {**choices, **body, "nlg": {**body["nlg"], **message.memory}}
        if self.approved_only and not rule.describes:
            message = _without_description(message, writer)
        if reply := _overridden(rule, message):
            asides = [one.text(self.rules.sentences) for one in message.closing if one.key in _KEPT]
            return replace(reply, text=" ".join([reply.text, *asides])).to_rasa()
        reply = self._reply(message, writer)
        if reply.source == "plain" and any(one.is_keywords_alone for one in message.sentences):
            unworded = Reply(Line("unworded").text(self.rules.sentences), "plain")
            return self._from_domain(turn) or unworded.to_rasa()
        return reply.to_rasa()

    def apology(self, turn: Turn, error: Exception) -> Body:
        is_ours = not isinstance(error, NlgError)
        logger.error("Could not answer %.80r: %s", turn.response, error, exc_info=is_ours and error)
        return Reply(Line("unavailable").text(self.rules.sentences), "plain").to_rasa()

    def _more(self, turn: Turn, deadline: float) -> Message:
        spoken = turn.history.spoken
        place = Place.read(spoken.more) if spoken else None
        rule = next((r for r in self.rules.rules if place and r.number == place.rule), None)
        is_list = place and rule and rule.table and (rule.group or not rule.summarises)
        if not (place and rule and is_list) or rule.response != place.response:
            return saying("no_more", "no_row")

        def answer(kb: Snapshot) -> Message:
            best = self._fittest(kb, [rule], turn)
            return best if isinstance(best, Message) else best.more(place)

        return self._database().read(answer, deadline)

    def _fittest(self, kb: Snapshot, peers: list[Rule], turn: Turn) -> TableAnswer | Message:
        return fittest(kb, peers, self.rules, turn, self.domain.declared, self.readers)[1]

    def _database(self) -> KnowledgeBase:
        if self.kb is None:
            raise NlgError("there is no knowledge base; pass --db")
        return self.kb

    def _from_domain(self, turn: Turn) -> Body | None:
        body = self.domain.message(turn)
        return None if body is None else {**body, "nlg": {"source": "domain"}}

    def _reply(self, message: Message, writer: Writer) -> Reply:
        sentences = [writer.write(sentence) for sentence in message.sentences]
        main = sentences[0] if sentences else Reply("", "plain", message.plan)
        return Reply(
            message.text([sentence.text for sentence in sentences], self.rules.sentences),
            main.source,
            main.plan,
            message.rows,
            message.trace.worded(main.trace) if message.trace else main.trace,
            message.buttons,
            dict(message.memory),
        )


def _without_description(message: Message, writer: Writer) -> Message:
    """`check` does not ask for the phrases that "tell me about X" needs, so it may lack them."""
    for sentence in message.sentences:
        if (content := sentence.content).optional and not writer.settled(sentence):
            labels = [f"the {content.facts[index].label}" for index in content.optional[:8]]
            asking = saying("which_column", columns=join_list(labels, "or"))
            return replace(asking, memory={**message.memory, "about": list(message.rows)})
    return message


def _overridden(rule: Rule, message: Message) -> Reply | None:
    """The rule's own words for a default reply, when each placeholder has a value."""
    counts = rule.summarises and message.case is None and "total" in message.values
    text = rule.text if counts else rule.otherwise.get(message.case or "")
    if not text or text.startswith("utter_"):
        return None
    values = [" ".join(value.split()) for value in message.values.values()]
    try:
        filled = Frame.parse(text, list(message.values)).join(values.__getitem__)
    except NlgError:
        return None
    trace, memory = message.trace or Trace(), dict(message.memory)
    return Reply(filled, "template", message.plan, message.rows, trace, message.buttons, memory)
