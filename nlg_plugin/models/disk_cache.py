"""Keeps on disk what a model has worked out, so that a restart need not run it again."""

import hashlib
import json
import logging
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

MOST_ENTRIES = 20_000


class DiskCache:
    """One file for each entry, so that processes share it without locks. It is never needed."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder, self._fingerprint, self._written = folder, fingerprint, 0

    def get(self, key: object) -> Any:
        path = self._path(key)
        try:
            check, _, text = path.read_text(encoding="ascii").partition("\n")
        except (OSError, ValueError):
            return None
        if check != _digest(path.name + text):
            logger.warning("The cache entry %s is damaged; drafting it again.", path)
            return None
        with suppress(OSError):
            path.touch()
        return json.loads(text)

    def put(self, key: object, value: object) -> None:
        path, text = self._path(key), json.dumps(value)
        partial = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            partial.write_text(f"{_digest(path.name + text)}\n{text}", encoding="ascii")
            partial.replace(path)
            if self._written % 100 == 0:
                self._prune()
        except OSError as error:
            if not self._written:
                logger.warning("Drafts are not kept: %s: %s.", self._folder, error.strerror)
        self._written += 1

    def _prune(self) -> None:
        """Drops those that were used longest ago."""
        files = list(self._folder.iterdir())
        if len(files) > MOST_ENTRIES:
            with suppress(FileNotFoundError):  # another process is pruning
                for file in sorted(files, key=lambda f: f.stat().st_mtime)[
                    : -MOST_ENTRIES * 9 // 10
                ]:
                    file.unlink()

    def _path(self, key: object) -> Path:
        return self._folder / _digest(self._fingerprint + ascii(key))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
