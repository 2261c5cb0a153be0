"""A training recipe: one YAML file that fixes a run. docs/training.md lists its keys."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.models.folder import Manifest
from nlg_plugin.training.schedule import Schedule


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
    tables: Path | None = None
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
    voice: tuple[Path, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ReplyRecipe(Schedule):
    """For the reply model."""

    base: str
    text: tuple[Path, ...]
    lora_rank: int = 16

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, self.lora_rank, training=self.settings())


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
class ReaderRecipe(Schedule):
    """For the reader."""

    base: str
    marked: tuple[Path, ...]
    questions: tuple[Path, ...] = ()
    phrases: Path | None = None
    public: tuple[tuple[str, int], ...] = ()
    lora_rank: int = 16
    threshold: float | None = None

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, self.lora_rank, self.threshold, self.settings())


@dataclass(frozen=True, kw_only=True)
class PhraseRecipe(Schedule):
    """For the phrase drafter."""

    base: str
    tables: Path
    labelled: Path | None = None  # for the selector, which is fitted afterwards
    lora_rank: int = 16
    threshold: float | None = None

    def manifest(self) -> Manifest:
        return Manifest(self.model, self.base, self.lora_rank, self.threshold, self.settings())

    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in super().settings().items() if key != "labelled"}
