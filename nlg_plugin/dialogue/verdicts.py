"""Settles whether a claim about a row is true, so that the reply can open with Yes or No."""

import re
from dataclasses import replace

from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.lookup import Given
from nlg_plugin.english.folding import fold
from nlg_plugin.planning.found import Found, are_level
from nlg_plugin.planning.message import Message
from nlg_plugin.profile.profile import Profile
from nlg_plugin.query.query import Condition, Operator, Query, overlaid
from nlg_plugin.reading.assignment import YES_OR_NO
from nlg_plugin.reading.claims import Claim
from nlg_plugin.reading.negation import NEGATOR
from nlg_plugin.rules.rule import Rule

# An order that is delivered has also been shipped.
_STAGES = ("status", "state", "stage", "phase", "progress")
_OF_ANY_ROW = re.compile(r"\b(there|any|an?|some|one of)\b", re.IGNORECASE)


def is_of_first_row(question: str, query: Query, rule: Rule) -> bool:
    """Whether a claim is about the one row that the rule's own `sort` and `limit` pick.

    "Is my order delivered?" is, so it must not find an older order that is.
    """
    picks_one = rule.is_settled and rule.limit == 1 and query.sort == rule.sort
    return picks_one and not _OF_ANY_ROW.search(question)


def asking_after(given: Given, claim: Claim, access: Access) -> Given:
    """The look-up that gives the fact. Of a row's many values, it is the one that was claimed."""
    column = claim.condition.column
    about = tuple(c for c in given.query.conditions if c.column != column)
    profile, found_by = access.rows.profile, {c.column for c in (*about, *given.context)}
    is_one_of_many = column in {*profile.many, *access.samples.repeats}
    if not given.query.sort and (is_one_of_many or profile.subject not in found_by):
        both = (*about, claim.condition)
        is_held = access.rows.count(overlaid(given.context, both))
        about = both if is_held and claim.condition.operator is Operator.IS else about
    return replace(given, query=replace(given.query, conditions=about, focus=column))


def with_verdict(message: Message, claim: Claim, access: Access) -> Message:
    """Only where all the rows that the reply speaks of agree."""
    query, column = message.trace and message.trace.query, claim.condition.column
    cells = [row.get(column) for row in message.rows]
    if not (claim.is_whole and query and message.sentences and cells and all(cells)):
        return message
    if query.sort and message.lines:  # it opens by saying which row it picked
        return message
    rows, kind = access.rows, access.rows.profile.types[column]
    if kind.has_size and any(kind.size(cell or "") is None for cell in cells):
        return message
    holding = rows.count((*query.conditions, claim.condition))
    if holding:
        return (
            replace(message, verdict=True) if holding == rows.count(query.conditions) else message
        )
    is_stage = rows.profile.hints.column_label(column).endswith(_STAGES)
    may_hold = is_stage or any(_is_within(claim.condition, cell or "") for cell in cells)
    return message if may_hold else replace(message, verdict=False)


def with_winner(message: Message, question: str, found: Found, profile: Profile) -> Message:
    """ "Is A cheaper than B?" claims that the row before "than" comes first."""
    parts = re.split(r"\bthan\b", fold(question))
    is_claim = YES_OR_NO.match(question) and len(parts) == 2 and not NEGATOR.search(question)
    names = [fold(row[profile.subject] or "") for row in message.rows]
    if not is_claim or len(names) != 2 or found.total != 2:
        return message
    sides = [[name in part for name in names] for part in parts]
    if sorted(sides) != [[False, True], [True, False]]:
        return message
    return replace(message, verdict=sides[0][0] and not are_level(found.query, profile, found.rows))


def _is_within(claimed: Condition, cell: str) -> bool:
    """As "Thai" is in "Thai fusion"."""
    return claimed.operator is Operator.IS and f" {fold(claimed.values[0])}" in f" {fold(cell)}"
