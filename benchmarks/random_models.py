"""The shipped architectures with random base weights, for a machine that lacks the real ones.

Only each base's configuration and tokenizer are needed. Such a generator never ends a sentence, so
every search takes the most steps.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from nlg_plugin.models.adapters import pretrained
from nlg_plugin.models.folder import SHIPPED, Manifest


def write_random_models(folder: Path) -> Path:
    """A folder for `--models`."""
    torch.manual_seed(0)
    for kind in ("planner", "judge", "generator", "phrases", "reader"):
        manifest, base = Manifest.read(SHIPPED / kind), folder / "bases" / kind
        architecture = AutoModelForSeq2SeqLM if kind in ("generator", "phrases") else AutoModel
        config = pretrained(AutoConfig, manifest.base, manifest.revision)
        architecture.from_config(config).save_pretrained(base)
        pretrained(AutoTokenizer, manifest.base, manifest.revision).save_pretrained(base)
        shutil.copytree(SHIPPED / kind, folder / kind)
        replace(manifest, base=str(base), revision=None).write(folder / kind)
    return folder
