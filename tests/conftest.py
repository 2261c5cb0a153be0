import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from nlg_plugin.assembly import DEMO, load_models
from nlg_plugin.cli import main

pytest_plugins = ["postgres"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """`--device` sets a variable, which must not outlive its test."""
    monkeypatch.setenv("NLG_PLUGIN_DEVICE", "auto")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def public_data():
    if not (folder := os.environ.get("NLG_PLUGIN_DATA")):
        pytest.skip("set NLG_PLUGIN_DATA to the folder of public data")
    return Path(folder)


@pytest.fixture
def drafter():
    """The shipped models."""
    return load_models(None)


@pytest.fixture
def cli():
    """Runs a command. With `fails`, it must give one line of error, which is returned."""

    def run(*arguments, fails=False, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == int(fails), result.output
        if fails:
            assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture
def write():
    def write(name, content):
        path = Path(name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cast(cli):
    """The film table, in the working folder's database."""
    cli("kb", "load", DEMO / "cast.csv")
