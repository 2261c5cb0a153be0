"""Lines about a set of rows: how many there are, and which come first. No model words these."""

from collections.abc import Sequence

from nlg_plugin.english.grammar import article, is_plural, join_list, number_word, plural
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.message import Line, line
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.phrase import Clause, Phrase
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.words import Words
from nlg_plugin.query.query import Operator, Query, Row, Sort
from nlg_plugin.wording.composing import described
from nlg_plugin.wording.label_forms import PLACES, counts_things

# For a whole label: what the row with the least of it is, and the row with the most.
_SUPERLATIVES = {
    label: tuple(ends.split("/"))
    for ends, labels in {
        "lightest/heaviest": "weight mass",
        "cheapest/most expensive": "price cost fare",
        "shortest/tallest": "height",
        "shortest/longest": "length duration runtime",
        "smallest/largest": "area size",
        "slowest/fastest": "speed",
        "narrowest/widest": "width",
        "shallowest/deepest": "depth",
        "youngest/oldest": "age",
        "lowest-rated/highest-rated": "rating",
    }.items()
    for label in labels.split()
}


def matches(total: int, shown: int) -> tuple[Line, ...]:
    found = line("matches", total=f"{total:,}")
    if shown == total:
        return (found,)
    return found, line("here_is_one") if shown == 1 else line("here_are_some", count=str(shown))


def things(found: Found, column: str | None, samples: Samples, count: int) -> str:
    """ "restaurants in Oslo with a rating above 4": `count` rows, or values of a column."""
    hints, profile, query = samples.hints, samples.profile, found.query
    facts, phrases, elsewhere = [], dict(hints.words.phrases), ""
    for key, values in query.sought.items():
        cell = found.rows[0].get(key) if profile.pins(key, values) else None
        facts.append(hints.fact(key, cell or join_list(values, "or")))
    for at, comparison in enumerate({c[:3]: c for c in query.comparisons}.values()):
        label = no_answer.noun(hints, comparison.column).replace("{", "").replace("}", "")
        if comparison.operator is Operator.NOT and label in PLACES:
            elsewhere += f" outside {join_list(comparison.values)}"
            continue
        bound = no_answer.bound(comparison, profile.measures.get(comparison.column, ""))
        had = label if is_plural(label.rpartition(" ")[2]) else f"{article(label)} {label}"
        text = f"{{it}} has {had} {'of ' if bound.startswith('at ') else ''}{{}}"
        phrases[f"\0{at}"] = Phrase((Clause.parse(text),))
        facts.append(Fact(f"\0{at}", label, bound))
    noun = _noun(column, samples)
    counted = noun if count == 1 else plural(noun)
    return described(counted + elsewhere, facts, Words(phrases=phrases), several=count != 1)


def names_with_sizes(query: Query, rows: Sequence[Row], samples: Samples) -> list[str]:
    """ "Desk (14 kg)"."""
    pairs = zip(_names(rows, samples), _sizes(query, rows, samples), strict=True)
    return [f"{name} ({size.value})" if size else name for name, size in pairs]


def _names(rows: Sequence[Row], samples: Samples) -> list[str]:
    return [samples.hints.name_of(row) or row[samples.profile.subject] or "" for row in rows]


def _measure(query: Query) -> str:
    return query.sort.column if query.sort else query.comparisons[0].column


def _sizes(query: Query, rows: Sequence[Row], samples: Samples) -> list[Fact | None]:
    measure = _measure(query)
    cells = (row[measure] if measure != samples.profile.subject else None for row in rows)
    return [samples.hints.fact(measure, cell) if cell else None for cell in cells]


def ranked_names(found: Found, rows: Sequence[Row], samples: Samples) -> tuple[Line, ...]:
    query, hints, subject = found.query, samples.hints, samples.profile.subject
    measure, names, sizes = _measure(query), _names(rows, samples), _sizes(query, rows, samples)
    cells = [row[measure] if measure != subject else None for row in rows]
    listed = names_with_sizes(query, rows, samples)
    column, total = subject if samples.subject else None, f"{found.total:,}"
    counted = things(found, column, samples, found.total)
    if not query.sort:
        more = [f"{found.total - len(rows):,} more"] if found.total > len(rows) else []
        return (line("list", total=total, things=counted, names=join_list([*listed, *more])),)
    values = {"count": number_word(len(rows)), "names": join_list(listed)}
    kind = samples.profile.types[measure]
    if measure not in samples.profile.measures or any(kind.size(c or "") is None for c in cells):
        order = ("descending " if query.sort.descending else "") + no_answer.noun(hints, measure)
        order = _order(query.sort, samples, 1) if measure in samples.profile.measures else order
        first = Line("first" if len(rows) == 1 else "firsts", values | {"order": order})
        return (line("count", total=total, things=counted), first) if query.totalled else (first,)
    label = sizes[0].label if sizes[0] else ""
    best = _SUPERLATIVES[label][query.sort.descending] if label in _SUPERLATIVES else ""
    has_noun, is_whole = _noun(column, samples) != "entry", not (query.conditions or hints.owner)
    values |= {
        "name": names[0],
        "size": _at(sizes[0]) if sizes[0] else "",
        "best": f"{'your' if hints.owner else 'the'} {best}",
        "things": things(found, column, samples, len(rows)),
        "order": _order(query.sort, samples, len(rows)),
        "among": ""
        if is_whole
        else f" of {'your' if hints.owner else 'the'} {things(found, column, samples, 2)}",
    }
    if len(rows) == 1:
        key = "tied" if found.is_tied else "best" if best and has_noun else "top"
        return (Line(key if sizes[0] else "first", values),)
    ranking = Line("bests" if best and has_noun else "tops", values)
    return (ranking, line("others_tie")) if found.is_tied else (ranking,)


def ranking_follows(found: Found, sort: Sort, shown: int, samples: Samples) -> Line:
    """It holds even when rows tie, or have no size."""
    is_sized = sort.column in samples.profile.measures
    way = "descending " if sort.descending else ""
    order = (
        _order(sort, samples, 1) if is_sized else way + no_answer.noun(samples.hints, sort.column)
    )
    kind, cell = samples.profile.types[sort.column], found.rows[0].get(sort.column)
    if shown == 1 and is_sized and not found.is_tied and kind.size(cell or "") is not None:
        return line("top_follows", order=order)
    key = "first_follows" if shown == 1 else "firsts_follow"
    return line(key, order=order, count=number_word(shown))


def _noun(column: str | None, samples: Samples) -> str:
    hints = samples.hints
    noun = hints.column_label(column).removesuffix(" name") if column else "name"
    names_rows = hints.row and column == samples.profile.subject and not samples.repeats
    if noun in ("name", "title") or names_rows:
        return "entry" if samples.repeats and not column and not hints.row else hints.noun
    return noun


def _order(sort: Sort, samples: Samples, count: int) -> str:
    """ "highest rating", "most seats"."""
    label = samples.hints.fact(sort.column, "2").label
    measure = samples.profile.measures[sort.column]
    if measure == "number" and (counted := counts_things(label)):
        return f"{('fewest', 'most')[sort.descending]} {counted}"
    ends = ("earliest", "latest") if measure in ("year", "date", "time") else ("lowest", "highest")
    is_noun = label.isalpha() and not label.endswith("ed") and measure == "number"
    return f"{ends[sort.descending]} {plural(label) if count > 1 and is_noun else label}"


def _at(size: Fact) -> str:
    return f"{ {Kind.YEAR: 'in', Kind.DATE: 'on'}.get(size.kind, 'at') } {size.value}"
