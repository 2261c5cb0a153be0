"""Drafts wordings into the file that a team approves."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.rules.rule import Rule
from nlg_plugin.rules.yaml_file import read_yaml, write_yaml
from nlg_plugin.wording.approved import Shape, read_entries
from nlg_plugin.wording.specs import WordingFile
from nlg_plugin.wording.writer import SentenceRequest, Writer

_NEW_FILE = f"""\
# Read each text, edit it if you like, and set `approved: true` on those that the bot may say.
# Keep every {{placeholder}}. Drafting again only adds entries.
version: {WordingFile.VERSION}
wordings: []
"""


def draft(path: Path, shapes: dict[Shape, tuple[Rule, SentenceRequest]], writer: Writer) -> int:
    """Add an entry for each shape that the file lacks, and return how many. Edits stay."""
    if path.exists():
        existing = read_yaml(path)
        known, document = {shape for shape, _ in read_entries(existing)}, existing.value
    else:
        known, document = set(), YAML().load(_NEW_FILE)
    new = [shape for shape in shapes if shape not in known]
    if not new and path.exists():
        return 0
    document["wordings"].fa.set_block_style()
    document["wordings"].extend(_entry(shape, shapes[shape][1], writer) for shape in new)
    write_yaml(path, document, "--wording")
    return len(new)


def _entry(shape: Shape, request: SentenceRequest, writer: Writer) -> CommentedMap:
    content = request.content
    drafted = writer.draft(request)
    authors = dict.fromkeys(drafted.frames if drafted else (), request.model)
    authors.setdefault(request.plain(), "plain")
    entry = CommentedMap({key: _inline(value) for key, value in shape.fields().items()})
    entry["options"] = [_option(frame, content.facts, by) for frame, by in authors.items()]
    return entry


def _option(frame: Frame, facts: Sequence[Fact], author: str) -> dict[str, object]:
    """The sample shows both answers of a yes/no column, since both will be served."""
    both = (
        frame.fill([replace(f, value=answer) if f.kind is Kind.YES_NO else f for f in facts])
        for answer in ("yes", "no")
    )
    sample = " / ".join(dict.fromkeys(both))
    return {"text": frame.show(facts), "sample": sample, "drafted_by": author, "approved": False}


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value
