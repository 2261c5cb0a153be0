"""The plain ways to say one fact, from its label alone."""

import re
from dataclasses import dataclass

from nlg_plugin.english.grammar import PREPOSITIONS, article, is_plural, plural, singular
from nlg_plugin.profile.facts import COUNTS, Fact, Kind

VALUE = "\0"
_NUMERIC = (*COUNTS, Kind.AMOUNT)
PLACES = ("city", "town", "neighborhood", "neighbourhood", "borough", "county", "location")
_MONEY = frozenset(
    "charges sales earnings fees costs expenses taxes wages odds savings dues".split()
)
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
_RELATIONS = frozenset("blocks replaces supersedes follows precedes succeeds requires".split())
# "Account name" says no more than "account". "Stage name" may.
_NAMED = frozenset(
    "account station category company customer product team city country department supplier "
    "vendor school author owner manager street project store".split()
)
_INTRANSITIVE = {"survived": "survive", "attended": "attend", "died": "die", "voted": "vote"}
_INTRANSITIVE |= {"passed": "pass", "failed": "fail", "responded": "respond", "churned": "churn"}
_ADJECTIVE = re.compile(
    r"(able|ible|ed|ive|ful|less|ous|ic|free|friendly|open|alive|online|vegan|vegetarian|paid)$"
)


@dataclass(frozen=True)
class Phrases:
    """The ways to say one fact. `{}` stands for the row, and `VALUE` for the value."""

    predicate: str  # "has the symbol Fe"
    qualifier: str  # "whose symbol is Fe"
    closing: str  # "the symbol of {} is Fe"
    opening: str  # "Fe is the symbol of {}"
    noun: bool = False


def phrases_of(fact: Fact, row_noun: str) -> Phrases:
    label = " ".join(re.sub(r"[\0{}]", " ", fact.label).split()) or "value"
    first, last = label.split()[0], label.split()[-1]
    if fact.kind is Kind.YES_NO:
        return _verb_phrases(_yes_no_predicate(label), "")
    if label in _RELATIONS and fact.kind is Kind.TEXT:
        return _verb_phrases(f"{label} {VALUE}", f"{VALUE} is what {{}} {label}")
    participle = _is_participle(first)
    passive = f"{'is' if first in _ONGOING else 'was'} {label}"
    timed = fact.kind in (Kind.YEAR, Kind.DATE, Kind.TIME)
    if participle and timed and label in (first, f"{first} in", f"{first} on", f"{first} at"):
        event = first if first in ("died", "arrived", "started", "ended") else f"was {first}"
        on = {Kind.YEAR: "in", Kind.DATE: "on"}.get(fact.kind, "at")
        return _verb_phrases(f"{event} {on} {VALUE}", f"{VALUE} is when {{}} {event}")
    if last in PREPOSITIONS and label != last and (participle or first in (*_VERBS, "is", "part")):
        verb = label if first in (*_VERBS, "is") else passive if participle else f"is {label}"
        which = "where" if last in ("in", "at") and not timed else "the one that"
        opening = f"{VALUE} is {which} {{}} {verb.rsplit(' ', 1)[0] if which == 'where' else verb}"
        if label == f"{first} by" and (first in _ACTIVE or first not in _ONGOING):
            opening = f"{VALUE} {_ACTIVE.get(first, first)} {{}}"
        return _verb_phrases(f"{verb} {VALUE}", opening)
    if label == first and (participle or first in PREPOSITIONS):
        label = f'"{label}" value'
    elif label == f"{first} {last}" and first == row_noun and last in ("date", "type", "status"):
        label = last
    elif last == "name" and label.split()[-2:][0] in _NAMED:
        label = label.removesuffix(" name")
    return _noun_phrases(fact, label)


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def _verb_phrases(predicate: str, opening: str) -> Phrases:
    closing = f"{{}} {predicate}"
    return Phrases(predicate, f"that {predicate}", closing, opening or closing)


def _noun_phrases(fact: Fact, label: str) -> Phrases:
    head = re.split(r" (?:of|in|on|per|for) ", label)[0].split()[-1]
    many = is_plural(head)
    had, counted = f"the {label} {VALUE}", False
    if fact.kind in COUNTS and (label.startswith("number of ") or (many and head not in _MONEY)):
        things = label.removeprefix("number of ")
        had, label, many = f"{VALUE} {things}", f"number of {things}", False
        counted = True
    elif fact.kind in _NUMERIC:
        had = f"{label} of {VALUE}" if many else f"{article(label)} {label} of {VALUE}"
    elif fact.kind is Kind.LIST and not many:
        label, many = label.replace(head, plural(head), 1), True
    listed = fact.kind is Kind.LIST
    of = "for" if " of " in label else "of"
    opens = label if listed or head in _MONEY else label.replace(head, singular(head), 1)
    verb = "are" if many else "is"
    qualifier = f"with {had}" if counted else f"whose {label} {verb} {VALUE}"
    return Phrases(
        predicate=f"is in {VALUE}" if label in PLACES else f"has {had}",
        qualifier=f"in {VALUE}" if label in PLACES else qualifier,
        closing=f"the {label} {of} {{}} {verb} {VALUE}",
        opening=f"{VALUE} {'are' if listed else 'is'} the {opens if many else label} {of} {{}}",
        noun=True,
    )


def _yes_no_predicate(label: str) -> str:
    first, _, rest = label.partition(" ")
    if rest and first in ("is", "was", "can"):
        return f"{first} {VALUE} {rest}"
    if rest and first == "has":
        perfect = _is_participle(rest) or rest.startswith("been ")
        return f"has {VALUE} {rest}" if perfect else f"does {VALUE} have {rest}"
    if rest and first in _VERBS:
        return f"does {VALUE} {singular(first)} {rest}"
    if label in _INTRANSITIVE:
        return f"did {VALUE} {_INTRANSITIVE[label]}"
    thing, _, last = label.rpartition(" ")
    verbs = {"allowed": "allow", "required": "require", "included": "include", "accepted": "accept"}
    if thing and last in verbs:
        return f"does {VALUE} {verbs[last]} {thing}"
    if thing and last in ("available", "enabled"):
        return f"does {VALUE} have {label}"
    if first in ("in", "on") or (_ADJECTIVE.search(label) and (not rest or last[0] == "f")):
        return f"is {VALUE} {label}"
    return f'is {VALUE} marked as "{label}"'
