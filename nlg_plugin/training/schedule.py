"""What every recipe says, and where its paths lead."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.errors import NlgError
from nlg_plugin.models.folder import Manifest

DATA_VARIABLE = "NLG_PLUGIN_DATA"

_OPTIONAL = ("constant_rate", "dropout", "tables", "voice")


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """`start` is a model folder whose weights the run begins with."""

    model: str
    steps: int
    batch_size: int = 16
    learning_rate: float = 1e-3
    seed: int = 0
    save_every: int = 50
    start: Path | None = None
    constant_rate: bool = False
    dropout: bool = False

    def settings(self) -> dict[str, Any]:
        """What decides the weights, with no path of the machine that trained them."""
        unrecorded = ["save_every", "threshold"]
        unrecorded += [key for key in _OPTIONAL if not getattr(self, key, None)]
        return {k: _portable(v) for k, v in asdict(self).items() if k not in unrecorded}

    def manifest(self) -> Manifest:
        return Manifest(self.model, "", 0, training=self.settings())

    def rate(self, step: int) -> float:
        """Unless it is constant, it warms up and then falls to zero."""
        share = min((step + 1) / max(1, self.steps // 30), 1 - step / self.steps)
        return self.learning_rate * (1 if self.constant_rate else share)


def public_data() -> Path:
    """The folder of other people's data sets."""
    folder = os.environ.get(DATA_VARIABLE)
    if not folder or not Path(folder).is_dir():
        raise NlgError(f"this needs the public data; set {DATA_VARIABLE} to its folder")
    return Path(folder)


def _portable(value: Any) -> Any:
    if isinstance(value, dict | tuple):
        return tuple(map(_portable, value.values() if isinstance(value, dict) else value))
    return value.name if isinstance(value, Path) else value
