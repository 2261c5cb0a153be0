"""Runs the models apart from the requests, once for each shape of sentence."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from nlg_plugin.errors import NlgError
from nlg_plugin.server.memory import give_back_memory
from nlg_plugin.server.metrics import Metrics
from nlg_plugin.server.threads import Threads
from nlg_plugin.server.wording_cache import WordingCache
from nlg_plugin.wording.request import Draft, SentenceRequest
from nlg_plugin.wording.writer import Writer

logger = logging.getLogger(__name__)

MOST_WAITING = 32
RETRY_SECONDS = 30.0  # after the models failed to load
STALLED_SECONDS = 10.0  # without progress, after which requests stop waiting for the models

_MOST_IN_MEMORY = 8192


class ModelQueue:
    """`load(keywords)` gives a writer with the keyword model, or else with the generator."""

    def __init__(
        self, load: Callable[[bool], Writer], cache: WordingCache, metrics: Metrics
    ) -> None:
        self._load, self._cache, self._metrics = load, cache, metrics
        self._threads = Threads("models", 1, MOST_WAITING)
        self._lock, self._loading = threading.Lock(), threading.Lock()
        self._drafts: OrderedDict[object, Draft] = OrderedDict()
        self._pending: dict[object, Future[None]] = {}
        self._writers: dict[bool, Writer] = {}
        self._failed_at: dict[bool, float] = {}
        self._moved_at, self._last_failed = time.monotonic(), False

    @property
    def state(self) -> str:
        if self._failed_at or self._last_failed:
            return "failed"
        if self._loading.locked() or not self._writers:
            return "loading"
        stalled = self._pending and time.monotonic() - self._moved_at > STALLED_SECONDS
        return "stalled" if stalled else "ready"

    def drafted(self, request: SentenceRequest) -> Draft | None:
        key = request.shape
        if (draft := self._drafts.get(key)) is None and (draft := self._cache.get(key)):
            self._keep(key, draft)
        return draft

    def submit(self, request: SentenceRequest) -> Future[None] | None:
        """Done when the models have had their go. None when the queue is full."""
        with self._lock:
            if not self._pending:
                self._moved_at = time.monotonic()
            if request.shape not in self._pending and self._threads.offer(
                lambda: self._run(request)
            ):
                done = self._pending[request.shape] = Future[None]()
                done.set_running_or_notify_cancel()  # no waiter may cancel it
            return self._pending.get(request.shape)

    def writer(self, keywords: bool) -> Writer | None:
        """Loads the models if need be. After a failure it waits before trying again."""
        with self._loading:
            resting = time.monotonic() < self._failed_at.get(keywords, -1e9) + RETRY_SECONDS
            if keywords not in self._writers and not resting:
                try:
                    self._writers[keywords] = self._load(keywords)
                    self._failed_at.pop(keywords, None)
                except Exception as error:
                    self._failed_at[keywords] = time.monotonic()
                    logger.error(
                        "Serving fallbacks, since the models did not load: %s",
                        error,
                        exc_info=not isinstance(error, NlgError),
                    )
                self._moved_at = time.monotonic()
            return self._writers.get(keywords)

    def _run(self, request: SentenceRequest) -> None:
        try:
            writer = self.writer(request.brief is not None)
            if writer and not self.drafted(request) and (draft := writer.draft(request)):
                for candidate in draft.candidates:
                    if candidate.refusal:
                        self._metrics.count_rejection(candidate.refusal)
                self._cache.put(request.shape, draft)
                self._keep(request.shape, replace(draft, candidates=()))
            self._last_failed = False
        except Exception:  # whatever a model does, the user still gets a true reply
            self._last_failed = True
            logger.exception("A model failed; serving the fallback.")
        with self._lock:
            self._moved_at = time.monotonic()
            done = self._pending.pop(request.shape)
        done.set_result(None)
        give_back_memory()

    def _keep(self, key: object, draft: Draft) -> None:
        with self._lock:
            self._drafts[key] = draft
            if len(self._drafts) > _MOST_IN_MEMORY:
                self._drafts.popitem(last=False)


@dataclass(frozen=True, kw_only=True)
class QueuedWriter(Writer):
    """Never waits. It words with what is drafted, and lists in `undrafted` what is not."""

    queue: ModelQueue
    undrafted: list[SentenceRequest] = field(default_factory=list)

    def draft(self, request: SentenceRequest) -> Draft | None:
        if not request.is_draftable:
            return None
        if (draft := self.queue.drafted(request)) is None:
            self.undrafted.append(request)
        return draft
