"""Whole sentences for given labels: ours for relations, and those that `adapt` was taught."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nlg_plugin.english.grammar import content_stems, words_of
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.profile.facts import Content, Fact, Kind, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import IT, VALUE, Phrase
from nlg_plugin.profile.traits import is_like
from nlg_plugin.profile.words import Words
from nlg_plugin.wording.phrasebook import DATA

TAUGHT = "sentences.json"

_SAME_THING = {"movie": "film", "actress": "actor", "town": "city", "cost": "price"}
_SAME_THING |= {"performer": "actor", "character": "role", "show": "film", "production": "film"}
_IN_A_CAST = {"name": "actor", "title": "film"}
_OPENER = re.compile(r"[A-Z][^{}]*?[!.] |[A-Z][a-z]+, ")
_FEWEST_WITH_OPENER = 3  # sets of columns


@dataclass(frozen=True)
class Stock:
    """Each sentence has its labels in order, and the words around them.

    A label that ends in + is of a list. After a colon it may have the kind of value that it is for.
    """

    sentences: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()

    @classmethod
    def of(cls, examples: Iterable[tuple[Content, Frame]]) -> "Stock":
        found = (
            (tuple(f"{_key(c.facts[i])}:{c.facts[i].kind}" for i in frame.plan), frame.words)
            for c, frame in examples
        )
        return cls(tuple(dict.fromkeys(found)))

    def frames(self, content: Content, said: Plan, *, is_fixed: bool) -> list[Frame]:
        """Those that state just these facts, and keep the plan and the answer's place."""
        places = {_key(content.facts[index]): index for index in said}
        if "role" in places and content_stems("cast") & content_stems(content.table):
            places |= {new: places[old] for old, new in _IN_A_CAST.items() if old in places}
        frames = []
        for labels, words in self.sentences:
            plan = tuple(places.get(label.partition(":")[0], -1) for label in labels)
            opens = content.pin != "first" or not words[0]
            fits = plan == said if is_fixed else sorted(plan) == sorted(said)
            if fits and opens and content.keeps_pin(plan):
                if all(map(_is_for, labels, (content.facts[index] for index in plan))):
                    frames.append(Frame(words, plan))
        return frames

    def words(self, content: Content) -> Words:
        """A sentence about the row's name and one column is that column's phrase."""
        if content.subject is None:
            return Words()
        name, phrases = _key(content.facts[content.subject]), {}
        for fact in (fact for fact in content.facts if fact.kind is not Kind.YES_NO):
            texts = [
                words[0].removeprefix(_opener(words)) + IT + words[1] + VALUE + words[2]
                for labels, words in self.sentences
                if [label.partition(":")[0] for label in labels] == [name, _key(fact)]
                and _is_for(labels[1], fact)
                and not re.search(r"[{}\0]", "".join(words))
            ]
            if texts:
                phrases[fact.key] = Phrase.parse([max(texts, key=len)])
        kinds = {fact.key: fact.kind for fact in content.facts if fact.key in phrases}
        return Words(phrases=phrases, drafted_for=kinds)

    def opener(self) -> str:
        """Such as "Good question! ", if it goes with any column."""
        uses = defaultdict(set)
        for labels, words in self.sentences:
            uses[_opener(words)].add(frozenset(labels))
        counts = Counter({opener: len(sets) for opener, sets in uses.items() if opener})
        return next((o for o, count in counts.most_common() if count >= _FEWEST_WITH_OPENER), "")

    def write(self, folder: Path) -> None:
        (folder / TAUGHT).write_text(json.dumps(self.sentences) + "\n", encoding="ascii")


def read_taught(generator: Path, judge: Path) -> Stock:
    """From these model folders. Version 1 of `adapt` kept them in the judge's lexicon."""
    path = generator / TAUGHT if (generator / TAUGHT).exists() else judge / "lexicon.json"
    if not path.exists():
        return Stock()
    try:
        stored = json.loads(path.read_bytes())
        if path.name != TAUGHT:
            stored = [
                ([_key_of_version_1(label) for label in labels.split(", ")], text.split("{}"))
                for labels, texts in stored["idioms"].items()
                for text in texts
            ]
        return Stock(tuple((tuple(a), tuple(b)) for a, b in stored if len(b) == len(a) + 1))
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise NlgError(f"cannot read {path} ({first_line(error)}); run `adapt` again") from error


@cache
def relations() -> Stock:
    lines = (DATA / "relations.txt").read_text(encoding="utf-8").splitlines()
    parts = (re.split(r"\{(.*?)\}", line) for line in lines if not line.startswith("#"))
    return Stock(tuple((tuple(part[1::2]), tuple(part[::2])) for part in parts))


def _is_for(label: str, fact: Fact) -> bool:
    return is_like(fact, Kind(label.partition(":")[2] or Kind.TEXT))


def _key(fact: Fact) -> str:
    words = [_SAME_THING.get(word, word) for word in words_of(fact.label) if word != "name"]
    numbers = re.findall(r"\d+", fact.label)
    return _marked(" ".join([*words, *numbers]) or "name", fact.kind)


def _key_of_version_1(label: str) -> str:
    words, _, kind = label.removesuffix(")").rpartition(" (")
    return f"{_marked(words, Kind(kind))}:{kind}"


def _marked(label: str, kind: Kind) -> str:
    return label + {Kind.LIST: "+", Kind.YES_NO: "?"}.get(kind, "")


def _opener(words: Sequence[str]) -> str:
    found = _OPENER.match(words[0])
    return found[0] if found else ""
