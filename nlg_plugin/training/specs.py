"""Reads a recipe file. docs/training.md lists its keys."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from nlg_plugin.models.folder import INPUTS
from nlg_plugin.rules.fields import (
    ByName,
    Flag,
    Fraction,
    OneOrMore,
    Spec,
    Text,
    as_text,
    between,
    fault,
    keys_among,
    one_of,
)
from nlg_plugin.rules.yaml_file import read_yaml
from nlg_plugin.training.pair_recipe import PairRecipe, Reinforce
from nlg_plugin.training.recipe import (
    Finish,
    PhraseRecipe,
    QuestionRecipe,
    ReaderRecipe,
    Recipe,
    ReplyRecipe,
    TextRecipe,
)
from nlg_plugin.training.schedule import DATA_VARIABLE, Schedule, public_data

PUBLIC_SETS = ("rel2text", "fetaqa", "e2e_cleaned", "viggo")
QUESTION_SETS = ("spider", "wikisql", "wikitablequestions")
CORPORA = ("pairs", "webnlg", "totto")


def _beside(value: Any, info: ValidationInfo) -> Path:
    """The context is the recipe's folder."""
    folder, _, rest = as_text(value).partition("/")
    is_public = folder == f"${DATA_VARIABLE}"
    path = public_data() / rest if is_public else Path(str(info.context), as_text(value))
    if not path.exists():
        raise fault(f"{path} does not exist; paths are relative to the recipe")
    return path


Beside = Annotated[Path, BeforeValidator(_beside)]
Count = Annotated[int, between(1)]
CountOrZero = Annotated[int, between(0)]


class _Part(Spec):
    """A key that is left out takes the default of the class that the spec `BUILDS`."""

    BUILDS: ClassVar[Any]

    def build(self) -> Any:
        return self.BUILDS(**self._fields())

    def _fields(self) -> dict[str, Any]:
        return {key: _frozen(getattr(self, key)) for key in self.model_fields_set - {"version"}}


def _frozen(value: Any) -> Any:
    if isinstance(value, _Part):
        return value.build()
    if isinstance(value, dict):
        return tuple(value.items())
    return tuple(value) if isinstance(value, list) else value


class _Schedule(_Part):
    VERSION = 1

    version: Any
    model: Text
    steps: Count
    batch_size: Count | None = None
    learning_rate: Fraction | None = None
    seed: CountOrZero | None = None
    save_every: Count | None = None
    constant_rate: Flag | None = None
    dropout: Flag | None = None


class _OnBase(_Schedule):
    base: Text
    lora_rank: CountOrZero | None = None


class _Finish(_Part):
    BUILDS = Finish

    after: CountOrZero
    frames: Beside


class _Frames(_OnBase):
    BUILDS = Recipe

    frames: Beside
    answers: Beside | None = None
    public: Annotated[ByName[Count], keys_among(PUBLIC_SETS)] = {}
    labelled: Beside | None = None
    tables: Beside | None = None
    threshold: Fraction | None = None
    finish: _Finish | None = None


class _Keywords(_Schedule):
    BUILDS = TextRecipe

    text: OneOrMore[Beside]
    sentences: Count | None = None
    voice: OneOrMore[Beside] = []


class _Replies(_OnBase):
    BUILDS = ReplyRecipe

    text: OneOrMore[Beside]


class _Focus(_Schedule):
    BUILDS = QuestionRecipe

    base: Text
    questions: OneOrMore[Beside]
    wikisql: Count | None = None
    threshold: Fraction | None = None


class _Reader(_OnBase):
    BUILDS = ReaderRecipe

    marked: OneOrMore[Beside]
    questions: OneOrMore[Beside] = []
    phrases: Beside | None = None
    public: Annotated[ByName[Count], keys_among(QUESTION_SETS)] = {}
    threshold: Fraction | None = None


class _Phrases(_OnBase):
    BUILDS = PhraseRecipe

    tables: Beside
    labelled: Beside | None = None
    threshold: Fraction | None = None


class _Pairs(_OnBase):
    BUILDS = PairRecipe

    pairs: Beside | None = None
    webnlg: Beside | None = None
    totto: Beside | None = None
    plans: Beside | None = None
    hold_out: OneOrMore[Text] = []

    @model_validator(mode="after")
    def _check_corpus(self) -> Self:
        corpus, *others = (key for key in CORPORA if getattr(self, key))
        if others:
            raise fault(f"a recipe has one corpus; remove this or `{corpus}`", others[0])
        if self.plans and corpus != "webnlg":
            raise fault("`plans` is the enriched WebNLG; remove it", "plans")
        return self

    def _fields(self) -> dict[str, Any]:
        fields = super()._fields()
        [corpus] = fields.keys() & CORPORA
        data = fields.pop(corpus)
        return {**fields, "format": corpus, "data": data}


class _PairPlanner(_Pairs):
    crf: Flag | None = None
    pair_scores: Flag | None = None


class _Reinforce(_Part):
    BUILDS = Reinforce

    after: CountOrZero
    samples: Annotated[int, between(2, 64)] | None = None
    weight: Fraction | None = None


class _PairGenerator(_Pairs):
    input: Annotated[Text, one_of(INPUTS, "input")] = "markers"
    reinforce: _Reinforce | None = None

    @model_validator(mode="after")
    def _check_reinforce(self) -> Self:
        if self.reinforce and self.input == "markers":
            raise fault("markers always keep the plan; set another `input`", "reinforce")
        return self


_SPECS: dict[str, type[_Schedule]] = {"keywords": _Keywords, "focus": _Focus, "phrases": _Phrases}
_SPECS |= {"reader": _Reader, "replies": _Replies}
_PAIR_SPECS: dict[str, type[_Schedule]] = {"planner": _PairPlanner, "generator": _PairGenerator}


def read_recipe(path: Path, model: str) -> Schedule:
    document = read_yaml(path)
    keys = document.value if isinstance(document.value, dict) else {}
    if (named := keys.get("model") or model) != model:
        raise document.at("model").error(f"this recipe is for the {named}; run `train {named}`")
    has_pairs = model in _PAIR_SPECS and any(corpus in keys for corpus in CORPORA)
    spec = _PAIR_SPECS[model] if has_pairs else _SPECS.get(model, _Frames)
    recipe: Schedule = document.read(spec).build()
    return recipe
