"""Sentences about a set of rows: how many there are, and which come first. No model words these."""

from nlg_plugin.answering import no_answer
from nlg_plugin.answering.lookup import Found
from nlg_plugin.english.grammar import join_list, number_word, plural
from nlg_plugin.kb.selection import Sort
from nlg_plugin.profile.facts import Fact
from nlg_plugin.profile.samples import Samples
from nlg_plugin.wording.plain import described, row_noun


def matches(total: int, shown: int) -> str:
    cut = "" if shown == total else f" Here {'is' if shown == 1 else 'are'} {shown} of them."
    return f"I found {total:,} matches.{cut}"


def tally(found: Found, column: str | None, samples: Samples) -> str:
    """ "I found 12 restaurants in Oslo whose rating is above 4", counting values or rows."""
    hints, selection = samples.hints, found.selection
    noun = hints.column_label(column).removesuffix(" name") if column else "name"
    if noun in ("name", "title"):
        noun = "entry" if samples.repeats and not column else row_noun(hints.shown_name)
    facts = []
    for key, values in selection.where.items():
        cell = found.rows[0].get(key) if len(values) == 1 else None
        facts.append(hints.fact(key, cell or join_list(values, "or")))
    for test in selection.comparisons:
        words = no_answer.bound(test, samples.measures.get(test.column, ""))
        facts.append(Fact(test.column, no_answer.noun(hints, test.column), words))
    head, _, last = noun.rpartition(" ")
    things = noun if found.total == 1 else f"{head} {plural(last)}".strip()
    return f"I found {found.total:,} {described(things, facts, several=found.total > 1)}"


def ranking(sort: Sort, shown: int, samples: Samples) -> str:
    """ "By highest rating, the first three are". It holds even when rows tie."""
    kind = samples.measures.get(sort.column)
    ends = ("earliest ", "latest ") if kind in ("year", "date", "time") else ("lowest ", "highest ")
    way = ends[sort.descending] if kind else "descending " * sort.descending
    first = "is" if shown == 1 else f"{number_word(shown)} are"
    return f"By {way}{no_answer.noun(samples.hints, sort.column)}, the first {first}"
