"""Which database and files the workbench works on."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from nlg_plugin.assembly import DEMO, DEMO_TABLE
from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.kb.store import DEFAULT_URL, KnowledgeBase
from nlg_plugin.rasa.scaffold.project import RULES
from nlg_plugin.workbench.saved_tests import tests_beside

LOCAL_DB = Path(DEFAULT_URL.removeprefix("sqlite:///"))


@dataclass(frozen=True)
class Project:
    """No file need exist yet. With `borrows_table`, `db` is a scratch copy of the built-in one."""

    db: str
    rules: Path
    wording: Path
    is_demo: bool = False
    borrows_table: bool = False

    @classmethod
    def of(cls, db: str | None, rules: Path | None, wording: Path | None) -> "Project":
        rules = rules or Path(RULES)
        return cls(db or DEFAULT_URL, rules, wording or rules.with_name("wording.yml"))

    @property
    def tests(self) -> Path:
        return tests_beside(self.rules)

    @property
    def domain(self) -> tuple[Path, ...]:
        return (self.domain_path,) if self.domain_path.exists() else ()

    @property
    def domain_path(self) -> Path:
        return self.rules.with_name("domain.yml")

    @property
    def training(self) -> Path:
        return self.rules.parent / "data" / "nlg_intents.yml"

    @property
    def saved_wording(self) -> Path | None:
        return self.wording if self.wording.exists() else None

    @property
    def has_database(self) -> bool:
        return self.db != DEFAULT_URL or LOCAL_DB.exists()


def chosen(db: str | None, rules: Path | None, wording: Path | None, scratch: Path) -> Project:
    """As the other commands choose. What the demo would write goes to `scratch`."""
    project = Project.of(db, rules, wording)
    if db or (rules and (project.has_database or not rules.exists())):
        return project
    url = f"sqlite:///{scratch / LOCAL_DB}"
    with open_table(DEMO / f"{DEMO_TABLE}.csv") as file:
        KnowledgeBase(url, create=True).load(DEMO_TABLE, file)
    if rules:
        return replace(project, db=url, borrows_table=True)
    shutil.copyfile(DEMO / "rules.yml", scratch / RULES)
    shutil.copyfile(DEMO / "domain.yml", scratch / "domain.yml")
    return replace(Project.of(url, scratch / RULES, wording), is_demo=True, borrows_table=True)
