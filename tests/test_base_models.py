"""Base models' revisions, and what their first download prints."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import huggingface_hub.constants
import pytest
import torch
from transformers import AutoConfig, BertConfig, BertForMaskedLM

from nlg_plugin import NlgError
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.folder import SHIPPED, Manifest, weights_digest
from nlg_plugin.server.wording_cache import fingerprint
from nlg_plugin.training import loop
from nlg_plugin.training.recipe import Recipe

BASE, OLD, NEW = "acme/tiny", "a" * 40, "b" * 40


@pytest.fixture
def move_main(monkeypatch, tmp_path):
    """A download folder with two revisions of `BASE`, whose main branch is at the old one."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    stored = tmp_path / "models--acme--tiny"
    for layers, revision in enumerate((OLD, NEW), 1):
        BertConfig(num_hidden_layers=layers).save_pretrained(stored / "snapshots" / revision)
    (stored / "refs").mkdir()
    (stored / "refs/main").write_text(OLD)
    return (stored / "refs/main").write_text


def test_every_shipped_model_names_its_bases_revision():
    manifests = [Manifest.read(path.parent) for path in SHIPPED.glob("*/manifest.json")]
    unnamed = [m.kind for m in manifests if m.base and len(m.revision or "") != 40]
    assert len(manifests) >= 6
    assert unnamed == []


def test_the_named_revision_is_loaded_wherever_main_is(move_main):
    move_main(NEW)
    assert pretrained(AutoConfig, BASE, OLD).num_hidden_layers == 1
    assert pretrained(AutoConfig, BASE).num_hidden_layers == 2
    with pytest.raises(NlgError, match=f"at revision {'c' * 40}"):
        pretrained(AutoConfig, BASE, "c" * 40)


def test_the_cache_keys_follow_the_revision_in_use(move_main):
    folder = Path(shutil.copytree(SHIPPED / "planner", "planner"))

    def keys(revision):
        replace(Manifest.read(folder), base=BASE, revision=revision).write(folder)
        return {weights_digest(folder), fingerprint([folder], "cpu")}

    named, unnamed = keys(OLD), keys(None)
    assert not named & keys(NEW)
    move_main(NEW)
    assert keys(OLD) == named
    assert not keys(None) & unnamed


def test_a_revision_that_is_no_text_is_refused(write):
    fields = {"version": 1, "kind": "judge", "base": BASE, "lora_rank": 1, "revision": 7}
    write("manifest.json", json.dumps(fields))
    with pytest.raises(NlgError, match="give a commit in quotes"):
        Manifest.read(Path())


def test_training_records_the_revision_and_later_runs_keep_it(move_main):
    def train(out, start=None):
        """The revision that the network was built on, and the one recorded."""
        built = []

        def build(manifest):
            built.append(manifest.revision)
            return torch.nn.Linear(1, 1)

        sizes = {"steps": 1, "batch_size": 1, "learning_rate": 0.1}
        recipe = Recipe(model="judge", base=BASE, frames=Path(), start=start, **sizes)
        loop.train(build, iter([[0]]), recipe, Path(out), lambda model, *_: model.weight.sum())
        return *built, Manifest.read(Path(out)).revision

    assert train("first") == (None, OLD)
    move_main(NEW)
    assert train("first") == train("second", start=Path("first")) == (OLD, OLD)
    assert train("third") == (None, NEW)


class Hub(BaseHTTPRequestHandler):
    """Serves the working folder's files, with the advice that the real hub gives."""

    def do_HEAD(self):
        file = Path(self.path.partition(f"/resolve/{OLD}/")[2])
        content = file.read_bytes() if file.is_file() else b""
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", OLD)
        self.send_header("X-HF-Warning", "unauthenticated; Please set a HF_TOKEN.")
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        if not content:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def test_a_download_is_announced_once_and_the_libraries_say_nothing(tmp_path):
    # Its head is not loaded, which transformers would report.
    config = BertConfig(vocab_size=8, hidden_size=12, num_hidden_layers=1, intermediate_size=4)
    BertForMaskedLM(config).save_pretrained(tmp_path)
    code = f"""
from transformers import AutoConfig, AutoModel
from nlg_plugin.models.adapters import pretrained
from nlg_plugin.server.logs import log_to_stderr
log_to_stderr()
for part in (AutoConfig, AutoModel, AutoModel):
    pretrained(part, {BASE!r}, {OLD!r})
"""
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        environment = {name: one for name, one in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": "home", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-c", code]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        hub.shutdown()
    bars = ("config.json:", "model.safetensors:")
    said = [line for line in done.stderr.splitlines() if line and not line.startswith(bars)]
    assert said == [f"Downloading {BASE}. This happens once."]
    assert done.returncode == 0
