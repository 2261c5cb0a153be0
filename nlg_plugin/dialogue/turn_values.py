"""What the turn itself gives to a sentence: the answer's position, and a rule's keywords."""

from collections.abc import Sequence

from nlg_plugin.dialogue import buttons
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.message import Message
from nlg_plugin.planning.voice import Voice
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.sheet import Sheets
from nlg_plugin.profile.values import ColumnHint, fact_of, list_fact
from nlg_plugin.query.query import Query
from nlg_plugin.reading.question import asks_who
from nlg_plugin.rules.rule import Rule


def missing_value(rule: Rule, columns: Sequence[str], turn: Turn) -> Message | None:
    for name in rule.outside_values(columns):
        if not turn.value(name):
            return no_answer.which_value(TableHints(""), [name])
    return None


def voice_of(rule: Rule, samples: Samples, sheets: Sheets | None, turn: Turn) -> Voice:
    outside = []
    for name in rule.outside_values(samples.profile.columns):
        texts = (" ".join(text.split()) for text in turn.value(name))
        facts = [fact_of(name, text, ColumnHint(format="verbatim")) for text in texts]
        outside.append(facts[0] if len(facts) == 1 else list_fact(facts, len(facts)))
    answer = rule.answer or ("first" if asks_who(turn.question) else "last")
    return Voice(rule, samples, sheets, answer, outside, turn.seed if rule.variety > 1 else 0)


def from_keywords(rule: Rule, turn: Turn) -> Message:
    """For a rule with no table."""
    if asking := missing_value(rule, (), turn):
        return asking
    voice = voice_of(rule, Samples.without_rows(), None, turn)
    sentence = voice.sentence([], Query(focus=rule.focus), {})
    return Message(
        (), (sentence,), buttons=tuple(buttons.of_rule(rule, (), (), lambda row, _: row))
    )
