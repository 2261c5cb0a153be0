"""Keeps each shape's drafted wording on disk, so that a restart need not run the models again."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.models.disk_cache import DiskCache
from nlg_plugin.models.folder import Manifest
from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.phrasebook import DATA
from nlg_plugin.wording.request import Draft

_PACKAGE = Path(__file__).parent.parent
_NOT_SERVED = ("checkpoint", "tagged-")


def fingerprint(model_folders: Collection[Path], device: str) -> str:
    """Changes with anything that could change a wording."""
    files = sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("english/*.t*"), *DATA.iterdir()])
    files += [file for folder in model_folders for file in sorted(folder.glob("*"))]
    digest = hashlib.sha256(device.encode())
    for folder in model_folders:
        with suppress(NlgError):
            digest.update(Manifest.read(folder).base_key().encode())
    for file in files:
        if not file.name.startswith(_NOT_SERVED):
            with suppress(OSError):  # the model then fails to load, and says so
                digest.update(file.read_bytes())
    return digest.hexdigest()


class WordingCache:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._entries = DiskCache(folder, fingerprint)

    def get(self, key: object) -> Draft | None:
        if (entry := self._entries.get(key)) is None:
            return None
        frames, is_by_label = entry
        return Draft(tuple(Frame(*map(tuple, frame)) for frame in frames), (), is_by_label)

    def put(self, key: object, draft: Draft) -> None:
        frames = [[frame.words, frame.plan, frame.silent] for frame in draft.frames]
        self._entries.put(key, [frames, draft.is_by_label])
