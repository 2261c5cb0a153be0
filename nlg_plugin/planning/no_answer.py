"""Messages that state no facts: asking back, declining, and nothing found."""

from collections.abc import Sequence

from nlg_plugin.english.grammar import join_list, number_word, plural
from nlg_plugin.english.user_text import quoted
from nlg_plugin.planning.message import Message, saying
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Condition, Incomparable, Operator, Query
from nlg_plugin.reading.reading import Objection, Obstacle
from nlg_plugin.wording.time_forms import event_of

_BOUNDS = {Operator.NOT: "other than", Operator.AT_LEAST: "at least", Operator.AT_MOST: "at most"}
_TIMED_BOUNDS = _BOUNDS | {Operator.ABOVE: "after", Operator.BELOW: "before"}
_TIMED_BOUNDS |= {Operator.AT_LEAST: "no earlier than", Operator.AT_MOST: "no later than"}


def which_value(hints: TableHints, columns: Sequence[str]) -> Message:
    names = [date_noun(noun(hints, column)) for column in dict.fromkeys(columns)]
    thing = hints.noun
    names = [thing if n in ("name", "title", "ID") and thing != "entry" else n for n in names]
    return saying("which_value", "missing", things=join_list(names, "or"))


def which_column(hints: TableHints, columns: Sequence[str]) -> Message:
    labels = [f"the {noun(hints, column)}" for column in columns[:8]]
    return saying("which_column", columns=join_list(labels, "or"))


def only(count: int) -> Message:
    return saying("only_one") if count == 1 else saying("only_some", count=number_word(count))


def unknown_names(names: Sequence[str]) -> Message:
    return saying("unknown_name", "no_row", names=_either(names))


def unsupported(word: str) -> Message:
    return saying("unsupported", word=quoted(word))


def objected(hints: TableHints, objection: Objection) -> Message:
    obstacle, words, columns = objection
    if obstacle is Obstacle.LACKS_COLUMN and columns:
        labels = join_list([f"the {noun(hints, column)}" for column in columns[:3]], "or")
        return saying("lacks_column", words=quoted(words), columns=labels)
    if obstacle is Obstacle.OFF_TOPIC:
        things = hints.shown_name if hints.noun == "entry" else plural(hints.noun)
        return saying("off_topic", things=things)
    if obstacle is Obstacle.WHICH_COLUMN and columns:
        return which_column(hints, columns)
    return saying("cannot_check", words=quoted(words)) if words else saying("unclear")


def incomparable(hints: TableHints, error: Incomparable) -> Message:
    if error.value is None:
        return saying("incomparable", column=noun(hints, error.column))
    return saying("incomparable_value", column=noun(hints, error.column), value=quoted(error.value))


def no_rows(profile: Profile, query: Query) -> Message:
    hints, wanted = profile.hints, []
    for column, values in query.sought.items():
        label, period = noun(hints, column), when(profile, column, values)
        values = (query.parts[column],) if column in query.parts else values
        wanted.append(
            f"the {date_noun(label)} {' '.join(period)}"
            if period
            else f"the {label} {_either(values)}"
        )
    for comparison in (c for c in query.comparisons if c.values):
        measure = profile.measures.get(comparison.column, "")
        wanted.append(f"the {noun(hints, comparison.column)} {bound(comparison, measure)}")
    if not wanted:
        return saying("no_rows", "no_row")
    return saying("no_row", "no_row", conditions=join_list(wanted))


def empty_cell(hints: TableHints, columns: str | tuple[str, ...], known: Sequence[str]) -> Message:
    # A number's label has no unit: "weight", for `weight_kg`.
    labels = [
        noun(hints, c, hints.fact(c, "2").label)
        for c in ([columns] if isinstance(columns, str) else columns)
    ]
    if not known:
        return saying("empty_cells", "unknown", column=join_list(labels, "or"))
    return saying("empty_cell", "unknown", column=join_list(labels, "or"), row=join_list(known))


def noun(hints: TableHints, column: str, label: str = "") -> str:
    label = label or hints.column_label(column)
    return f"{label.partition(' ')[2]} status" if label.startswith(("is ", "has ")) else label


def date_noun(label: str) -> str:
    """Makes a noun of a date's label, which may be a verb such as "placed"."""
    return f'"{label}" date' if event_of(label) else label


def bound(comparison: Condition, measure: str) -> str:
    """ "at least 4", "before 2000"."""
    words = _TIMED_BOUNDS if measure in ("year", "date", "time") else _BOUNDS
    values = [" ".join(value.split())[:80] for value in comparison.values]
    return f"{words.get(comparison.operator, comparison.operator)} {join_list(values)}"


def when(profile: Profile, column: str, values: Sequence[str]) -> tuple[str, str] | None:
    """ "in", "November 2026": the dates that were sought, also if they were "last month"."""
    kind = profile.types[column]
    periods = [*filter(None, map(kind.period, values))] if kind.family is Family.DATE else []
    if not periods or len(periods) < len(values):
        return None
    day_first = profile.hints.column(column).date_style == "day-first"
    (preposition, first), *others = (period.said(day_first=day_first) for period in periods)
    return preposition, join_list([first, *map(" ".join, others)], "or")


def _either(values: Sequence[str]) -> str:
    return join_list([quoted(value) for value in values[:3]], "or")
