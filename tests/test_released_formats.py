"""Files as each format version stored them. Add versions here, and never edit one."""

import sqlite3
from contextlib import closing

import nlg_plugin


def test_version_1(root, cli):
    folder = root / "tests/released/v1"
    with closing(sqlite3.connect("nlg.db")) as database:
        database.executescript((folder / "kb.sql").read_text())
    files = {"rules": folder / "rules.yml", "wording": folder / "wording.yml"}
    reply = nlg_plugin.ask("What is the symbol of IRON?", use_models=False, **files)
    assert (reply.text, reply.source) == ("The chemical symbol of Iron is Fe.", "approved")
    assert "Iron,Fe,26,1538,,True\n" in cli("kb", "show", "elements")


def test_model_folders_of_version_1(root):
    facts = {"title": "Heat", "director": "Michael Mann"}
    reply = nlg_plugin.realize(facts, table="films", models=root / "tests/released/v1/models")
    assert reply.source == "generator"
    assert all(value in reply.text for value in facts.values())
