"""A recipe for a planner or a generator that learns from pairs of facts and text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import TRIPLES, Manifest
from nlg_plugin.profile.triples import is_graph
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.training.datasets.formats import read_entries
from nlg_plugin.training.schedule import Schedule


@dataclass(frozen=True)
class Reinforce:
    """The steps after `after` add `weight` times the structure-aware loss."""

    after: int
    samples: int = 2
    weight: float = 1.0


@dataclass(frozen=True, kw_only=True)
class PairRecipe(Schedule):
    base: str
    format: str
    data: Path
    plans: Path | None = None
    hold_out: tuple[str, ...] = ()
    lora_rank: int = 16
    crf: bool = True
    pair_scores: bool = False
    input: str = "markers"
    reinforce: Reinforce | None = None

    def manifest(self) -> Manifest:
        plans_graphs = self.model == "planner" and is_graph(self.entries[0].content.facts)
        if self.pair_scores and not plans_graphs:
            raise NlgError("`pair_scores` orders triples, and this data has rows; remove it")
        return Manifest(
            self.model,
            self.base,
            self.lora_rank,
            training=self.settings(),
            input=TRIPLES if plans_graphs else None if self.input == "markers" else self.input,
            crf=None if self.crf else False,
            pair_scores=self.pair_scores or None,
        )

    @cached_property
    def entries(self) -> list[Entry]:
        entries = read_entries(self.format, self.data, "train", self.plans)
        categories = {entry.category for entry in entries}
        if not {*self.hold_out} < categories:
            names = ", ".join(sorted(categories - {""})) or "none"
            raise NlgError(f"`hold_out` must name some of the data's categories: {names}")
        return [entry for entry in entries if entry.category not in self.hold_out]
