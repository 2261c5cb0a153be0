"""Runs a job in a process of its own, so that all the memory that it took comes back.

`multiprocessing` would either fork a process that has threads, or run the caller's script again.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from nlg_plugin.errors import NlgError

T = TypeVar("T")


def in_child_process(job: Callable[..., T], *arguments: object) -> T:
    """What `job` returns or raises. It must be a module's own function, and all must pickle."""
    order = pickle.dumps((job, arguments, logging.getLogger("nlg_plugin").getEffectiveLevel()))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(order)
        answer = child.stdout.read()
    if child.returncode or not answer:
        raise NlgError(
            f"a model's process stopped with status {child.returncode}; "
            "give it 2 GB of free memory, or pass --no-models"
        )
    result, error = pickle.loads(answer)
    if error:
        raise error
    return cast(T, result)


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no part of the answer
    job, arguments, level = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_follow_parent, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nlg_plugin").setLevel(level)
    try:
        answer = pickle.dumps((job(*arguments), None))
    except Exception as error:
        answer = pickle.dumps((None, error))
    answers.write(answer)
    answers.flush()
    os._exit(0)


def _follow_parent() -> None:
    """The pipe closes when the parent ends, however it does."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    _work()
