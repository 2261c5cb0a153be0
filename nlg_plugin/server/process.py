"""Listens, and runs one server or several."""

import ipaddress
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from multiprocessing.connection import wait
from typing import Any, NoReturn

import uvicorn

from nlg_plugin.errors import NlgError
from nlg_plugin.models.cores import limit_threads
from nlg_plugin.server.app import create_app
from nlg_plugin.server.auth import TOKEN, read_credentials
from nlg_plugin.server.logs import log_to_stderr
from nlg_plugin.server.metrics import SHARED_FOLDER
from nlg_plugin.server.service import Service
from nlg_plugin.server.settings import Settings

logger = logging.getLogger(__name__)


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    credentials, service = read_credentials(os.environ), Service(settings)
    listener = bound(host, port, "--host or --port")
    address, port = listener.getsockname()[:2]
    if not credentials and not ipaddress.ip_address(address.partition("%")[0]).is_loopback:
        logger.warning("Anyone who can reach %s can read the tables; set %s.", host, TOKEN)
    ready = f"Serving on http://{host}:{port}/nlg"
    if workers == 1:
        _run(service, listener, ready)
    else:
        _supervise(settings, listener, ready, workers)


def bound(host: str, port: int, options: str) -> socket.socket:
    """It refuses connections until a server is ready to listen on it."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise NlgError(
            f"cannot listen on {host}:{port} ({error.strerror}); pass another {options}"
        ) from error
    return listener


def _run(service: Service, listener: socket.socket, ready: str) -> NoReturn:
    # uvicorn finishes the requests in flight, and then passes the signal on to these.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, leave)
    service.start()
    config = uvicorn.Config(
        create_app(service, read_credentials(os.environ)),
        log_level="warning",
        access_log=False,  # Rasa puts its token in the query string
        proxy_headers=False,
        timeout_graceful_shutdown=int(service.settings.deadline) + 3,
    )
    listener.listen(config.backlog)
    logger.info("%s", ready)
    uvicorn.Server(config).run([listener])
    leave()


def leave(*_: Any) -> NoReturn:
    """At once: a model or the database may hang on a thread, and nothing is left to save."""
    sys.stderr.flush()
    os._exit(0)


def _work(settings: Settings, listener: socket.socket, ready: str) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    log_to_stderr()
    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        _run(Service(settings), listener, ready)
    except NlgError as error:
        sys.exit(f"A worker could not start: {error}")


def _supervise(settings: Settings, listener: socket.socket, ready: str, count: int) -> None:
    """A worker that dies is replaced."""
    stopping = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    limit_threads(count)
    workers: list[multiprocessing.process.BaseProcess] = []
    with tempfile.TemporaryDirectory(prefix="nlg-metrics-") as os.environ[SHARED_FOLDER]:
        while not stopping.is_set():
            workers = [worker for worker in workers if worker.is_alive()]
            while len(workers) < count:
                spawn = multiprocessing.get_context("spawn")
                workers.append(spawn.Process(target=_work, args=(settings, listener, ready)))
                workers[-1].start()
            if wait([worker.sentinel for worker in workers], 0.2) and not stopping.is_set():
                logger.error("A worker stopped; starting another.")
                time.sleep(1)
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()
