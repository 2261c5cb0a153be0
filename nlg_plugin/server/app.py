"""The ASGI app that Rasa's `nlg:` endpoint points at."""

import json
import logging
import time
from collections.abc import Sequence

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from nlg_plugin.errors import NlgError
from nlg_plugin.rasa.protocol import read_turn
from nlg_plugin.server.auth import Credential
from nlg_plugin.server.service import Service

logger = logging.getLogger(__name__)

_DEEPEST = 100  # levels of nesting in a slot or an argument
_BYTES_A_MARK, _FEW_MARKS = 16, 100_000


def create_app(service: Service, credentials: Sequence[Credential] = ()) -> Starlette:
    metrics, limit = service.metrics, service.settings.max_body

    def refuse(status: int, reason: str, message: str) -> Response:
        metrics.refusals.labels(reason).inc()
        logger.warning("Refused a request: %s", message)
        return _json({"error": message}, status)

    async def nlg(request: Request) -> Response:
        started = time.perf_counter()
        if credentials and not sum(credential.is_in(request) for credential in credentials):
            keys = " or ".join(f"`{credential.setting}`" for credential in credentials)
            return refuse(
                401,
                "secret",
                f"its secret is missing or wrong; set {keys} under `nlg:` in endpoints.yml",
            )
        try:
            if (body := await _body(request, limit)) is None:
                return refuse(413, "size", f"the body is over {limit:,} bytes; raise --max-body")
            if _has_too_many_parts(body, limit):
                return refuse(413, "size", "the body has too many values; raise --max-body")
            turn = read_turn(json.loads(body))
        except (ValueError, RecursionError, ClientDisconnect):
            return refuse(400, "malformed", "the body is not valid JSON; post what Rasa posts")
        except NlgError as error:
            return refuse(400, "malformed", str(error))
        if _is_too_deep([turn.slots, turn.arguments]):
            return refuse(
                400, "depth", f"a slot or argument is over {_DEEPEST} levels deep; flatten it"
            )
        message = await service.respond(turn)
        metrics.replies.labels(message["nlg"]["source"] if message else "none").inc()
        metrics.seconds.observe(time.perf_counter() - started)
        return _json(message)

    async def health(_: Request) -> Response:
        database, models = (
            await service.database_state(),
            service.queue.state if service.queue else "off",
        )
        status = "degraded" if database == "down" else "ready"
        return _json({"status": status, "models": models, "database": database})

    async def show_metrics(_: Request) -> Response:
        await service.database_state()
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    async def wrong_path(request: Request, _: Exception) -> Response:
        path = repr(request.url.path.partition("&")[0].partition("token")[0])[:80]
        return refuse(
            404, "path", f"nothing is served at {path}; end the url in endpoints.yml with /nlg"
        )

    routes = [
        Route("/nlg", nlg, methods=["POST"]),
        Route("/health", health),
        Route("/metrics", show_metrics),
    ]
    return Starlette(routes=routes, exception_handlers={404: wrong_path})


async def _body(request: Request, limit: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > limit:
        return None
    chunks, size = [], 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            return None
        chunks.append(chunk)
    return b"".join(chunks)


def _has_too_many_parts(body: bytes, limit: int) -> bool:
    """Parsed, `{},` takes thirty times its size. A real tracker has few such marks for its size."""
    most = max(limit // _BYTES_A_MARK, _FEW_MARKS)
    return len(body) > most and sum(map(body.count, b"{[,")) > most


def _is_too_deep(level: list[object]) -> bool:
    for _ in range(_DEEPEST):
        nested = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        if not (level := [item for items in nested for item in items]):
            return False
    return True


def _json(body: object, status: int = 200) -> Response:
    # Escaped to ASCII, since a slot may hold half a surrogate pair. YAML dates become text.
    return Response(json.dumps(body, default=str), status, media_type="application/json")
