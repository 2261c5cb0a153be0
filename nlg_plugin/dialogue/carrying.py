"""Carries "it" from a reply about one table to a rule on another that is linked to it."""

from collections.abc import Collection, Iterable

from nlg_plugin.dialogue.history import Spoken
from nlg_plugin.profile.profile import Origin, Profile


def links_record(profile: Profile, keys: Iterable[str]) -> dict[str, list[str]]:
    """For the `nlg` key: the table and column that each linked cell is from."""
    origins = ((key, profile.origins.get(key) or profile.parents.get(key)) for key in keys)
    return {key: [*_source(origin)] for key, origin in origins if origin}


def carried_over(
    spoken: Spoken, profile: Profile, columns: Collection[str], sought: Collection[str]
) -> Spoken | None:
    """The cells that name a row here: in one of the `sought` columns, or else as the subject."""
    ours: dict[tuple[str, str], list[str]] = {}
    for column in (c for c in sought or [profile.subject] if c in columns):
        origins = filter(None, (profile.origins.get(column), profile.parents.get(column)))
        for source in {*map(_source, origins)} or [(profile.name, column)]:
            ours.setdefault(source, []).append(column)
    keys = {}
    for key in {key for row in spoken.rows for key in row}:
        same = ours.get(spoken.links.get(key, (spoken.table or "", key)), [])
        if len(same) == 1:  # an airport could be a flight's origin or its destination
            keys[key] = same[0]
    if not keys or len({*keys.values()}) < len(keys):
        return None
    rows = ({keys[key]: cell for key, cell in row.items() if key in keys} for row in spoken.rows)
    return Spoken(tuple(rows), profile.name)


def _source(origin: Origin) -> tuple[str, str]:
    return origin.home.name, " ".join(origin.name.columns) if origin.name else origin.column
