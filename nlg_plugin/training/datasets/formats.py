"""Opens a corpus by the name of its format."""

from pathlib import Path

from nlg_plugin.errors import NlgError
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.training.datasets.own import read_pairs
from nlg_plugin.training.datasets.totto import read_totto
from nlg_plugin.training.datasets.webnlg import read_webnlg


def read_entries(format: str, path: Path, split: str, plans: Path | None = None) -> list[Entry]:
    """Only WebNLG has splits. A file of another format is read whole."""
    if format == "webnlg":
        return read_webnlg(path, split, plans)
    if not (entries := read_totto(path) if format == "totto" else read_pairs(path)):
        raise NlgError(f"{path} holds no records; name a file with one or more")
    return entries
