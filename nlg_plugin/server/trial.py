"""A server on loopback with one bare rule for each of some tables, to measure its replies."""

import json
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path

import uvicorn

from nlg_plugin.kb.files.table_file import open_table
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.pipeline import Body
from nlg_plugin.server.app import create_app
from nlg_plugin.server.auth import read_credentials
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

_DEADLINE = 300  # seconds, so that no reply falls back for want of time


@contextmanager
def on_trial(
    files: Mapping[str, Path], scratch: Path, models: Path | None, *, use_models: bool
) -> Iterator[Callable[[str, str], Body]]:
    """Gives `ask(table, question)`. Each question opens a conversation of its own."""
    db, rules = f"sqlite:///{scratch / 'nlg.db'}", scratch / "rules.yml"
    kb = KnowledgeBase(db, create=True)
    for name, file in files.items():
        with open_table(file) as source:
            kb.load(name, source)
    bare = [{"response": f"utter_{name}", "table": name} for name in files]
    rules.write_text(json.dumps({"rules": bare}), encoding="utf-8")
    settings = Settings(db, rules, models=models, deadline=_DEADLINE)
    settings = replace(settings, use_models=use_models, uses_reader=use_models)
    app = create_app(Service(settings), read_credentials({}))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()

        def ask(table: str, question: str) -> Body:
            tracker = {"latest_message": {"text": question}}
            body = json.dumps({"response": f"utter_{table}", "tracker": tracker})
            with closing(HTTPConnection(*address)) as connection:
                connection.request("POST", "/nlg", body, {"Content-Type": "application/json"})
                reply: Body = json.load(connection.getresponse())
            return reply

        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield ask
        finally:
            server.should_exit = True
            thread.join()
