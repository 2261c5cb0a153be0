"""Decodes the sentences of concurrent requests together, which is how a GPU earns its keep."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

BATCH = 8
_GATHERING_SECONDS = 0.004
_WIDTH_STEP = 64  # tokens


class Decoder(Protocol):
    def decode_batch(
        self, inputs: Sequence[tuple[list[str], list[str]]], count: int, width: int
    ) -> list[list[list[str]]]: ...


@dataclass(eq=False)
class _Job:
    source: list[str]
    prefix: list[str]
    count: int
    result: Future[list[list[str]]] = field(default_factory=Future)

    @property
    def form(self) -> tuple[int, int, int]:
        return -(-len(self.source) // _WIDTH_STEP) * _WIDTH_STEP, len(self.prefix), self.count


class BatchingEngine:
    """A batch is always padded to the same size, so an output cannot depend on its neighbours."""

    def __init__(self, network: Decoder) -> None:
        self._network = network
        self._waiting: list[_Job] = []
        self._listing, self._decoding = threading.Lock(), threading.Lock()

    def decode(self, source: list[str], prefix: list[str], count: int) -> list[list[str]]:
        job = _Job(source, prefix, count)
        with self._listing:
            self._waiting.append(job)
        time.sleep(_GATHERING_SECONDS)
        with self._decoding:  # whoever gets here first decodes for the others too
            while not job.result.done():
                with self._listing:
                    batch = [other for other in self._waiting if other.form == job.form][:BATCH]
                    self._waiting = [other for other in self._waiting if other not in batch]
                self._decode(batch)
        return job.result.result()

    def _decode(self, batch: list[_Job]) -> None:
        filled = batch + batch[:1] * (BATCH - len(batch))
        width, _, count = batch[0].form
        try:
            outputs = self._network.decode_batch(
                [(j.source, j.prefix) for j in filled], count, width
            )
        except Exception as error:
            for job in batch:
                job.result.set_exception(error)
        else:
            for job, output in zip(batch, outputs, strict=False):
                job.result.set_result(output)
