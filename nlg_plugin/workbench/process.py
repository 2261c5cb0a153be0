"""Runs the workbench, on loopback only."""

import logging
import signal
import tempfile
from pathlib import Path

import uvicorn

from nlg_plugin.server.process import bound, leave
from nlg_plugin.workbench.app import create_app
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.project import chosen

logger = logging.getLogger(__name__)

_HOST = "127.0.0.1"


def run(
    db: str | None, rules: Path | None, wording: Path | None, port: int, *, use_models: bool
) -> None:
    with tempfile.TemporaryDirectory(prefix="nlg-workbench-") as scratch:
        bench = Bench(chosen(db, rules, wording, Path(scratch)), use_models=use_models)
        listener = bound(_HOST, port, "--port")
        config = uvicorn.Config(
            create_app(bench), log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2
        )
        server = uvicorn.Server(config)
        for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes it on, once it has stopped
            signal.signal(stop, server.handle_exit)
        listener.listen(config.backlog)
        logger.info("The workbench is at http://%s:%d/", *listener.getsockname())
        server.run([listener])
    leave()
