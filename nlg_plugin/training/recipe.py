"""A training recipe: one YAML file that fixes a run. docs/training.md lists its keys."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.models.folder import Manifest
from nlg_plugin.rules.yaml_file import Node, read_yaml
from nlg_plugin.training.pair_recipe import CORPORA, OWN_KEYS, SHARED_KEYS, pair_recipe
from nlg_plugin.training.schedule import Schedule, beside

PUBLIC_SETS = ("rel2text", "fetaqa", "e2e_cleaned", "viggo")

_REQUIRED = ("version", "model", "steps")
_OPTIONAL = ("batch_size", "learning_rate", "seed", "save_every", "constant_rate", "dropout")
_FRAME_KEYS = (
    ("base", "frames"),
    ("answers", "public", "labelled", "lora_rank", "threshold", "finish"),
)
# Each model's required and optional keys.
_KEYS = {
    "keywords": (("text",), ("sentences",)),
    "focus": (("base", "questions"), ("wikisql", "threshold")),
    "phrases": (("base", "tables"), ("lora_rank",)),
}
_COUNTS = {"steps", "batch_size", "save_every", "seed", "lora_rank", "sentences", "wikisql"}


@dataclass(frozen=True)
class Finish:
    """The steps after `after` also learn from `frames`, whose style the model should end on."""

    after: int
    frames: Path


@dataclass(frozen=True, kw_only=True)
class Recipe(Schedule):
    """For the planner, the generator or the judge."""

    base: str
    frames: Path
    answers: Path | None = None
    public: tuple[tuple[str, int], ...] = ()
    labelled: Path | None = None
    lora_rank: int = 16
    threshold: float | None = None
    finish: Finish | None = None

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, self.lora_rank, self.threshold, self.settings())


@dataclass(frozen=True, kw_only=True)
class TextRecipe(Schedule):
    """For the keyword model."""

    text: tuple[Path, ...]
    sentences: int | None = None


@dataclass(frozen=True, kw_only=True)
class QuestionRecipe(Schedule):
    """For the focus model."""

    base: str
    questions: tuple[Path, ...]
    wikisql: int = 0
    threshold: float | None = None

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, 0, self.threshold, self.settings())


@dataclass(frozen=True, kw_only=True)
class PhraseRecipe(Schedule):
    """For the phrase drafter."""

    base: str
    tables: Path
    lora_rank: int = 16

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, self.lora_rank, training=self.settings())


def read_recipe(path: Path, model: str) -> Schedule:
    document = read_yaml(path)
    keys = document.mapping(required=_REQUIRED)
    keys["version"].require_version(1)
    if (named := keys["model"].text()) != model:
        raise keys["model"].error(f"this recipe is for the {named}; run `train {named}`")
    has_pairs = model in OWN_KEYS and any(corpus in keys for corpus in CORPORA)
    required: tuple[str, ...]
    optional: tuple[str, ...]
    if has_pairs:
        required, optional = ("base",), (*SHARED_KEYS, *OWN_KEYS[model])
    else:
        required, optional = _KEYS.get(model, _FRAME_KEYS)
    document.mapping((*_REQUIRED, *_OPTIONAL, *required, *optional), required)

    fields: dict[str, Any] = {"model": model}
    for key in keys.keys() & _COUNTS:
        fields[key] = keys[key].integer(0 if key in ("seed", "lora_rank") else 1, 10**9)
    for key in keys.keys() & {"learning_rate", "threshold"}:
        fields[key] = keys[key].fraction()
    for key in keys.keys() & {"constant_rate", "dropout"}:
        fields[key] = keys[key].flag()
    if has_pairs:
        return pair_recipe(keys, fields)
    for key in keys.keys() & {"frames", "answers", "labelled", "tables"}:
        fields[key] = beside(keys[key])
    for key in keys.keys() & {"text", "questions"}:
        fields[key] = tuple(map(beside, keys[key].one_or_more()))
    if model == "keywords":
        return TextRecipe(**fields)
    if model == "phrases":
        return PhraseRecipe(base=keys["base"].text(), **fields)
    if model == "focus":
        return QuestionRecipe(base=keys["base"].text(), **fields)
    public = keys["public"].mapping(PUBLIC_SETS) if "public" in keys else {}
    return Recipe(
        base=keys["base"].text(),
        public=tuple((name, node.integer(1, 10**9)) for name, node in public.items()),
        finish=_finish(keys["finish"]) if "finish" in keys else None,
        **fields,
    )


def _finish(node: Node) -> Finish:
    keys = node.mapping(("after", "frames"), required=("after", "frames"))
    return Finish(keys["after"].integer(0, 10**9), beside(keys["frames"]))
