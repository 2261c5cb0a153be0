"""Reasons to refuse a drafted phrase that rules can see."""

import re
from collections.abc import Iterator, Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, stem, words_of
from nlg_plugin.english.headers import header_words, label_of, split_unit
from nlg_plugin.english.numbers import is_known_unit, unit_name
from nlg_plugin.models.phrases.encoding import Sampled
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import IT, VALUE, Phrase

_BESIDE_THE_VALUE = re.compile(r"([$£€¥₹])\{\}|\{\} ?(?:square )?([%°]|[A-Za-z/]+)")
_MEASURING = re.compile(
    r"(kilo|milli|centi|giga|mega).*|degrees?|°|thousand|million|billion|cents?|watts?|volts?"
)
_NEGATIONS = frozenset("not no never without cannot".split())
_GENDERED = frozenset("he she his her him".split())


def refusal(phrase: Phrase, column: Sampled, headers: Sequence[str]) -> str | None:
    return next(_faults(phrase, column, headers), None)


def _faults(phrase: Phrase, column: Sampled, headers: Sequence[str]) -> Iterator[str]:
    own = {*header_words(column.header), *words_of(label_of(column.header))}
    if phrase.is_yes_no != (column.kind == Kind.YES_NO):
        yield "it is for another kind of value"
    text = phrase.clauses[0].text
    said = re.findall(r"[^\W_]+", text.replace(IT, " ").lower())
    for symbol, after in _BESIDE_THE_VALUE.findall(text):
        unit = unit_name(symbol or after)
        if unit not in FUNCTION_WORDS and (is_known_unit(unit) or _MEASURING.fullmatch(unit)):
            is_age = unit == "years" and "age" in own
            if not (is_age or split_unit(column.header)[1] or _accounts_for(own, [unit])):
                yield f"it adds the unit {unit!r}"
    for word in said:
        if word not in own and (word.isdigit() or word in _GENDERED or word in _NEGATIONS):
            yield f"it adds {word!r}"
    if phrase.is_yes_no and not _NEGATIONS & {*words_of(phrase.clauses[1].text)}:
        yield "its no is not a negation"
    for word in _telling(column.header, headers):
        if not _accounts_for({word}, said):
            yield f"it drops {word!r}, which tells the column from another"
    if column.kind == Kind.YEAR and f" on {VALUE}" in text:
        yield "a year is no day"


def _telling(header: str, headers: Sequence[str]) -> list[str]:
    """The header's words that set it apart from another that shares some."""
    own = {word for word in header_words(header) if word not in FUNCTION_WORDS}
    unit = header_words(header)[-1:] if split_unit(header)[1] else ()
    others = [{*header_words(other)} - {*unit} for other in headers if other != header]
    return sorted({word for other in others if own & other for word in own - other - {*unit}})


def _accounts_for(words: set[str], said: Sequence[str]) -> bool:
    """Whether one of `words` is said, perhaps spelt out: `trq` as "torque"."""

    def abbreviates(short: str, word: str) -> bool:
        letters = iter(word[1:])
        return short[0] == word[0] and all(letter in letters for letter in short[1:])

    content = [word for word in said if word not in FUNCTION_WORDS]
    return any(stem(a) == stem(b) or abbreviates(a, b) for a in words for b in content)
