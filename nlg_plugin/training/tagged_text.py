"""Reads plain text files, a sentence a line, and tags them once for the keyword model."""

import gzip
import hashlib
import itertools
import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.keywords.tagger import Token, tag_texts

LONGEST_SENTENCE = 24  # in words


def text_lines(paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """The lines that are not blank, each after its place. A folder stands for its .txt files."""
    files = (sorted(path.glob("*.txt")) if path.is_dir() else [path] for path in paths)
    for path in itertools.chain(*files):
        opener = gzip.open if path.suffix == ".gz" else open
        try:
            with opener(path, "rt", encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines, 1):
                    if words := line.replace("’", "'").split():
                        yield f"{path}:{number}", " ".join(words)
        except (OSError, EOFError, UnicodeDecodeError) as error:
            raise NlgError(
                f"cannot read {path} ({first_line(error)}); name a UTF-8 text file"
            ) from error


def read_sentences(paths: Sequence[Path], most: int | None, rng: random.Random) -> list[str]:
    """In a random order, without repeats."""
    texts = (text for _, text in text_lines(paths))
    sentences = dict.fromkeys(text for text in texts if 1 < len(text.split()) <= LONGEST_SENTENCE)
    if not sentences:
        raise NlgError(
            f"{paths[0]} has no line of 2 to {LONGEST_SENTENCE} words; write one sentence a line"
        )
    return rng.sample(list(sentences), len(sentences))[:most]


def tagged(sentences: list[str], folder: Path) -> list[list[Token]]:
    """The tags are kept in `folder`, so that a resumed run does not wait for them again."""
    digest = hashlib.sha256("\n".join(sentences).encode()).hexdigest()[:12]
    kept = folder / f"tagged-{digest}.jsonl"
    if not kept.exists():
        partial = kept.with_suffix(".part")
        with partial.open("w", encoding="utf-8") as file:
            for tokens in tqdm(tag_texts(sentences), "tagging", len(sentences), mininterval=5):
                print(json.dumps(tokens), file=file)
        partial.replace(kept)
    with kept.open(encoding="utf-8") as file:
        return [[Token(*map(sys.intern, token)) for token in json.loads(line)] for line in file]
