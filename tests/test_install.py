"""The package works outside the checkout, from a wheel and from a git URL."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_answers(root, tmp_path, source):
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", "dist", root], check=True)
        [requirement] = Path("dist").glob("*.whl")
    else:
        requirement = f"git+{root.as_uri()}"
    # The dependencies are this environment's: torch alone is too large to install twice.
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, requirement]
    subprocess.run(pip, check=True)

    command = [site / "bin/nlg-plugin", "ask", "Who played Evelyn in Kids in Love?"]
    environment = {**os.environ, "PYTHONPATH": str(site)}
    reply = json.loads(subprocess.check_output([*command, "--json", "--explain"], env=environment))
    assert reply["text"].startswith("Alma Jodorowsky ")
    assert reply["source"] == "generator"
    assert reply["explanation"][0].startswith(f"rule: {site}")
    page = "nlg_plugin/workbench/page"
    assert len([*(site / page).rglob("*")]) == len([*(root / page).rglob("*")])
