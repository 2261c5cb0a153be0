"""The plain ways to say one fact, from its label alone. They guess at nothing."""

import re
from dataclasses import dataclass

from nlg_plugin.english.grammar import PREPOSITIONS, article, is_plural, plural, singular
from nlg_plugin.english.headers import label_of, split_unit
from nlg_plugin.english.labels import spoken
from nlg_plugin.profile.facts import COUNTS, Fact, Kind
from nlg_plugin.profile.phrase import IT, VALUE
from nlg_plugin.profile.traits import is_numeric, may_act

PLACES = ("city", "town", "neighborhood", "neighbourhood", "borough", "county", "location")
_UNCOUNTED = frozenset(
    "charges sales earnings fees costs expenses taxes wages odds savings dues ratings coordinates "
    "dimensions hours minutes seconds days weeks months years metres meters tolls".split()
)
_NUMBERED = dict.fromkeys("zone tier phase round season week group district aisle".split(), "in")
_NUMBERED |= dict.fromkeys("floor line platform shelf".split(), "on")
_NO_COUNT = frozenset("minimum maximum average median mean price cost".split())
_NUTRIENTS = re.compile(
    r"(total |saturated |trans )?"
    r"(sugar|fat|protein|fiber|fibre|sodium|salt|cholesterol|caffeine|carbs|calcium|potassium)"
)
# People say "the price of X". Of most other things they say "X's network".
_TAKE_OF = frozenset(
    "price cost date amount level outcome author subject key value total status population address "
    "height length width depth weight mass size area runtime duration director capital symbol "
    "name title description winner owner publisher producer cast version number code ID year "
    "latitude longitude elevation altitude capacity rating score colour color speed language "
    "origin genre budget cause result end start purpose".split()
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
    "belongs depends applies starts ends expires opens closes lives works plays flows attracts "
    "provides grows carries accommodates sleeps affects".split()
)
_RELATIONS = frozenset(
    "blocks replaces supersedes follows precedes succeeds requires carries affects accommodates "
    "sleeps serves".split()
)
# "Account name" says no more than "account". "Stage name" may.
_NAMED = frozenset(
    "account station category company customer product team city country department supplier "
    "vendor school author owner manager street project store".split()
)
_INTRANSITIVE = {"survived": "survive", "attended": "attend", "died": "die", "voted": "vote"}
_INTRANSITIVE |= {"passed": "pass", "failed": "fail", "responded": "respond", "churned": "churn"}
_ADJECTIVE = re.compile(
    r"(able|ible|ed|ive|ful|less|ous|ic|free|friendly|soluble|ory|open|alive|online|vegan|vegetarian|paid)$"
)


@dataclass(frozen=True)
class Forms:
    """A yes/no value stands in the place of "not"."""

    closing: str  # "the symbol of {it} is {}"
    predicate: str  # "has the symbol {}"
    opening: str | None  # "{} is the symbol of {it}"


def forms_of(fact: Fact, row_noun: str = "") -> Forms:
    label = spoken_label(fact)
    first, last = label.split()[0], label.split()[-1]
    if fact.kind is Kind.YES_NO:
        return _verb_forms(_yes_no_predicate(label), None)
    if label in _RELATIONS and (fact.kind is Kind.TEXT or label not in ("blocks", "serves")):
        return _verb_forms(f"{label} {VALUE}", f"{VALUE} is what {IT} {label}")
    participle = is_participle(first)
    passive = f"{'is' if first in _ONGOING else 'was'} {label}"
    timed = fact.kind in (Kind.YEAR, Kind.DATE, Kind.TIME)
    if participle and timed and label in (first, f"{first} in", f"{first} on", f"{first} at"):
        event = first if first in ("died", "arrived", "started", "ended") else f"was {first}"
        on = {Kind.YEAR: "in", Kind.DATE: "on"}.get(fact.kind, "at")
        return _verb_forms(f"{event} {on} {VALUE}", f"{VALUE} is when {IT} {event}")
    if last in PREPOSITIONS and label != last and (participle or first in (*_VERBS, "is", "part")):
        verb = label if first in (*_VERBS, "is") else passive if participle else f"is {label}"
        which = "where" if last in ("in", "at") and not timed else "the one that"
        opening = f"{VALUE} is {which} {IT} {verb.rsplit(' ', 1)[0] if which == 'where' else verb}"
        is_agent = label == f"{first} by" and may_act(fact)
        if is_agent and (first in _ACTIVE or first not in _ONGOING):
            opening = f"{VALUE} {_ACTIVE.get(first, first)} {IT}"
        return _verb_forms(f"{verb} {VALUE}", opening)
    if label == f"{first} {last}" and last in PREPOSITIONS and _ADJECTIVE.search(first):
        return _verb_forms(f"is {label} {VALUE}", f"{VALUE} is what {IT} is {label}")
    if label == first and (participle or first in PREPOSITIONS):
        label = f'"{label}" value'
    elif label == f"{first} {last}" and first == row_noun and last in ("date", "type", "status"):
        label = last
    elif last == "name" and label.split()[-2:][0] in _NAMED:
        label = label.removesuffix(" name")
    return _noun_forms(fact, label)


def spoken_label(fact: Fact) -> str:
    """A developer's label stays as it is."""
    is_the_headers = fact.label in (label_of(fact.key), split_unit(fact.key)[0])
    label = spoken(fact.label, fact.key) if is_the_headers else fact.label
    return " ".join(re.sub(r"[\0{}]", " ", label).split()) or "value"


def is_participle(word: str) -> bool:
    return word in _IRREGULAR or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def event_of(label: str) -> str | None:
    """The participle in a date's label, if that is all it has: "placed", of "placed on"."""
    event = label.removesuffix(" on").removesuffix(" at")
    return event if is_participle(event) else None


def counts_things(label: str) -> str | None:
    """ "seats", of a label that says that its numbers are counts of them."""
    things = re.sub(r"^(number of|total) ", "", label)
    *before, last = things.split() or [""]
    is_plain = not PREPOSITIONS & {*before} and not _NO_COUNT & {*before} and len(before) < 2
    is_noun = is_plural(last) and is_plain and last not in (*_UNCOUNTED, *_VERBS)
    return things if is_noun or label.startswith("number of ") else None


def _verb_forms(predicate: str, opening: str | None) -> Forms:
    return Forms(f"{IT} {predicate}", predicate, opening)


def _noun_forms(fact: Fact, label: str) -> Forms:
    head = re.split(r" (?:of|in|on|per|for|to) ", label)[0].split()[-1]
    many, is_list = is_plural(head), fact.kind is Kind.LIST
    if fact.kind in COUNTS and (things := counts_things(label)):
        had = f"has {VALUE} {things}{' in total' if label.startswith('total ') else ''}"
        return _verb_forms(had, f"{VALUE} is the number of {things} for {IT}")
    if _NUTRIENTS.fullmatch(label) and fact.kind is Kind.AMOUNT and fact.value.endswith("g"):
        return _verb_forms(f"has {VALUE} of {label}", f"{VALUE} is the amount of {label} in {IT}")
    if label in _NUMBERED and fact.kind in COUNTS:
        placed = f"is {_NUMBERED[label]} {label} {VALUE}"
        return _verb_forms(placed, f"{VALUE} is the {label} of {IT}")
    had = f"the {label} {VALUE}"
    if is_numeric(fact) and head not in ("number", "ID", "code"):
        had = f"{label} of {VALUE}" if many else f"{article(label)} {label} of {VALUE}"
    elif is_list and not many:
        label, many = label.replace(head, plural(head), 1), True
        had = f"the {label} {VALUE}"
    of = "for" if " of " in label else "of"
    is_one = many and fact.kind is Kind.TEXT and head not in _UNCOUNTED
    opens = label.replace(head, singular(head), 1) if is_one else label
    takes_of = singular(head) in _TAKE_OF or " of " in label or not label[0].isalpha()
    whose = f"the {label} {of} {IT}" if takes_of else f"{IT}'s {label}"
    return Forms(
        closing=f"{whose} {'are' if many else 'is'} {VALUE}",
        predicate=f"is in {VALUE}" if label in PLACES else f"has {had}",
        opening=f"{VALUE} {'are' if is_list else 'is'} the {opens} {of} {IT}",
    )


def _yes_no_predicate(label: str) -> str:
    first, _, rest = label.partition(" ")
    if rest and first in ("is", "was", "can"):
        return f"{first} {VALUE} {rest}"
    if rest and first == "has":
        perfect = is_participle(rest) or rest.startswith("been ")
        return f"has {VALUE} {rest}" if perfect else f"does {VALUE} have {rest}"
    if rest and first in _VERBS:
        return f"does {VALUE} {singular(first)} {rest}"
    if rest and first == "with":
        return f"does {VALUE} come with {rest}"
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
