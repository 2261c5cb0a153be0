"""Replies that state no facts: asking back, nothing found, a failure."""

from collections.abc import Sequence

from nlg_plugin.english import join_list
from nlg_plugin.hints import TableHints
from nlg_plugin.kb.schema import Row
from nlg_plugin.kb.snapshot import Conditions
from nlg_plugin.reply import Reply

UNAVAILABLE = Reply("Sorry, I can't look that up right now.", "plain")


def which_value(hints: TableHints, columns: Sequence[str]) -> Reply:
    return Reply(f"Which {_either([_noun(hints, c) for c in columns])} do you mean?", "plain")


def which_column(hints: TableHints, columns: Sequence[str]) -> Reply:
    labels = [f"the {_noun(hints, column)}" for column in columns[:8]]
    return Reply(f"What would you like to know: {_either(labels)}?", "plain")


def unknown_names(names: Sequence[str]) -> Reply:
    return Reply(f"I couldn't find {_either([_quoted(name) for name in names[:3]])}.", "plain")


def unsupported(word: str) -> Reply:
    return Reply(f"Sorry, I can't answer questions with {_quoted(word)} in them.", "plain")


def no_rows(hints: TableHints, where: Conditions) -> Reply:
    wanted = [
        f"the {_noun(hints, column)} {_either([_quoted(value) for value in values[:3]])}"
        for column, values in where.items()
    ]
    return Reply(f"I couldn't find anything with {join_list(wanted)}.", "plain")


def empty_cell(hints: TableHints, column: str, row: Row, where: Conditions) -> Reply:
    known = [cell for given in where if (cell := row.get(given))]
    about = f" for {join_list(known)}" if known else ""
    return Reply(f"I don't know the {_noun(hints, column)}{about}.", "plain")


def matches(total: int, shown: int) -> Reply:
    cut = "" if shown == total else f" Here {'is' if shown == 1 else 'are'} {shown} of them."
    return Reply(f"I found {total:,} matches.{cut}", "plain")


def _noun(hints: TableHints, column: str) -> str:
    label = hints.column_label(column)
    return f"{label.partition(' ')[2]} status" if label.startswith(("is ", "has ")) else label


def _either(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} or {items[-1]}"


def _quoted(text: str) -> str:
    """A user's words, short and on one line: Rasa splits a message at a blank line."""
    text = " ".join(text.split())
    return f'"{text if len(text) <= 80 else text[:79] + "…"}"'
