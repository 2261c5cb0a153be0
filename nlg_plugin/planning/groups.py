"""Says a count or an aggregate for each group: "Rock has the most tracks, with 1,297"."""

from decimal import Decimal

from nlg_plugin.english.grammar import join_list, number_word, plural
from nlg_plugin.planning import things, totals
from nlg_plugin.planning.found import MOST_ROWS, Found
from nlg_plugin.planning.message import Line, Message, line
from nlg_plugin.profile.samples import Samples
from nlg_plugin.query.query import TOTAL, Aggregate, Group

_AS_NOUNS = {"lowest": "minimum", "highest": "maximum"}


def message_for_groups(found: Found, samples: Samples) -> Message:
    """`found.groups` has one more than is shown, if there is one."""
    query, group = found.query, found.query.group
    assert group and query.sort and query.limit
    shown, following = found.groups[: query.limit], found.groups[query.limit :]
    names = [_name(one, group, samples) for one in shown]
    sizes = [_size(one, found, samples) for one in shown]
    listed = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True)]
    values = {"names": join_list(listed), "name": names[0], "size": sizes[0]}
    if query.offset:
        lines = [Line("next", values)]
    elif query.sort.column != TOTAL:
        noun = things.noun_for(group, samples)
        values["names"] = join_list([*listed, *(["more"] if following else [])])
        lines = [Line("by_group", values | {"measure": _measure(found, samples), "group": noun})]
    else:
        is_tied = bool(following) and _exact(following[0], found) == _exact(shown[-1], found)
        key = "top_groups" if len(shown) > 1 else "tied_group" if is_tied else "top_group"
        lines = [Line(key, values | {"order": _order(found, samples)})]
        lines += [line("others_tie")] if is_tied and len(shown) > 1 else []
    if query.aggregate and (unknown := sum(one.totals.rows - one.totals.sizes for one in shown)):
        label = totals.label(query.focus or "", samples)
        lines.append(line("left_out", count=number_word(unknown), column=label))
    rows = tuple(one.cells for one in shown)
    values = {"total": sizes[0], "answers": join_list(listed), group: names[0]}
    return Message(tuple(lines), rows=rows, plan=(group,), values=values)


def namesake_lines(found: Found, samples: Samples) -> tuple[Line, ...]:
    """Owns up to each name that stands for several rows, and gives their shares if they are few."""
    lines, query = [], found.query
    is_one_number = bool(query.counts or query.aggregate) and not query.group
    for column, groups in found.namesakes[:MOST_ROWS]:
        is_few = is_one_number and len(groups) <= MOST_ROWS
        values = {
            "count": number_word(len(groups)),
            "things": plural(things.noun_for(column, samples)),
            "name": groups[0].cells[column] or "",
            "sizes": join_list([_size(one, found, samples) for one in groups]) if is_few else "",
        }
        lines.append(Line("namesake_shares" if is_few else "namesakes", values))
    return tuple(lines)


def _name(one: Group, group: str, samples: Samples) -> str:
    origin = samples.profile.origins.get(group) or samples.profile.parents.get(group)
    if origin.identifies if origin else group == samples.profile.subject:
        return things.row_name(one.cells, group, samples)
    fact = samples.hints.fact(group, one.cells[group] or "")
    is_bare = samples.profile.measures.get(group) == "number" or fact.value in ("yes", "no")
    return f"the {fact.label} {fact.value}" if is_bare else fact.value


def _exact(one: Group, found: Found) -> Decimal:
    return round(one.totals.of(found.query.aggregate), 9)


def _size(one: Group, found: Found, samples: Samples) -> str:
    query = found.query
    if query.aggregate and query.focus:
        return totals.written(one.totals, query.focus, query.aggregate, samples)
    return f"{one.totals.rows:,}"


def _things(found: Found, samples: Samples) -> str:
    focus = found.query.focus
    noun = totals.noun(focus, samples) if found.query.aggregate else things.noun_for(focus, samples)
    return things.meeting(plural(noun), found, focus, samples, 2)


def _measure(found: Found, samples: Samples) -> str:
    """ "number of tracks", "total price of your orders"."""
    query, is_owned = found.query, samples.profile.is_owned(found.query.focus)
    rows = f"{'your ' if is_owned else ''}{_things(found, samples)}"
    if not (query.aggregate and query.focus):
        return f"number of {rows}"
    measure = totals.measure(query.focus, query.aggregate, samples)
    return f"{measure} of {rows}"


def _order(found: Found, samples: Samples) -> str:
    """ "most tracks", "highest average price of tracks"."""
    query, profile = found.query, samples.profile
    assert query.sort
    if query.aggregate:
        end = "highest" if query.sort.descending else "lowest"
        measure = _measure(found, samples)
        word, _, rest = measure.partition(" ")
        order = measure if word == end else f"{end} {_AS_NOUNS.get(word, word)} {rest}"
    else:
        yours = "of your " if profile.is_owned(query.focus) else ""
        order = f"{'most' if query.sort.descending else 'fewest'} {yours}{_things(found, samples)}"
    # A group with no rows is seen only if the rule's table is the groups' own.
    sees_none = query.focus in profile.many and not query.conditions and not query.aggregate
    may_hide_less = query.aggregate in (None, Aggregate.SUM) and not query.sort.descending
    is_partial = (
        may_hide_less and profile.origins and not (sees_none and not profile.path(query.group))
    )
    return (
        f"{order} of those with any"
        if is_partial or (may_hide_less and query.conditions)
        else order
    )
