"""Replies that state no facts: asking back, and nothing found."""

from collections.abc import Sequence

from nlg_plugin.answering.outline import Outline
from nlg_plugin.english.grammar import join_list, number_word
from nlg_plugin.english.user_text import quoted
from nlg_plugin.kb.schema import Row
from nlg_plugin.kb.selection import Comparison, Conditions, Selection
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.wording.plain import row_noun


def which_value(hints: TableHints, columns: Sequence[str]) -> Outline:
    names = [noun(hints, column) for column in dict.fromkeys(columns)]
    thing = row_noun(hints.shown_name)
    names = [thing if n in ("name", "title") and thing != "entry" else n for n in names]
    return Outline(f"Which {join_list(names, 'or')} do you mean?", case="missing")


def which_column(hints: TableHints, columns: Sequence[str]) -> Outline:
    labels = [f"the {noun(hints, column)}" for column in columns[:8]]
    return Outline(f"What would you like to know: {join_list(labels, 'or')}?")


def only(count: int) -> Outline:
    return Outline(
        f"There {'was' if count == 1 else 'were'} only {number_word(count)}. Which do you mean?"
    )


def unknown_names(names: Sequence[str]) -> Outline:
    return Outline(f"I couldn't find {_either(names)}.", case="no_row")


def unsupported(word: str) -> Outline:
    return Outline(f"Sorry, I can't answer questions with {quoted(word)} in them.")


def no_rows(hints: TableHints, selection: Selection) -> Outline:
    wanted = [f"the {noun(hints, c)} {_either(values)}" for c, values in selection.where.items()]
    wanted += [f"the {noun(hints, c.column)} {bound(c, '')}" for c in selection.comparisons]
    return Outline(
        f"I couldn't find anything{' with ' * bool(wanted)}{join_list(wanted)}.", case="no_row"
    )


def empty_cell(hints: TableHints, column: str, row: Row, where: Conditions) -> Outline:
    known = [cell for given in where if (cell := row.get(given))]
    about = f" for {join_list(known)}" if known else ""
    return Outline(f"I don't know the {noun(hints, column)}{about}.", case="unknown")


def noun(hints: TableHints, column: str) -> str:
    label = hints.column_label(column)
    return f"{label.partition(' ')[2]} status" if label.startswith(("is ", "has ")) else label


def bound(comparison: Comparison, kind: str) -> str:
    """ "at least 4", "before 2000"."""
    words = {"not": "other than", "at_least": "at least", "at_most": "at most"}
    if kind in ("year", "date", "time"):
        words |= {"above": "after", "below": "before"}
        words |= {"at_least": "no earlier than", "at_most": "no later than"}
    value = " ".join(comparison.value.split())[:80]
    return f"{words.get(comparison.operator, comparison.operator)} {value}"


def _either(values: Sequence[str]) -> str:
    return join_list([quoted(value) for value in values[:3]], "or")
