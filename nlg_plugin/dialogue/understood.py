"""Joins what the trained reader made of a question with what the rule itself fixes."""

from dataclasses import replace
from typing import NamedTuple

from nlg_plugin.dialogue.access import Access
from nlg_plugin.models.focus.model import FocusModel
from nlg_plugin.models.reader.beliefs import ReaderModel
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.message import Message
from nlg_plugin.query.query import TOTAL, Query
from nlg_plugin.reading.reading import MOST_RANKED, OF_WHAT_IS_ASKED, Obstacle, Reading


class Readers(NamedTuple):
    """Without a `trained` one, patterns and the focus model read every question."""

    focus: FocusModel
    trained: ReaderModel | None = None
    has_failed: bool = False  # to load it


def as_read(reading: Reading, own: Query, access: Access) -> Query | Message:
    """`own` is the rule's query, with the question's conditions."""
    rule, read, objection = access.rule, reading.query, reading.objection
    if reading.unknown:
        return no_answer.unknown_names(reading.unknown)
    passed = OF_WHAT_IS_ASKED if rule.is_settled else (Obstacle.WHICH_COLUMN,)
    if objection and objection.obstacle not in passed:
        return no_answer.objected(access.rows.profile.hints, objection)
    if not rule.is_settled:
        describes = read.describes and rule.offers_everything
        read = read if read.sort else replace(read, sort=rule.sort, limit=rule.limit)
        return replace(read, describes=describes)
    if read.aggregate not in (None, rule.aggregate) or read.group not in (None, rule.group):
        return no_answer.unsupported((read.aggregate or "each").replace("sum", "total"))
    is_ranked = read.sort and not (rule.sort or rule.summarises)
    return replace(own, sort=read.sort, limit=read.limit) if is_ranked else own


def repeated(query: Query, earlier: Query, access: Access) -> Query:
    """What `earlier` asked, of this query's rows. The tracker grants nothing."""
    scope, subject = access.rows.scope, access.rows.profile.subject
    is_whole = earlier.counts or earlier.describes
    focus = earlier.focus or (None if is_whole else subject)
    sort = earlier.sort and (earlier.group if earlier.sort.column == TOTAL else earlier.sort.column)
    is_offered = {focus, earlier.group, *earlier.asked} <= {None, *scope.named}
    is_offered = is_offered and (not earlier.sort or sort in scope.readable)
    is_sound = bool(focus or not earlier.aggregate) and bool(earlier.sort or not earlier.group)
    if not (is_offered and is_sound) or len(query.sought.get(focus or "", ())) == 1:
        return query
    limit = earlier.sort and earlier.limit and max(1, min(earlier.limit, MOST_RANKED))
    return replace(
        earlier,
        conditions=query.conditions,
        focus=focus,
        sort=query.sort or earlier.sort,
        limit=query.limit if query.sort else limit,
        describes=earlier.describes and access.rule.offers_everything,
    )
