"""The training loop that every model shares: seeded batches, progress, checkpoints, resuming."""

import itertools
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from tqdm import tqdm

from nlg_plugin.errors import NlgError
from nlg_plugin.models import adapters
from nlg_plugin.models.device import device_name
from nlg_plugin.models.folder import MANIFEST, Manifest
from nlg_plugin.models.revisions import downloaded_revision
from nlg_plugin.training import checkpoint
from nlg_plugin.training.corpus import Schema, read_schemas
from nlg_plugin.training.recipe import Recipe
from nlg_plugin.training.schedule import Schedule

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
    epoch: Callable[[random.Random], list[Item]],
    size: Callable[[Item], int | tuple[int, int]],
    recipe: Schedule,
    sorted_together: int = 30,
) -> Iterator[list[Item]]:
    """Endless batches, each with items of like size, so that little work goes on padding."""
    rng = random.Random(recipe.seed)
    pool = recipe.batch_size * sorted_together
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


def start_accelerator() -> Any:
    """Each call shares the state of the first."""
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)  # such as BERT's pooler
    return Accelerator(cpu=device_name() == "cpu", kwargs_handlers=[unused])


def train(
    build: Callable[[Manifest], Any],
    stream: Iterator[Sequence[Item]],
    recipe: Schedule,
    out: Path,
    loss: Callable[[Any, Sequence[Item], int], torch.Tensor] | None = None,
) -> None:
    """Train `build(manifest)`. Each save is a model folder.

    `loss(model, batch, step)` defaults to `model.loss(batch)`. Under a launcher, every
    process draws the same batches and takes its share of each.
    """
    accelerator = start_accelerator()
    torch.manual_seed(recipe.seed)
    manifest = _on_earlier_base(recipe, out)
    model = build(manifest).to(accelerator.device).train(recipe.dropout)
    manifest = replace(manifest, revision=manifest.revision or downloaded_revision(manifest.base))
    if recipe.start:
        Manifest.read(recipe.start, recipe.model)
        adapters.load_weights(model, recipe.start)
    if accelerator.mixed_precision == "bf16":
        adapters.halve_frozen(model)
        # On the CPU, the fused attention's backward pass is several times slower in bf16.
        torch.backends.cuda.enable_flash_sdp(accelerator.device.type != "cpu")
    parameters = [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, recipe.learning_rate, weight_decay=0.0, fused=True)
    out.mkdir(parents=True, exist_ok=True)
    if done := checkpoint.resume(model, optimizer, recipe, out):
        accelerator.print(f"Resuming from step {done}.", file=sys.stderr)
    objective, stepper = accelerator.prepare(_Objective(model, loss), optimizer)
    rank, processes = accelerator.process_index, accelerator.num_processes
    average = 0.0
    with _progress(recipe, done, shown=accelerator.is_main_process) as bar:
        for step, batch in enumerate(itertools.islice(stream, done, recipe.steps), done):
            # Seeded by the step, so that a resumed run draws what an unbroken one would.
            torch.manual_seed(hash((recipe.seed, step, rank)) % 2**63)
            optimizer.param_groups[0]["lr"] = recipe.rate(step)
            share = batch[rank::processes]
            value = objective(share or batch[:1], step)  # each process must take every step
            accelerator.backward(value * (len(share) * processes / len(batch)))
            accelerator.clip_grad_norm_(parameters, 1.0)
            stepper.step()
            stepper.zero_grad()
            average += (value.item() - average) / min(step - done + 1, 50)
            bar.set_postfix(loss=f"{average:.3f}", refresh=False)
            bar.update()
            is_due = (step + 1) % recipe.save_every == 0 or step + 1 == recipe.steps
            if is_due and accelerator.is_main_process:
                checkpoint.save(model, optimizer, step + 1, recipe, out)
                _publish(model, manifest, out)
    if done == recipe.steps and accelerator.is_main_process:
        _publish(model, manifest, out)  # the recipe's threshold may have changed
    accelerator.wait_for_everyone()


def _on_earlier_base(recipe: Schedule, out: Path) -> Manifest:
    """The recipe's manifest, with the base's revision of the run that it resumes or starts from."""
    manifest = recipe.manifest()
    resumes = (out / checkpoint.CHECKPOINT).exists() and (out / MANIFEST).exists()
    if folder := out if resumes else recipe.start:
        earlier = Manifest.read(folder)
        if earlier.base == manifest.base:
            return replace(manifest, revision=earlier.revision)
    return manifest


class _Objective(torch.nn.Module):
    """The loss as a forward pass, which is where gradients are shared and precision is mixed."""

    def __init__(self, model: Any, loss: Callable[[Any, Any, int], torch.Tensor] | None) -> None:
        super().__init__()
        self.model, self._loss = model, loss

    def forward(self, batch: Sequence[Any], step: int) -> Any:
        return self._loss(self.model, batch, step) if self._loss else self.model.loss(batch)


def _progress(recipe: Schedule, done: int, *, shown: bool) -> "tqdm[Any]":
    pause = 0.5 if sys.stderr.isatty() else 30
    return tqdm(
        desc=recipe.model, total=recipe.steps, initial=done, mininterval=pause, disable=not shown
    )


def _publish(model: torch.nn.Module, manifest: Manifest, out: Path) -> None:
    adapters.save_weights(model, out)
    manifest.write(out)
