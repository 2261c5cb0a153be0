"""The training loop that every model shares: seeded batches, progress, checkpoints, resuming."""

import itertools
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from tqdm import tqdm

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.folder import Manifest
from nlg_plugin.training.corpus import Schema, read_schemas
from nlg_plugin.training.recipe import Recipe, Schedule

CHECKPOINT = "checkpoint.pt"

Item = TypeVar("Item")


def frame_batches(
    epoch: Callable[[random.Random, list[Schema]], list[Item]],
    size: Callable[[Item], int],
    recipe: Recipe,
) -> Iterator[list[Item]]:
    """`epoch(rng, finishing)` gets the finishing schemas once their turn comes."""
    stream = batches(lambda rng: epoch(rng, []), size, recipe)
    if recipe.finish:
        yield from itertools.islice(stream, recipe.finish.after)
        finishing = read_schemas(recipe.finish.frames, "train")
        stream = batches(lambda rng: epoch(rng, finishing), size, recipe)
    yield from stream


def batches(
    epoch: Callable[[random.Random], list[Item]], size: Callable[[Item], int], recipe: Schedule
) -> Iterator[list[Item]]:
    """Endless batches, each with items of like size, so that little work goes on padding."""
    rng = random.Random(recipe.seed)
    pool = recipe.batch_size * 30
    while True:
        items = epoch(rng)
        if not items:
            raise NlgError("the recipe's data gives no usable examples; check its files")
        rng.shuffle(items)
        for start in range(0, len(items), pool):
            alike = sorted(items[start : start + pool], key=size)
            starts = list(range(0, len(alike), recipe.batch_size))
            rng.shuffle(starts)
            yield from (alike[at : at + recipe.batch_size] for at in starts)


def train(
    build: Callable[[Manifest], Any], stream: Iterator[Sequence[Item]], recipe: Schedule, out: Path
) -> None:
    """Train `build(manifest)`, a module with `loss(batch)`. Each save is a model folder."""
    settings, manifest = recipe.settings(), recipe.manifest()
    torch.manual_seed(recipe.seed)
    # Evaluation mode turns dropout off: runs this short do not overfit, and it costs time.
    model = build(manifest).to(adapters.pick_device()).eval()
    if recipe.start:
        Manifest.read(recipe.start, recipe.model)
        adapters.load_weights(model, recipe.start)
    parameters = [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, recipe.learning_rate, weight_decay=0.0)
    out.mkdir(parents=True, exist_ok=True)
    done = _resume(model, optimizer, settings, out)
    warmup, average = max(1, recipe.steps // 30), 0.0
    pause = 0.5 if sys.stderr.isatty() else 30
    with tqdm(desc=recipe.model, total=recipe.steps, initial=done, mininterval=pause) as bar:
        for step, batch in enumerate(itertools.islice(stream, done, recipe.steps), done):
            share = min((step + 1) / warmup, 1 - step / recipe.steps)
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * share
            loss = model.loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            average += (loss.item() - average) / min(step - done + 1, 50)
            bar.set_postfix(loss=f"{average:.3f}", refresh=False)
            bar.update()
            if (step + 1) % recipe.save_every == 0 or step + 1 == recipe.steps:
                state = {
                    "step": step + 1,
                    "settings": settings,
                    "model": adapters.trained_tensors(model),
                    "optimizer": optimizer.state_dict(),
                }
                torch.save(state, out / "checkpoint.part")
                (out / "checkpoint.part").replace(out / CHECKPOINT)
                adapters.save_weights(model, out)
                manifest.write(out)
    adapters.save_weights(model, out)
    manifest.write(out)


def _resume(
    model: torch.nn.Module, optimizer: torch.optim.Optimizer, settings: dict[str, Any], out: Path
) -> int:
    if not (out / CHECKPOINT).exists():
        return 0
    state = torch.load(out / CHECKPOINT, map_location="cpu", weights_only=True)
    if changed := [key for key in settings if settings[key] != state["settings"].get(key)]:
        raise NlgError(
            f"{out} holds a run with another `{changed[0]}`; pass a new --out, or delete it"
        )
    model.load_state_dict(state["model"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    print(f"Resuming from step {state['step']}.", file=sys.stderr)
    return int(state["step"])
