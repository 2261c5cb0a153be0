"""Which words a column's label can account for: "director" licenses "directed by", and no more.

A wording may use the words of its labels and table, and a few that claim nothing. Any other word
must have stood beside one of its labels in the corpus, in more than one table.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nlg_plugin.english import FUNCTION_WORDS, stem, words_of
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.facts import Content
from nlg_plugin.frame import Frame

LEXICON = "lexicon.json"

_NEUTRAL = frozenset(map(stem, "listed entry value item record called named number".split()))
_VAGUE_LABELS = frozenset(map(stem, "name title number ID code".split()))
_FEWEST_TABLES = 2
_LEAST_SHARE = 0.08


def own_words(content: Content, frame: Frame) -> dict[str, str]:
    """The content words that neither a label nor the table's name gives, by their roots."""
    given = set(_label_stems(content, frame)) | set(map(stem, words_of(content.table))) | _NEUTRAL
    words = (word for word in words_of(" ".join(frame.words)) if word not in FUNCTION_WORDS)
    return {stem(word): word for word in words if stem(word) not in given}


def _label_stems(content: Content, frame: Frame) -> Iterator[str]:
    for index in frame.plan:
        words = words_of(content.facts[index].label)
        yield from (stem(word) for word in words if word not in FUNCTION_WORDS)


@dataclass(frozen=True)
class Lexicon:
    labels_by_word: Mapping[str, list[str]]

    @classmethod
    def learn(cls, examples: Iterable[tuple[Content, Frame]]) -> "Lexicon":
        """A pair counts when it covers a fair share of the label's tables and of the word's."""
        tables: dict[tuple[str, str], set[str]] = defaultdict(set)
        seen: set[tuple[str, str, str]] = set()
        for content, frame in examples:
            labels = set(_label_stems(content, frame)) - _VAGUE_LABELS
            words = own_words(content, frame)
            seen |= {("label", label, content.table) for label in labels}
            seen |= {("word", word, content.table) for word in words}
            for word in words:
                for label in labels:
                    tables[word, label].add(content.table)
        totals = Counter((role, root) for role, root, _ in seen)
        licensed = defaultdict(list)
        for (word, label), where in sorted(tables.items()):
            share = len(where) / max(totals["word", word], totals["label", label])
            if len(where) >= _FEWEST_TABLES and share >= _LEAST_SHARE:
                licensed[word].append(label)
        return cls(dict(licensed))

    def unlicensed(self, content: Content, frame: Frame) -> list[str]:
        labels = set(_label_stems(content, frame))
        return [
            word
            for root, word in own_words(content, frame).items()
            if labels.isdisjoint(self.labels_by_word.get(root, ()))
        ]

    def write(self, folder: Path) -> None:
        (folder / LEXICON).write_text(json.dumps(self.labels_by_word) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Lexicon":
        try:
            return cls(json.loads((folder / LEXICON).read_text(encoding="utf-8")))
        except (OSError, ValueError) as error:
            raise NlgError(
                f"cannot read {folder / LEXICON} ({first_line(error)}); train the judge again"
            ) from error
