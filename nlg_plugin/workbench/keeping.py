"""Saves replies as tests, and runs them."""

from ruamel.yaml.comments import CommentedMap

from nlg_plugin.assembly import Knowledge
from nlg_plugin.errors import NlgError
from nlg_plugin.rules.yaml_file import block, inline
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import put, unshared
from nlg_plugin.workbench.saved_tests import Replayer
from nlg_plugin.workbench.specs import SavedTest, Step, TestsFile


def keep(bench: Bench, steps: list[Step], reply: str) -> None:
    """Of the earlier messages, it keeps as few of the last as give the same reply."""
    if not steps or not reply.strip():
        raise NlgError("the reply is empty; write the right one")
    (*earlier, last), replayer = steps, _replayer(bench)
    fields = {**dict(last), "reply": reply.strip(), "models": bench.use_models}
    tests = [
        SavedTest.model_construct(**fields, after=earlier[start:])
        for start in range(len(earlier), -1, -1)
    ]
    said = replayer.reply(tests[-1])
    test = next(test for test in tests if replayer.reply(test) == said)
    written = CommentedMap(user=test.user, reply=test.reply)
    for key, value in test.model_dump(exclude_defaults=True).items():
        written[key] = [inline(step) for step in value] if key == "after" else inline(value)
    asked = [one.model_dump(exclude={"reply"}) for one in _saved(bench)]

    def change(file: CommentedMap) -> None:
        if (question := test.model_dump(exclude={"reply"})) in asked:
            put(_test_at(file, asked.index(question)), "reply", test.reply)
        else:
            block(file, "tests").append(written)

    bench.save("Saved a test", tests=change)


def run_tests(bench: Bench) -> Json:
    """Without models, a test that needs them is not run."""
    with bench.current():
        tests, replayer = _saved(bench), _replayer(bench) if _saved(bench) else None
    results = []
    for test in tests:
        said = replayer.reply(test) if replayer and (bench.use_models or not test.models) else None
        results.append(test.model_dump() | {"said": said})
    return {"tests": results}


def expect(bench: Bench, at: int, reply: str) -> None:
    bench.save("Changed a test", tests=lambda file: put(_test_at(file, at), "reply", reply))


def remove_test(bench: Bench, at: int) -> None:
    def change(file: CommentedMap) -> None:
        _test_at(file, at)
        del file["tests"][at]

    bench.save("Removed a test", tests=change)


def _saved(bench: Bench) -> list[SavedTest]:
    return bench.tests_file.node.read(TestsFile).tests


def _replayer(bench: Bench) -> Replayer:
    project = bench.project
    return Replayer(Knowledge(bench.kb, bench.rules), project.domain, project.saved_wording)


def _test_at(file: CommentedMap, at: int) -> CommentedMap:
    if not 0 <= at < len(file.get("tests", ())):
        raise NlgError("that test is no longer there; reload the page")
    return unshared(file["tests"][at])
