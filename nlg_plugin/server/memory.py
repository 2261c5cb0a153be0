"""Tidies the process's memory once a model has loaded."""

import ctypes
import gc
import sys


def settle_memory() -> None:
    gc.collect()
    gc.freeze()  # or each full collection walks torch's objects, and stalls every reply
    # glibc keeps what loading needed only for a moment.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
