"""Drafts keyword sentences in a child process, so that the server holds none of their models."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path

from nlg_plugin.assembly import load_keyword_drafter
from nlg_plugin.errors import NlgError
from nlg_plugin.models.child_process import in_child_process
from nlg_plugin.profile.facts import Content
from nlg_plugin.rules.brief import Brief
from nlg_plugin.server.model_queue import RETRY_SECONDS
from nlg_plugin.wording.request import Draft, SentenceRequest

_Job = tuple[Brief, Content, int]


class KeywordProcess:
    """A child takes seconds to start, so `prepare` gives it all that can be foreseen."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._drafts: dict[_Job, Draft] = {}
        self._failure: NlgError | None = None
        self._retry_at = 0.0

    def prepare(self, requests: Iterable[SentenceRequest]) -> None:
        self._run([(one.brief, one.sample, one.variety) for one in requests if one.brief])

    def draft(self, brief: Brief, content: Content, variety: int) -> Draft:
        self._run([(brief, content, variety)])
        return self._drafts[brief, content, variety]

    def _run(self, jobs: list[_Job]) -> None:
        with self._lock:
            if not (new := [job for job in dict.fromkeys(jobs) if job not in self._drafts]):
                return
            if self._failure and time.monotonic() < self._retry_at:
                raise NlgError(str(self._failure))
            try:
                drafts = in_child_process(_draft_all, self._folder, new)
            except NlgError as error:
                self._failure, self._retry_at = error, time.monotonic() + RETRY_SECONDS
                raise
            self._drafts.update(zip(new, drafts, strict=True))


def _draft_all(folder: Path | None, jobs: list[_Job]) -> list[Draft]:
    drafter = load_keyword_drafter(folder)
    return [drafter.draft(*job) for job in jobs]
