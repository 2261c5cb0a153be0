"""How a table's rows and columns are spoken of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import Phrase


@dataclass(frozen=True)
class Words:
    """`name` has columns in braces. So have `drafted_names`, which a model offers, best first.

    `drafted_for` has the kind of value that each drafted phrase is meant for. A person's phrase is
    not in it, and is used for any value.
    """

    noun: str | None = None
    name: str | None = None
    drafted_names: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    phrases: Mapping[str, Phrase] = field(default_factory=dict)
    drafted_for: Mapping[str, Kind] = field(default_factory=dict)
    subject: str | None = None  # the column that the developer names a row by

    def __hash__(self) -> int:
        return hash((self.noun, self.name, *self.labels.values(), *self.phrases))

    def over(self, other: "Words") -> "Words":
        """These, and the `other` where these are silent."""
        kinds = {c: kind for c, kind in other.drafted_for.items() if c not in self.phrases}
        return Words(
            self.noun or other.noun,
            self.name or other.name,
            self.drafted_names or other.drafted_names,
            {**other.labels, **self.labels},
            {**other.phrases, **self.phrases},
            {**kinds, **self.drafted_for},
            self.subject,
        )

    def among(self, columns: Collection[str]) -> "Words":
        return replace(
            self,
            labels={c: self.labels[c] for c in columns if c in self.labels},
            phrases={c: self.phrases[c] for c in columns if c in self.phrases},
        )


NO_WORDS = Words()
