"""A training recipe: one YAML file that fixes a run. docs/training.md lists its keys."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.yaml_file import Node, read_yaml

DATA_VARIABLE = "NLG_PLUGIN_DATA"
PUBLIC_SETS = ("rel2text", "fetaqa", "e2e_cleaned", "viggo")

_REQUIRED = ("version", "model", "base", "frames", "steps")
_OPTIONAL = (
    "public", "labelled", "lora_rank", "batch_size", "learning_rate", "seed", "save_every",
    "threshold", "finish",
)  # fmt: skip


@dataclass(frozen=True)
class Finish:
    """The steps after `after` also learn from `frames`, whose style the model should end on."""

    after: int
    frames: Path


@dataclass(frozen=True)
class Recipe:
    model: str
    base: str
    frames: Path
    steps: int
    public: tuple[tuple[str, int], ...] = ()
    labelled: Path | None = None
    lora_rank: int = 16
    batch_size: int = 16
    learning_rate: float = 1e-3
    seed: int = 0
    save_every: int = 50
    threshold: float | None = None
    finish: Finish | None = None

    def settings(self) -> dict[str, object]:
        """What decides the weights, with no path of the machine that trained them."""
        fields = {k: v for k, v in asdict(self).items() if k not in ("save_every", "threshold")}
        return fields | {
            "frames": self.frames.name,
            "labelled": self.labelled and self.labelled.name,
            "finish": self.finish and (self.finish.after, self.finish.frames.name),
        }


def read_recipe(path: Path, model: str) -> Recipe:
    keys = read_yaml(path).mapping(_REQUIRED + _OPTIONAL, _REQUIRED)
    keys["version"].require_version(1)
    if (named := keys["model"].text()) != model:
        raise keys["model"].error(f"this recipe is for the {named}; run `train {named}`")
    public = keys["public"].mapping(PUBLIC_SETS) if "public" in keys else {}

    def number(key: str, default: int, low: int = 1) -> int:
        return keys[key].integer(low, 10**9) if key in keys else default

    return Recipe(
        model=model,
        base=keys["base"].text(),
        frames=_beside(keys["frames"]),
        steps=number("steps", 0),
        public=tuple((name, node.integer(1, 10**9)) for name, node in public.items()),
        labelled=_beside(keys["labelled"]) if "labelled" in keys else None,
        lora_rank=number("lora_rank", Recipe.lora_rank),
        batch_size=number("batch_size", Recipe.batch_size),
        learning_rate=(
            keys["learning_rate"].fraction() if "learning_rate" in keys else Recipe.learning_rate
        ),
        seed=number("seed", Recipe.seed, low=0),
        save_every=number("save_every", Recipe.save_every),
        threshold=keys["threshold"].fraction() if "threshold" in keys else None,
        finish=_finish(keys["finish"]) if "finish" in keys else None,
    )


def public_data() -> Path:
    """The folder of other people's data sets."""
    folder = os.environ.get(DATA_VARIABLE)
    if not folder or not Path(folder).is_dir():
        raise NlgError(f"this needs the public data; set {DATA_VARIABLE} to its folder")
    return Path(folder)


def _finish(node: Node) -> Finish:
    keys = node.mapping(("after", "frames"), required=("after", "frames"))
    return Finish(keys["after"].integer(0, 10**9), _beside(keys["frames"]))


def _beside(node: Node) -> Path:
    path = node.path.parent / node.text()
    if not path.exists():
        raise node.error(f"{path} does not exist; paths are relative to the recipe")
    return path
