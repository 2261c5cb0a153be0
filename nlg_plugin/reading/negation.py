"""Reads which values a question rules out: "not in Oslo", "except Rome", "without wifi"."""

import re
from collections.abc import Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem
from nlg_plugin.reading.mentions import Span

_EXCEPTING = r"except|excluding|besides|other than|apart from|but not|anything but|anywhere but"
NEGATOR = re.compile(
    rf"\b(?:(?P<excepting>{_EXCEPTING})|not|never|without|outside|neither|non|no(?= [^\W\d]| \0)"
    r"|\w+n['’]t|(?:is|are|was|were|do|does|did|has|have)nt)\b",
    re.IGNORECASE,
)
# What may stand between a negation and its value, besides a participle and the column's label.
_LINKING = FUNCTION_WORDS | frozenset(
    "any either want like serve offer come live work made".split()
)
_MOST_LINKING = 7
_ALSO = re.compile(r"\s*(?:,|,? ?(?:or|nor|and))\s*(?:(?:in|from|at|by|on|to) )?", re.IGNORECASE)


def denials(text: str, values: list[tuple[Span, str, bool]]) -> dict[Span, Span]:
    """For each value that is ruled out, the word that does it.

    A value comes with its column's label, and whether it names a row. Only "except" and its like
    rule out a name: "I haven't received order 7" is about order 7.
    """
    denied: dict[Span, Span] = {}
    last: Span | None = None
    for span, label, is_name in sorted(values):
        start = last[1] if last else 0
        if last in denied and _ALSO.fullmatch(text[start : span[0]]):
            denied[span] = denied[last]
        elif (word := _negator(text, start, span[0], label)) and (word["excepting"] or not is_name):
            denied[span] = word.span()
        last = span
    return denied


def denied_flag(text: str, label: str, all_flags: Sequence[str]) -> Span | None:
    """The word that turns a yes/no column into a no, where the text names the column."""
    own = content_stems(label)
    for word in (word for word in re.finditer(r"[^\W\d_]+", text) if stem(word[0]) in own):
        is_alternative = re.search(r"(?i)\bn?or (an? |any )?$", text[: word.start()])
        passed = " ".join([*all_flags, "or nor"]) if is_alternative else label
        if negator := _negator(text, 0, word.start(), passed):
            return None if stem(negator[0]) in own else negator.span()
    return None


def _negator(text: str, start: int, end: int, label: str) -> re.Match[str] | None:
    """The last one in `text[start:end]`, if only linking words follow it."""
    *_, negator = None, *NEGATOR.finditer(text, start, end + 1)
    if negator is None or negator.end() > end:
        return None
    opens_a_question = re.fullmatch(r"(?i)\W*(why )?", text[: negator.start()])
    if opens_a_question and negator[0].lower().endswith(("n't", "n’t", "nt")):
        return None  # "Isn't Zen in Oslo?" expects a yes
    between = text[negator.end() : end].lower()
    words, own = re.findall(r"[^\W_]+|[,.;:!?\0]", between), content_stems(label)
    is_linking = (w in _LINKING or w.endswith("ed") or stem(w) in own for w in words)
    return negator if len(words) <= _MOST_LINKING and all(is_linking) else None
