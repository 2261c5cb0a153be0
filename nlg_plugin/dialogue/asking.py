"""Answers a question from the table that fits it best: for `ask`, and for a rule with several."""

from collections.abc import Sequence

from nlg_plugin.dialogue.access import Access, open_access
from nlg_plugin.dialogue.filling import Declared
from nlg_plugin.dialogue.shortlist import shortlist
from nlg_plugin.dialogue.table_answer import TableAnswer
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.dialogue.understood import Readers
from nlg_plugin.english.grammar import content_stems
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.views import links_among
from nlg_plugin.models.focus.model import Focus
from nlg_plugin.planning.message import Message
from nlg_plugin.profile.ownership import OwnerInDoubt, Ownership
from nlg_plugin.reading.reading import Reading
from nlg_plugin.rules.offering import NothingOffered, among_peers, rule_for_asking, worded_like
from nlg_plugin.rules.rule import Rule, RuleSet


def best_answer(
    kb: Snapshot, tables: Sequence[str], rules: RuleSet, turn: Turn, readers: Readers
) -> tuple[Rule, Message]:
    """For `ask`. Nobody is signed in."""
    asking = [rule_for_asking(rules, name) for name in tables]
    if len(asking) > 1 and readers.trained:
        links = links_among(kb.tables(), kb.tables().foreign_keys(), rules.hints.links)
        asking = among_peers(asking, links, Ownership(links, rules.hints.tables), rules.hints)
    rule, best = fittest(kb, asking, rules, turn, Declared(), readers)
    if isinstance(best, Message):
        return rule, best
    # Where the focus is in doubt, a rule for just one of the likely columns decides.
    written = [like for column in _likely(best) if (like := worded_like(rule, rules, column))]
    written = [like for like in written if like.focus == best.reading.query.focus] or written
    if len(written) != 1 or not _is_look_up(best):
        return rule, best.message()
    access = open_access(kb, written[0], rules, turn, Declared())
    if isinstance(access, Message):
        return written[0], access
    return written[0], TableAnswer(access, turn, readers).message()


def fittest(
    kb: Snapshot,
    peers: Sequence[Rule],
    rules: RuleSet,
    turn: Turn,
    declared: Declared,
    readers: Readers,
) -> tuple[Rule, TableAnswer | Message]:
    """The rule whose table knows the most of the question, or else a refusal."""
    accesses, refusals = list[Access](), dict[Rule, Message]()
    for rule in peers:
        try:
            access = open_access(kb, rule, rules, turn, declared)
        except (NothingOffered, OwnerInDoubt):
            continue
        if isinstance(access, Message):
            refusals[rule] = access
        else:
            accesses.append(access)
    answers = {access.rule: TableAnswer(access, turn, readers) for access in accesses}
    if len(answers) < 2:
        for rule in (*answers, *refusals):
            return rule, answers.get(rule) or refusals[rule]
        raise NlgError("every column is hidden; show one with `hidden: false` in a rules file")

    def fit(rule: Rule) -> tuple[object, ...]:
        return _fit(rule, answers[rule], rules, turn)

    best = max(shortlist(accesses, turn), key=fit)
    if not _is_convincing(best, answers[best], turn):
        best = max(answers, key=fit)
    return best, answers[best]


def _is_convincing(rule: Rule, answer: TableAnswer, turn: Turn) -> bool:
    """Whether to look no further. The shortlist knows no numbers, synonyms or very new rows."""
    reading = answer.reading
    if _goes_on(rule, reading, turn):
        return True
    if reading.unknown or reading.objection:
        return False
    if reading.mentions:
        return bool(reading.aim) or reading.fit.finds_rows
    return _is_named(answer)


def _fit(rule: Rule, answer: TableAnswer, rules: RuleSet, turn: Turn) -> tuple[object, ...]:
    reading, profile = answer.reading, answer.profile
    was_spoken, goes_on = _was_spoken(rule, turn), _goes_on(rule, reading, turn)
    # With no value to go by, the table that it names must answer, if only to decline.
    is_named = _is_named(answer)
    is_meant = is_named and not reading.mentions
    if not reading.aim:
        counts_rows = answer.reader.counts_all(reading) and not answer.reader.counted(reading)
        has_rule = bool(rules.on(rule.table))
        belief = _focus(answer).belief
        return goes_on, reading.fit, counts_rows, is_meant, has_rule, was_spoken, belief
    query = reading.query
    is_linked = not rule.reached.isdisjoint([*query.sought, query.focus])
    signs = is_named + (profile.subject in query.sought) + was_spoken / 2 - is_linked / 2
    found = bool(reading.mentions) and not reading.unknown
    return goes_on, found, is_meant, not reading.objection, signs + reading.sureness


def _was_spoken(rule: Rule, turn: Turn) -> bool:
    spoken = turn.history.spoken
    return bool(spoken and spoken.table == rule.table)


def _goes_on(rule: Rule, reading: Reading, turn: Turn) -> bool:
    return _was_spoken(rule, turn) and bool(turn.is_command or reading.reference)


def _is_named(answer: TableAnswer) -> bool:
    return bool(content_stems(answer.profile.hints.noun) & content_stems(answer.reading.rest))


def _focus(answer: TableAnswer) -> Focus:
    return answer.focus(list(answer.reading.query.sought))


def _likely(answer: TableAnswer) -> list[str]:
    """The reader's column is in doubt only if the focus model has it among others."""
    focus, read = _focus(answer), answer.reading.query.focus
    likely = [focus.column] if focus.column else [*focus.likely]
    if not answer.reading.aim or read in likely:
        return likely
    return [read] if read else []


def _is_look_up(answer: TableAnswer) -> bool:
    reading, query = answer.reading, answer.reading.query
    if reading.aim:
        return not (query.counts or query.aggregate or query.asked or query.describes)
    return answer.reader.counted(reading) is None and not answer.reader.asks_about(reading)
