"""Where the models run. It is one choice for the process, and its workers inherit it."""

import logging
import os
import sys
import warnings
from ctypes.util import find_library
from functools import cache

from nlg_plugin.errors import NlgError, first_line

logger = logging.getLogger(__name__)

DEVICE_VARIABLE = "NLG_PLUGIN_DEVICE"
DEVICES = ("auto", "cpu", "cuda")


class _UnusableGpu(NlgError):
    """A GPU is there, but this build of torch cannot compute on it."""


def device_name() -> str:
    """ "cpu" or "cuda"."""
    wanted = os.environ.get(DEVICE_VARIABLE) or "auto"
    if wanted not in DEVICES:
        raise NlgError(f"{DEVICE_VARIABLE} is {wanted!r}; set it to auto, cpu or cuda")
    return "cpu" if wanted == "cpu" else _device_for(wanted)


@cache
def _device_for(wanted: str) -> str:
    # Without a driver there is no need to wait for torch to say so.
    may_have_gpu = "torch" in sys.modules or find_library("cuda") or find_library("nvcuda")
    try:
        if (wanted == "cuda" or may_have_gpu) and _has_gpu():
            return "cuda"
    except _UnusableGpu as error:
        fault = f"torch cannot use the GPU ({error})"
        if wanted == "cuda":
            raise NlgError(f"{fault}; install a torch that can, or pass --device cpu") from error
        logger.warning("Running on the CPU: %s.", fault)
    if wanted == "cuda":
        raise NlgError("torch finds no CUDA device; pass --device cpu")
    return "cpu"


def _has_gpu() -> bool:
    """Computes on it, since torch also lists a GPU that is full or that it has no kernels for."""
    import torch

    with warnings.catch_warnings(record=True, action="always") as said:
        if not torch.cuda.is_available():
            if said:  # such as that the driver is too old
                raise _UnusableGpu(first_line(Warning(said[0].message)))
            return False
        try:
            own = f"cuda:{os.environ.get('LOCAL_RANK', '0')}"  # a launcher gives each process one
            square = torch.ones(8, 8, dtype=torch.bfloat16, device=own)
            (square @ square).sum().item()
        except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
            raise _UnusableGpu(first_line(error)) from error
    return True
