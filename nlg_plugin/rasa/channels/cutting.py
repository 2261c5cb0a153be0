"""Cuts a reply that is too long for its channel."""

import re
from typing import Any

from nlg_plugin.rasa.channels.limits import clipped, length

# Not after an initial or a title, as in "J. Smith" and "St. Louis".
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt|No|Jr|Sr|vs))(?<!\bMrs)[.!?][\"”)]?(?=\s+[^a-z\s])"
)


def cut(text: str, most: int, notice: str) -> str:
    """The whole sentences that fit, and the `notice`. Where not even one does, its first words."""
    if length(text) <= most:
        return text
    notice = clipped(notice, most // 2)
    head = clipped(text, most - length(notice) - 1)
    if ends := [match.end() for match in _SENTENCE_END.finditer(head)]:
        return f"{head[: ends[-1]]} {notice}"
    words = head.rpartition(" ")[0] or re.sub(r"&\w*$", "", head[:-1])
    return f"{words}… {notice}"


def without_unsaid(record: dict[str, Any], whole: str, said: str) -> dict[str, Any]:
    """The `nlg` key without the rows that were cut, so that "the last one" and "more" are right."""
    rows = list(record.get("rows", ()))
    count = len(rows)
    while len(rows) > 1:
        earlier = {cell for row in rows[:-1] for cell in row.values()}
        own = [cell for cell in rows[-1].values() if cell and cell not in earlier and cell in whole]
        if not own or max(own, key=len) in said:
            break
        rows.pop()
    if len(rows) == count:
        return record
    more = record.get("more")
    following = {"more": {**more, "offset": more["offset"] - count + len(rows)}} if more else {}
    return {**record, "rows": rows, **following}
