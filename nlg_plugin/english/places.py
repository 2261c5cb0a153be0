"""The other names of states and countries: "Texas" for TX, and "Italian" for Italy.

places.tsv has a line for each: its kind, the codes that only cells use, and the names that people
type too.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from nlg_plugin.english.terms import keys_of

_MOST_PLACES = 400
_MOSTLY, _ENOUGH = 0.6, 3  # of a column's values. "NY" alone says little

Names = Mapping[str, Sequence[str]]


def other_names(values: Collection[str]) -> Names:
    """By value, if most are places of one kind. The others say what kind "CA" is."""
    if not _ENOUGH <= len(values) <= _MOST_PLACES:
        return {}
    keyed = {value: keys_of(value) for value in values}
    found = max(
        (
            {value: names[keys] for value, keys in keyed.items() if keys in names}
            for names in _read()
        ),
        key=len,
    )
    return found if len(found) >= _MOSTLY * len(values) else {}


@cache
def _read() -> list[dict[tuple[str, ...], list[str]]]:
    kinds: dict[str, dict[tuple[str, ...], list[str]]] = {}
    for line in (Path(__file__).parent / "places.tsv").read_text(encoding="utf-8").splitlines():
        kind, codes, names = line.split("\t")
        spellings = filter(None, f"{codes}|{names}".split("|"))
        kinds.setdefault(kind, {}).update(dict.fromkeys(map(keys_of, spellings), names.split("|")))
    return list(kinds.values())
