"""Imports point one way, and the docs cover the whole interface."""

import ast
import subprocess
import sys

import click

import nlg_plugin
from nlg_plugin.cli import main

# A module may import from its own layer and from those before it.
LAYERS = [
    "errors logs user_text facts english shorthand headers values frame hints reply history turn "
    "yaml_file placeholders accents delexicalize graphs supplied text_plan",
    "keywords",
    "kb models",
    "rules domain",
    "wording samples reading answering",
    "responder realization signoff validation scaffold",
    "serving assembly training",
    "api",
    "cli __init__ __main__",
]


def test_imports_point_one_way(root):
    rank = {name: at for at, layer in enumerate(LAYERS) for name in layer.split()}
    package = root / "nlg_plugin"
    for file in package.rglob("*.py"):
        own = file.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = [node.module] if isinstance(node, ast.ImportFrom) else []
                for alias in node.names:
                    top, *rest = ".".join([*prefix, alias.name]).split(".")
                    assert not top.startswith("rasa"), file
                    if top == "nlg_plugin":
                        assert rank[rest[0]] <= rank[own], (file, rest)
                        needs_torch = rest[0] == "models" and rest[1] not in ("folder", "device")
                        assert not needs_torch or rank[own] not in (3, 4, 5), (file, rest)


def test_serving_without_models_imports_no_torch():
    code = (
        "import sys, nlg_plugin, nlg_plugin.cli, nlg_plugin.serving.process;"
        "nlg_plugin.ask('Who played Neo?', use_models=False); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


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
