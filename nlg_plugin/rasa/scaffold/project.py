"""The files of the project."""

from pathlib import Path
from typing import Any

from ruamel.yaml.scalarstring import LiteralScalarString

from nlg_plugin.dialogue.turn import PICKED_COLUMN, PICKED_ROW
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.query.scope import Scope
from nlg_plugin.rasa.scaffold.examples import lookups, questions
from nlg_plugin.rules.yaml_file import yaml_text

FILES = (
    "nlg_rules.yml", "domain.yml", "config.yml", "credentials.yml", "endpoints.yml",
    "data/nlu.yml", "data/lookups.yml", "data/rules.yml",
)  # fmt: skip

_SMALL_TALK = {
    "greet": ["hello", "hi", "hey", "hi there", "hello there", "good morning", "good evening"],
    "thank": ["thanks", "thank you", "thanks a lot", "many thanks", "cheers", "great, thanks"],
    "goodbye": ["bye", "goodbye", "bye bye", "see you", "see you later", "good night"],
}
_PIPELINE = [
    {"name": "WhitespaceTokenizer"},
    {"name": "RegexEntityExtractor", "use_regexes": False},
    {"name": "CountVectorsFeaturizer"},
    {"name": "LogisticRegressionClassifier", "max_iter": 500, "solver": "liblinear"},
    # A doubtful message goes to the table too, which asks back when it cannot read it.
    {"name": "FallbackClassifier", "threshold": 0.45},
]


def refuse_overwriting(folder: Path) -> None:
    if existing := [
        name for name in FILES if (folder / name).exists() or (folder / name).is_symlink()
    ]:
        raise NlgError(
            f"{folder / existing[0]} exists, and nothing is overwritten; pass a new --dir"
        )


def write_project(kb: Snapshot, name: str, folder: Path, port: int) -> list[str]:
    """Returns the columns that it hid, because they look personal or secret."""
    profile = kb.profile(TableHints(name))
    sensitive = (profile.personal - {profile.subject}) | profile.secrets
    hidden = [column for column in profile.columns if column in sensitive]
    shown = tuple(column for column in profile.columns if column not in sensitive)
    if not shown:
        raise NlgError(f"every column of {name!r} looks secret; write its rules yourself")
    documents = _documents(kb.within(profile, Scope(shown)), hidden, port)
    for file, document in zip(FILES, documents, strict=True):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / file).open("x", encoding="utf-8") as output:
            output.write(yaml_text(document))
    return hidden


def _documents(reader: ScopedRows, hidden: list[str], port: int) -> list[dict[str, Any]]:
    """In the order of FILES."""
    name, samples = reader.profile.name, reader.samples(are_private=False)
    entities = lookups(reader, samples)
    intents = {
        **_SMALL_TALK,
        "ask_table": list(dict.fromkeys(questions(reader.scope.columns, samples, entities))),
    }
    topic = samples.hints.shown_name.replace("{", "").replace("}", "")
    responses = {
        "utter_greet": f"Hello! Ask me about {topic}.",
        "utter_thank": "You're welcome.",
        "utter_goodbye": "Goodbye.",
        "utter_default": "Sorry, I didn't get that.",
        "utter_answer": "Sorry, I can't look that up right now.",  # nlg_rules.yml answers this
    }
    steps = {intent: f"utter_{intent}" for intent in _SMALL_TALK}
    steps |= {"ask_table": "utter_answer", "nlu_fallback": "utter_answer"}
    hinted = {
        "subject": samples.subject,
        "columns": {column: {"hidden": True} for column in hidden},
    }
    hints = {name: {key: hint for key, hint in hinted.items() if hint}}
    return [
        {"version": 1, "tables": hints, "rules": [{"response": "utter_answer", "table": name}]},
        {
            "version": "3.1",
            "intents": list(intents),
            "entities": [*(entity for entity, _ in entities.values()), PICKED_ROW, PICKED_COLUMN],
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
            "nlu": [{"intent": i, "examples": _listed(e)} for i, e in intents.items()],
        },
        {
            "version": "3.1",
            "nlu": [{"lookup": e, "examples": _listed(v)} for e, v in entities.values()],
        },
        {
            "version": "3.1",
            "rules": [
                {"rule": i, "steps": [{"intent": i}, {"action": a}]} for i, a in steps.items()
            ],
        },
    ]


def _listed(examples: list[str]) -> Any:
    return LiteralScalarString("".join(f"- {example}\n" for example in examples))
