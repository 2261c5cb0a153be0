"""Drafts a table's words: the row's noun and names, and each column's label and phrase."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Protocol

from nlg_plugin.english.grammar import content_stems, row_noun, words_of
from nlg_plugin.english.headers import label_of
from nlg_plugin.models.phrases.model import Drawn
from nlg_plugin.models.phrases.selector import Selector
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import IT, VALUE, Phrase
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.words import NO_WORDS, Words
from nlg_plugin.wording.label_forms import spoken_label
from nlg_plugin.wording.phrase_checks import is_label
from nlg_plugin.wording.phrase_offers import Offer, Offers
from nlg_plugin.wording.yes_no_forms import ADJECTIVE, both_answers, yes_no_predicate

_SLOT = re.compile(r"\{([^{}]+)\}")
_LEAST_NAME = 0.03  # of the drafter's belief
# Rows of these may be named by their date alone.
_DAILY = frozenset("day sol reading record observation report forecast measurement entry".split())
_SURE_NOUN = 0.6  # of the beam's, for a noun that the table does not suggest
_DISTINCT = 0.9  # the share of the rows that a name must tell apart
_COST_OF_FALSE = 2  # natural replies
_JOINS_BETTER = 0.12  # added for a phrase that has the row as its subject
_SAYS_A_KIND = 0.2  # added for "is a {} album", which "its type is {}" would beat
_IS_LISTED = 0.05  # added for the phrasebook's entry for a header's own label


class Model(Protocol):
    def drawn(self, sheet: Sheet) -> Drawn: ...


class PhraseDrafter:
    def __init__(self, model: Model, selector: Selector) -> None:
        self.model, self.selector = model, selector
        self.words = lru_cache(maxsize=256)(self._words)

    def _words(self, sheet: Sheet) -> Words:
        """Only what the selector trusts. No two columns get the same phrase or label."""
        if len(sheet.columns) < 2:
            return NO_WORDS
        drawn = self.model.drawn(sheet)
        noun = _noun(sheet, drawn)
        ranked = [
            (merit, key, offer)
            for key in sheet.columns
            for offer in Offers(key, sheet, drawn, self.selector.attested)
            if not _misnames_a_kind(offer, key, sheet)
            and (merit := self._merit(offer, noun)) is not None
        ]
        labels: dict[str, str] = {}
        best: dict[str, Offer] = {}
        own_labels = {fact.label.lower() for fact in sheet.facts.values()}
        for _, key, offer in sorted(ranked, key=lambda item: -item[0]):
            taken = own_labels | {label.lower() for label in labels.values()}
            if offer.label and not offer.is_own and offer.label.lower() in taken:
                continue
            if offer.label:
                labels.setdefault(key, offer.label)
            if offer.label or all(_claim(offer) != _claim(other) for other in best.values()):
                best.setdefault(key, offer)
        phrases = {key: offer.phrase for key, offer in best.items() if not offer.label}
        for key in {*best} - {*phrases}:
            if flag := _flag(sheet, key, noun or row_noun(sheet.table)):
                phrases[key] = flag
        names = [name for _, name, belief in drawn.rows if belief >= _LEAST_NAME]
        dated = [key for key, column in sheet.columns.items() if column.kind == Kind.DATE]
        if len(dated) == 1 and (noun or "day").rpartition(" ")[2] in _DAILY:
            names.append(f"{{{dated[0]}}}")
        return Words(
            noun,
            None,
            tuple(usable_names(names, sheet, noun)),
            {key: label for key, label in labels.items() if label != sheet.facts[key].label},
            phrases,
            {key: Kind(sheet.columns[key].kind) for key in phrases},
        )

    def _merit(self, offer: Offer, noun: str | None) -> float | None:
        natural, false = self.selector.odds(offer.features)
        clause = offer.phrase.clauses[0]
        natural += _JOINS_BETTER if clause.predicate and not clause.head else 0
        if noun and clause.predicate in [f"is a {VALUE} {n}" for n in (noun, noun.split()[-1])]:
            natural += _SAYS_A_KIND
        if offer.is_own:
            return natural
        if offer.is_listed:
            natural += _IS_LISTED
        return natural - _COST_OF_FALSE * false if false <= self.selector.threshold else None


def _misnames_a_kind(offer: Offer, key: str, sheet: Sheet) -> bool:
    """ "is a {} show" is false of an event that is a match, and takes no list before its noun."""
    said = re.fullmatch(r"\{it\} (?:is|was) an? \{\} ([a-z]+)\.?", offer.text)
    if not said:
        return False
    cells = [cell.lower() for row in sheet.rows if (cell := row[key])]
    is_clumsy = any("," in cell or said[1] in cell.split() for cell in cells)
    return is_clumsy or not content_stems(said[1]) <= _suggested(sheet)


def _flag(sheet: Sheet, key: str, noun: str) -> Phrase | None:
    """For a column of 0 and 1 whose label shows that they are answers, as `waterfall` does."""
    fact = sheet.facts[key]
    if sheet.columns[key].kind != Kind.YES_NO or fact.kind is Kind.YES_NO:
        return None
    label = spoken_label(fact)
    if " " not in label and ADJECTIVE.search(label):  # "category" only ends as an adjective does
        return None
    predicate = yes_no_predicate(label, noun)
    return both_answers(f"{IT} {predicate}") if predicate else None


def _claim(offer: Offer) -> tuple[str, ...]:
    """ "is made by" and "was made by" are one phrase."""
    return (*(w for w in words_of(offer.text) if w not in ("is", "was", "a", "an", "the")),)


def _suggested(sheet: Sheet) -> frozenset[str]:
    headers = (label_of(column.header) for column in sheet.columns.values())
    return content_stems(" ".join([sheet.table, *headers]))


def _noun(sheet: Sheet, drawn: Drawn) -> str | None:
    beliefs = Counter[str]()
    for noun, _, belief in drawn.rows:
        if is_label(noun):
            beliefs[noun] += belief  # type: ignore[assignment]
    for noun, belief in beliefs.most_common(1):
        # "Symbol" is no noun for an element, just because it has one.
        named = {
            key for other, name, _ in drawn.rows if other == noun for key in _SLOT.findall(name)
        }
        is_a_column = any(f.label == noun and key not in named for key, f in sheet.facts.items())
        if is_a_column and not content_stems(noun) <= content_stems(sheet.table):
            return None
        if content_stems(noun) <= _suggested(sheet) or belief > _SURE_NOUN * beliefs.total():
            return noun
    return None


def usable_names(drawn: Iterable[str], sheet: Sheet, noun: str | None) -> Iterator[str]:
    """Those that add no word of their own, and tell the rows apart."""
    names = [name for name in drawn if _is_name(name, sheet, noun)]
    different = len({tuple(row[key] for key in sheet.columns) for row in sheet.rows})
    for name in dict.fromkeys([*names, *itertools.chain.from_iterable(map(_shorter, names))]):
        cells = {tuple(row[key] for key in _SLOT.findall(name)) for row in sheet.rows}
        if len(cells) >= _DISTINCT * different:
            yield name


def _is_name(name: str, sheet: Sheet, noun: str | None) -> bool:
    """Its words may be the row's noun, the table's, or those of its own columns' headers."""
    columns, words = _SLOT.findall(name), _SLOT.sub(" ", name)
    if not columns or len({*columns} & {*sheet.columns}) < len(columns):
        return False
    dates = (column for column in columns if sheet.columns[column].kind == Kind.DATE)
    if noun and any(f"{noun} {{{date}}}" in name for date in dates):
        return False  # "shipment 3 May"
    own = (label_of(sheet.columns[column].header) for column in columns)
    allowed = content_stems(" ".join([sheet.table, noun or "", *own]))
    is_plain = re.fullmatch(r"[A-Za-z ,'()#-]*", words) and not re.search(r"\w of \{", name)
    return bool(is_plain) and content_stems(words) <= allowed


def _shorter(name: str) -> Iterator[str]:
    """ "the {year} {make} {model}" without one of the columns that lead up to the last."""
    for slot in re.finditer(r"\{[^{}]+\} (?=\{)", name):
        yield name[: slot.start()] + name[slot.end() :]
