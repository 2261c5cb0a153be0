"""Teaches the Rasa bot beside the rules what a rule needs: names, examples and Rasa's own rule.

Examples and Rasa's rules go in a training file of their own, so the bot's other data is only read.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.errors import NlgError
from nlg_plugin.rasa.domain import read_domain
from nlg_plugin.rasa.project_files import documents_in
from nlg_plugin.rasa.scaffold.declaring import Names, declare, undeclared
from nlg_plugin.rasa.scaffold.project import as_examples, rasa_rule
from nlg_plugin.rasa.usage import Usage, read_usage
from nlg_plugin.rasa.validation import RASAS_OWN_INTENTS
from nlg_plugin.rules.yaml_file import block, inline
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import Change, unshared

_FEWEST_EXAMPLES = 2  # Rasa's own limit
_NAME = re.compile(r"[\w.-]+")


class Trigger(NamedTuple):
    """When a rule applies, and the entities that it takes."""

    intents: Sequence[str]
    response: str
    entities: Sequence[str] = ()


class Lesson(NamedTuple):
    """The changes to Rasa's files, for `Bench.save`."""

    domain: Change | None = None
    training: Change | None = None


def training(bench: Bench) -> Json:
    """What the page says beside a rule's examples."""
    own = _own_data(bench)
    return {
        "canTeach": not bench.project.is_demo and not own.flows,
        "heard": sorted(own.intents | RASAS_OWN_INTENTS),
        "file": bench.project.training.relative_to(bench.project.rules.parent).as_posix(),
    }


def examples_of(bench: Bench, intent: str | None) -> list[str]:
    item = _find(bench.training_file.node.value, "nlu", "intent", intent)
    lines = str(item.get("examples") or "").splitlines() if item else ()
    return [line.strip().removeprefix("- ") for line in lines if line.strip()]


def unheard(bench: Bench) -> list[str]:
    """The rules' intents that the training data has no examples of, if the bot has any here."""
    own = _own_data(bench)
    if bench.project.is_demo or own.flows or not own.intents:
        return []
    intents = dict.fromkeys(intent for rule in bench.rules.rules for intent in rule.intents)
    known = own.intents | RASAS_OWN_INTENTS
    return [intent for intent in intents if intent not in known and not examples_of(bench, intent)]


def lesson(
    bench: Bench,
    others: Sequence[Trigger],
    old: Trigger | None,
    new: Trigger | None,
    typed: Sequence[str] = (),
) -> Lesson:
    """For a rule that changes from `old` to `new`. The `typed` examples are its first intent's."""
    first, examples = next(iter(new.intents), None) if new else None, _cleaned(typed)
    if bench.project.is_demo or (old == new and examples == examples_of(bench, first)):
        return Lesson()
    if (own := _own_data(bench)).flows:
        return Lesson()
    lacking = Names()
    if new and bench.project.domain:
        wanted = Names(new.intents, new.entities, [new.response])
        lacking = undeclared(wanted, read_domain(bench.project.domain))
    if new:
        _check_names(new, lacking, examples)
        _check_examples(first, examples, [i for i in lacking.intents if i not in own.intents])
    if new and (not old or (old.intents, old.response) != (new.intents, new.response)):
        _check_asked_for(new, own)

    def teach(file: CommentedMap) -> None:
        touched = (intent for one in (old, new) if one for intent in one.intents)
        for intent in dict.fromkeys(touched):
            taking = (one for one in (*others, new) if one and intent in one.intents)
            responses = list(dict.fromkeys(one.response for one in taking))
            if intent == first or not responses:
                listed = {"intent": intent, "examples": as_examples(examples)}
                _set(file, "nlu", "intent", intent, listed if examples and responses else None)
            is_heard = intent in own.intents or _find(file, "nlu", "intent", intent)
            rule = rasa_rule(intent, responses)
            rule["steps"] = [inline(step) for step in rule["steps"]]
            is_ours = responses and is_heard and intent not in own.actions_after
            _set(file, "rules", "rule", intent, rule if is_ours else None)

    return Lesson((lambda file: declare(file, lacking)) if any(lacking) else None, teach)


def _own_data(bench: Bench) -> Usage:
    ours = bench.project.training
    documents = documents_in(ours.parent) if ours.parent.is_dir() else ()
    return read_usage([one for one in documents if one.file != ours], set())


def _cleaned(typed: Sequence[str]) -> list[str]:
    lines = (" ".join(line.split()).removeprefix("- ") for line in typed)
    return list(dict.fromkeys(filter(None, lines)))


def _check_names(rule: Trigger, lacking: Names, examples: Sequence[str]) -> None:
    intents, responses = (rule.intents[:1], [rule.response]) if examples else ((), ())
    for name in (*lacking.intents, *intents, *lacking.responses, *responses):
        if not _NAME.fullmatch(name):
            raise NlgError(f"{name!r} is no name for Rasa; use letters, digits and underscores")
    for name in (*lacking.responses, *responses):
        if not name.startswith("utter_"):
            raise NlgError(f"Rasa's responses start with utter_; name it utter_{name}")


def _check_examples(first: str | None, examples: Sequence[str], unknown: Sequence[str]) -> None:
    if examples and not first:
        raise NlgError("the example messages need an intent; name one, such as ask_price")
    for example in examples:
        if not example.isprintable() or {*"{}"} & {*example}:
            raise NlgError(f"Rasa cannot learn from {example[:60]!r}; write it in plain words")
    for intent in unknown:
        if intent != first:
            raise NlgError(f"the bot does not know {intent}; give that a rule of its own first")
        if len(examples) < _FEWEST_EXAMPLES:
            raise NlgError(f"the bot does not know {intent}; type two or more example messages")


def _check_asked_for(rule: Trigger, own: Usage) -> None:
    """A second rule of Rasa's would contradict the bot's own. An action may utter anything."""
    for intent in rule.intents:
        actions = own.actions_after.get(intent, set())
        if actions and rule.response not in actions:
            if all(action.startswith("utter_") for action in actions):
                raise NlgError(
                    f"the bot answers {intent} with {min(actions)}; "
                    "use that response, or name a new intent"
                )


def _find(file: Any, section: str, key: str, name: str | None) -> CommentedMap | None:
    items = file.get(section) if isinstance(file, dict) else None
    mappings = (i for i in items if isinstance(i, CommentedMap)) if isinstance(items, list) else ()
    return next((item for item in mappings if name and str(item.get(key)) == name), None)


def _set(file: CommentedMap, section: str, key: str, name: str, fields: Json | None) -> None:
    """Adds, changes or, without `fields`, removes the item whose `key` is `name`."""
    item = _find(file, section, key, name)
    if item and fields:
        unshared(item).update({k: value for k, value in fields.items() if item.get(k) != value})
    elif item:
        file[section].remove(item)
        if not file[section]:
            file[section] = inline([])
    elif fields:
        if not isinstance(file, dict) or not isinstance(file.get(section, []), list):
            raise NlgError(f"the training file's `{section}` is not a list; write `{section}: []`")
        block(file, section).append(CommentedMap(fields))
