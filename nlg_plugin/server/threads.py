"""A bounded queue of work on threads that never hold the process up, even when one hangs."""

import queue
import threading
from collections.abc import Callable


class Threads:
    def __init__(self, name: str, count: int, waiting: int) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._waiting = waiting
        for _ in range(count):
            threading.Thread(target=self._work, name=name, daemon=True).start()

    def offer(self, job: Callable[[], None]) -> bool:
        """False when the queue is full. A job must handle its own errors."""
        if self._jobs.qsize() >= self._waiting:
            return False
        self._jobs.put(job)
        return True

    def _work(self) -> None:
        while True:
            self._jobs.get()()
