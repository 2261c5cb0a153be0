"""Saves a run so that it can go on where it stopped."""

import pickle
from pathlib import Path

import torch

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models import adapters
from nlg_plugin.training.schedule import Schedule

CHECKPOINT = "checkpoint.pt"


def save(
    model: torch.nn.Module, optimizer: torch.optim.Optimizer, step: int, recipe: Schedule, out: Path
) -> None:
    state = {
        "step": step,
        "settings": recipe.settings(),
        "model": adapters.trained_tensors(model),
        "optimizer": optimizer.state_dict(),
    }
    torch.save(state, out / "checkpoint.part")
    (out / "checkpoint.part").replace(out / CHECKPOINT)


def resume(
    model: torch.nn.Module, optimizer: torch.optim.Optimizer, recipe: Schedule, out: Path
) -> int:
    """The number of steps already done."""
    if not (out / CHECKPOINT).exists():
        return 0
    try:
        state = torch.load(out / CHECKPOINT, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise NlgError(
            f"cannot read {out / CHECKPOINT} ({first_line(error)}); delete it to start again"
        ) from error
    ours, theirs = recipe.settings(), state["settings"]
    if changed := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
        raise NlgError(
            f"{out} holds a run with another `{changed[0]}`; pass a new --out, or delete it"
        )
    model.load_state_dict(state["model"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
