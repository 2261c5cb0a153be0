"""Serving needs no torch, and the docs cover the whole interface."""

import os
import subprocess
import sys

import click

import nlg_plugin
from nlg_plugin.cli import main


def test_serving_without_models_imports_no_torch():
    code = (
        "import sys, nlg_plugin, nlg_plugin.cli, nlg_plugin.server.process;"
        "nlg_plugin.ask('Who played Neo?', use_models=False); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_answering_on_the_cpu_imports_none_of_transformers_networks():
    code = (
        "import sys, nlg_plugin; reply = nlg_plugin.ask('Who directed Heat?');"
        "print(reply.source, {'peft', 'transformers.modeling_utils'} & {*sys.modules})"
    )
    on_cpu = os.environ | {"NLG_PLUGIN_DEVICE": "cpu"}
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, env=on_cpu)
    assert printed == "generator set()\n"


def commands(command, path=()):
    if isinstance(command, click.Group):
        for name, child in command.commands.items():
            yield from commands(child, (*path, name))
    else:
        yield " ".join(path), command


def test_every_command_and_option_is_documented(root):
    page = (root / "docs/commands.md").read_text(encoding="utf-8")
    for name, command in commands(main):
        [line] = [line for line in page.splitlines() if line.startswith(f"| `{name}")]
        for option in command.params:
            assert not isinstance(option, click.Option) or option.opts[0] in line, (name, option)


def test_the_public_api_is_documented(root):
    page = (root / "docs/python.md").read_text(encoding="utf-8")
    assert all(f"## `{name}" in page for name in nlg_plugin.__all__)
