"""The ASGI app: the page's files, and `POST /api/JOB` with a job's arguments as JSON."""

import asyncio
import json
import logging
import re
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import check_size
from nlg_plugin.workbench import (
    Json,
    approving,
    catalogue,
    keeping,
    loading,
    overview,
    plans,
    review,
    shipping,
    tables,
    teaching,
    trying,
)
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import ChangedOutside
from nlg_plugin.workbench.guard import Guard

logger = logging.getLogger(__name__)

PAGE = Path(__file__).parent / "page"

Job = Callable[..., Any]

_READS: tuple[Job, ...] = (
    overview.overview, overview.open_local, tables.describe, review.phrases, review.sample,
    catalogue.sentences, shipping.readiness, teaching.training,
)  # fmt: skip
# These are refused if the files are not as the page showed them.
_WRITES: tuple[Job, ...] = (
    tables.answer_from, approving.save_line, approving.approve_all, approving.hide,
    catalogue.reword, plans.save_rule, plans.remove_rule, keeping.keep, keeping.expect,
    keeping.remove_test, shipping.write_bot, Bench.undo,
)  # fmt: skip
# These wait for a model, and so let other requests in.
_SLOW: tuple[Job, ...] = (plans.preview, keeping.run_tests)

_PLACE = re.compile(r"^.*?\.\w+:\d+: ")
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))


def create_app(bench: Bench) -> Starlette:
    def status() -> Json:
        with bench.current():
            last = bench.history[-1].title if bench.history else None
            return {"revision": bench.revision, "undo": last}

    def run(job: Job, checked: Job, revision: str, arguments: Json) -> Json:
        if job in _SLOW:
            return checked(bench, **arguments) or {}
        with bench.current(revision if job in _WRITES else None):
            return (checked(bench, **arguments) or {}) | status()

    def route(job: Job) -> Route:
        checked = _checked(job)

        async def work(request: Request) -> Json:
            revision = request.headers["x-revision"]
            return await run_in_threadpool(run, job, checked, revision, await _arguments(request))

        is_edit = job in _WRITES or job is plans.preview
        return _route(job.__name__, work, names_lines=not is_edit)

    async def say(request: Request) -> Json:
        return await checked_say(bench, **await _arguments(request))

    async def load(request: Request) -> Json:
        reading = loading.Reading.model_validate(dict(request.query_params))
        with tempfile.TemporaryDirectory(prefix="nlg-workbench-") as folder:
            file = await _received(request, Path(folder))
            return await run_in_threadpool(loading.load, bench, file, reading)

    async def progress(_: Request) -> Json:
        return bench.progress

    checked_say = _checked(trying.say)
    routes = [
        *map(route, (*_READS, *_WRITES, *_SLOW)),
        _route("say", say),
        _route("load", load),
        _route("progress", progress),
        _route("status", lambda _: run_in_threadpool(status)),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)])


def _route(
    name: str, work: Callable[[Request], Awaitable[Json]], *, names_lines: bool = True
) -> Route:
    """A refused edit is shown beside its field, and names no line of an unsaved file."""

    async def endpoint(request: Request) -> Response:
        status = 400
        try:
            body, status = await work(request), 200
        except ChangedOutside as error:
            body, status = {"error": str(error)}, 409
        except NlgError as error:
            body = {"error": str(error) if names_lines else _PLACE.sub("", str(error))}
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            body = {"error": f"{' '.join(map(str, fault['loc'][-1:]))}: {fault['msg']}"}
        except ClientDisconnect:
            body = {"error": "the request was cut off"}
        except asyncio.CancelledError:  # by Ctrl+C, while it waited for a model
            body, status = {"error": "the workbench has stopped; start it again"}, 503
        except Exception:
            logger.exception("The workbench failed at %s.", name)
            body, status = {"error": "something went wrong; the terminal has the details"}, 500
        return Response(json.dumps(body, default=str), status, media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _arguments(request: Request) -> Json:
    try:
        arguments = json.loads(await request.body() or "{}")
        json.dumps(arguments, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise NlgError("the request is not a JSON object of whole characters; type it again")
    return arguments


async def _received(request: Request, folder: Path) -> Path:
    """Under its own name, since that gives its format and its table's name."""
    name = re.sub(r"[/\\\0]", "_", request.query_params.get("file", ""))
    file, size = folder / name, 0
    try:
        with file.open("xb") as output:
            async for chunk in request.stream():
                check_size(Path(name), size := size + len(chunk))
                output.write(chunk)
    except OSError as error:
        raise NlgError(f"cannot take {name[:60]!r} ({error.strerror}); rename it") from error
    return file
