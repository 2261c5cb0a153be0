"""Finds the header among a file's first records, and makes one name for each column of it."""

import itertools
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.english.dates import read_moment, read_time
from nlg_plugin.english.headers import split_unit
from nlg_plugin.english.numbers import is_known_unit, read_number, unit_name
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.files.limits import MAX_COLUMNS, Record
from nlg_plugin.profile.types import NOT_KNOWN

logger = logging.getLogger(__name__)

Cells = list[str]

_NO_UNIT = re.compile(r"[-–—]*|\(?(units?|text)\)?:?|[dmy]{2,4}([-/.][dmy]{2,4})+|hh?:mm", re.I)
_UNIT = re.compile(
    r"\(\D+\)|\[\D+]|°[CF]?|\w{1,4}[²³]|[^\W\d]{2,}/\w{1,5}"
    r"|[$£€] ?(k|m|bn)|[($£€' ]+000s?\)?|000s"  # scales
)
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    columns: tuple[str, ...]
    lines: list[Cells]  # as written
    end: int  # the number of records up to the first row
    margin: int  # empty columns to the left of the table


def read_header(
    path: Path, head: list[Record], *, may_have_title: bool, rows: int | None
) -> Header:
    """`rows` is how many records the header takes, or None to tell that from their cells."""
    if not head:
        raise NlgError(f"{path} is empty; it needs a header line")
    start = _below_title(path, head) if may_have_title else 0
    written = [cells for _, cells in head[start:]]
    used = [at for cells in written for at, cell in enumerate(cells) if cell]
    margin, end = min(used), max(used) + 1
    if end - margin > MAX_COLUMNS:
        raise NlgError(f"{path} has {end - margin} columns; keep at most {MAX_COLUMNS}")
    grid = [(cells + [""] * end)[margin:end] for cells in written]
    if may_have_title and rows is None:
        _refuse_preamble(path, head[start:], grid)
    depth = rows or _depth(path, head[start][0], grid)
    if depth > 1 and rows is None:
        logger.warning(
            "Took %d rows from line %d as the header. If it is one, pass --header-rows 1.",
            depth,
            head[start][0],
        )
    names = _names(grid[:depth], keeps_groups=rows is not None)
    width = max(map(len, written[:depth])) - margin
    return Header(_distinct(names[:width]), written[:depth], start + depth, margin)


def _below_title(path: Path, head: list[Record]) -> int:
    """Lines of one cell above a wider line are a title, if that line can be a header."""
    filled = [sum(map(bool, cells)) for _, cells in head]
    at = next((at for at, count in enumerate(filled[:10]) if count > 1), 0)
    line, cells = head[at]
    if at == 0 or (filled[at] == 2 and sum(n > 1 for n in filled) * 3 < len(filled[at:]) * 2):
        return 0  # one column, with a stray delimiter in a cell
    if any(re.fullmatch(r"[\d\W]+", cell) for cell in cells[:1]) or at + 1 == len(head):
        raise NlgError(
            f"{path}:{head[0][0]}: this may be a title or the header; "
            f"pass --skip {line - 1} if the header is on line {line}, or else --skip 0"
        )
    logger.warning("Took line %d as the header, below a title. If it is not, pass --skip.", line)
    return at


def _refuse_preamble(path: Path, head: list[Record], grid: list[Cells]) -> None:
    """Lines like `Exported,1 May` above a wider line of names may be notes, or a header's top."""
    key, *values = grid[0]
    wider = next((at for at, cells in enumerate(grid) if any(cells[2:])), 0)
    if wider and all(map(_is_name, grid[wider])) and key not in ("", values[0], grid[wider][0]):
        line = head[wider][0]
        raise NlgError(
            f"{path}:{head[0][0]}: this may be a note; pass --skip {line - 1} if the header is on "
            f"line {line}, or else --header-rows with the number of rows that it takes"
        )


def _depth(path: Path, line: int, grid: list[Cells]) -> int:
    """How many rows the header takes: groups, then names, then units."""
    depth = 1
    while depth + 1 < len(grid):
        upper, lower, *body = grid[depth - 1 :]
        if _are_units(lower, body):
            return depth + 1
        if _are_names(upper, lower, body):
            depth += 1
        elif depth == 1 and _may_be_names(upper, lower, body):
            raise NlgError(
                f"{path}:{line}: the row below this may be data or more of the header; "
                "pass --header-rows 1 if it is data, or else --header-rows 2"
            )
        else:
            break
    return depth


def _are_units(cells: Cells, body: list[Cells]) -> bool:
    sized = _sized_columns(body)
    stated = [at for at, cell in enumerate(cells) if not _NO_UNIT.fullmatch(cell)]
    if not sized or (stated and not sized & {*stated}):
        return False
    if stated and sized >= {*stated} and len(sized) < len(cells):  # nothing names the row
        has_unit = any(_is_unit(cells[at]) for at in stated)
        return has_unit and all(_is_unit(cells[at]) or _is_name(cells[at]) for at in stated)
    return all(_is_unit(cells[at]) for at in stated)


def _are_names(upper: Cells, lower: Cells, body: list[Cells]) -> bool:
    """Whether `lower` names the columns that `upper` groups."""
    if not _group_count(upper, lower):
        return False
    if lower[0] in ("", upper[0]) and upper[0] and all(row[0] for row in body):
        return all(_is_name(cell) or _YEAR.fullmatch(cell) for cell in lower if cell)
    return _has_words_above_sizes(lower, body)


def _may_be_names(upper: Cells, lower: Cells, body: list[Cells]) -> bool:
    if _group_count(upper, lower) > 1 and all(map(_is_name, lower)):
        return True
    if not all(_is_name(cell) for cell in lower if cell):
        return False
    words = {lower[at] for at in _sized_columns(body)} - {""}
    names_no_row = lower[0] in ("", upper[0]) and all(row[0] for row in body)
    are_unique = not any(words.intersection(row) for row in body)
    return bool(words) and (names_no_row or (len(words) > 1 and all(lower) and are_unique))


def _group_count(upper: Cells, lower: Cells) -> int:
    """How many cells of `upper` reach over several of `lower`, repeated or with gaps after."""
    groups = itertools.groupby(zip(_spread(upper), lower, strict=True), key=lambda pair: pair[0])
    return sum(len({name for _, name in pairs if name}) > 1 for group, pairs in groups if group)


def _has_words_above_sizes(cells: Cells, body: list[Cells]) -> bool:
    """A year is a word too, above a column that has none."""
    is_wordy = all(
        _is_name(cell) or (_YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, below)))
        for cell, *below in zip(cells, *body, strict=True)
        if cell
    )
    return is_wordy and any(cells[at] for at in _sized_columns(body))


def _sized_columns(body: list[Cells]) -> set[int]:
    """Those that hold mostly numbers, dates or times."""
    columns = ([cell for cell in column if cell] for column in zip(*body, strict=True))
    shares = (sum(map(_is_size, cells)) / (len(cells) or 1) for cells in columns)
    return {at for at, share in enumerate(shares) if share >= 0.5}


def _is_size(cell: str) -> bool:
    number = read_number(cell) or read_number(cell, decimal_comma=True)
    return bool(number or read_time(cell) or read_moment(cell) or read_moment(cell, day_first=True))


def _is_name(cell: str) -> bool:
    return bool(cell) and not _is_size(cell) and cell.lower() not in NOT_KNOWN


def _is_unit(cell: str) -> bool:
    is_named = cell.isalpha() and split_unit(f"size {cell}")[1] is not None
    is_code = cell.isupper() and read_number(f"{cell} 1") is not None  # of a currency
    return is_named or is_code or is_known_unit(unit_name(cell)) or bool(_UNIT.fullmatch(cell))


def _spread(groups: Cells) -> Cells:
    """Each gap takes the cell to its left."""
    spread = groups[:1]
    for cell in groups[1:]:
        spread.append(cell or spread[-1])
    return spread


def _names(rows: list[Cells], *, keeps_groups: bool) -> Cells:
    """Joins each column's cells, as in `Sunday closes` and `weight (kg)`."""
    units = [""] * len(rows[0])
    stated = [cell for cell in rows[-1] if not _NO_UNIT.fullmatch(cell)]
    if len(rows) > 1 and sum(map(_is_unit, stated)) * 2 >= len(stated):
        if not _group_count(*rows[-2:]):
            units = ["" if _NO_UNIT.fullmatch(cell) else cell.strip("()[]") for cell in rows[-1]]
            rows = rows[:-1]
    *groups, names = rows
    is_complete = all(names) and len({*names}) == len(names)
    # Groups that start over the rows' own names are a caption, and add nothing to a full set.
    starts_with_group = groups and groups[0][0] and _group_count(groups[0][:2], names[:2])
    if starts_with_group and is_complete and not keeps_groups:
        groups = []
    spread = [
        [group if name else own for own, group, name in zip(row, _spread(row), names, strict=True)]
        for row in groups
    ]
    parts = zip(*spread, names, [unit and f"({unit})" for unit in units], strict=True)
    return [" ".join(dict.fromkeys(filter(None, column))) for column in parts]


def _distinct(header: Cells) -> tuple[str, ...]:
    names: list[str] = []
    for number, written in enumerate(header, 1):
        name = written
        while not name or name in names or (name != written and name in header):
            name = f"{name or 'column'}_{number}"
        if name != written:
            logger.warning("Column %d has an empty or repeated header; named it %r.", number, name)
        names.append(name)
    return tuple(names)
