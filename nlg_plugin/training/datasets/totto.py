"""Reads ToTTo (Parikh et al. 2020): a table's titles and highlighted cells, with their headers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlg_plugin.profile.facts import Content, Fact
from nlg_plugin.training.datasets.entry import Entry, Reference
from nlg_plugin.training.json_lines import read_records

_TITLES = {"table_page_title": "page title", "table_section_title": "section title"}


@dataclass(frozen=True)
class _Cell:
    """A cell, and the rows and columns of the grid that it covers."""

    value: str
    is_header: bool
    rows: range
    columns: range


def read_totto(path: Path) -> list[Entry]:
    return read_records(path, _entry)


def _entry(record: dict[str, Any]) -> Entry:
    grid = _grid(record["table"])
    cells = [cell for row in grid for cell in row]
    titles = {label: text for key, label in _TITLES.items() if (text := record[key].strip())}
    facts = [Fact(label, label, text) for label, text in titles.items()]
    for row, column in record["highlighted_cells"]:
        if not (0 <= row < len(grid) and 0 <= column < len(grid[row])):
            raise ValueError(f"the highlighted cell [{row}, {column}] is outside the table")
        if (cell := grid[row][column]).value:
            key = ", ".join(dict.fromkeys(_headers(cell, cells))) or "cell"
            facts.append(Fact(key, key, cell.value))
    if not facts:
        raise ValueError("no title and no highlighted cell")
    texts = [note["final_sentence"] for note in record.get("sentence_annotations", [])]
    group = {True: "overlap", False: "non_overlap", None: ""}[record.get("overlap_subset")]
    background = (*(cell.value for cell in cells), *titles.values(), record["table_section_text"])
    return Entry(
        Content(tuple(facts)),
        tuple(map(Reference, texts)),
        group=group,
        background=tuple(filter(None, background)),
    )


def _grid(table: list[list[dict[str, Any]]]) -> list[list[_Cell]]:
    """A cell moves right past those that reach down from the rows above, as in HTML."""
    grid: list[list[_Cell]] = []
    hanging: list[_Cell] = []
    for top, row in enumerate(table):
        hanging = sorted((c for c in hanging if top in c.rows), key=lambda c: c.columns.start)
        grid.append([])
        left = 0
        for cell in row:
            for above in hanging:
                left = above.columns.stop if left in above.columns else left
            rows = range(top, top + max(1, cell["row_span"]))
            columns = range(left, left + max(1, cell["column_span"]))
            grid[-1].append(_Cell(cell["value"].strip(), cell["is_header"], rows, columns))
            left = columns.stop
        hanging += grid[-1]
    return grid


def _headers(cell: _Cell, cells: list[_Cell]) -> Iterator[str]:
    """Those above the cell, then those to its left."""
    headers = [other for other in cells if other.is_header and other.value]
    # The header of another row is not the header of this column.
    data_rows = {other.rows.start for other in cells if not other.is_header and other.value}
    for header in headers:
        is_above = header.rows.stop <= cell.rows.start and header.rows.start not in data_rows
        if is_above and _meet(header.columns, cell.columns):
            yield header.value
    for header in headers:
        if header.columns.stop <= cell.columns.start and _meet(header.rows, cell.rows):
            yield header.value


def _meet(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
