"""Finds a text's content plan by replacing values with their keys (Su et al. 2021, section 3)."""

import re
from collections.abc import Sequence

from nlg_plugin.profile.frame import Frame


def delexicalize(text: str, values: Sequence[str]) -> Frame:
    """Mark each mention of a value, ignoring case.

    Longer values go first, so "York" cannot claim part of "New York". A mention lies on word
    boundaries, and is not part of a longer number. Equal values take the mentions in turn.
    """
    spans: list[tuple[int, int, int]] = []
    holders: dict[str, list[int]] = {}
    for index, value in enumerate(values):
        if value.strip():
            holders.setdefault(value.strip().lower(), []).append(index)
    for indices in sorted(holders.values(), key=lambda ids: -len(values[ids[0]].strip())):
        value = re.escape(values[indices[0]].strip())
        pattern = re.compile(rf"(?<!\w)(?!(?<=\d[.,])\d){value}(?!\w|(?<=\d)[.,]\d)", re.IGNORECASE)
        found = at = 0
        while match := pattern.search(text, at):
            if any(match.start() < end and start < match.end() for start, end, _ in spans):
                at = match.start() + 1
                continue
            spans.append((*match.span(), indices[min(found, len(indices) - 1)]))
            found, at = found + 1, match.end()
    spans.sort()
    starts = [start for start, _, _ in spans] + [len(text)]
    ends = [0] + [end for _, end, _ in spans]
    words = tuple(text[end:start] for end, start in zip(ends, starts, strict=True))
    return Frame(words, tuple(index for _, _, index in spans))
