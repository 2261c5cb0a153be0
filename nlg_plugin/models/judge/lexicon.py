"""What the corpus shows that a column's label can stand for.

"director" accounts for the word "directed", and `city` for a bare "in" before its value. Anything
that a wording says in place of a label must have been said for that label in more than one table.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, stem, words_of
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.profile.facts import Content, Fact
from nlg_plugin.profile.frame import Frame

LEXICON = "lexicon.json"

_NEUTRAL = content_stems("listed entry value item record called named number")
_NAMING_LABELS = content_stems("name title number ID code")
_SAME_THING = {"movie": "film", "actress": "actor", "town": "city", "cost": "price"}
_SAME_THING |= {"performer": "actor", "character": "role", "show": "film", "production": "film"}
_FEWEST_TABLES = 2
_LEAST_SHARE = 0.08
_STYLE_SHARE, _STYLE_COLUMNS = 0.3, 3  # of a user's sentences, and of their sets of columns


@dataclass(frozen=True)
class Lexicon:
    labels_by_word: Mapping[str, list[str]]
    cues_by_label: Mapping[str, list[str]]
    # For a list of labels, whole wordings that several tables share.
    idioms: Mapping[str, list[str]] = field(default_factory=dict)
    # The roots of a user's words that go with any column, such as "sure".
    style: list[str] = field(default_factory=list)

    @classmethod
    def learn(cls, examples: Iterable[tuple[Content, Frame]]) -> "Lexicon":
        """A word also needs a fair share of the label's tables, and the label of the word's."""
        pairs: dict[tuple[str, str], set[str]] = defaultdict(set)
        cues: dict[tuple[str, str], set[str]] = defaultdict(set)
        idioms: dict[tuple[str, str], set[str]] = defaultdict(set)
        seen: set[tuple[str, str, str]] = set()
        for content, frame in examples:
            labels = _label_stems(content, frame) - _NAMING_LABELS
            words = own_words(content, frame)
            seen |= {("label", label, content.table) for label in labels}
            seen |= {("word", word, content.table) for word in words}
            for word in words:
                for label in labels:
                    pairs[word, label].add(content.table)
            if words:
                idioms[_idiom(content, frame)].add(content.table)
            for fact, cue in _unlabelled(content, frame):
                cues[_head(fact), cue].add(content.table)
        totals = Counter((role, root) for role, root, _ in seen)
        fair = {
            (word, label): tables
            for (word, label), tables in pairs.items()
            if len(tables) >= _LEAST_SHARE * max(totals["word", word], totals["label", label])
        }
        return cls(_attested(fair), _attested(cues), _attested(idioms))

    def taught(self, examples: Sequence[tuple[Content, Frame]]) -> "Lexicon":
        """With what a user's own sentences show. Those need no second table to vouch for them."""
        labels, cues, idioms = (
            defaultdict(set, {key: set(items) for key, items in known.items()})
            for known in (self.labels_by_word, self.cues_by_label, self.idioms)
        )
        uses: dict[str, list[frozenset[str]]] = defaultdict(list)
        for content, frame in examples:
            told = (content.facts[i].label for i in frame.plan if i != content.subject)
            stems = content_stems(" ".join(told))
            for word in own_words(content, frame):
                labels[word] |= stems
                uses[word].append(stems)
            for fact, cue in _unlabelled(content, frame):
                cues[_head(fact)].add(cue)
            key, words = _idiom(content, frame)
            idioms[key].add(words)
        style = {
            word
            for word, stems in uses.items()
            if len(stems) >= _STYLE_SHARE * len(examples)
            and len(set(stems)) >= _STYLE_COLUMNS
            and not frozenset.intersection(*stems)
        }
        first, second, third = (
            {k: sorted(v) for k, v in d.items()} for d in (labels, cues, idioms)
        )
        return Lexicon(first, second, third, sorted({*self.style, *style}))

    def is_idiom(self, content: Content, frame: Frame) -> bool:
        """Such as "{actor} played {role} in {film}.", which names none of its labels."""
        labels, words = _idiom(content, frame)
        return words in self.idioms.get(labels, ())

    def refusal(self, content: Content, frame: Frame) -> str | None:
        labels, own = _label_stems(content, frame), own_words(content, frame)
        for root, word in own.items():
            if root not in self.style and labels.isdisjoint(self.labels_by_word.get(root, ())):
                return f"no column accounts for {word!r}"
        names = _NAMING_LABELS | content_stems(content.table)
        subject = None if content.subject is None else content.facts[content.subject]
        for fact, cue in _unlabelled(content, frame):
            # The row's name may go anywhere but after a verb of the model's own: "played {film}".
            names_row = (fact is subject or content_stems(fact.label) <= names) and cue not in own
            # So may a person, as the owner of another column: "the role of {actor}".
            owns = cue == "of" and fact.label.lower().endswith(("or", "er", "ist"))
            if not names_row and not owns and cue not in self.cues_by_label.get(_head(fact), ()):
                return f"does not say what {fact.key!r} is"
        return None

    def write(self, folder: Path) -> None:
        (folder / LEXICON).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Lexicon":
        try:
            return cls(**json.loads((folder / LEXICON).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise NlgError(
                f"cannot read {folder / LEXICON} ({first_line(error)}); train the judge again"
            ) from error


def own_words(content: Content, frame: Frame) -> dict[str, str]:
    """The content words that neither a label nor the table's name gives, by their roots."""
    given = _label_stems(content, frame) | content_stems(content.table) | _NEUTRAL
    words = (word for word in words_of(" ".join(frame.words)) if word not in FUNCTION_WORDS)
    return {stem(word): word for word in words if stem(word) not in given}


def _idiom(content: Content, frame: Frame) -> tuple[str, str]:
    labels = []
    for fact in (content.facts[index] for index in frame.plan):
        words = [_SAME_THING.get(word, word) for word in words_of(fact.label) if word != "name"]
        labels.append(f"{' '.join(words) or 'name'} ({fact.kind})")
    return ", ".join(labels), "{}".join(frame.words)


def _label_stems(content: Content, frame: Frame) -> frozenset[str]:
    return content_stems(" ".join(content.facts[index].label for index in frame.plan))


def _head(fact: Fact) -> str:
    words = [word for word in words_of(fact.label) if word != "name"]
    head = words[-1] if words else "name"
    return stem(_SAME_THING.get(head, head))


def _unlabelled(content: Content, frame: Frame) -> Iterator[tuple[Fact, str]]:
    """Each fact whose label is not said, with the word before its value, or else the one after."""
    said = content_stems(" ".join(frame.words))
    for index, before, after in zip(frame.plan, frame.words, frame.words[1:], strict=False):
        fact = content.facts[index]
        if not content_stems(fact.label) & said:
            leading = re.findall(r"[a-z]+|[,.]", re.sub(r"\bthe\b", "", before.lower()))[-1:]
            if leading == ["by"] and not re.search(r"e[dn] by (the )?$", before):
                yield fact, "bare by"  # a film is "played by" its actor, but not "by" them
            elif leading and leading[0] not in (",", ".", "and"):
                yield fact, "a" if leading[0] == "an" else stem(leading[0])
            else:
                yield fact, "before " + "".join(map(stem, re.findall(r"[a-z]+|[,.]", after)[:1]))


def _attested(tables: Mapping[tuple[str, str], set[str]]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for (key, item), where in sorted(tables.items()):
        if len(where) >= _FEWEST_TABLES:
            grouped[key].append(item)
    return dict(grouped)
