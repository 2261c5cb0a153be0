"""Keeps each shape's drafted wording on disk, so that a restart need not run the models again."""

import hashlib
import json
import logging
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.drafting import Draft

logger = logging.getLogger(__name__)

MOST_ENTRIES = 20_000  # of about 200 bytes each

_PACKAGE = Path(__file__).parent.parent
_NOT_SERVED = ("checkpoint", "tagged-")


def fingerprint(model_folders: Iterable[Path], device: str) -> str:
    """Changes with anything that could change a wording."""
    files = sorted(_PACKAGE.rglob("*.py"))
    files += [file for folder in model_folders for file in sorted(folder.glob("*"))]
    digest = hashlib.sha256(device.encode())
    for file in files:
        if not file.name.startswith(_NOT_SERVED):
            with suppress(OSError):  # the model then fails to load, and says so
                digest.update(file.read_bytes())
    return digest.hexdigest()


class WordingCache:
    """One file for each entry, so that processes share it without locks. It is never needed."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder, self._fingerprint, self._written = folder, fingerprint, 0

    def get(self, key: object) -> Draft | None:
        path = self._path(key)
        try:
            check, _, text = path.read_text(encoding="ascii").partition("\n")
        except (OSError, ValueError):
            return None
        if check != _digest(path.name + text):
            logger.warning("The cached wording %s is damaged; drafting it again.", path)
            return None
        with suppress(OSError):
            path.touch()
        return Draft(
            tuple(Frame(tuple(words), tuple(plan)) for words, plan in json.loads(text)), ()
        )

    def put(self, key: object, draft: Draft) -> None:
        path, text = self._path(key), json.dumps([[f.words, f.plan] for f in draft.frames])
        partial = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            partial.write_text(f"{_digest(path.name + text)}\n{text}", encoding="ascii")
            partial.replace(path)
            if self._written % 100 == 0:
                self._prune()
        except OSError as error:
            if not self._written:
                logger.warning("Wordings are not kept: %s: %s.", self._folder, error.strerror)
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
