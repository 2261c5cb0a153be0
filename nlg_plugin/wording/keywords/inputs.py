"""A rule's words and values as the models see them, and their sentences as frames."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from nlg_plugin.english.accents import unaccented
from nlg_plugin.english.grammar import capitalize, plural, words_of
from nlg_plugin.models.keywords.composition import in_order
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.sentence import Sentence, Word
from nlg_plugin.models.keywords.template import PosTemplate
from nlg_plugin.models.keywords.values import ValueKind, kind_by_name
from nlg_plugin.models.keywords.vocabulary import Vocabulary
from nlg_plugin.models.replies.encoding import reply_input, slot, spelt
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording.keywords.free_words import PARTICLES

_KINDS = {
    Kind.DATE: ValueKind.DAY,
    Kind.YEAR: ValueKind.YEAR,
    Kind.TIME: ValueKind.TIME,
    Kind.ONE: ValueKind.COUNT,
    Kind.NUMBER: ValueKind.COUNT,
    Kind.AMOUNT: ValueKind.MEASURE,
}


class Inputs:
    """`kinds`, `shown` and `phrasals`, the pairs of a verb and its particle, go by index in
    `keywords`. `shown` has each as the reply model spells it.
    """

    def __init__(self, brief: Brief, content: Content, vocabulary: Vocabulary) -> None:
        self.templates, self.content, self.vocabulary = brief.templates, content, vocabulary
        placeholders = [_kind(fact).placeholder(fact.key) for fact in content.facts]
        parted = [[*map(vocabulary.keyword, _parts(word))] for word in brief.words]
        self.keywords = in_order(itertools.chain(*parted, placeholders))
        self._facts = {self.keywords.index(one): at for at, one in enumerate(placeholders)}
        self.kinds = {index: _kind(content.facts[at]) for index, at in self._facts.items()}
        self.phrasals = [[*map(self.keywords.index, parts)] for parts in parted if len(parts) == 2]
        self.has_words = bool(brief.words)
        slots = _slots(content.facts)
        self._listed = [*map(spelt, brief.words), *slots]
        self.shown = [
            slots[self._facts[index]] if index in self._facts else spelt(keyword.text)
            for index, keyword in enumerate(self.keywords)
        ]
        # "{nights}" says that the example's "3 nights" is meant.
        self.units = {word for one in placeholders for word in words_of(one.text)}
        self.units -= {form for one in self.keywords for form in (one.text, plural(one.lemma))}

    def source(self, template: PosTemplate | None) -> str:
        return reply_input(self._listed, template)

    def for_model(self, sentence: Sentence) -> str:
        words = (
            replace(word, text=self.shown[word.keyword]) if word.keyword in self._facts else word
            for word in sentence.words
        )
        return capitalize(unaccented(str(replace(sentence, words=tuple(words)))))

    def with_samples(self, sentence: Sentence) -> str:
        """For the language model, which is to favour no order of values, and no article for one."""
        seen, words = Counter[tuple[str, str]](), list[Word]()
        for word in sentence.words:
            if word.keyword not in self.kinds:
                words.append(word)
                continue
            kind = self.kinds[word.keyword]
            is_number = kind is ValueKind.UNKNOWN and word.tag == "CD"
            samples = (ValueKind.COUNT if is_number else kind).samples
            if words and words[-1].text == "the" and kind.tag == "NNP":
                words.pop()
            words.append(replace(word, text=samples[seen[samples] % len(samples)]))
            seen[samples] += 1
        return str(replace(sentence, words=tuple(words)))

    def frame(self, sentence: Sentence) -> Frame:
        words, plan = [""], []
        for word, piece in zip(sentence.words, sentence.pieces(), strict=True):
            if word.keyword in self._facts:
                words[-1] += piece.removesuffix(word.text)
                words.append("")
                plan.append(self._facts[word.keyword])
            else:
                words[-1] += piece
        if sentence.words[0].text.islower():  # a keyword that came out verbatim, and no "iPad"
            words[0] = capitalize(words[0])
        return Frame(tuple(words), tuple(plan))


def _parts(keyword: str) -> list[str]:
    """ "Log out" is a verb and its particle, which take a place each."""
    verb, _, particle = keyword.partition(" ")
    return [verb, particle] if particle in PARTICLES and "V" in lemmas(verb) else [keyword]


def _slots(facts: Sequence[Fact]) -> list[str]:
    """No two are alike. A column's type adds what its name does not tell: "[released year]"."""
    slots: list[str] = []
    for fact in facts:
        name = fact.label
        if _kind(fact) is not kind_by_name(name):
            name += f" {_kind(fact).name}"
        slots.append(slot(f"{name} {len(slots)}" if slot(name) in slots else name))
    return slots


def _kind(fact: Fact) -> ValueKind:
    named = kind_by_name(fact.label)
    is_size = fact.kind in (Kind.ONE, Kind.NUMBER, Kind.AMOUNT)
    return named if is_size and named.tag == "CD" else _KINDS.get(fact.kind, named)
