"""What is remembered of a database between transactions, and read again in the background."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from nlg_plugin.kb.connections import TooSlow, Transaction

logger = logging.getLogger(__name__)

FRESH_SECONDS = 60.0  # for which what was read of an existing table is not read again
_REST = 20  # a slow read is next made after this many times as long as it took
_REFRESH_SECONDS = 600.0
_MOST_PASSING = 64

Kept = TypeVar("Kept")


@dataclass
class _Entry:
    version: object
    value: Any
    read_at: float
    took: float


class Memory:
    """`begin(deadline)` opens the transactions of the background thread."""

    def __init__(self, begin: Callable[[float], AbstractContextManager[Transaction]]) -> None:
        self._begin = begin
        self._entries: dict[object, _Entry] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._jobs: deque[Callable[[], None]] = deque()
        self._passing: deque[object] = deque()
        self._is_working = False
        self._queued: set[object] = set()
        self._queueing = threading.Lock()

    def of(
        self,
        transaction: Transaction,
        key: object,
        version: object,
        read: Callable[[Transaction], Kept],
        *,
        ages: bool = False,
        may_lag: bool = False,
        is_passing: bool = False,
    ) -> Kept:
        """The value for `key`, which is read at first use and when `version` changes.

        With `ages` it is also read again from time to time. With `may_lag` the old version serves
        until the new one is read. Neither makes the caller wait. Of the keys that requests make
        up, which are `is_passing`, only the latest are kept.
        """
        entry = self._entries.get(key)
        if entry is None and is_passing:
            self._passing.append(key)
            if len(self._passing) > _MOST_PASSING:
                self.forget(oldest := self._passing.popleft())
                self._locks.pop(oldest, None)
        if entry is None or (entry.version != version and not may_lag):
            return self._read_now(transaction, key, version, read)
        if entry.version != version or (
            ages and time.monotonic() - entry.read_at > max(FRESH_SECONDS, _REST * entry.took)
        ):
            self._read_later(key, version, read)
        return cast(Kept, entry.value)

    def forget(self, key: object) -> None:
        self._entries.pop(key, None)

    def _read_now(
        self,
        transaction: Transaction,
        key: object,
        version: object,
        read: Callable[[Transaction], Kept],
    ) -> Kept:
        lock, left = self._locks.setdefault(key, threading.Lock()), transaction.seconds_left()
        if not lock.acquire(timeout=-1 if left == math.inf else max(left, 0)):
            raise TooSlow("the table is still being read for the first time")
        try:
            if (entry := self._entries.get(key)) is None or entry.version != version:
                entry = self._read(transaction, key, version, read)
            return cast(Kept, entry.value)
        except Exception:
            if transaction.seconds_left() <= 0:  # or no request would ever get to the end of it
                self._read_later(key, version, read)
            raise
        finally:
            lock.release()

    def _read(
        self,
        transaction: Transaction,
        key: object,
        version: object,
        read: Callable[[Transaction], Any],
    ) -> _Entry:
        began, value = time.monotonic(), read(transaction)
        if (old := self._entries.get(key)) and old.value == value:
            value = old.value  # what was made from it then stays good
        entry = self._entries[key] = _Entry(
            version, value, time.monotonic(), time.monotonic() - began
        )
        return entry

    def _read_later(self, key: object, version: object, read: Callable[[Transaction], Any]) -> None:
        def job() -> None:
            try:
                with self._begin(time.monotonic() + _REFRESH_SECONDS) as transaction:
                    self._read(transaction, key, version, read)
            except Exception as error:
                logger.warning("Kept what was last read of a table: %s", error)
                if entry := self._entries.get(key):
                    entry.read_at = time.monotonic()
            with self._queueing:
                self._queued.discard(key)

        with self._queueing:
            if key not in self._queued:
                self._queued.add(key)
                self._jobs.append(job)
                if not self._is_working:
                    self._is_working = True
                    threading.Thread(target=self._work, name="refreshing", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._queueing:
                if not self._jobs:
                    self._is_working = False
                    return
            self._jobs.popleft()()
