"""The grammar: every way to say a row's facts in the order of a plan. It needs no model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from nlg_plugin.english.grammar import capitalize, singular
from nlg_plugin.english.people import is_person
from nlg_plugin.profile.facts import Content, Fact, Kind, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.joining import Row
from nlg_plugin.wording.naming import Name, name_for, noun_named_by, noun_of
from nlg_plugin.wording.statements import Statement, of_a_date, statement

_SLOT = re.compile(r"\0(\d+)\0")
_PERSONAL_NAME = re.compile(r"(first|last|full|given|family) name|surname|forename")


@dataclass(frozen=True)
class Composition:
    """`frames` has the plainest first. `phrased` and `by_label` are the facts beside the name."""

    frames: tuple[Frame, ...]
    phrased: Plan
    by_label: Plan


@lru_cache(maxsize=4096)
def compose(content: Content, words: Words, said: Plan, is_fixed: bool) -> Composition:
    """Of the facts that are `said`. Unless their order `is_fixed`, the name and the answer move."""
    name = name_for(content, words, said, is_fixed=is_fixed)
    if name and name.is_partial:
        words = _without_drafts(words, [content.facts[index].key for index in content.varying])
    is_answer = bool(name and content.focus in name.facts)
    is_plural = any(content.facts[i].kind is Kind.LIST for i in name.facts) if name else False
    is_plural = is_plural or (content.of_several and not name)
    of_row = replace(words, noun=noun_of(content, words))
    statements = {
        index: statement(index, content.facts[index], of_row, of_several=is_plural)
        for index in said
        if not name or index not in name.facts
    }
    if name and content.facts[name.facts[-1]].kind is Kind.DATE:
        statements = {index: of_a_date(fact) for index, fact in statements.items()}
    row = _row(content, words, name, is_plural=is_plural, is_answer=is_answer)
    if name is None:
        known = _describing(content, said, is_fixed=is_fixed)
        name = Name(row.narrowed(row.the, [statements[index] for index in known]), known)
    if not (is_fixed or is_answer or content.optional):
        # After "The status of X is open", an "it" could be the status.
        said = tuple(sorted(said, key=lambda i: i in statements and _has_head(statements[i])))
    order = said if is_fixed else _order(content, said, name.facts)
    at = order.index(name.facts[0]) if name.facts else 0
    if not name.facts and content.pin == "first":
        at = 1
    before, after = (
        [statements[index] for index in part]
        for part in (order[:at], order[at + len(name.facts) :])
    )
    texts = _texts(replace(row, name=name.text), before, after, content, is_answer=is_answer)
    if not is_fixed and content.pin != "first" and not before and after:
        texts = [*_with_time_first(row, name, after, content), *texts]
    silent = tuple(index for index, fact in statements.items() if fact.is_silent)
    return Composition(
        tuple(dict.fromkeys(_frame(text, silent) for text in texts)),
        tuple(index for index, fact in statements.items() if not fact.is_by_label),
        tuple(index for index, fact in statements.items() if fact.is_by_label),
    )


def described(noun: str, facts: Sequence[Fact], words: Words, *, several: bool) -> str:
    """ "shops in Oslo with the owner Ann"."""
    words = replace(words, noun=None if " " in noun else singular(noun))
    said = [statement(at, fact, words, of_several=several) for at, fact in enumerate(facts)]
    said.sort(key=lambda fact: (not fact.qualifier, (fact.qualifier or "").startswith("with ")))
    text = Row("", noun, several, is_person(noun)).narrowed(noun.replace("\0", ""), said)
    return _parsed(text, tuple(fact.index for fact in said if fact.is_silent)).fill(facts)


def _without_drafts(words: Words, columns: Sequence[str]) -> Words:
    """A phrase that was drafted for a whole row does not hold for a part of its name."""
    phrases = {
        c: p for c, p in words.phrases.items() if c not in columns or c not in words.drafted_for
    }
    return replace(words, phrases=phrases)


def _row(
    content: Content, words: Words, name: Name | None, *, is_plural: bool, is_answer: bool
) -> Row:
    naming = [content.facts[index] for index in name.facts] if name else []
    noun = noun_of(content, words)
    if naming and (is_answer or not noun):
        is_whole = name and not name.is_partial
        noun = (words.noun if is_whole else None) or noun_named_by(naming[0])
    if any(_PERSONAL_NAME.fullmatch(fact.label) for fact in naming) and not noun:
        return Row("", "one", is_plural, True)
    return Row(
        "", noun or ("one" if name else "entry"), is_plural, is_person(noun) if noun else None
    )


def _describing(content: Content, said: Plan, *, is_fixed: bool) -> Plan:
    """The facts that pick out a row that has no name."""
    asked = content.focus if content.focus in said else said[-1]
    given = [index for index in said if index in content.given and index != asked]
    if not given:
        given = [index for index in said if index != asked] if not content.optional else []
    if is_fixed and given:
        return tuple(takewhile(given.__contains__, said[said.index(given[0]) :]))
    return tuple(given)


def _has_head(fact: Statement) -> bool:
    return bool(fact.main.head) and not (fact.is_by_label and fact.is_numeric)


def _order(content: Content, said: Plan, named: Plan) -> Plan:
    focus = content.focus if content.focus in said else None
    others = [index for index in said if index not in named and index != focus]
    if focus is None:
        return (*named, *others)
    if focus in named:
        return (*named, *others) if content.pin == "first" else (*others, *named)
    return (focus, *named, *others) if content.pin == "first" else (*named, *others, focus)


def _texts(
    row: Row, before: list[Statement], after: list[Statement], content: Content, *, is_answer: bool
) -> Iterable[str]:
    opens = content.pin == "first"
    if not before and not after:
        return [f"{row.name} {row.be} {row.the}" if opens else f"{row.the} {row.be} {row.name}"]
    if not before:
        return row.answer_first(after) if is_answer and opens else row.first(after, opens=opens)
    if is_answer:
        return [row.answer(before, after)]
    return row.later(before, after, opens=opens)


def _with_time_first(row: Row, name: Name, facts: list[Statement], content: Content) -> list[str]:
    """ "In 2015, Acadia had ...", for the name "{park} in {year}"."""
    timed = re.fullmatch(r"(.+) ((?:in|on) \0(\d+)\0)", name.text)
    if not timed or content.facts[int(timed[3])].kind not in (Kind.YEAR, Kind.DATE):
        return []
    if len(name.facts) < 2 or len(facts) > 3 or facts[0].main.head:
        return []
    return [f"{timed[2]}, {next(replace(row, name=timed[1]).first(facts, opens=False))}"]


def _frame(text: str, silent: Plan) -> Frame:
    return _parsed(capitalize(text if text.endswith(("!", "?")) else f"{text}."), silent)


def _parsed(text: str, silent: Plan) -> Frame:
    parts = _SLOT.split(text)
    return Frame(tuple(parts[::2]), tuple(map(int, parts[1::2])), silent)
