"""A model folder: `manifest.json`, and the trained tensors in fp16 in `weights.safetensors`."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.revisions import downloaded_revision

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
SHIPPED = Path(__file__).parent.parent / "weights"
CACHE_VARIABLE = "NLG_PLUGIN_CACHE"
# What a generator reads. All but the first write free text.
INPUTS = ("markers", "data_then_plan", "data_in_plan_order", "data")
TRIPLES = "triples"  # the `input` of a planner that learnt from graphs


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nlg-plugin"
    return Path(os.environ.get(CACHE_VARIABLE) or default)


def weights_digest(folder: Path) -> str:
    try:
        weights = (folder / WEIGHTS).read_bytes()
    except OSError as error:
        raise NlgError(
            f"cannot read {folder / WEIGHTS} ({error.strerror}); restore the folder or train again"
        ) from error
    return hashlib.sha256(Manifest.read(folder).base_key().encode() + weights).hexdigest()[:20]


@dataclass(frozen=True)
class Manifest:
    """`base` is a Hugging Face name or a local folder. `training` is for the record only.

    A `lora_rank` of 0 means that every weight was trained. No `input` means markers, or rows.
    `revision` is the base's commit; without one, the hub's main branch is taken.
    """

    kind: str
    base: str
    lora_rank: int
    threshold: float | None = None
    training: dict[str, Any] = field(default_factory=dict)
    input: str | None = None
    crf: bool | None = None
    pair_scores: bool | None = None
    revision: str | None = None

    def base_key(self) -> str:
        """Names the base's weights in a cache key."""
        return f"{self.base}@{self.revision or downloaded_revision(self.base) or ''}"

    def write(self, folder: Path) -> None:
        fields = {key: value for key, value in asdict(self).items() if value is not None}
        text = json.dumps({"version": FORMAT_VERSION, **fields}, indent=2)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path, kind: str | None = None) -> "Manifest":
        fix = "name a folder that `nlg-plugin train` wrote"
        try:
            fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if (version := fields.pop("version")) != FORMAT_VERSION:
                raise NlgError(f"{folder} has model format {version!r}; upgrade nlg-plugin")
            manifest = cls(**fields)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise NlgError(f"{folder} is no model folder ({first_line(error)}); {fix}") from error
        if not isinstance(manifest.revision, str | None):
            raise NlgError(f"`revision` in {folder / MANIFEST} is no text; give a commit in quotes")
        if kind not in (None, manifest.kind):
            raise NlgError(f"{folder} holds a {manifest.kind}, not a {kind}; {fix}")
        return manifest
