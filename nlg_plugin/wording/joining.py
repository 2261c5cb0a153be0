"""Joins statements about one row. A clause is moved whole, so no value can change its role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nlg_plugin.english.grammar import capitalize, join_list, plural
from nlg_plugin.profile.phrase import IT, VALUE, Clause
from nlg_plugin.wording.naming import slot
from nlg_plugin.wording.statements import Statement, plural_predicate

_MOST_IN_A_SENTENCE = 3
_NEGATION = re.compile(r"\b(not|no|never|cannot)\b|n't")
_SHORT_NAME = re.compile(r"(\w+ ){0,2}(\0\d+\0 )*\0\d+\0")
_DESCRIBED = re.compile(r",| (with|that|who) ")
_PREPOSITION = r"(?:at|by|for|from|in|on|to|with) "
_PARTICIPLE = r"(?:\w+ed|born|made|built|sold|taken|written|given|sent|paid)"
_EVENT = re.compile(rf"(?:(?:was|were) )?{_PARTICIPLE} (?={_PREPOSITION})")
_PRESENT = re.compile(rf"(?!is |was )[a-z]+s (?={_PREPOSITION})")
_SHARED_VERBS = (
    re.compile(r"(?:is|are|lies) at (?=[a-z]+itude )"),
    _EVENT,
    _PRESENT,
    re.compile(rf"(?:is|are) \w+ed (?={_PREPOSITION})"),
    re.compile(rf"(?:is|are|was|were) (?={_PARTICIPLE} {_PREPOSITION})"),
    re.compile(r"(?:has|have|had) (?!been |\w+ed (?:\0|at |by |in |on |to ))"),
    re.compile(r"(?!is |are |was |were |does |do |did |can )[a-z]+ (?=an? |the |\0)"),
)

Facts = Sequence[Statement]


@dataclass(frozen=True)
class Row:
    """`name` is how it is first referred to. `is_person` is None when nothing shows."""

    name: str
    noun: str
    is_plural: bool
    is_person: bool | None

    @property
    def the(self) -> str:
        several = "ones" if self.noun == "one" else plural(self.noun)
        return f"the {several if self.is_plural else self.noun}"

    @property
    def be(self) -> str:
        return "are" if self.is_plural else "is"

    def narrowed(self, noun: str, facts: Facts) -> str:
        """ "the shop in Oslo with 4 tills and the owner Ann that opened in 1999"."""
        parts: list[str] = []
        for at, fact in enumerate(facts):
            qualifier, last = _filled(fact.qualifier or "", fact), "".join(parts[-1:])
            if qualifier.startswith("with ") and last.startswith("with "):
                parts[-1] = re.sub(r"(?<=\0) and ", ", ", last) + f" and {qualifier[5:]}"
            elif qualifier and (not last or (at == 1 and qualifier.startswith("with "))):
                parts.append(qualifier)
            else:
                parts.append(f"{'who' if self.is_person else 'that'} {_predicates(facts[at:])}")
                break
        return " ".join([noun, *parts])

    def first(self, facts: Facts, *, opens: bool) -> Iterator[str]:
        """The ways with the name before the facts. With `opens`, no word comes before it."""
        if self.is_person is None and not self.is_plural and len(facts) > 1:
            facts = [_simple(fact) if fact.is_by_label else fact for fact in facts]
        if opens:
            facts = [_simple(facts[0]), *facts[1:]]
        having = [_simple(f) if f.is_by_label and (f.is_numeric or opens) else f for f in facts]
        if len(facts) == 1:
            yield from (self._joined(some, self.name) for some in (facts, having))
            return
        having = [_simple(fact) if _is_an_amount(fact) else fact for fact in having]
        yield self._sentences(having)
        *known, last = having
        if len(facts) <= _MOST_IN_A_SENTENCE and (self.is_person is not None or self.is_plural):
            yield f"{self._joined(known, self.name)}. {capitalize(self._joined([last], None))}"
        yield self._sentences(facts)
        aside = self._aside(known)
        if len(facts) == 2 and last.main == last.simple and not aside.startswith(", whose"):
            yield _said(last.main, last, f"{self.name}{aside},")

    def later(self, before: Facts, after: Facts, *, opens: bool) -> Iterator[str]:
        """The ways with the name among the facts. With `opens`, a value is the first word."""
        first, named = before[0], self.name + self._aside(after)
        fronted = [_filled(fact.fronted or "", fact) for fact in before]
        opening = first.opening
        may_front = bool(after) and not opens and all(fronted)
        if len(before) == 1 and not after and not _DESCRIBED.search(self.name):
            opening = first.lone_opening or opening
        # After a fronted phrase, "whose status is open" would become "has the status open".
        is_next_a_noun = bool(after and after[0].main.head and not after[0].is_numeric)
        is_awkward = not first.fronts_well or (is_next_a_noun and first.is_active)
        prefers_opening = first.prefers_opening or (opening and is_awkward)
        if may_front and not (prefers_opening and len(before) == 1):
            yield self._fronted(fronted, after)
            return
        if opening and (opens or len(before) == 1):
            row = f"{self.narrowed(self.the, before[1:])}, {named}" if before[1:] else named
            is_closed = opening.text.endswith(IT) or "," not in row
            yield _said(opening, first, row if is_closed else f"{row},")
        if may_front:
            yield self._fronted(fronted, after)
        if not opens and first.main.head and len(before) == 1:
            yield f"the {first.main.head} {_filled(first.main.predicate or '', first)} for {named}"
        if not (opening and (opens or len(before) == 1)) and not may_front:
            # Only an answer is known to be the one row that fits.
            some = self.the if self.is_plural else f"one {self.noun}".replace("one one", "one")
            yield f"{self.narrowed(some, before)} {self.be} {named}"

    def answer_first(self, facts: Facts) -> Iterator[str]:
        if any(fact.is_by_label and fact.main.head and not fact.is_numeric for fact in facts):
            yield f"{self.name} {self.be} {self.narrowed(self.the, facts)}"
        yield from self.first(facts, opens=True)

    def answer(self, before: Facts, after: Facts) -> str:
        """With the name as what was asked for."""
        return f"{self.narrowed(self.the, before)} {self.be} {self.name}{self._aside(after)}"

    def _fronted(self, fronted: Sequence[str], after: Facts) -> str:
        withs = [f.removeprefix("with ") for f in fronted if f.startswith("with ")]
        lead = f"with {join_list(withs)}" if len(withs) == len(fronted) else join_list(fronted)
        return f"{lead}, {next(self.first(after, opens=True))}"

    def _sentences(self, facts: Facts) -> str:
        """Where there is a pronoun for the next, one holds three facts or two clauses."""
        count = -(-len(facts) // _MOST_IN_A_SENTENCE)
        size, sentences = -(-len(facts) // count), [[facts[0]]]
        for fact in facts[1:]:
            is_full = len(sentences[-1]) == size or len(_runs([*sentences[-1], fact])) > 2
            if is_full and (self.is_person is not None or self.is_plural):
                sentences.append([])
            sentences[-1].append(fact)
        others = (capitalize(self._joined(some, None)) for some in sentences[1:])
        return ". ".join([self._joined(sentences[0], self.name), *others])

    def _joined(self, facts: Facts, name: str | None) -> str:
        """ "Heat came out in 1995 and runs for 170 minutes, and its rating is 8.3"."""
        clauses: list[str] = []
        for run in _runs(facts):
            if clauses or not name:
                clauses.append(self._with_pronoun(run))
            elif run[0].main == run[0].simple:
                clauses.append(f"{name} {_predicates(run)}")
            else:
                clauses.append(_said(run[0].main, run[0], name))
        return clauses[0] if len(clauses) == 1 else f"{', '.join(clauses[:-1])}, and {clauses[-1]}"

    def _with_pronoun(self, run: Facts) -> str:
        fact, clause = run[0], run[0].main
        is_they = self.is_plural or self.is_person
        subject, owner, other = ("they", "their", "them") if is_they else ("it", "its", "it")
        if clause.head:
            return f"{owner} {clause.head} {_filled(clause.predicate or '', fact)}"
        if not clause.predicate:
            text = re.sub(r"\{it\}['’]s", owner, clause.text)
            is_clear = not is_they or text.endswith(IT)
            text = _filled(text, fact).replace(IT, other if is_clear else self.the)
            return text[0].lower() + text[1:]
        if self.is_person and not self.is_plural:
            run = [
                replace(f, simple=Clause("", plural_predicate(f.simple.predicate or "")))
                for f in run
            ]
        return f"{subject} {_predicates(run)}"

    def _aside(self, facts: Facts) -> str:
        """ ", which is a gift and whose status is open"."""
        kept = [
            f if f.main.head and not (f.is_by_label and f.is_numeric) else _simple(f) for f in facts
        ]
        clauses = [
            f"whose {run[0].main.head} {_filled(run[0].main.predicate or '', run[0])}"
            if run[0].main.head
            else f"{'who' if self.is_person else 'which'} {_predicates(run)}"
            for run in _runs(kept)
        ]
        return f", {join_list(clauses)}" if clauses else ""


def _simple(fact: Statement) -> Statement:
    return replace(fact, main=fact.simple)


def _is_an_amount(fact: Statement) -> bool:
    """Beside others, "The price of X is 5" reads better as "has a price of 5"."""
    return fact.is_numeric and bool(fact.main.head) and fact.main.predicate == f"is {VALUE}"


def _runs(facts: Facts) -> list[list[Statement]]:
    """Neighbours that have the row as their subject share it."""
    runs: list[list[Statement]] = []
    for fact in facts:
        if runs and all(f.main == f.simple for f in (runs[-1][-1], fact)):
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs


def _predicates(facts: Facts) -> str:
    """ "was developed by Valve and published by Sierra": neighbours say a shared verb once."""
    groups: list[tuple[str, list[str]]] = []
    last = ""
    for fact in facts:
        predicate = _filled(fact.simple.predicate or "", fact)
        # A "not" would reach the next clause too.
        may_share = (fact.is_silent or not fact.is_yes_no) and not _NEGATION.search(predicate)
        verb = _shared_verb(last, predicate) if may_share else ""
        if verb and groups[-1][0] in ("", verb):
            groups[-1] = (verb, [*groups[-1][1], predicate.removeprefix(verb)])
        else:
            groups.append(("", [predicate]))
        last = predicate if may_share else ""
    texts = [_with_tails(verb, tails) for verb, tails in groups]
    if len(texts) == 2 and any(verb for verb, _ in groups) and " and " in "".join(texts):
        return ", and ".join(texts)
    return join_list(texts)


def _with_tails(verb: str, tails: Sequence[str]) -> str:
    """ "was placed by Ann on Monday" is one event. "by Ann and by Bo" is not."""
    prepositions = {tail.removeprefix(verb).split()[0] for tail in tails}
    is_one_event = _EVENT.match(tails[0]) and _EVENT.match(f"{verb}by ")
    return " ".join(tails) if is_one_event and len(prepositions) == len(tails) else join_list(tails)


def _shared_verb(one: str, other: str) -> str:
    for pattern in _SHARED_VERBS:
        first, second = pattern.match(one), pattern.match(other)
        if first and second and first[0] == second[0]:
            # "comes with 2 figures and in a box" jars, where "flies from A and to B" does not.
            after = one[first.end() :].split()[0], other[first.end() :].split()[0]
            if pattern is not _PRESENT or len({*after}) == 1 or after == ("from", "to"):
                return first[0]
    return ""


def _filled(text: str, fact: Statement) -> str:
    return text.replace(VALUE, slot(fact.index))


def _said(clause: Clause, fact: Statement, row: str) -> str:
    """Only a short name takes an apostrophe."""
    text = clause.text
    if clause.head and text.startswith(IT) and not _SHORT_NAME.fullmatch(row):
        text = (
            f"the {clause.head} {'for' if ' of ' in clause.head else 'of'} {IT} {clause.predicate}"
        )
    return _filled(text, fact).replace(IT, row)
