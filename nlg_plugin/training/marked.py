"""Reads questions whose words are marked. training/marked/README.md has the format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nlg_plugin.errors import NlgError
from nlg_plugin.models.reader.marks import GROUPS_NUMBER, Aim, Mark

_MARKS = "|".join(re.escape(mark) for mark in Mark if mark)
_MARKED = re.compile(rf"\[([^\[\]|]+)\|({_MARKS})([^\[\]]*)\]")
_QUESTION = re.compile(rf"({'|'.join(Aim)}): (.+)")
_WITHOUT_COLUMN = (Mark.HOW_MANY, Mark.PLACE, Mark.BEYOND)


class Span(NamedTuple):
    """One with no characters stands for words that the data does not mark."""

    start: int
    end: int
    mark: Mark
    column: str | None


class Marked(NamedTuple):
    text: str
    aim: Aim
    spans: tuple[Span, ...]


@dataclass
class MarkedTable:
    name: str
    cells: dict[str, list[str]] = field(default_factory=dict)
    questions: list[Marked] = field(default_factory=list)


def read_marked(path: Path) -> list[MarkedTable]:
    """From a file, or a folder of `.txt` files."""
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path]
    return [table for file in files for table in _tables(file)]


def _tables(file: Path) -> Iterator[MarkedTable]:
    table = None
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise NlgError(f"cannot read {file} ({error}); name a UTF-8 file") from error
    for number, line in ((at, text.strip()) for at, text in enumerate(lines, 1) if text.strip()):
        question = _QUESTION.fullmatch(line)
        if line.startswith("# ") and "|" not in line:
            yield from [table] if table else ()
            table = MarkedTable(line[2:])
        elif table and question:
            try:
                table.questions.append(marked(question[2], Aim(question[1]), table.cells))
            except NlgError as error:
                raise NlgError(f"{file}:{number}: {error}") from error
        elif table and "|" in line and not table.questions:
            header, *cells = (cell.strip() for cell in line.split("|"))
            table.cells[header] = cells
        else:
            raise NlgError(f"{file}:{number}: write `# table`, `header | cell` or `get: question`")
    yield from [table] if table else ()


def marked(line: str, aim: Aim, columns: Mapping[str, Sequence[str]]) -> Marked:
    text, spans, end = "", [], 0
    for match in _MARKED.finditer(line):
        words, mark, column = match[1], Mark(match[2]), match[3].strip() or None
        is_number = column == GROUPS_NUMBER and mark in (Mark.GREATEST, Mark.LEAST)
        may_lack = mark in _WITHOUT_COLUMN or mark is Mark.ASKED
        if not (column in columns or is_number or (column is None and may_lack)):
            raise NlgError(f"{match[0]} names no column of the table; correct it")
        text += line[end : match.start()]
        spans.append(Span(len(text), len(text) + len(words), mark, column))
        text, end = text + words, match.end()
    text += line[end:]
    if re.search(r"[\[\]|]", text):
        raise NlgError("a mark is not like [words|=column]; correct it")
    return Marked(text, aim, tuple(spans))
