"""`scripts/setup`, in a copy, with stand-ins for Python, pip and the machine."""

import shutil
import subprocess
from pathlib import Path

import pytest

# Each stand-in fails where FAILS, a regular expression, matches its name and arguments.
STAND_IN = """#!/usr/bin/env bash
call="$(basename "$0") $*"
echo "$call" >>"$LOG"
[[ $call =~ $FAILS ]] && exit 1
case $call in
  "uname -s") echo "${MACHINE% *}" ;;
  "uname -m") echo "${MACHINE#* }" ;;
  *_base_executable*) echo "$0" ;;
  *"-m venv"*)
    rm -rf .venv && mkdir -p .venv/bin && cp "$0" .venv/bin/python
    echo "VIRTUAL_ENV='$PWD/.venv'" >.venv/bin/activate ;;
  *"import spacy"*) [ ! -e .venv/cut-short ] ;;
  *importlib.metadata*) [ -e .venv/torch ] ;;
  *--editable*) touch .venv/torch ;;
esac
"""
NO_GPU = "nvidia-smi"


@pytest.fixture
def setup(root, tmp_path):
    """Runs it, and gives its exit status, what it said and what it called."""
    Path("a clone/scripts").mkdir(parents=True)
    shutil.copy(root / "scripts/setup", "a clone/scripts")
    shutil.copy(root / "pyproject.toml", "a clone")
    tools, log = tmp_path / "tools", tmp_path / "log"
    tools.mkdir()
    for name in ("python3", "python3.12", "uname", "nvidia-smi"):
        (tools / name).write_text(STAND_IN)
        (tools / name).chmod(0o755)
    for name in ("bash", "basename", "dirname", "cmp", "cp", "rm", "mkdir", "touch"):
        (tools / name).symlink_to(shutil.which(name))

    def run(fails=NO_GPU, machine="Linux x86_64", clone="a clone", **variables):
        log.write_text("")
        environment = {"PATH": tools, "LOG": log, "FAILS": fails, "MACHINE": machine, **variables}
        done = subprocess.run(
            [f"{clone}/scripts/setup"], env=environment, capture_output=True, text=True
        )
        assert done.stdout == ""  # which belongs to the command that follows
        return done.returncode, done.stderr, log.read_text()

    return run


def test_it_says_its_steps_and_then_has_nothing_to_do(setup):
    status, said, _ = setup()
    assert (status, len(said.splitlines())) == (0, 3)
    assert setup() == (0, "", "")


@pytest.mark.parametrize(
    "options, fix",
    [
        ({"machine": "Darwin x86_64"}, "macOS on Apple silicon"),
        ({"machine": "MINGW64_NT-10.0 x86_64"}, "WSL 2"),
        ({"fails": "version_info"}, "no Python 3.11 or later"),
        ({"fails": "version_info", "PYTHON": "python3"}, "PYTHON=python3 is not Python 3.11"),
        ({"fails": "-m venv"}, "install python3-venv"),
        ({"TORCH_BUILD": "gpu"}, "auto, cpu or cuda"),
        ({"fails": r"\+cpu", "TORCH_BUILD": "cpu"}, "unset TORCH_BUILD"),
    ],
)
def test_what_stops_it_is_named_with_the_fix(setup, options, fix):
    status, said, calls = setup(**options)
    assert status == 1
    assert fix in said.splitlines()[-1]
    assert "--editable" not in calls


def test_an_old_default_python_is_passed_over(setup):
    status, _, calls = setup(fails="^python3 .*version_info")
    assert status == 0
    assert "python3.12 -m venv" in calls


@pytest.mark.parametrize(
    "options, tries",
    [
        ({}, 1),
        ({"fails": rf"{NO_GPU}|--no-deps torch"}, 2),
        ({"fails": "^$"}, 0),
        ({"fails": "^$", "TORCH_BUILD": "cpu"}, 1),
        ({"TORCH_BUILD": "cuda"}, 0),
        ({"machine": "Darwin arm64"}, 0),
    ],
)
def test_the_cpu_build_is_taken_where_there_is_no_gpu(setup, options, tries):
    status, said, calls = setup(**options)
    assert (status, calls.count("+cpu"), calls.count("--index-url")) == (0, tries, tries // 2)
    assert "PyPI" not in said


def test_without_the_cpu_build_it_goes_on(setup):
    status, said, calls = setup(fails=rf"{NO_GPU}|\+cpu")
    assert status == 0
    assert "Taking PyPI's build" in said
    assert "--editable" in calls


def test_an_install_that_was_stopped_goes_on_in_the_same_environment(setup):
    assert setup(fails="--editable")[0] == 1
    status, _, calls = setup()
    assert (status, "--editable" in calls, "-m venv" in calls) == (0, True, False)


@pytest.mark.parametrize("damage", ["no python", "no activate", "no pip", "cut short", "copied"])
def test_a_broken_environment_is_made_again(setup, damage):
    setup()
    environment, options = Path("a clone/.venv"), {}
    if damage == "no python":
        (environment / "bin/python").unlink()
    elif damage == "no activate":
        (environment / "bin/activate").unlink()
    elif damage == "copied":
        options = {"clone": shutil.copytree("a clone", "copy")}
    else:
        (environment / ".installed").unlink()
        if damage == "no pip":
            options = {"fails": "pip --version"}
        else:
            (environment / "cut-short").touch()
    status, said, calls = setup(**options)
    assert (status, calls.count("-m venv")) == (0, 1)
    assert "Making .venv again" in said
    assert setup(**options) == (0, "", "")


def test_a_missing_spacy_model_is_tried_again_next_time(setup):
    status, said, _ = setup(fails="en_core_web_sm")
    assert (status, said.splitlines()[-1][:19]) == (0, "Could not get spaCy")
    assert "spacy download" in setup(fails="import en_core_web_sm")[2]
