"""The ASGI app that Rasa's `nlg:` endpoint points at."""

import json
import logging
import socket

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, generate_latest
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from nlg_plugin.errors import NlgError
from nlg_plugin.responder import Responder
from nlg_plugin.turn import read_turn

logger = logging.getLogger(__name__)


def create_app(responder: Responder) -> Starlette:
    registry = CollectorRegistry()
    replies = Counter("nlg_replies", "Replies by source.", ["source"], registry=registry)

    async def nlg(request: Request) -> Response:
        try:
            turn = read_turn(json.loads(await request.body()))
        except (ValueError, RecursionError):
            return _refuse(400, "the body is not valid JSON; post what Rasa posts")
        except NlgError as error:
            return _refuse(400, str(error))
        message = await run_in_threadpool(responder.respond, turn)
        replies.labels(message["nlg"]["source"] if message else "none").inc()
        return _json(message)

    async def health(_: Request) -> Response:
        return _json({"status": "ready"})

    async def metrics(_: Request) -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    async def wrong_path(request: Request, _: Exception) -> Response:
        path = repr(request.url.path)[:80]
        return _refuse(404, f"nothing is served at {path}; end the url in endpoints.yml with /nlg")

    routes = [
        Route("/nlg", nlg, methods=["POST"]),
        Route("/health", health),
        Route("/metrics", metrics),
    ]
    return Starlette(routes=routes, exception_handlers={404: wrong_path})


def serve(responder: Responder, host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise NlgError(
            f"cannot listen on {host}:{port} ({error.strerror}); pass another --host or --port"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    logger.info("Serving on http://%s:%d/nlg", host, listener.getsockname()[1])
    # No access log: Rasa puts its token in the query string.
    config = uvicorn.Config(create_app(responder), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])


def _json(body: object, status: int = 200) -> Response:
    # Escaped to ASCII, since a slot may hold half a surrogate pair. YAML dates become text.
    return Response(json.dumps(body, default=str), status, media_type="application/json")


def _refuse(status: int, reason: str) -> Response:
    logger.warning("Refused a request: %s", reason)
    return _json({"error": reason}, status)
