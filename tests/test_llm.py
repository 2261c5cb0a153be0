"""`profile --llm`, against mock servers and llama.cpp's. All of them are on loopback."""

import json
import os
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from bots import bot_with
from click.testing import CliRunner
from postgres import free_port
from ruamel.yaml import YAML

from nlg_plugin.cli import main
from nlg_plugin.wording import llm_client

KEY = "NLG_PLUGIN_LLM_KEY"
BOOKS = """\
title,auth,length,in_print
Emma,Jane Austen,474,yes
Ulysses,James Joyce,730,no
Dune,Frank Herbert,412,yes
Beloved,Toni Morrison,324,yes
"""
RULES = "rules:\n  - {response: a, table: books, plan: [title, auth, length, in_print]}\n"
GOOD = {
    "title": {"label": "title", "says": "{it} is called {}."},
    "auth": {"label": "writer", "says": "{it} was written by {}."},
    "length": {"label": "extent", "says": "{it} runs to {}."},
    "in_print": {"label": "in print", "says": "{it} is in print.|{it} is not in print."},
}


def completion(content, finish_reason="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice]})


def draft(row="novel", name="{title}", **columns):
    return json.dumps({"row": row, "name": name, "columns": GOOD | columns})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        mock.requests.append(self)
        if mock.status is None:
            self.rfile.read()  # until the client hangs up
            return
        self.send_response(mock.status)
        self.send_header("Location", mock.location)
        self.end_headers()
        self.wfile.write(mock.reply.encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Mock(HTTPServer):
    """Keeps each request, and gives `reply`. With no `status`, it never answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.requests, self.status, self.location, self.reply = [], 200, "", completion(draft())

    @property
    def tables(self):
        return [json.loads(json.loads(r.body)["messages"][-1]["content"]) for r in self.requests]


def serving():
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def mock():
    yield from serving()


@pytest.fixture
def other_mock():
    yield from serving()


@pytest.fixture(autouse=True)
def books(cli, write, in_scratch_folder, monkeypatch):
    monkeypatch.delenv(KEY, raising=False)
    cli("kb", "load", write("books.csv", BOOKS))


def profile(url, *arguments, table="books"):
    if not arguments:
        Path("any.yml").write_text("rules: []")
    command = ["profile", table, "--llm", url, *map(str, arguments or ("--rules", "any.yml"))]
    return CliRunner().invoke(main, command, catch_exceptions=False)


def hints_from(url):
    result = profile(url)
    assert result.exit_code == 0, result.stderr
    return YAML(typ="safe").load(result.stdout)["tables"]["books"]


def error_from(url):
    """The one line that follows the notice of what is sent. The rules file must stay as it was."""
    rules = Path("r.yml")
    rules.write_text(RULES)
    result = profile(url, "--rules", rules, "--write")
    notice, error = result.stderr.splitlines()
    assert notice.startswith("Sending to")
    assert (result.exit_code, result.stdout, rules.read_text()) == (1, "", RULES)
    return error


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_what_is_sent_is_what_is_announced(mock, write, path):
    rules = write("r.yml", "tables: {books: {columns: {auth: {label: author}}}}")
    result = profile(f"http://{mock.host}{path}", "--llm-model", "tiny", "--rules", rules)
    assert result.stderr == (
        f"Sending to {mock.url}: 4 headers of 'books', their kinds and up to three cells of each.\n"
    )
    [request] = mock.requests
    assert (request.path, json.loads(request.body)["model"]) == ("/v1/chat/completions", "tiny")
    authors = ["Jane Austen", "James Joyce", "Frank Herbert"]
    columns = {
        "title": {"kind": "text", "cells": ["Emma", "Ulysses", "Dune"]},
        "auth": {"label": "author", "kind": "text", "cells": authors},
        "length": {"kind": "number", "cells": ["474", "730", "412"]},
        "in_print": {"kind": "yes/no", "cells": ["yes", "no"]},
    }
    assert mock.tables == [{"table": "books", "columns": columns}]


@pytest.mark.parametrize(
    "header, hints, is_sent, is_private",
    [
        ("shelf", "{}", True, False),
        ("shelf", "{columns: {shelf: {hidden: true}}}", False, False),
        ("password", "{}", False, False),
        ("shelf", "{owner: {shelf: who}}", False, True),
        ("diagnosis", "{}", True, True),
    ],
)
def test_nothing_hidden_or_private_is_sent(cli, write, mock, header, hints, is_sent, is_private):
    public, guarded = ["Anvil", "7391", "Bellows", "8462"], ["Quince", "Rowan"]
    rows = f"item,price,{header}\nAnvil,7391,Quince\nBellows,8462,Rowan\n"
    cli("kb", "load", write("stock.csv", rows))
    rules = write("r.yml", f"tables: {{stock: {hints}}}")
    result = profile(mock.url, "--rules", rules, table="stock")
    [request] = mock.requests
    expected = [] if is_private else public + guarded * is_sent
    assert [cell for cell in public + guarded if cell in request.body] == expected
    assert (header in request.body) == is_sent
    assert ("made-up cells" in result.stderr) == is_private


def test_without_rules_no_real_cell_is_sent(mock):
    assert "made-up cells" in profile(mock.url, "--llm-model", "m").stderr
    assert mock.tables[0]["columns"]["title"]["cells"] == ["Example"]


def test_a_wide_table_is_sent_in_parts_with_its_cells_cut(cli, write, mock):
    headers = [f"c{n}" for n in range(20)]
    cli("kb", "load", write("wide.csv", f"{','.join(headers)}\n{','.join(['x' * 99] * 20)}\n"))
    assert profile(mock.url, table="wide").exit_code == 0
    assert [list(table["columns"]) for table in mock.tables] == [headers[:16], headers[16:]]
    assert mock.tables[0]["columns"]["c0"]["cells"] == ["x" * 60]


@pytest.mark.parametrize("key, sent", [("", None), ("sk-1\n", "Bearer sk-1")])
def test_the_key_is_sent_and_not_shown(mock, monkeypatch, key, sent):
    monkeypatch.setenv(KEY, key)
    assert "sk-1" not in profile(mock.url).output
    assert [request.headers["Authorization"] for request in mock.requests] == [sent]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(mock, other_mock, status):
    mock.status, mock.location = status, other_mock.url
    assert f"status {status}, a redirect" in error_from(mock.url)
    assert not other_mock.requests


def test_a_local_server_is_not_asked_through_a_proxy(mock, other_mock, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{other_mock.host}")
    monkeypatch.setenv("no_proxy", "")
    profile(mock.url)
    assert (len(mock.requests), len(other_mock.requests)) == (1, 0)


@pytest.mark.parametrize("wrapped", ["%s", "```json\n%s\n```", "<think>Use {it}.</think>%s"])
def test_good_drafts_are_written_and_then_served(mock, write, wrapped):
    mock.reply = completion(wrapped % draft(length={"label": "x", "says": "{it} is {} cm long."}))
    rules = write("r.yml", RULES.replace("length, ", ""))
    profile(mock.url, "--rules", rules, "--write")
    assert "cm" not in rules.read_text()
    reply = bot_with(rules.read_text()).say("Ulysses", "a")
    assert reply["text"] == "Ulysses was written by James Joyce and is not in print."
    assert reply["nlg"]["source"] == "template"
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    "says, reason",
    [
        ("{it} is {} metres long.", "adds the unit"),
        ("{it} runs to {} out of 1000.", "adds '1000'"),
        ("{it} was written by {}.", "the same phrase"),
        ("{it} was Written by {}", "the same phrase"),
        ("{it} is long.|{it} is not long.", "another kind"),
        ("{it} has {} lamps.", "copies the example"),
        ("{it} runs to {}. Buy it now.", "more than one short sentence"),
        ("{it} runs to {auth}.", "wrong slots"),
        ("{it} is\nlong.", "wrong slots"),
        (None, "there is none"),
    ],
)
def test_a_bad_draft_is_left_out_and_the_rest_are_kept(mock, caplog, says, reason):
    mock.reply = completion(draft(length={"label": "extent", "says": says}, unasked=GOOD["auth"]))
    assert hints_from(mock.url)["columns"] == GOOD | {
        "title": {"label": "title"},
        "length": {"label": "length"},
    }
    [line] = caplog.text.splitlines()
    assert "'length'" in line and reason in line


@pytest.mark.parametrize(
    "column, label, written",
    [
        ("length", "extent", "extent"),
        ("length", "length in metres", "length"),
        ("length", "length out of 1000", "length"),
        ("length", "total_length", "length"),
        ("length", "Writer", "length"),
        ("auth", "length", "auth"),
        ("auth", "keeper", "auth"),
        ("auth", "<b>{it}</b>", "auth"),
        ("in_print", "withdrawn", "in print"),
    ],
)
def test_a_label_is_checked_too(mock, column, label, written):
    mock.reply = completion(draft(**{column: GOOD[column] | {"label": label}}))
    assert hints_from(mock.url)["columns"][column] == GOOD[column] | {"label": written}


@pytest.mark.parametrize(
    "row, name, written",
    [
        ("novel", "the novel {title}", ("novel", "the novel {title}")),
        ("works of fiction", "{title} by {auth}", ("work of fiction", "{title} by {auth}")),
        ("lighthouse", "{station}", ("book", None)),
        ("{it}", "the famous {title}", ("book", None)),
        ("", "{in_print}", ("book", None)),
    ],
)
def test_the_rows_noun_and_name_are_checked_too(mock, row, name, written):
    mock.reply = completion(draft(row, name))
    hints = hints_from(mock.url)
    assert (hints["row"], hints.get("name")) == written


@pytest.mark.parametrize(
    "status, reply, message",
    [
        (200, "<html>", "did not answer with the JSON"),
        pytest.param(200, "[" * 100_000, "did not answer with the JSON", id="nested"),
        (200, '{"choices": []}', "did not answer with the JSON"),
        (200, completion(None), "did not answer with the JSON"),
        (200, completion("Gladly!"), "did not answer with the JSON"),
        (200, completion('{"row": 1}'), "did not answer with the JSON"),
        (200, completion('{"row": "bo', "length"), "ran out of tokens"),
        (401, '{"error": {"message": "sk-1 is wrong"}}', f"status 401; set {KEY}"),
        (404, "<html>", "status 404; check"),
        (503, '{"error": {"message": "Loading\\nmodel"}}', "status 503 ('Loading\\nmodel')"),
    ],
)
def test_a_bad_reply_gives_one_line(mock, status, reply, message):
    mock.status, mock.reply = status, reply
    error = error_from(mock.url)
    assert message in error and "sk-1" not in error


def test_a_silent_server_gives_one_line(mock, monkeypatch):
    monkeypatch.setattr(llm_client, "_SECONDS", 0.5)
    mock.status = None
    assert "did not answer in 0.5 seconds" in error_from(mock.url)


def test_a_closed_port_gives_one_line():
    url = f"http://127.0.0.1:{free_port()}/v1"
    assert f"cannot reach {url}" in error_from(url)


@pytest.mark.parametrize(
    "url",
    [
        "%s/v1",
        "ftp://%s",
        "http:/%s",
        "http://me:sk-1@%s",
        "http://%sx",
        "http://[%s",
        "http://%s/é",
    ],
)
def test_a_bad_url_is_refused_before_anything_is_sent(cli, mock, url):
    error = cli("profile", "--llm", url % mock.host, fails=True)
    assert "--llm takes a URL" in error and "sk-1" not in error
    assert not mock.requests


@pytest.mark.parametrize("key", ["sk-1\nsk-2", "“sk-1”"])
def test_a_bad_key_is_refused_and_not_shown(cli, mock, monkeypatch, key):
    monkeypatch.setenv(KEY, key)
    error = cli("profile", "--llm", mock.url, fails=True)
    assert KEY in error and "sk-1" not in error


def test_a_model_needs_a_server(cli):
    assert "pass --llm URL" in cli("profile", "--llm-model", "tiny", fails=True)


def write_tiny_model(path):
    """SmolLM2-135M-Instruct, in llama.cpp's format. conda-forge's build has no converter."""
    gguf = pytest.importorskip("gguf")
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    files = ["config.json", "tokenizer*.json", "model.safetensors"]
    folder = Path(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files))
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(ids, key=ids.get))
    types = gguf.TokenType
    out.add_token_types([types.CONTROL if n in special else types.NORMAL for n in range(len(ids))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_a_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weight in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, not halves
            weight = weight.unflatten(0, (-1, 2, half_a_head)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType["Q8_0" if weight.ndim > 1 else "F32"]
        packed = gguf.quantize(weight.float().numpy(), kind)
        out.add_tensor(names.get_name(name, [".weight"]), packed, raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@pytest.fixture
def llama_server(tmp_path):
    """The URL of llama.cpp's server, whose key is `sk-1`."""
    if not (program := os.environ.get("NLG_PLUGIN_LLAMA_SERVER") or shutil.which("llama-server")):
        pytest.skip("needs llama.cpp's llama-server, on the PATH or in NLG_PLUGIN_LLAMA_SERVER")
    write_tiny_model(model := tmp_path / "tiny.gguf")
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 2048 --parallel 1"
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
    command = [program, "--model", model, "--api-key", "sk-1", *options.split()]
    with subprocess.Popen(command) as server:
        try:
            while not is_healthy(url):
                assert server.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.2)
            yield url
        finally:
            server.kill()
            model.unlink()


def is_healthy(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.mark.full_size
def test_a_real_server_drafts_hints_that_can_be_served(llama_server, monkeypatch):
    """So small a model writes poorly, and differently on each processor: no wording is asserted."""
    assert "status 401" in error_from(llama_server)
    monkeypatch.setenv(KEY, "sk-1")
    result = profile(llama_server)
    assert result.exit_code == 0, result.stderr
    assert list(YAML(typ="safe").load(result.stdout)["tables"]["books"]["columns"]) == list(GOOD)
    text = bot_with(result.stdout + RULES).text("Emma", "a")
    assert all(cell in text for cell in ("Emma", "Jane Austen", "474")), text
