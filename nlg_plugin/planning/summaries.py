"""Lines about a set of rows: how many there are, and which come first. No model words these."""

from collections.abc import Sequence

from nlg_plugin.english.grammar import join_list, number_word, plural
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.message import Line, line
from nlg_plugin.profile.facts import Fact
from nlg_plugin.profile.samples import Samples
from nlg_plugin.query.query import Operator, Sort
from nlg_plugin.wording.phrases import PLACES
from nlg_plugin.wording.plain import described


def matches(total: int, shown: int) -> tuple[Line, ...]:
    found = line("matches", total=f"{total:,}")
    if shown == total:
        return (found,)
    return found, line("here_is_one") if shown == 1 else line("here_are_some", count=str(shown))


def things(found: Found, column: str | None, samples: Samples) -> str:
    """ "restaurants in Oslo whose rating is above 4": the rows, or a column's values."""
    hints, profile, query = samples.hints, samples.profile, found.query
    noun = hints.column_label(column).removesuffix(" name") if column else "name"
    if noun in ("name", "title") or (
        hints.row and column == profile.subject and not samples.repeats
    ):
        noun = "entry" if samples.repeats and not column and not hints.row else hints.noun
    facts = []
    for key, values in query.sought.items():
        cell = found.rows[0].get(key) if profile.pins(key, values) else None
        facts.append(hints.fact(key, cell or join_list(values, "or")))
    elsewhere = ""
    for comparison in query.comparisons:
        if comparison.operator is Operator.NOT and hints.column_label(comparison.column) in PLACES:
            elsewhere += f" outside {join_list(comparison.values)}"
            continue
        words = no_answer.bound(comparison, profile.measures.get(comparison.column, ""))
        facts.append(Fact(comparison.column, no_answer.noun(hints, comparison.column), words))
    head, _, last = noun.rpartition(" ")
    counted = noun if found.total == 1 else f"{head} {plural(last)}".strip()
    return described(counted + elsewhere, facts, several=found.total != 1)


def ranking(sort: Sort, shown: int, names: Sequence[str], samples: Samples) -> Line:
    """ "By highest rating, the first three are ...". It holds even when rows tie."""
    measure = samples.profile.measures.get(sort.column)
    is_timed = measure in ("year", "date", "time")
    ends = ("earliest ", "latest ") if is_timed else ("lowest ", "highest ")
    way = ends[sort.descending] if measure else "descending " if sort.descending else ""
    values = {
        "order": way + no_answer.noun(samples.hints, sort.column),
        "count": number_word(shown),
    }
    if names:
        return Line("first" if shown == 1 else "firsts", values | {"names": join_list(names)})
    return Line("first_follows" if shown == 1 else "firsts_follow", values)
