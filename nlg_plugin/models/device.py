"""Where the models run. It is one choice for the process, and its workers inherit it."""

import os
import sys
from ctypes.util import find_library

from nlg_plugin.errors import NlgError

DEVICE_VARIABLE = "NLG_PLUGIN_DEVICE"
DEVICES = ("auto", "cpu", "cuda")


def device_name() -> str:
    """ "cpu" or "cuda". Without a driver there is no need to wait for torch to say so."""
    wanted = os.environ.get(DEVICE_VARIABLE) or "auto"
    if wanted not in DEVICES:
        raise NlgError(f"{DEVICE_VARIABLE} is {wanted!r}; set it to auto, cpu or cuda")
    if wanted == "cpu":
        return wanted
    if "torch" in sys.modules or find_library("cuda") or find_library("nvcuda") or wanted == "cuda":
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if wanted == "cuda":
        raise NlgError("torch finds no CUDA device; pass --device cpu")
    return "cpu"
