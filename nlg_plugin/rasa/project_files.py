"""Finds and reads the files that `--domain` names."""

import json
import logging
import os
import re
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.rules.yaml_file import read_yaml

logger = logging.getLogger(__name__)

Paths = Path | Sequence[Path]

_DOMAIN = {"responses", "intents", "entities", "slots", "actions"}
_TRAINING = {"flows", "nlu", "rules", "stories"}
_RASAS_KEY = re.compile(rf"^\W{{0,3}}({'|'.join(_DOMAIN | _TRAINING)})\W?:", re.MULTILINE)


class Document(NamedTuple):
    file: Path
    content: dict[str, Any]

    @property
    def is_domain(self) -> bool:
        """Training data with `responses` counts: Rasa merges those into the domain."""
        return bool(self.content.keys() & _DOMAIN)


def read_documents(paths: Paths) -> list[Document]:
    """Where they differ, the later holds. Models come first, since files may be newer."""
    documents: list[Document] = []
    for path in _listed(paths):
        found = list(documents_in(path))
        if not any(d.content.keys() & (_DOMAIN | _TRAINING) for d in found):
            raise _no_domain(path)
        documents += found
    if not any(document.is_domain for document in documents):
        raise _no_domain(_listed(paths)[0])
    if any("flows" in document.content for document in documents):
        documents = [*_built_in(paths), *documents]
    return sorted(documents, key=lambda document: not _is_model(document.file))


def watched_files(paths: Paths) -> Iterator[Path]:
    for path in _listed(paths):
        yield from (*_yaml_files(path), *_last_model(path)) if path.is_dir() else [path]


def _listed(paths: Paths) -> Sequence[Path]:
    return [paths] if isinstance(paths, Path) else paths


def _no_domain(path: Path) -> NlgError:
    return NlgError(f"{path} holds no Rasa domain; point --domain at the bot's domain.yml")


def _is_model(path: Path) -> bool:
    return path.name.endswith(".tar.gz")


def documents_in(path: Path) -> Iterator[Document]:
    for file in _yaml_files(path) if path.is_dir() else [path]:
        try:
            content = _archived(file) if _is_model(file) else read_yaml(file, plain=True).value
        except NlgError:
            if file == path or _may_be_rasas(file):
                raise
            continue  # such as a Helm chart
        if isinstance(content, dict):
            yield Document(file, content)


def _may_be_rasas(file: Path) -> bool:
    with suppress(OSError, UnicodeError):
        return bool(_RASAS_KEY.search(file.read_text(encoding="utf-8")))
    return True


def _yaml_files(folder: Path) -> list[Path]:
    """Links are followed, as Rasa does. What is hidden or installed is no part of the bot."""
    files, seen = list[Path](), set()
    for name, folders, names in os.walk(folder, followlinks=True):
        parent = Path(name)
        is_installed = "pyvenv.cfg" in names or "conda-meta" in folders
        if is_installed or parent.name == "node_modules" or parent.resolve() in seen:
            folders.clear()
            continue
        seen.add(parent.resolve())
        folders[:] = sorted(name for name in folders if name[0] != ".")
        files += (parent / n for n in names if n[0] != "." and n.endswith((".yml", ".yaml")))
    return sorted(files)


def _last_model(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob("models/*.tar.gz"), key=lambda file: file.stat().st_mtime)[-1:]
    return []


def _built_in(paths: Paths) -> Iterator[Document]:
    """The responses of a project's last model. Only there are Rasa Pro's own written down."""
    for model in (model for path in _listed(paths) for model in _last_model(path)):
        try:
            for document in documents_in(model):
                yield Document(model, {"responses": document.content.get("responses")})
        except NlgError as error:
            logger.warning("Passed over the project's model: %s.", error)


def _archived(path: Path) -> Any:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if Path(member.name) == Path("metadata.json"):
                    if file := archive.extractfile(member):
                        return json.load(file)["domain"]
    except (OSError, EOFError, tarfile.TarError, ValueError, KeyError, TypeError) as error:
        raise NlgError(
            f"cannot read the model {path} ({first_line(error)}); point --domain at domain.yml"
        ) from error
    return None
