"""Reads "my last order" as the row with the latest date, and "my first order" as the earliest."""

import re
from dataclasses import replace
from typing import NamedTuple

from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.lookup import Conditions, Given
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.grammar import NUMBER_WORDS, plural
from nlg_plugin.english.user_text import blanked
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.message import Message
from nlg_plugin.profile.privacy import is_identifier
from nlg_plugin.query.query import Query, Row, Sort, overlaid, seeking
from nlg_plugin.reading.assignment import YES_OR_NO

_END = re.compile(
    r"(?ai)\b(?P<whose>my|our|the) (?:very )?"
    r"(?P<word>last|latest|most recent|newest|(?P<early>first|earliest|oldest)) "
    rf"(?:(?P<count>[2-9]|{'|'.join(NUMBER_WORDS[2:10])}) )?(?!(?:day|week|month|quarter|year)s?\b)"
)
_LONGEST_TEXT = 2000


class End(NamedTuple):
    """The first or last few `rows` by date, of those that `column` names or refers to."""

    column: str
    is_latest: bool
    rows: int
    span: tuple[int, int]  # of the words that say so


def read_end(access: Access, turn: Turn) -> End | None:
    """After a list, "the last order" is a place in it, and "my last order" is not."""
    text, profile = turn.question[:_LONGEST_TEXT], access.rows.profile
    for match in _END.finditer(text):
        spoken = turn.history.spoken
        is_place = match["word"].lower() in ("first", "last") and spoken and len(spoken.rows) > 1
        if match["whose"].lower() == "the" and (is_place or not _is_askers(access, ())):
            continue
        said = (match["count"] or "1").lower()
        count = int(said) if said.isdigit() else NUMBER_WORDS.index(said)
        nouns = {c: parent.noun for c, parent in profile.parents.items()}
        for column, noun in {profile.subject: profile.hints.noun, **nouns}.items():
            name = re.escape(noun if count == 1 else plural(noun))
            if re.match(rf"(?i)(?:[a-z]+ )?{name}\b", text[match.end() :]):
                return End(column, not match["early"], count, (match.start("word"), match.end()))
    return None


def without_end(access: Access, turn: Turn) -> str:
    """The question for a reader, which would take "first" for a place or a test of its own."""
    is_dated = access.rows.profile.dated_by in access.rows.scope.columns
    end = read_end(access, turn) if is_dated else None
    return blanked(turn.question, [end.span]) if end else turn.question


def at_end(given: Given, end: End, access: Access, turn: Turn) -> Given | Message:
    """`given`, narrowed to those rows. It asks which is meant if no offered date tells."""
    query, rule, profile = given.query, access.rule, access.rows.profile
    if end.column in {*query.sought, *(c.column for c in access.bound)} or query.sort != rule.sort:
        return given
    context = tuple(c for c in given.context if c.column not in (end.column, profile.dated_by))
    if end.column in profile.parents:
        found = _of_parent(end, access)
    else:
        # "Is my last order delivered?" is not about the last of those that are.
        among = () if YES_OR_NO.match(turn.question) else query.conditions
        found = _of_own(end, access, (*among, *context))
    if found is None:
        picks_itself = rule.sort and rule.limit and end.is_latest == rule.sort.descending
        return given if picks_itself else no_answer.which_value(profile.hints, [end.column])
    return Given(replace(query, conditions=overlaid(query.conditions, found)), context)


def _of_own(end: End, access: Access, among: Conditions) -> Conditions | None:
    """The rows' ids, or else their dates. Rows that tie all count."""
    date, rows = access.rows.profile.dated_by, _first_rows(end, access, end.column, among)
    if not (date and rows):
        return None
    picked = [row for row in rows if row[date] in {one[date] for one in rows[: end.rows]}]
    has_id = is_identifier(end.column) and len(picked) <= end.rows and end.column in picked[0]
    column = end.column if has_id else date
    return seeking({column: [*dict.fromkeys(row[column] or "" for row in picked)]})


def _of_parent(end: End, access: Access) -> Conditions | None:
    """Their keys, as one of the rules on their own table gives them."""
    parent = access.rows.profile.parents[end.column]
    for other in access.on_table(parent.home.name) if end.column in access.rows.scope.named else ():
        date, key = other.rows.profile.dated_by, parent.column
        if other.rule.constants or key not in other.rows.scope.named:
            continue
        if date and (rows := _first_rows(end, other, key, ())):
            is_tied = len(rows) > end.rows and rows[-1][date] == rows[-2][date]
            keys = [row[key] or "" for row in rows[: end.rows]]
            return None if is_tied else seeking({end.column: keys})
    return None


def _first_rows(end: End, access: Access, key: str, among: Conditions) -> list[Row]:
    """With one more, to see a tie. Only a rule that reads the question may rank others' rows."""
    rows, date = access.rows, access.rows.profile.dated_by
    may_rank = access.rule.reads_question or _is_askers(access, among)
    if not (date and date in rows.scope.columns and may_rank):
        return []
    columns = tuple(c for c in dict.fromkeys([date, key]) if c in rows.scope.columns)
    sort, kind = Sort(date, end.is_latest), rows.profile.types[date]
    page = rows.run(Query(among, columns, sort=sort, limit=end.rows + 1, totalled=False))
    return [row for row in page.rows if kind.size(row[date] or "") is not None]


def _is_askers(access: Access, among: Conditions) -> bool:
    """Whether the rows are those of one person, who is signed in or has said who they are."""
    known = Query((*access.bound, *among)).sought
    by_hole = any(hole.may_name_the_asker and hole.column in known for hole in access.rule.holes)
    return access.rows.profile.is_owned() or access.has_key or by_hole
