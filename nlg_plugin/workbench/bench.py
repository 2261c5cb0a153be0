"""The open project: its database, its files as they now are, and the changes that can be undone."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.kb.views import HasColumns
from nlg_plugin.rules.reader import rules_in
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.rules.specs import RulesFile
from nlg_plugin.rules.yaml_file import parse_yaml
from nlg_plugin.wording import signoff
from nlg_plugin.wording.approved import approved_in
from nlg_plugin.workbench import saved_tests
from nlg_plugin.workbench.documents import Change, ChangedOutside, Document
from nlg_plugin.workbench.drafts import Drafted, Drafts
from nlg_plugin.workbench.lines import Lines
from nlg_plugin.workbench.project import Project
from nlg_plugin.workbench.services import Services
from nlg_plugin.workbench.specs import TestsFile
from nlg_plugin.workbench.survey import Survey

_NEW_RULES = f"version: {RulesFile.VERSION}\ntables: {{}}\nrules: []\n"
_NEW_TRAINING = """\
# Rasa's training data for the intents that were added in the workbench.
version: "3.1"
nlu: []
rules: []
"""
_MOST_UNDONE = 100


class Saved(NamedTuple):
    """A change, with each file's bytes before and after it."""

    title: str
    files: dict[Document, tuple[bytes, bytes]]


class Bench:
    """Use it within `current`, which lets in one request at a time."""

    def __init__(self, project: Project, *, use_models: bool) -> None:
        self.use_models, self._lock = use_models, threading.RLock()
        self.progress: dict[str, object] = {}  # of a file that is loading
        self.open(project)

    def open(self, project: Project) -> None:
        self.project, self._kb = (
            project,
            KnowledgeBase(project.db) if project.has_database else None,
        )
        self.rules_file = Document(project.rules, _NEW_RULES, "--rules")
        self.wording_file = Document(project.wording, signoff.NEW_FILE, "--wording")
        self.tests_file = Document(project.tests, saved_tests.NEW_FILE, "--rules")
        self.domain_file = Document(project.domain_path, "{}\n", "--rules")
        self.training_file = Document(project.training, _NEW_TRAINING, "--rules", makes_folder=True)
        self.services = Services(project, use_models=self.use_models)
        self.drafts = Drafts(use_models=self.use_models)
        self.history: list[Saved] = []
        self._read: tuple[bytes, RuleSet] | None = None
        self._surveys: dict[str, Survey] = {}
        self._lines: dict[object, Lines] = {}

    @contextmanager
    def current(self, revision: str | None = None) -> Iterator[None]:
        """Reads the files again. With the `revision` that a page showed, they must not differ."""
        with self._lock:
            for document in self._documents:
                document.refresh()
            if revision not in (None, self.revision):
                raise ChangedOutside
            yield

    @property
    def revision(self) -> str:
        seen = [(document.path, document.data) for document in self._documents]
        return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]

    @property
    def kb(self) -> KnowledgeBase:
        if self._kb is None:
            self._kb = KnowledgeBase(self.project.db)
        return self._kb

    @property
    def rules(self) -> RuleSet:
        data = self.rules_file.data
        if self._read is None or self._read[0] != data:
            self._read = data, self.rules_from(data)
        return self._read[1]

    def rules_from(self, data: bytes, loading: Mapping[str, HasColumns] | None = None) -> RuleSet:
        """`loading` are tables that are about to replace those of their names."""
        document = parse_yaml(data, self.project.rules)
        if not self.project.has_database:
            return rules_in(document, {}, ())
        with self.kb.snapshot() as kb:
            tables = kb.tables()
            known = {**tables, **loading} if loading else tables
            return rules_in(document, known, tables.foreign_keys())

    def survey(self, table: str) -> Survey:
        rules, known = self.rules, self._surveys.get(table)
        if known is None or known.rules is not rules:
            self._surveys[table] = self.kb.read(lambda kb: Survey(kb, rules, table))
        return self._surveys[table]

    def lines(self, survey: Survey, drafted: Drafted) -> Lines:
        key = id(survey), id(drafted), self.wording_file.data  # the lines keep those two alive
        if key not in self._lines:
            self._lines = {key: Lines(survey, drafted, self.wording_file.node)}
        return self._lines[key]

    def forget_tables(self) -> None:
        self._read = None

    def save(
        self,
        title: str,
        *,
        rules: Change | None = None,
        wording: Change | None = None,
        tests: Change | None = None,
        domain: Change | None = None,
        training: Change | None = None,
        check: Callable[[RuleSet], object] | None = None,
    ) -> None:
        """Writes nothing unless every file would be valid, and its rules pass `check`."""
        new, rule_set = dict[Document, bytes](), self.rules
        if rules:
            new[self.rules_file], _ = self.rules_file.edited(rules)
            rule_set = self.rules_from(new[self.rules_file])
        if check:
            check(rule_set)
        if wording:
            new[self.wording_file], node = self.wording_file.edited(wording)
            approved_in(node)
        if tests:
            new[self.tests_file], node = self.tests_file.edited(tests)
            node.read(TestsFile)
        for document, change in ((self.domain_file, domain), (self.training_file, training)):
            if change:
                new[document], _ = document.edited(change)
        if files := {one: (one.data, data) for one, data in new.items() if data != one.data}:
            self._write({document: data for document, (_, data) in files.items()})
            self.history = [*self.history[1 - _MOST_UNDONE :], Saved(title, files)]
            self._read = self.rules_file.data, rule_set

    def undo(self) -> None:
        if not self.history:
            raise NlgError("there is nothing to undo")
        files = self.history[-1].files
        for document, (_, after) in files.items():
            if document.data != after:
                self.history.clear()
                raise NlgError(f"{document.path} was edited elsewhere since; undo it there")
        self._write({document: before for document, (before, _) in files.items()})
        self.history.pop()

    @property
    def _documents(self) -> tuple[Document, ...]:
        own = self.rules_file, self.wording_file, self.tests_file
        return *own, self.domain_file, self.training_file

    def _write(self, files: Mapping[Document, bytes]) -> None:
        """If a later file fails, the earlier ones are put back."""
        written: dict[Document, bytes] = {}
        try:
            for document, data in files.items():
                before = document.data
                document.save(data)
                written[document] = before
        except NlgError:
            for document, before in written.items():
                document.save(before)
            raise
