"""The keys of a file of saved tests. docs/workbench.md describes it."""

from typing import Any

from nlg_plugin.rules.fields import ByName, Flag, Spec, Text


class Step(Spec):
    """A message, with what Rasa would make of it. An entity in a role is named `city:from`.

    `slots` are those that the developer's code has set by then.
    """

    user: Text
    response: Text
    intent: Text | None = None
    flow: Text | None = None
    entities: ByName[Text] = {}
    slots: ByName[Text] = {}


class SavedTest(Step):
    """`after` are the messages before it. It is replayed with the `models`, or without."""

    reply: Text
    after: list[Step] = []
    models: Flag = False


class TestsFile(Spec):
    VERSION = 1

    version: Any
    tests: list[SavedTest] = []
