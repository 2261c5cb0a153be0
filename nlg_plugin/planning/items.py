"""Several columns of several rows, as a list: "12 Queso Cabrales, 10 Tofu and 5 Chai"."""

from collections.abc import Sequence

from nlg_plugin.english.grammar import join_list, plural
from nlg_plugin.english.headers import label_of
from nlg_plugin.planning import things
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.message import Message, line
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Query, Row
from nlg_plugin.wording.label_forms import counts_things, spoken_label

_QUANTITIES = ("quantity", "quantity ordered", "order quantity", "units", "count", "pieces")


def quantity_in(query: Query, profile: Profile) -> str | None:
    """The asked column that says how many there are of another."""
    for column in query.asked if _name_in(query, profile) else ():
        label = label_of(profile.hints.column(column).header or column)
        if label in _QUANTITIES and profile.types[column].family is Family.NUMBER:
            return column
    return None


def is_itemised(query: Query, profile: Profile) -> bool:
    """Whether each row is an item of one list, and not a thing to say a sentence about."""
    name = _name_in(query, profile)
    return bool(quantity_in(query, profile)) or (name is not None and name in profile.many)


def message_for_items(found: Found, samples: Samples) -> Message:
    query, profile = found.query, samples.profile
    said = [item(row, query, samples) for row in found.rows]
    if left := found.total - query.offset - len(said):
        # After "4 Shortbread", a bare "2 more" would be more shortbread.
        unit = (" item" if left == 1 else " items") if quantity_in(query, profile) else ""
        said.append(f"{left:,} more{unit}")
    values = {"total": f"{found.total:,}", "answers": join_list(said)}
    name = _name_in(query, profile)
    if query.offset:
        text = line("next", names=join_list(said))
    elif whole := _whole(found, samples):
        text = line(
            "items", row=things.row_name(found.rows[0], whole, samples), items=join_list(said)
        )
    else:
        own = name if name in profile.many and not quantity_in(query, profile) else None
        noun = things.noun_for(own, samples) if own else "item"
        noun = noun if found.total == 1 else plural(noun)
        listed = things.meeting(
            noun, found, name if name in profile.many else None, samples, found.total
        )
        text = line("list", total=values["total"], things=listed, names=join_list(said))
    case = "several" if found.total > 1 and not query.offset else None
    return Message((text,), rows=tuple(found.rows), plan=query.asked, case=case, values=values)


def item(row: Row, query: Query, samples: Samples) -> str:
    hints, profile = samples.hints, samples.profile
    name, quantity = _name_in(query, profile) or "", quantity_in(query, profile)
    label, count = hints.column_label(name), row[quantity] if quantity else None
    text = hints.fact(name, cell).value if (cell := row[name]) else f"of an unknown {label}"
    if quantity and count:
        times = " ×" if text[0].isdigit() else ""
        text = f"{hints.fact(quantity, count).value.removesuffix('.0')}{times} {text}"
    elif not row[name]:
        text = f"an unknown {label}"
    others = [c for c in row if c not in (name, quantity, *query.sought, *hints.naming)]
    asides = _asides(row, [c for c in others if c in query.asked or c != profile.subject], samples)
    return f"{text} ({', '.join(asides)})" if asides else text


def _asides(row: Row, columns: Sequence[str], samples: Samples) -> list[str]:
    asides = []
    for fact in samples.hints.facts({column: row[column] for column in columns}):
        label = samples.profile.own_label(fact.key, spoken_label(fact))
        if fact.kind is Kind.AMOUNT and len(columns) == 1:
            asides.append(fact.value)
        elif fact.kind is Kind.NUMBER and counts_things(label):
            asides.append(f"{fact.value} {counts_things(label)}")
        else:
            asides.append(f"{label}{':' if fact.kind is Kind.YES_NO else ''} {fact.value}")
    return asides


def _name_in(query: Query, profile: Profile) -> str | None:
    texts = (column for column in query.asked if profile.types[column].family is Family.TEXT)
    return next(texts, None)


def _whole(found: Found, samples: Samples) -> str | None:
    """The column that names the one thing, such as an order, of which these are all the items."""
    query, profile = found.query, samples.profile
    if len(query.conditions) != 1 or not query.sought or (query.sort and query.limit):
        return None
    [(column, values)] = query.sought.items()
    origin = profile.origins.get(column) or profile.parents.get(column)
    is_name = origin.identifies if origin else column == profile.subject
    is_one = profile.pins(column, values) and found.rows[0].get(column)
    return column if is_name and is_one and column not in (*query.asked, *profile.many) else None
