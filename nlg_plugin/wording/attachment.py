"""Refuses a keyword sentence that puts a column's label on the wrong value."""

import re
from collections.abc import Iterator, Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, words_of
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame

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
_OPPOSITES = {"to": {"origin", "from", "sender"}, "from": {"destination", "to", "recipient"}}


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
