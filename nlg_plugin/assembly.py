"""Puts a pipeline together from paths and options, for the command line and the Python API."""

import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from nlg_plugin.dialogue.understood import Readers
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.catalog import UnknownTable
from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase
from nlg_plugin.models.focus.model import load_focus_model
from nlg_plugin.models.folder import MANIFEST, SHIPPED, Manifest
from nlg_plugin.models.phrases.model import PhraseModel
from nlg_plugin.models.phrases.selector import Selector
from nlg_plugin.models.reader.beliefs import ReaderModel
from nlg_plugin.pipeline import Pipeline
from nlg_plugin.rasa.domain import Domain, read_domain
from nlg_plugin.rasa.project_files import Paths
from nlg_plugin.rules.reader import read_rules
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.wording.approved import ApprovedWording, read_approved
from nlg_plugin.wording.drafting import Drafter, Generator, Planner
from nlg_plugin.wording.keywords.drafting import KeywordDrafter
from nlg_plugin.wording.phrase_drafting import PhraseDrafter
from nlg_plugin.wording.stock import read_taught
from nlg_plugin.wording.writer import Writer

if TYPE_CHECKING:
    from nlg_plugin.models.judge.model import Judge
    from nlg_plugin.models.keywords.model import KeywordModel

logger = logging.getLogger(__name__)

DEMO = Path(__file__).parent / "demo"
DEMO_TABLE = "cast"
MODEL_KINDS = ("planner", "generator", "judge", "keywords", "replies", "focus", "phrases", "reader")


@dataclass(frozen=True)
class Knowledge:
    kb: KnowledgeBase | None
    rules: RuleSet
    path: Path | None = None  # of the rules


def open_knowledge(db: str | None, rules: Path | None, table: str | None = None) -> Knowledge:
    """Without `db`: the working folder's database if rules or a table are named, else the demo."""
    has_local = Path(DEFAULT_URL.removeprefix("sqlite:///")).exists()
    if db is None and ((rules, table) == (None, None) or not has_local):
        if has_local:
            logger.info("Using the built-in film table. For nlg.db, pass --table or --rules.")
        kb = KnowledgeBase("sqlite://", create=True)
        with open_table(DEMO / f"{DEMO_TABLE}.csv") as file:
            kb.load(DEMO_TABLE, file)
        if table not in (None, DEMO_TABLE):
            raise NlgError(f"unknown table {table!r}; pass --db, or run `nlg-plugin kb load FILE`")
        try:
            return with_rules(kb, rules or DEMO / "rules.yml")
        except NlgError as error:
            if not isinstance(error.__cause__, UnknownTable):
                raise
            raise NlgError(f"{error} (only the built-in table is here: pass --db)") from error
    return with_rules(KnowledgeBase(db or DEFAULT_URL), rules)


def with_rules(kb: KnowledgeBase, rules: Path | None) -> Knowledge:
    with kb.snapshot() as snapshot:
        tables = snapshot.tables()
        read = read_rules(rules, tables, tables.foreign_keys()) if rules else RuleSet()
    return Knowledge(kb, read, rules)


@lru_cache(maxsize=2)
def load_models(folder: Path | None = None) -> Drafter:
    """`folder` is a model, or holds models in folders named for their kind. The rest are ours."""
    folders, planner = model_folders(folder), _planner(model_folders(folder)["planner"])
    # Only a planner that learnt from whole rows can pick what to tell of one.
    describes = Manifest.read(folders["planner"], "planner").training.get("tables")
    return Drafter(
        planner,
        _generator(folder),
        load_phrase_drafter(folder),
        read_taught(folders["generator"], folders["judge"]),
        planner if describes else _planner(SHIPPED / "planner"),
    )


def _planner(path: Path) -> Planner:
    from nlg_plugin.models.planner import model as planner

    return planner.Planner.load(path)


def _generator(folder: Path | None) -> Generator:
    from nlg_plugin.models.generator import model as generator
    from nlg_plugin.models.text_generator import model as text_generator

    path = model_folders(folder)["generator"]
    writes_text = Manifest.read(path, "generator").input
    return text_generator.TextGenerator(path) if writes_text else generator.Generator.load(path)


@lru_cache(maxsize=2)
def load_keyword_model(folder: Path | None) -> "KeywordModel":
    from nlg_plugin.models.keywords.model import KeywordModel

    return KeywordModel.load(model_folders(folder)["keywords"])


@lru_cache(maxsize=2)
def load_phrase_drafter(folder: Path | None) -> PhraseDrafter:
    """Its network is loaded only for a table that it has not seen."""
    path = model_folders(folder)["phrases"]
    return PhraseDrafter(PhraseModel(path), Selector.load(path))


def load_readers(folder: Path | None, *, trained: bool) -> Readers:
    """A developer's own focus model is not passed over for our reader."""
    folders, own = model_folders(folder), _own_models(folder)
    trained = trained and ("reader" in own or "focus" not in own)
    return Readers(
        load_focus_model(folders["focus"]), _reader(folders["reader"]) if trained else None
    )


@lru_cache(maxsize=2)
def _reader(path: Path) -> ReaderModel:
    from nlg_plugin.models.reader.model import Reader

    return Reader.load(path)


def load_writer(folder: Path | None, *, generator: bool, keywords: bool) -> Writer:
    return Writer(
        load_models(folder) if generator else None,
        keywords=load_keyword_drafter(folder) if keywords else None,
    )


@lru_cache(maxsize=2)
def load_keyword_drafter(folder: Path | None) -> KeywordDrafter:
    from nlg_plugin.models.replies.model import ReplyModel

    folders = model_folders(folder)
    replies, likeness = ReplyModel(folders["replies"]), load_focus_model(folders["focus"]).likeness
    return KeywordDrafter(load_keyword_model(folder), replies, likeness, lambda: _judge(folder))


def writer_for(rules: RuleSet, folder: Path | None, *, any_table: bool = False) -> Writer:
    """With the models that the rules need. With `any_table`, a question may need the generator."""
    has_keywords = any(rule.brief for rule in rules.rules)
    has_others = any(not rule.brief for rule in rules.rules)
    return load_writer(folder, generator=any_table or has_others, keywords=has_keywords)


@lru_cache(maxsize=2)
def _judge(folder: Path | None) -> "Judge":
    from nlg_plugin.models.judge.model import Judge

    return Judge.load(model_folders(folder)["judge"])


def forget_models() -> None:
    """After a model folder has been written again."""
    for_keywords = load_keyword_model, load_keyword_drafter, _judge
    for loader in (load_models, load_phrase_drafter, _reader, *for_keywords):
        loader.cache_clear()


def model_folders(folder: Path | None) -> dict[str, Path]:
    return {kind: SHIPPED / kind for kind in MODEL_KINDS} | _own_models(folder)


def _own_models(folder: Path | None) -> dict[str, Path]:
    if folder is None:
        return {}
    if (folder / MANIFEST).exists():
        return {Manifest.read(folder).kind: folder}
    if found := {kind: folder / kind for kind in MODEL_KINDS if (folder / kind).is_dir()}:
        return found
    raise NlgError(f"{folder} holds no model; name a folder that `nlg-plugin train` wrote")


def build_pipeline(
    knowledge: Knowledge,
    *,
    domain: Paths | None = None,
    wording: Path | None = None,
    models: Path | None = None,
    use_models: bool = True,
    any_table: bool = False,
) -> Pipeline:
    """Files are read before the models, so that a mistake in one shows at once."""
    responses = read_domain(domain) if domain else Domain()
    approved = read_approved(wording) if wording else ApprovedWording()
    writer = writer_for(knowledge.rules, models, any_table=any_table) if use_models else Writer()
    reads = use_models and (any_table or knowledge.rules.have_tables)
    writer = replace(writer, approved=approved)
    return Pipeline(
        knowledge.kb, knowledge.rules, responses, writer, load_readers(models, trained=reads)
    )
