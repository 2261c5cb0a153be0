"""Keeps other sites' pages away from a server that writes files."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Another site's name may resolve to this machine. The port may be a tunnel's.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, guarded)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    if not _OWN_HOST.fullmatch(host := headers.get("host", "")):
        return "The workbench answers only at 127.0.0.1; open the address that it printed."
    is_foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
    # No form can send a header, and another origin's script may not.
    if is_foreign or (scope["method"] not in ("GET", "HEAD") and "x-revision" not in headers):
        return "The workbench takes requests only from its own page."
    return None
