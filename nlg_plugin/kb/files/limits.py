"""What every reader of table files yields, and the sizes past which a file is refused."""

from pathlib import Path

from nlg_plugin.errors import NlgError

MAX_BYTES = 1_000_000_000  # once unpacked
MAX_ROWS = 5_000_000
MAX_COLUMNS = 500
MAX_CELL = 131_072  # characters; the csv module's own limit
MAX_RECORD = 8_000_000  # characters in one line, or in one JSON object

Record = tuple[int, list[str]]
"""The line on which it starts, and its trimmed cells, of which at least one has text."""


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise NlgError(
            f"{path} holds over {MAX_BYTES // 10**6:,} MB; "
            "split it and use --append, or serve it from a database with --db"
        )
