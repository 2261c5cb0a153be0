"""Picks, among many tables, the few against which a question is first read in full."""

from collections.abc import Sequence

from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem
from nlg_plugin.english.terms import keys_of
from nlg_plugin.reading.reading import LONGEST_QUESTION
from nlg_plugin.rules.rule import Rule

MOST_SHORTLISTED = 8

_MOST_TERMS = 80
_LINKED = 0.5  # the weight of a linked row's column, so that its own table comes first


def shortlist(accesses: Sequence[Access], turn: Turn) -> list[Rule]:
    """The table last spoken of, and those that know the most words. They keep their order."""
    if len(accesses) <= MOST_SHORTLISTED:
        return [access.rule for access in accesses]
    keys = keys_of(turn.question[:LONGEST_QUESTION])[:_MOST_TERMS]
    spoken = turn.history.spoken

    def promise(access: Access) -> tuple[bool, float]:
        return bool(spoken and spoken.table == access.rule.table), _known_words(access, keys)

    best = {one.rule for one in sorted(accesses, key=promise, reverse=True)[:MOST_SHORTLISTED]}
    return [access.rule for access in accesses if access.rule in best]


def _known_words(access: Access, keys: Sequence[str]) -> float:
    """How many terms are in its name, labels or values. Only the turn's scope has a say."""
    profile, columns = access.rows.profile, access.rows.scope.columns
    weights = {column: _LINKED if profile.path(column) else 1.0 for column in columns}
    roots = {at: stem(key) for at, key in enumerate(keys) if key not in FUNCTION_WORDS}
    known = [0.0] * len(keys)
    for (at, column), link in access.rows.values.words(columns).links(keys).items():
        known[at] = max(known[at], link.share * weights[column])
    for column in columns:
        label = content_stems(profile.hints.column_label(column))
        for at in (at for at, root in roots.items() if root in label):
            known[at] = max(known[at], weights[column])
    name = content_stems(f"{profile.hints.shown_name} {profile.hints.noun}")
    return sum(known) + len(name.intersection(roots.values()))
