"""Questions with their right replies, which `check` replays."""

from pathlib import Path

from nlg_plugin.assembly import Knowledge, build_pipeline
from nlg_plugin.pipeline import Pipeline
from nlg_plugin.rasa.project_files import Paths
from nlg_plugin.workbench.conversation import Conversation
from nlg_plugin.workbench.specs import SavedTest, TestsFile

NEW_FILE = f"""\
# Questions and their right replies. `nlg-plugin check` fails when a reply changes.
version: {TestsFile.VERSION}
tests: []
"""


def tests_beside(rules: Path) -> Path:
    return rules.with_name(f"{rules.stem}.tests.yml")


class Replayer:
    """It loads the models only for a test that needs them."""

    def __init__(self, knowledge: Knowledge, domain: Paths, wording: Path | None) -> None:
        self._knowledge, self._domain, self._wording = knowledge, domain, wording
        self._pipelines: dict[bool, Pipeline] = {}

    def reply(self, test: SavedTest) -> str:
        if test.models not in self._pipelines:
            self._pipelines[test.models] = build_pipeline(
                self._knowledge, domain=self._domain, wording=self._wording, use_models=test.models
            )
        pipeline = self._pipelines[test.models]
        conversation = Conversation(pipeline)
        for step in (*test.after, test):
            turn = conversation.say(step)
            conversation.hear(turn, body := pipeline.respond(turn))
        return str(body.get("text", ""))
