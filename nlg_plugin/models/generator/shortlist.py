"""The tokens that the generator may write: few of its 32,000, which makes each step cheaper."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

OUTPUTS = "outputs.txt"

_ROOT = 4  # letters that a token shares with its other forms


def write_outputs(tokens: Iterable[str], folder: Path) -> None:
    (folder / OUTPUTS).write_text("\n".join(sorted(set(tokens))) + "\n", encoding="utf-8")


def extend_outputs(start: Path, tokens: Iterable[str], folder: Path) -> None:
    """A model that began with no shortlist needs none."""
    if (start / OUTPUTS).exists():
        write_outputs([*(start / OUTPUTS).read_text(encoding="utf-8").split(), *tokens], folder)


def vocabulary_map(folder: Path, vocabulary: list[str]) -> Iterator[str]:
    """CTranslate2's format: the tokens that are always allowed, then those for each input token."""
    learnt = (folder / OUTPUTS).read_text(encoding="utf-8").split()
    endings = [t for t in vocabulary if len(t) <= 3 and t.isascii() and t.islower()]
    yield "\t" + " ".join(sorted({*learnt, *endings} & {*vocabulary}))
    families = defaultdict(list)
    for token in vocabulary:
        families[token.lower()[: _ROOT + 1]].append(token)
    for token in vocabulary:
        if token.isprintable() and " " not in token:
            shorter = token.lower()[:_ROOT]
            family = [*families[token.lower()[: _ROOT + 1]], *families.get(shorter, ())]
            yield f"{token}\t{' '.join(dict.fromkeys(t for t in family if ' ' not in t))}"
