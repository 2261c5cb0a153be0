"""Each fact as the clauses that can say it: from its column's phrase, or else from its label."""

import re
from dataclasses import dataclass

from nlg_plugin.english.grammar import is_plural, plural, singular
from nlg_plugin.english.numbers import UNIT_PATTERN
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import IT, VALUE, Clause, Phrase
from nlg_plugin.wording import phrases

_UNIT = re.compile(
    r"(?<=\{\})(?:%| (?:square )?"
    rf"(?:(?:kilo|milli|centi|giga|mega)[a-z]+|{UNIT_PATTERN})\b(?! per))"
    r"|[$£€¥₹](?=\{\})",
    re.IGNORECASE,
)
_HAS_UNIT = re.compile(r"[$£€¥₹] ?\d|\d ?(?:[%°€]|(?!and |more|bn|.illion)[A-Za-z]{2,}|[gmlht]\b)")
_PASSIVE = re.compile(r"was (?P<verb>[a-z]+ed|made|built|sold|won|led|taught) by \{\}")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}
_PLURAL_VERBS |= {"isn't": "aren't", "wasn't": "weren't", "hasn't": "haven't", "doesn't": "don't"}


@dataclass(frozen=True)
class Statement:
    """Ways to say fact number `index`. In each, the row comes before the value but in `opening`.

    `joinable` is `main`, unless that cannot be made a relative clause.
    """

    index: int
    main: Clause
    joinable: Clause
    opening: Clause | None


def statement(index: int, fact: Fact, phrase: Phrase | None, *, of_several: bool) -> Statement:
    """With `of_several`, the clauses agree with a plural row."""
    by_label = _by_label(fact)
    if phrase is None or phrase.is_yes_no != (fact.kind is Kind.YES_NO):
        own = by_label
    elif phrase.is_yes_no:
        own = [phrase.clauses[fact.value == "no"]]
    else:
        own = [_fitted(clause, fact) for clause in phrase.clauses]
    if of_several:
        own, by_label = list(map(_of_several, own)), list(map(_of_several, by_label))
    in_order = [clause for clause in [*own, *by_label] if clause.names_the_row_first]
    openings = [c for c in own if c.opens_with_value]
    openings += [] if of_several else filter(None, map(_active, own))
    openings += [clause for clause in by_label if clause.opens_with_value]
    joinable = next(clause for clause in in_order if clause.predicate)
    return Statement(index, in_order[0], joinable, next(iter(openings), None))


def _by_label(fact: Fact) -> list[Clause]:
    plain = phrases.phrases_of(fact, "")
    if fact.kind is Kind.YES_NO:
        frame = Frame(tuple(f"{IT} {plain.predicate}".split(phrases.VALUE)), (0,))
        text = frame.fill([fact])
        return [Clause(text, text.removeprefix(f"{IT} "))]
    texts = (
        text.replace("{}", IT).replace(phrases.VALUE, VALUE)
        for text in (plain.closing, plain.opening)
    )
    predicate = plain.predicate.replace(phrases.VALUE, VALUE)
    return [*map(Clause.parse, texts), Clause(f"{IT} {predicate}", predicate)]


def _fitted(clause: Clause, fact: Fact) -> Clause:
    """Says a unit once, and a list in the plural."""
    text = clause.text
    if _HAS_UNIT.search(fact.value):
        text = _UNIT.sub("", text)
    if fact.kind is Kind.LIST and clause.head and clause.predicate:
        head, _, last = clause.head.rpartition(" ")
        if not is_plural(last) and " of " not in clause.head:
            text = text.replace(clause.head, f"{head} {plural(last)}".strip(), 1)
            text = text.replace(clause.predicate, plural_predicate(clause.predicate), 1)
    if fact.kind is Kind.LIST and clause.opens_with_value:
        text = f"{VALUE} {plural_predicate(text.removeprefix(f'{VALUE} '))}"
    return Clause.parse(text)


def _active(clause: Clause) -> Clause | None:
    passive = _PASSIVE.fullmatch(clause.predicate or "") if not clause.head else None
    return Clause(f"{VALUE} {passive['verb']} {IT}") if passive else None


def _of_several(clause: Clause) -> Clause:
    if clause.head or not clause.predicate:
        return clause
    # "is a gift" becomes "are each a gift".
    predicate = re.sub(
        r"^(are|were) (?=(not )?(an?|the) )", r"\1 each ", plural_predicate(clause.predicate)
    )
    return Clause(f"{IT} {predicate}", predicate)


def plural_predicate(predicate: str) -> str:
    def agreed(verb: re.Match[str]) -> str:
        return _PLURAL_VERBS.get(verb[0]) or {"goes": "go"}.get(verb[0]) or singular(verb[0])

    return re.sub(
        r"(?<![\w'])(?!(?:\w+ly|also|still|only|now|often|last|first)\b)[a-z']+",
        agreed,
        predicate,
        count=1,
    )
