"""A training recipe: one YAML file that fixes a run. docs/training.md lists its keys."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import Manifest
from nlg_plugin.yaml_file import Node, read_yaml

DATA_VARIABLE = "NLG_PLUGIN_DATA"
PUBLIC_SETS = ("rel2text", "fetaqa", "e2e_cleaned", "viggo")

_REQUIRED = ("version", "model", "steps")
_OPTIONAL = ("batch_size", "learning_rate", "seed", "save_every")
_FRAME_KEYS = (
    ("base", "frames"),
    ("answers", "public", "labelled", "lora_rank", "threshold", "finish"),
)
# Each model's required and optional keys.
_KEYS = {
    "keywords": (("text",), ("sentences",)),
    "focus": (("base", "questions"), ("wikisql", "threshold")),
}
_COUNTS = {"steps", "batch_size", "save_every", "seed", "lora_rank", "sentences", "wikisql"}


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """What every recipe says. `start` is a model folder whose weights the run begins with."""

    model: str
    steps: int
    batch_size: int = 16
    learning_rate: float = 1e-3
    seed: int = 0
    save_every: int = 50
    start: Path | None = None

    def settings(self) -> dict[str, Any]:
        """What decides the weights, with no path of the machine that trained them."""
        unrecorded = ("save_every", "threshold")
        return {k: _portable(v) for k, v in asdict(self).items() if k not in unrecorded}

    def manifest(self) -> Manifest:
        return Manifest(self.model, "", 0, training=self.settings())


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


def read_recipe(path: Path, model: str) -> Schedule:
    document = read_yaml(path)
    keys = document.mapping(required=_REQUIRED)
    keys["version"].require_version(1)
    if (named := keys["model"].text()) != model:
        raise keys["model"].error(f"this recipe is for the {named}; run `train {named}`")
    required, optional = _KEYS.get(model, _FRAME_KEYS)
    document.mapping((*_REQUIRED, *_OPTIONAL, *required, *optional), required)

    fields: dict[str, Any] = {"model": model}
    for key in keys.keys() & _COUNTS:
        fields[key] = keys[key].integer(0 if key == "seed" else 1, 10**9)
    for key in keys.keys() & {"learning_rate", "threshold"}:
        fields[key] = keys[key].fraction()
    for key in keys.keys() & {"frames", "answers", "labelled"}:
        fields[key] = _beside(keys[key])
    for key in keys.keys() & {"text", "questions"}:
        fields[key] = tuple(map(_beside, keys[key].one_or_more()))
    if model == "keywords":
        return TextRecipe(**fields)
    if model == "focus":
        return QuestionRecipe(base=keys["base"].text(), **fields)
    public = keys["public"].mapping(PUBLIC_SETS) if "public" in keys else {}
    return Recipe(
        base=keys["base"].text(),
        public=tuple((name, node.integer(1, 10**9)) for name, node in public.items()),
        finish=_finish(keys["finish"]) if "finish" in keys else None,
        **fields,
    )


def public_data() -> Path:
    """The folder of other people's data sets."""
    folder = os.environ.get(DATA_VARIABLE)
    if not folder or not Path(folder).is_dir():
        raise NlgError(f"this needs the public data; set {DATA_VARIABLE} to its folder")
    return Path(folder)


def _portable(value: Any) -> Any:
    if isinstance(value, dict | tuple):
        return tuple(map(_portable, value.values() if isinstance(value, dict) else value))
    return value.name if isinstance(value, Path) else value


def _finish(node: Node) -> Finish:
    keys = node.mapping(("after", "frames"), required=("after", "frames"))
    return Finish(keys["after"].integer(0, 10**9), _beside(keys["frames"]))


def _beside(node: Node) -> Path:
    folder, _, rest = node.text().partition("/")
    path = public_data() / rest if folder == f"${DATA_VARIABLE}" else node.path.parent / node.text()
    if not path.exists():
        raise node.error(f"{path} does not exist; paths are relative to the recipe")
    return path
