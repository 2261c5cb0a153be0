"""A recipe for a planner or a generator that learns from pairs of facts and text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import INPUTS, TRIPLES, Manifest
from nlg_plugin.profile.triples import is_graph
from nlg_plugin.rules.yaml_file import Node
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.training.datasets.formats import read_entries
from nlg_plugin.training.schedule import Schedule, beside

CORPORA = ("pairs", "webnlg", "totto")
SHARED_KEYS = (*CORPORA, "base", "plans", "hold_out", "lora_rank")
OWN_KEYS = {"planner": ("crf", "pair_scores"), "generator": ("input", "reinforce")}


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


def pair_recipe(keys: dict[str, Node], fields: dict[str, Any]) -> PairRecipe:
    """`fields` holds what every recipe has."""
    corpus, *others = (key for key in CORPORA if key in keys)
    if others:
        raise keys[others[0]].error(f"a recipe has one corpus; remove this or `{corpus}`")
    if "plans" in keys:
        if corpus != "webnlg":
            raise keys["plans"].error("`plans` is the enriched WebNLG; remove it")
        fields["plans"] = beside(keys["plans"])
    if "hold_out" in keys:
        fields["hold_out"] = tuple(node.text() for node in keys["hold_out"].one_or_more())
    for key in keys.keys() & {"crf", "pair_scores"}:
        fields[key] = keys[key].flag()
    if "input" in keys:
        fields["input"] = keys["input"].choice(INPUTS, "input")
    if "reinforce" in keys:
        if fields.get("input", "markers") == "markers":
            raise keys["reinforce"].error("markers always keep the plan; set another `input`")
        fields["reinforce"] = _reinforce(keys["reinforce"])
    return PairRecipe(base=keys["base"].text(), format=corpus, data=beside(keys[corpus]), **fields)


def _reinforce(node: Node) -> Reinforce:
    keys = node.mapping(("after", "samples", "weight"), required=("after",))
    return Reinforce(
        keys["after"].integer(0, 10**9),
        keys["samples"].integer(2, 64) if "samples" in keys else Reinforce.samples,
        keys["weight"].fraction() if "weight" in keys else Reinforce.weight,
    )
