"""What `serve` was asked for. Each worker process builds its own server from this."""

from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.rasa.project_files import Paths


@dataclass(frozen=True)
class Settings:
    db: str | None = None
    rules: Path | None = None
    domain: Paths | None = None
    wording: Path | None = None
    models: Path | None = None
    use_models: bool = True
    uses_reader: bool = True  # which writes nothing, and so needs no approval
    approved_only: bool = False
    deadline: float = 2.0  # seconds
    max_body: int = 32_000_000  # bytes
    warm: float = 30.0  # seconds that the start may wait for the rules' wordings
