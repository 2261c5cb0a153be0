"""Tells how likely a drafted phrase is to be natural, and to be false. It needs no torch."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.folder import SHIPPED, Manifest

SELECTOR = "selector.json"

_DEFAULT_THRESHOLD = 0.05

Features = Mapping[str, float]
Counts = Mapping[str, Mapping[str, int]]


class Odds(NamedTuple):
    natural: float
    false: float


@dataclass(frozen=True)
class Attested:
    """Counts in the training tables. Under "", each has the count of its key itself.

    `beside` has, for a header's root, the roots that its label or phrase added or spelt out.
    `phrases` has the labels and phrases of a whole header, and `by_label` the phrases of a label.
    `by_head` has the patterns of those for labels that end in one word.
    """

    beside: Counts
    phrases: Counts
    by_label: Counts
    by_head: Counts

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(root for key, some in self.beside.items() for root in (key, *some))


@dataclass(frozen=True)
class Selector:
    """Two logistic regressions. `threshold` is the chance of being false that is still served."""

    natural: Features
    false: Features
    attested: Attested
    threshold: float = _DEFAULT_THRESHOLD

    @classmethod
    def load(cls, folder: Path) -> "Selector":
        """A drafter that was trained without labels has the shipped one's."""
        threshold = Manifest.read(folder, "phrases").threshold or _DEFAULT_THRESHOLD
        path = folder / SELECTOR if (folder / SELECTOR).exists() else SHIPPED / "phrases" / SELECTOR
        try:
            fields = json.loads(path.read_bytes())
            return cls(
                fields["natural"], fields["false"], Attested(**fields["attested"]), threshold
            )
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise NlgError(
                f"cannot read {path} ({first_line(error)}); restore the folder or train again"
            ) from error

    def write(self, folder: Path) -> None:
        fields = {key: value for key, value in asdict(self).items() if key != "threshold"}
        text = json.dumps(fields, sort_keys=True, separators=(",", ":"))
        (folder / SELECTOR).write_text(text + "\n", encoding="ascii")

    def odds(self, features: Features) -> Odds:
        false = _chance(self.false, features)
        return Odds((1 - false) * _chance(self.natural, features), false)


def _chance(weights: Features, features: Features) -> float:
    logit = sum(weights.get(name, 0.0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(-30.0, logit)))
