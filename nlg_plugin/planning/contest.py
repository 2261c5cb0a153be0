"""Rows that the user named, set against each other: "A ($4) is cheaper than B ($9)"."""

import re

from nlg_plugin.english.grammar import article, is_plural, join_list
from nlg_plugin.planning import no_answer, summaries, things
from nlg_plugin.planning.found import Found, are_level
from nlg_plugin.planning.message import Message, line
from nlg_plugin.profile.samples import Samples


def message_for_contest(found: Found, samples: Samples) -> Message:
    """The rows are in the query's order."""
    query, rows, profile = found.query, tuple(found.rows), samples.profile
    assert query.sort
    column, names = query.sort.column, things.names(rows, samples)
    for name, row in zip(names, rows, strict=True):
        if profile.types[column].size(row[column] or "") is None:
            return no_answer.empty_cell(samples.hints, column, [name])
    listed = summaries.names_with_sizes(query, rows, samples)
    level = sum(are_level(query, profile, [rows[0], row]) for row in rows)
    size = samples.hints.fact(column, rows[0][column] or "")
    if level == len(rows):
        said = line("same", names=join_list(names), column=size.label, size=size.value)
    else:
        said = line(
            "beats",
            name=join_list(listed[:level]),
            comparison=_comparison(size.label, found, samples, several=level > 1),
            others=join_list(listed[level:]),
        )
    return Message((said,), rows=rows, plan=(profile.subject, column))


def _comparison(label: str, found: Found, samples: Samples, *, several: bool) -> str:
    """ "is cheaper", "has more bedrooms", "has a higher rank"."""
    sort = found.query.sort
    assert sort
    if best := summaries.superlative(label, sort):
        return f"{'are' if several else 'is'} {_comparative(best)}"
    order = _comparative(summaries.order(sort, samples, 1))
    is_bare = order.startswith(("more ", "fewer ")) or is_plural(order.rpartition(" ")[2])
    return f"{'have' if several else 'has'} {'' if is_bare else f'{article(order)} '}{order}"


def _comparative(superlative: str) -> str:
    return re.sub(r"^(?:(mo)st|(\w+e)st)\b", lambda m: "more" if m[1] else f"{m[2]}r", superlative)
