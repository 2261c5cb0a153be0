"""Keeps the process from holding memory that the models have freed, as glibc would."""

import ctypes
import gc
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Or each thread keeps the most that it ever took. Call it before threads start."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back_memory() -> None:
    _call_glibc("malloc_trim", 0)


def settle_memory() -> None:
    """Once a model has loaded."""
    gc.collect()
    gc.freeze()  # or each full collection walks torch's objects, and stalls every reply
    give_back_memory()


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
