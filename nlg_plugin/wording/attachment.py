"""Refuses a wording that misuses a column's label: on the wrong value, cut short, or repeated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from nlg_plugin.english.grammar import FUNCTION_WORDS, article, content_stems, stem, words_of
from nlg_plugin.profile.facts import COUNTS, Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.clauses import broken_clause

_VALUE = r"\{(?P<at>\d+)\}"
_NOUN = rf"(?P<name>(?:(?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)[a-z]+ )+)"
_IS = r"(?:is|are|was|were)"
_OPENING = r"(?:^|\. |, and )"
# Constructions in which a phrase names a value.
_NAMINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_OPENING}{_VALUE} {_IS} the {_NOUN}(?:of|for) (?=the |an? |\{{)",
        rf"\b(?:an?|has|have|with|and) {_NOUN}of {_VALUE}",
        rf"\b(?:its|their|whose) {_NOUN}{_IS} {_VALUE}",
        rf"{_OPENING}the {_NOUN}(?:of|for) (?:(?! {_IS} )[^.])* {_IS} {_VALUE}(?:\.|, and)",
        rf"\b(?P<name>[a-z]+e[dn]) by {_VALUE}",
    )
]
_MEASURED = "aged|ranked|rated|priced|valued|numbered"
_OPPOSITES = {"to": {"origin", "from", "sender"}, "from": {"destination", "to", "recipient"}}
# "Released in 2008" loses nothing of "release year". "Beds" for "ICU beds" does.
_IMPLIED = content_stems("name number date year time ID count code type flag")


def misused_label(frame: Frame, content: Content) -> str | None:
    text, facts = _numbered(frame, content)
    faults = chain(_altered(text, facts, content), _hung_wrongly(text, facts, content))
    return misplaced_label(frame, content) or next(faults, None) or broken_clause(text)


def misplaced_label(frame: Frame, content: Content) -> str | None:
    text, facts = _numbered(frame, content)
    return next(_misplaced(text, facts), None) or next(_reversed(text, facts), None)


def _numbered(frame: Frame, content: Content) -> tuple[str, list[Fact]]:
    facts = [content.facts[index] for index in frame.plan]
    numbered = Frame(tuple(words.lower() for words in frame.words), tuple(range(len(facts))))
    return numbered.join(lambda at: f"{{{at}}}"), facts


def _misplaced(text: str, facts: Sequence[Fact]) -> Iterator[str]:
    labels = [content_stems(fact.label) for fact in facts]
    for naming in _NAMINGS:
        for match in naming.finditer(text):
            at = int(match["at"])
            shared = [len(label & content_stems(match["name"])) for label in labels]
            if shared[at] < max(shared):
                yield f"calls {facts[at].key!r} by another column's name: {match['name'].strip()!r}"


def _reversed(text: str, facts: Sequence[Fact]) -> Iterator[str]:
    for at, fact in enumerate(facts):
        label = words_of(fact.label)
        before = re.search(rf"\b(to|from) (?:the )?\{{{at}\}}", text)
        if before and _OPPOSITES[before[1]] & {*label} and before[1] not in label:
            yield f"reverses the direction of {fact.key!r}"
        # "reports to" leads to its own value and no other.
        if len(label) > 1 and label[-1] in ("by", "to", "from", "on", "of", "for"):
            relation = rf"\b{re.escape(' '.join(label[-2:]))} (?:the )?{_VALUE}"
            if fact.kind is Kind.TEXT and any(int(n) != at for n in re.findall(relation, text)):
                yield f"reverses the direction of {fact.key!r}"


def _hung_wrongly(text: str, facts: Sequence[Fact], content: Content) -> Iterator[str]:
    """A column describes the row. "{customer}, whose amount" gives it to the customer."""
    subject = None if content.subject is None else content.facts[content.subject]
    table = content_stems(content.table)
    for match in re.finditer(rf"{_VALUE}, (?:whose|which has an?) ([a-z ]+)", text):
        owner = facts[int(match["at"])]
        label = content_stems(owner.label) - _IMPLIED
        if owner is not subject and label and not label & (content_stems(match[2]) | table):
            if not re.search(rf"\b(the|an?) [a-z ]+ \{{{match['at']}\}}, whose [^,]*,", text):
                yield f"hangs another column on {owner.key!r}"
    if opening := re.match(rf"{_VALUE}(?:, which [^,]*,)? (?:has|had|have) (?:an?|the) ", text):
        owner = facts[int(opening["at"])]
        if subject is None and content_stems(owner.label) - _IMPLIED - table and len(facts) > 2:
            yield f"hangs another column on {owner.key!r}"
    if subject in facts and re.search(rf"\ban? \{{{facts.index(subject)}\}} [a-z]", text):
        yield "uses the row's name as a kind"
    for naming in _NAMINGS:
        for match in naming.finditer(text):
            fact, name = facts[int(match["at"])], content_stems(match["name"])
            label = content_stems(fact.label)
            if label & name and label - _IMPLIED - table - name:
                yield f"says only part of the label of {fact.key!r}"
            if "number" in match["name"] and fact.kind is Kind.TEXT and not label & _IMPLIED:
                yield f"calls {fact.key!r} a number"


def _altered(text: str, facts: Sequence[Fact], content: Content) -> Iterator[str]:
    said = Counter(stem(word) for word in words_of(text) if word not in FUNCTION_WORDS)
    labels, table = [content_stems(fact.label) for fact in facts], content_stems(content.table)
    for fact, label in zip(facts, labels, strict=True):
        if (label - _IMPLIED - table) & said.keys() and label - _IMPLIED - table - said.keys():
            yield f"says only part of the label of {fact.key!r}"
    for at, fact in enumerate(facts):
        # "was discontinued 1" says nothing.
        event = rf"(was|is) (?!{_MEASURED})[a-z]+ed \{{{at}\}}[.,]|\{{{at}\}} [a-z]+ed\."
        if fact.kind in COUNTS and re.search(event, text):
            yield f"reads the number in {fact.key!r} as an event"
    for written, word in re.findall(r"\b(an?) (?=([a-z]{4,}))", text):
        if written != article(word):
            yield f"has the wrong article before {word!r}"
    for root, count in said.items():
        if count > max(1, sum(root in stems for stems in (*labels, table))):
            yield "repeats a word"
