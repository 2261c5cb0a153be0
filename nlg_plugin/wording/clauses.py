"""Refuses a wording whose clauses do not add up to a sentence."""

import re

_FINITE = r"\b(?:is|are|was|were|has|have|had|does|did|can)\b"
_RELATIVE = r"\b(?:whose|who|that|which|where)\b"
_FAULTS = {
    "strings its clauses together": re.compile(
        rf"and {_RELATIVE} .* and {_RELATIVE}|, whose [^,]*, [^,]* and whose"
        r"|whose [a-z ]+ is \{\d\} (?:in|with) "
    ),
    "has a verb too many": re.compile(r"\b(?:is|are|was) (?:in |of )?(?:is|are|was)\b"),
    "takes a value for a label": re.compile(r"\bthe \{\d\} of "),
}


def broken_clause(text: str) -> str | None:
    """`text` is in lower case, with {0}, {1} and so on for its values."""
    relatives = re.findall(r"\bwhose\b", text)
    if relatives and re.match(r"the [a-z ]+ (of|for) ", text):
        if len(re.findall(_FINITE, text)) <= len(relatives):
            return "has no main verb"
    return next((fault for fault, pattern in _FAULTS.items() if pattern.search(text)), None)
