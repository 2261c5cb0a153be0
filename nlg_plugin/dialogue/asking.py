"""Answers a question that comes with no rule, as `ask` does."""

from collections.abc import Sequence

from nlg_plugin.dialogue.access import open_access
from nlg_plugin.dialogue.filling import Declared
from nlg_plugin.dialogue.table_answer import TableAnswer
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.models.focus.model import FocusModel
from nlg_plugin.planning.message import Message
from nlg_plugin.profile.ownership import OwnerInDoubt
from nlg_plugin.rules.offering import NothingOffered, rule_for_asking, worded_like
from nlg_plugin.rules.rule import Rule, RuleSet


def best_answer(
    kb: Snapshot, tables: Sequence[str], rules: RuleSet, turn: Turn, model: FocusModel
) -> tuple[Rule, Message]:
    """From the table that knows the most of the question. Nobody is signed in."""

    def prepared(rule: Rule) -> TableAnswer | Message:
        access = open_access(kb, rule, rules, turn, Declared())
        return access if isinstance(access, Message) else TableAnswer(access, turn, model)

    answers, refusals = {}, {}
    for rule in (rule_for_asking(rules, name) for name in tables):
        try:
            answer = prepared(rule)
        except (NothingOffered, OwnerInDoubt):
            continue
        if isinstance(answer, Message):
            refusals[rule] = answer
        else:
            answers[rule] = answer
    if not answers:
        for refusal in refusals.items():
            return refusal
        raise NlgError("every column is hidden; show one with `hidden: false` in a rules file")
    focuses = {rule: a.focus(list(a.reading.query.sought)) for rule, a in answers.items()}
    asking = max(
        answers, key=lambda r: (answers[r].reading.fit, bool(rules.on(r.table)), focuses[r].belief)
    )
    best, focus = answers[asking], focuses[asking]
    # Where the focus is in doubt, a rule for just one of the likely columns decides.
    columns = [focus.column] if focus.column else focus.likely
    written = [like for column in columns if (like := worded_like(asking, rules, column))]
    is_look_up = best.reader.counted(best.reading) is None
    if len(written) == 1 and is_look_up and not best.reader.asks_about(best.reading):
        answer = prepared(written[0])
        return written[0], answer if isinstance(answer, Message) else answer.message()
    return asking, best.message()
