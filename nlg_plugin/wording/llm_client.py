"""Asks an OpenAI-compatible server for one answer in JSON."""

import json
import os
import re
import urllib.error
import urllib.parse
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from typing import Any, TypeVar

from pydantic import BaseModel

from nlg_plugin.errors import NlgError, first_line

KEY_VARIABLE = "NLG_PLUGIN_LLM_KEY"

_SECONDS = 300
_MOST_BYTES = 1_000_000
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_VISIBLE_ASCII = re.compile(r"[!-~]*")
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")

Answer = TypeVar("Answer", bound=BaseModel)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The table and the key go only where the developer said."""

    def redirect_request(self, *_: Any) -> None:
        return None


class LlmClient:
    def __init__(self, url: str, model: str | None) -> None:
        parts = _parts_of(url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = parts._replace(path=f"{path}/chat/completions").geturl()
        self.address, self._model = f"{parts.scheme}://{parts.netloc}{path}", model
        self._headers = _headers()
        proxies: dict[str, str] | None = (
            {} if _THIS_MACHINE.fullmatch(parts.hostname or "") else None
        )
        self._opener = urllib.request.build_opener(
            _NoRedirects, urllib.request.ProxyHandler(proxies)
        )

    def ask(self, request: dict[str, Any], answer: type[Answer]) -> Answer:
        reply = self._post({**({"model": self._model} if self._model else {}), **request})
        try:
            choice = json.loads(reply)["choices"][0]
            if choice.get("finish_reason") == "length":
                raise NlgError(
                    f"{self.address} ran out of tokens before it had answered; "
                    "turn its reasoning off, or give it a longer context or a larger model"
                )
            text = choice["message"]["content"].rpartition("</think>")[2]
            return answer.model_validate_json(text[text.index("{") : text.rindex("}") + 1])
        except _MALFORMED as error:
            raise NlgError(
                f"{self.address} did not answer with the JSON that was asked for; "
                "check the URL, or name a larger model with --llm-model"
            ) from error

    def _post(self, body: dict[str, Any]) -> bytes:
        request = urllib.request.Request(self._url, json.dumps(body).encode(), self._headers)
        try:
            with self._opener.open(request, None, _SECONDS) as reply:
                return bytes(reply.read(_MOST_BYTES))
        except urllib.error.HTTPError as error:
            with error:
                raise NlgError(f"{self.address} answered with {_status(error)}") from error
        except TimeoutError as error:
            raise NlgError(
                f"{self.address} did not answer in {_SECONDS} seconds; use a faster model"
            ) from error
        except (OSError, HTTPException, UnicodeError) as error:
            raise NlgError(
                f"cannot reach {self.address} ({first_line(error):.120}); start it, or check --llm"
            ) from error


def _parts_of(url: str) -> urllib.parse.SplitResult:
    """The error does not repeat the URL, which may hold a password."""
    with suppress(ValueError):
        parts = urllib.parse.urlsplit(url)
        has_server = parts.hostname and parts.port != 0 and "@" not in parts.netloc
        if parts.scheme in ("http", "https") and has_server and _VISIBLE_ASCII.fullmatch(url):
            return parts
    raise NlgError(
        f"--llm takes a URL like http://localhost:8080/v1; put any key in {KEY_VARIABLE}"
    )


def _headers() -> dict[str, str]:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not _VISIBLE_ASCII.fullmatch(key):
        raise NlgError(f"{KEY_VARIABLE} has a character that no key has; set it to the key alone")
    return {"Content-Type": "application/json"} | (
        {"Authorization": f"Bearer {key}"} if key else {}
    )


def _status(error: urllib.error.HTTPError) -> str:
    """A refusal's status, the server's reason and the fix. A reason may quote a refused key."""
    if error.code in (401, 403):
        return f"status {error.code}; set {KEY_VARIABLE} to a key that it accepts"
    if error.code < 400:
        return f"status {error.code}, a redirect; give --llm the server's own URL"
    reason = ""
    with suppress(OSError, HTTPException, *_MALFORMED):
        reason = f" ({json.loads(error.read(_MOST_BYTES))['error']['message']!r:.200})"
    return f"status {error.code}{reason}; check the server, --llm and --llm-model"
