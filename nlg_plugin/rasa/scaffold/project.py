"""The files of the project."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml.scalarstring import LiteralScalarString

from nlg_plugin.dialogue.turn import PICKED_COLUMN, PICKED_ROW
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.privacy import is_of_people
from nlg_plugin.query.scope import Scope
from nlg_plugin.rasa.scaffold import calm, small_talk
from nlg_plugin.rasa.scaffold.declaring import declare, names_in
from nlg_plugin.rasa.scaffold.examples import lookups, questions, to_show
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.rules.yaml_file import yaml_text

RULES, RESPONSE = "nlg_rules.yml", "utter_answer"
FILES = (
    RULES, "domain.yml", "config.yml", "credentials.yml", "endpoints.yml",
    "data/nlu.yml", "data/lookups.yml", "data/rules.yml",
)  # fmt: skip

_PIPELINE = [
    {"name": "WhitespaceTokenizer"},
    {"name": "RegexEntityExtractor", "use_regexes": False},
    {"name": "CountVectorsFeaturizer"},
    {"name": "LogisticRegressionClassifier", "max_iter": 500, "solver": "liblinear"},
    # A doubtful message goes to the table too, which asks back when it cannot read it.
    {"name": "FallbackClassifier", "threshold": 0.45},
]


def refuse_overwriting(folder: Path, *, has_flows: bool) -> None:
    files = calm.FILES if has_flows else FILES
    if existing := [
        name for name in files if (folder / name).exists() or (folder / name).is_symlink()
    ]:
        raise NlgError(
            f"{folder / existing[0]} exists, and nothing is overwritten; pass a new --dir"
        )


def write_project(
    kb: Snapshot, names: Sequence[str], folder: Path, port: int, *, has_flows: bool
) -> list[str]:
    """Returns the columns that it hid, because they look personal or secret."""
    readers = [_offered(kb, TableHints(name)) for name in names]
    documents = dict(zip(FILES, _documents(readers, port), strict=True))
    if has_flows:
        topics = [reader.profile.hints.shown_name for reader in readers]
        labels = (r.profile.hints.column_label(c) for r in readers for c in r.scope.columns)
        documents = calm.files(documents, topics, list(dict.fromkeys(labels)))
    _write(folder, documents)
    return [
        f"{reader.profile.name}.{column}" if len(names) > 1 else column
        for reader in readers
        for column in _hidden(reader)
    ]


def write_around_rules(
    kb: Snapshot, names: Sequence[str], rules: RuleSet, folder: Path, port: int
) -> None:
    """Rasa's own files, for rules that are there already. Nothing that they hide is listed."""
    readers = [_offered(kb, rules.hints.of(name)) for name in names]
    documents = dict(zip(FILES, _documents(readers, port), strict=True))
    declare(documents["domain.yml"], names_in(rules))
    del documents[RULES]
    _write(folder, documents)


def first_hints(kb: Snapshot, hints: TableHints) -> dict[str, Any]:
    """What a table's hints start with: its subject, and the columns to hide."""
    return _hints_of(_offered(kb, hints))


def _write(folder: Path, documents: Mapping[str, Any]) -> None:
    for file, document in documents.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / file).open("x", encoding="utf-8") as output:
            output.write(document if isinstance(document, str) else yaml_text(document))


def tables_of_people(kb: Snapshot) -> list[str]:
    """With those that have secrets, and those whose rows belong to any of these."""
    found = set()
    for name in kb.tables():
        profile = kb.profile(TableHints(name))
        if profile.personal or profile.secrets or is_of_people(name, profile.columns):
            found.add(name)
    links = kb.tables().foreign_keys()
    while heirs := {link.table for link in links if link.parent in found} - found:
        found |= heirs
    return sorted(found)


def _offered(kb: Snapshot, hints: TableHints) -> ScopedRows:
    profile = kb.profile(hints)
    sensitive = (profile.personal - {profile.subject}) | profile.secrets | profile.never_said
    shown = tuple(column for column in profile.columns if column not in sensitive)
    if not shown:
        raise NlgError(f"every column of {hints.name!r} looks secret; write its rules yourself")
    return kb.within(profile, Scope(shown))


def _hidden(reader: ScopedRows) -> list[str]:
    return [column for column in reader.profile.columns if column not in reader.scope.columns]


def _hints_of(reader: ScopedRows) -> dict[str, Any]:
    hinted = {
        "subject": reader.samples(are_private=False).subject,
        "columns": {column: {"hidden": True} for column in _hidden(reader)},
    }
    return {key: hint for key, hint in hinted.items() if hint}


def _documents(readers: Sequence[ScopedRows], port: int) -> list[dict[str, Any]]:
    """In the order of FILES."""
    entities: dict[str, list[str]] = {}
    asked, shown, topics, hints = list[str](), [], [], {}
    for reader in readers:
        samples = reader.samples(are_private=False)
        own = lookups(reader, samples)
        for entity, values in own.values():
            entities[entity] = list(dict.fromkeys([*entities.get(entity, ()), *values]))
        asked += questions(reader.scope.columns, samples, own)
        shown.append(list(to_show(reader.scope.columns, samples)))
        topics.append(samples.hints.shown_name)
        hints[reader.profile.name] = _hints_of(reader)
    intents = {**small_talk.EXAMPLES, "ask_table": list(dict.fromkeys(asked))}
    examples = [one for some in itertools.zip_longest(*shown) for one in some if one]
    responses = small_talk.responses(topics, examples)
    steps = {intent: f"utter_{intent}" for intent in small_talk.EXAMPLES}
    steps |= {"ask_table": RESPONSE, "nlu_fallback": RESPONSE}
    tables = {"tables": list(hints)} if len(hints) > 1 else {"table": next(iter(hints))}
    return [
        {"version": 1, "tables": hints, "rules": [{"response": RESPONSE, **tables}]},
        {
            "version": "3.1",
            "intents": list(intents),
            "entities": [*entities, PICKED_ROW, PICKED_COLUMN],
            "responses": {response: [{"text": text}] for response, text in responses.items()},
        },
        {
            "recipe": "default.v1",
            "assistant_id": "table_bot",
            "language": "en",
            "pipeline": _PIPELINE,
            "policies": [{"name": "RulePolicy"}],
        },
        {"rest": None},
        {"nlg": {"url": f"http://127.0.0.1:{port}/nlg"}},
        {
            "version": "3.1",
            "nlu": [{"intent": i, "examples": as_examples(e)} for i, e in intents.items()],
        },
        {
            "version": "3.1",
            "nlu": [{"lookup": e, "examples": as_examples(v)} for e, v in entities.items()],
        },
        {"version": "3.1", "rules": [rasa_rule(i, [action]) for i, action in steps.items()]},
    ]


def rasa_rule(intent: str, actions: Sequence[str]) -> dict[str, Any]:
    return {"rule": intent, "steps": [{"intent": intent}, *({"action": a} for a in actions)]}


def as_examples(examples: Sequence[str]) -> Any:
    return LiteralScalarString("".join(f"- {example}\n" for example in examples))
