"""Answers a turn within its deadline. Neither the database nor a model runs on the event loop."""

import asyncio
import gc
import logging
import threading
import time
from contextlib import suppress
from typing import Any

from nlg_plugin.assembly import load_writer, model_folders
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.models.device import device_name
from nlg_plugin.models.folder import cache_folder
from nlg_plugin.pipeline import UNAVAILABLE, Pipeline
from nlg_plugin.profile.samples import examine
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.server.metrics import Metrics
from nlg_plugin.server.model_queue import ModelQueue, QueuedWriter
from nlg_plugin.server.reloading import Files
from nlg_plugin.server.settings import Settings
from nlg_plugin.server.threads import Threads
from nlg_plugin.server.wording_cache import WordingCache, fingerprint
from nlg_plugin.wording import signoff
from nlg_plugin.wording.writer import SentenceRequest, Writer

logger = logging.getLogger(__name__)

RELOAD_SECONDS = 0.5

_DATABASE_THREADS = 4
_MOST_WAITING = 1024
_GPU_THREADS = 8  # so that there are sentences to batch

Message = dict[str, Any]


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.files, self.metrics = settings, Files(settings), Metrics()
        self._threads = Threads("database", _DATABASE_THREADS, _MOST_WAITING)
        self._stopped, self._warm = threading.Event(), threading.Event()
        self.queue = self._model_queue() if settings.use_models and self.files.pipeline.kb else None

    def start(self) -> None:
        """Returns once the rules' shapes are worded, or `warm` seconds have passed."""
        threading.Thread(target=self._watch, name="files", daemon=True).start()
        self._warm_in_background()
        if not self._warm.wait(self.settings.warm):
            logger.info("Still warming. Until a sentence is worded, its fallback is served.")

    def stop(self) -> None:
        self._stopped.set()

    async def respond(self, turn: Turn) -> Message:
        pipeline = self.files.pipeline
        if not pipeline.rules.match(turn.response, turn.intent):
            return pipeline.respond(turn)  # the domain's, which waits for nothing
        deadline = time.monotonic() + self.settings.deadline
        if not (answer := await self._look_up(pipeline, turn, deadline)):
            self.metrics.fallbacks.labels("database").inc()
            logger.error("The database gave no answer for %.80r in time.", turn.response)
            return UNAVAILABLE.to_rasa()
        fallback, undrafted = answer
        if not undrafted or not self.queue:
            return fallback
        drafting = [self.queue.submit(request) for request in undrafted]
        if all(drafting) and self.queue.state != "stalled":
            waits = [asyncio.wrap_future(future) for future in drafting if future]
            await asyncio.wait(waits, timeout=deadline - time.monotonic())
            if all(wait.done() for wait in waits):
                answer = await self._look_up(pipeline, turn, deadline)
                if answer and not answer[1]:
                    return answer[0]
        failed = self.queue.state == "failed"
        self.metrics.fallbacks.labels(
            "model" if failed else "deadline" if all(drafting) else "queue"
        ).inc()
        return fallback

    async def _look_up(
        self, pipeline: Pipeline, turn: Turn, deadline: float
    ) -> tuple[Message, list[SentenceRequest]] | None:
        """The reply as it can be worded now, and what the models have yet to word."""
        loop = asyncio.get_running_loop()
        result: asyncio.Future[tuple[Message, list[SentenceRequest]] | None] = loop.create_future()

        def settle(answer: tuple[Message, list[SentenceRequest]] | None) -> None:
            if not result.done():
                result.set_result(answer)

        def work() -> None:
            if result.done():
                return
            if self.queue:
                writer = QueuedWriter(approved=pipeline.writer.approved, queue=self.queue)
                answer = pipeline.with_writer(writer).respond(turn), writer.undrafted
            else:
                answer = pipeline.respond(turn), []
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(settle, answer)

        if not self._threads.offer(work):
            return None
        timer = loop.call_later(deadline - time.monotonic(), settle, None)
        try:
            return await result
        finally:
            timer.cancel()

    def _model_queue(self) -> ModelQueue:
        folder, device = self.settings.models, device_name()

        def load(keywords: bool) -> Writer:
            writer = load_writer(folder, generator=not keywords, keywords=keywords)
            gc.collect()
            gc.freeze()  # or each full collection walks torch's objects, and stalls every reply
            return writer

        cache = WordingCache(
            cache_folder() / "wordings", fingerprint(model_folders(folder).values(), device)
        )
        return ModelQueue(load, cache, self.metrics, _GPU_THREADS if device == "cuda" else 1)

    def _watch(self) -> None:
        while not self._stopped.wait(RELOAD_SECONDS):
            try:
                if self.files.reload():
                    self._warm_in_background()
            except Exception:
                logger.exception("Kept the last good files.")

    def _warm_in_background(self) -> None:
        threading.Thread(target=self._warm_up, name="warming", daemon=True).start()

    def _warm_up(self) -> None:
        pipeline = self.files.pipeline
        try:
            if pipeline.kb and self.queue:
                self._word_ahead(pipeline, pipeline.kb, self.queue)
            self._warm.set()
            if pipeline.kb:
                pipeline.kb.read(lambda kb: _read_values_ahead(kb, pipeline.rules))
            if self.queue:
                for keywords in sorted({rule.brief is not None for rule in pipeline.rules.rules}):
                    self.queue.writer(keywords)  # for the shapes that nobody foresaw
        except Exception as error:
            logger.error("Could not warm up: %s", error)
        finally:
            self._warm.set()

    def _word_ahead(self, pipeline: Pipeline, kb: KnowledgeBase, queue: ModelQueue) -> None:
        """One shape at a time, so that a request waits behind one at most."""
        for request in kb.read(lambda snapshot: signoff.likely_requests(snapshot, pipeline.rules)):
            if self._stopped.is_set() or pipeline is not self.files.pipeline:
                return
            wanted = request.is_draftable and not pipeline.writer.approved_texts(request)
            if wanted and not queue.drafted(request) and (drafting := queue.submit(request)):
                drafting.result()


def _read_values_ahead(kb: Snapshot, rules: RuleSet) -> None:
    """In a large table, the first typo would otherwise miss its deadline."""
    for rule in (rule for rule in rules.rules if rule.table):
        table, samples = examine(kb, rules.hints(rule.table))
        sought = [test.column for test in rule.inputs if test.operator == "is"]
        for column in sought or [samples.hints.subject_among(table.columns)]:
            kb.near_values(table, column)
