"""Plain wording, built from column names alone. It needs no model and guesses at nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nlg_plugin.english import (
    PREPOSITIONS,
    article,
    capitalize,
    is_plural,
    join_list,
    plural,
    singular,
)
from nlg_plugin.facts import COUNTS, Content, Fact, Kind, Plan
from nlg_plugin.frame import Frame

_VALUE = "\0"
_NUMERIC = (*COUNTS, Kind.AMOUNT)
_PLACES = ("city", "town", "neighborhood", "neighbourhood", "borough", "county", "location")
_MONEY = frozenset(
    "charges sales earnings fees costs expenses taxes wages odds savings dues".split()
)
_VAGUE_TABLES = frozenset("items records rows values details results exports stats".split())
_IRREGULAR = frozenset(
    "written made built sold held born drawn sung sent paid led run known found taught won bought "
    "seen given taken shot".split()
)
_ONGOING = frozenset(
    "owned managed operated run located based used known led held maintained sponsored related "
    "married assigned affiliated required powered taught coached supervised".split()
)
_ACTIVE = {"written": "wrote", "drawn": "drew", "sung": "sang", "given": "gave", "taken": "took"}
_ACTIVE |= {"seen": "saw", "owned": "owns", "managed": "manages", "operated": "operates"}
_ACTIVE |= {"run": "runs", "led": "leads", "held": "holds", "taught": "teaches"}
_VERBS = frozenset(
    "allows accepts requires needs offers supports includes contains serves uses takes reports "
    "belongs depends applies starts ends expires opens closes lives works plays flows".split()
)
_ADJECTIVE = re.compile(
    r"(able|ible|ed|ive|ful|less|ous|ic|free|friendly|open|alive|online|vegan|vegetarian|paid)$"
)


@dataclass(frozen=True)
class _Phrases:
    """The ways to say one fact. `{}` stands for the row, and `_VALUE` for the value."""

    predicate: str  # "has the symbol Fe"
    qualifier: str  # "with the symbol Fe"
    closing: str  # "the symbol of {} is Fe"
    opening: str  # "Fe is the symbol of {}"
    noun: bool = False


def plain_plan(content: Content) -> Plan:
    """The order that plain wording reads best in: the row's name early, the focus pinned."""
    focus, subject = content.focus, content.subject
    order = sorted(range(len(content.facts)), key=lambda index: (index != subject, index == focus))
    if focus is None or content.pin is None:
        return tuple(order)
    order.remove(focus)
    return (focus, *order) if content.pin == "first" else (*order, focus)


def plain_frame(content: Content, plan: Plan) -> Frame:
    words = _sentence(content, plan).split(_VALUE)
    return Frame((capitalize(words[0]), *words[1:-1], words[-1] + "."), plan)


def _sentence(content: Content, plan: Plan) -> str:
    said = [_phrases(content.facts[index]) for index in plan]
    if content.subject not in plan:
        first = content.pin == "first"
        main, others = (said[0].opening, said[1:]) if first else (said[-1].closing, said[:-1])
        row = _described(f"the {_row_noun(content.table)}", others)
        return _about(main, row).replace(" of the entry with the ", " for the ", 1)

    at = plan.index(content.subject)
    subject, before, after = content.facts[plan[at]], said[:at], said[at + 1 :]
    is_answer = content.focus == content.subject
    verb = "are" if subject.kind is Kind.LIST else "is"
    noun = _subject_noun(subject, content.table)
    if not after and (is_answer or not before):
        if verb == "are":
            before = [
                replace(p, qualifier=f"that {_plural(p.predicate)}") if not p.noun else p
                for p in before
            ]
            noun = plural(noun)
        if not before and content.pin == "first":
            return f"{_VALUE} {verb} the {noun}"
        return f"{_described(f'the {noun}', before)} {verb} {_VALUE}"

    coded = re.search(r"\b(number|ID|code)$", subject.label) and not is_answer
    row = f"{subject.label} {_VALUE}" if coded else _VALUE
    if not before:
        if len(after) == 1 and not is_answer and verb == "is":
            return _about(after[0].closing, row)
        if content.pin == "last" and after[-1].noun:
            return _about(after[-1].closing, _described(row, after[:-1]))
        predicates = [p.predicate if verb == "is" else _plural(p.predicate) for p in after]
        if all(predicate.startswith("has ") for predicate in predicates) and all(
            phrases.noun for phrases in after
        ):
            predicates[1:] = [predicate.removeprefix("has ") for predicate in predicates[1:]]
        return f"{row} {join_list(predicates)}"
    row = _described(row, after)
    if len(before) == 1:
        return _about(before[0].opening, row)
    if all(phrases.noun for phrases in before):
        heads = [re.sub(r" (of|for) \{\}$", "", phrases.opening) for phrases in before]
        return f"{join_list(heads)} for {row}"
    return _about(before[0].opening, f"{_described('the entry', before[1:])}, namely {row}")


def _about(phrase: str, row: str) -> str:
    return phrase.replace("{}", row, 1)


def _described(row: str, qualifiers: Sequence[_Phrases]) -> str:
    for at, phrases in enumerate(qualifiers):
        word, _, rest = phrases.qualifier.partition(" ")
        if at and qualifiers[at - 1].qualifier.startswith(word + " ") and word in ("with", "that"):
            row += f" and {rest}"
        else:
            row += f" {phrases.qualifier}"
    return row


def _plural(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    forms = {"is": "are", "was": "were", "has": "have", "does": "do"}
    return f"{forms.get(verb, singular(verb))} {rest}"


def _row_noun(table: str) -> str:
    last = table.rsplit(" ", 1)[-1]
    return singular(last) if is_plural(last) and last not in _VAGUE_TABLES else "entry"


def _subject_noun(subject: Fact, table: str) -> str:
    if subject.label in ("name", "title"):
        return _row_noun(table) if _row_noun(table) != "entry" else subject.label
    return subject.label.removesuffix(" name")


def _phrases(fact: Fact) -> _Phrases:
    label = " ".join(re.sub(r"[\0{}]", " ", fact.label).split()) or "value"
    first, last = label.split()[0], label.split()[-1]
    if fact.kind is Kind.YES_NO:
        return _verb_phrases(_yes_no_predicate(label), "")
    participle = _is_participle(first)
    passive = f"{'is' if first in _ONGOING else 'was'} {label}"
    timed = fact.kind in (Kind.YEAR, Kind.DATE, Kind.TIME)
    if participle and timed and label in (first, f"{first} in", f"{first} on", f"{first} at"):
        event = first if first in ("died", "arrived", "started", "ended") else f"was {first}"
        on = {Kind.YEAR: "in", Kind.DATE: "on"}.get(fact.kind, "at")
        return _verb_phrases(f"{event} {on} {_VALUE}", f"{_VALUE} is when {{}} {event}")
    if last in PREPOSITIONS and label != last and (participle or first in (*_VERBS, "is", "part")):
        verb = label if first in (*_VERBS, "is") else passive if participle else f"is {label}"
        which = "where" if last in ("in", "at") and not timed else "the one that"
        opening = f"{_VALUE} is {which} {{}} {verb.rsplit(' ', 1)[0] if which == 'where' else verb}"
        if label == f"{first} by" and (first in _ACTIVE or first not in _ONGOING):
            opening = f"{_VALUE} {_ACTIVE.get(first, first)} {{}}"
        return _verb_phrases(f"{verb} {_VALUE}", opening)
    return _noun_phrases(fact, label)


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def _verb_phrases(predicate: str, opening: str) -> _Phrases:
    closing = f"{{}} {predicate}"
    return _Phrases(predicate, f"that {predicate}", closing, opening or closing)


def _noun_phrases(fact: Fact, label: str) -> _Phrases:
    head = re.split(r" (?:of|in|on|per|for) ", label)[0].split()[-1]
    many = is_plural(head)
    had = f"the {label} {_VALUE}"
    if fact.kind in COUNTS and (label.startswith("number of ") or (many and head not in _MONEY)):
        things = label.removeprefix("number of ")
        had, label, many = f"{_VALUE} {things}", f"number of {things}", False
    elif fact.kind in _NUMERIC:
        had = f"{label} of {_VALUE}" if many else f"{article(label)} {label} of {_VALUE}"
    elif fact.kind is Kind.LIST and not many:
        label, many = label.replace(head, plural(head), 1), True
    listed = fact.kind is Kind.LIST
    of = "for" if " of " in label else "of"
    opens = label if listed or head in _MONEY else label.replace(head, singular(head), 1)
    return _Phrases(
        predicate=f"is in {_VALUE}" if label in _PLACES else f"has {had}",
        qualifier=f"in {_VALUE}" if label in _PLACES else f"with {had}",
        closing=f"the {label} {of} {{}} {'are' if many else 'is'} {_VALUE}",
        opening=f"{_VALUE} {'are' if listed else 'is'} the {opens if many else label} {of} {{}}",
        noun=True,
    )


def _yes_no_predicate(label: str) -> str:
    first, _, rest = label.partition(" ")
    if rest and first in ("is", "was", "can"):
        return f"{first} {_VALUE} {rest}"
    if rest and first == "has":
        perfect = _is_participle(rest) or rest.startswith("been ")
        return f"has {_VALUE} {rest}" if perfect else f"does {_VALUE} have {rest}"
    if rest and first in _VERBS:
        return f"does {_VALUE} {singular(first)} {rest}"
    thing, _, last = label.rpartition(" ")
    verbs = {"allowed": "allow", "required": "require", "included": "include", "accepted": "accept"}
    if thing and last in verbs:
        return f"does {_VALUE} {verbs[last]} {thing}"
    if thing and last in ("available", "enabled"):
        return f"does {_VALUE} have {label}"
    if first in ("in", "on") or (_ADJECTIVE.search(label) and (not rest or last[0] == "f")):
        return f"is {_VALUE} {label}"
    return f'is {_VALUE} marked as "{label}"'
