"""Rasa's three ways to authenticate. The secrets come from the environment."""

import base64
import hashlib
import hmac
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from starlette.requests import Request

from nlg_plugin.errors import NlgError

TOKEN, BASIC, HEADER = "NLG_PLUGIN_TOKEN", "NLG_PLUGIN_BASIC_AUTH", "NLG_PLUGIN_AUTH_HEADER"


@dataclass(frozen=True)
class Credential:
    """`header` is None for the token in the query. `setting` is its key in endpoints.yml."""

    header: str | None
    setting: str
    secret: bytes = field(repr=False)

    def is_in(self, request: Request) -> bool:
        if self.header:
            sent = request.headers.get(self.header, "").encode("latin-1")
        else:
            sent = request.query_params.get("token", "").encode(errors="replace")
        # Digests are of one length, so the time tells nothing, not even the secret's length.
        return hmac.compare_digest(
            hashlib.sha256(sent).digest(), hashlib.sha256(self.secret).digest()
        )


def read_credentials(environment: Mapping[str, str]) -> list[Credential]:
    for name in (TOKEN, BASIC, HEADER):
        if name in environment and not environment[name].strip():
            raise NlgError(f"{name} is empty; give it the secret, or unset it")
    credentials = []
    if token := environment.get(TOKEN):
        credentials.append(Credential(None, "token", token.encode()))
    if basic := environment.get(BASIC):
        if ":" not in basic:
            raise NlgError(f"{BASIC} has no colon; write it as USERNAME:PASSWORD")
        sent = base64.b64encode(basic.encode("latin-1", "replace"))  # as Rasa's client spells it
        credentials.append(Credential("authorization", "basic_auth", b"Basic " + sent))
    if header := environment.get(HEADER):
        if not (parts := re.fullmatch(r"([\w-]+): *(\S.*?)\s*", header)):
            raise NlgError(f"{HEADER} is no header; write it as 'X-Api-Key: SECRET'")
        credentials.append(Credential(parts[1].lower(), "headers", parts[2].encode()))
    return credentials
