"""Reasons to refuse a drafted phrase that rules can see."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, plural_verb, stem, words_of
from nlg_plugin.english.headers import header_words, label_of, split_unit
from nlg_plugin.english.numbers import is_known_unit, unit_name
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import IT, VALUE, Phrase
from nlg_plugin.profile.sheet import Sampled, Sheet

_BESIDE_THE_VALUE = re.compile(r"([$£€¥₹])\{\}|\{\} ?(?:square )?([%°]|[A-Za-z/]+)")
_MEASURING = re.compile(
    r"(kilo|milli|centi|giga|mega).*|degrees?|°|thousand|million|billion|cents?|watts?|volts?"
)
_NEGATIONS = frozenset("not no never without cannot".split())
_GENDERED = frozenset("he she his her him".split())
_NUMBERS = frozenset("two three four five six seven eight nine ten hundred half".split())
_LONGEST = 120


def refusal(phrase: Phrase, key: str, sheet: Sheet) -> str | None:
    """For the column `key`."""
    return next(_faults(phrase, sheet.columns[key], key, sheet), None)


def is_label(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W_][\w '’/-]{0,50}", text))


def said_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.replace(IT, " ").lower())


def own_words(header: str) -> list[str]:
    """A header's words, also as they are spelt out."""
    return [*dict.fromkeys([*header_words(header), *said_words(label_of(header))])]


def accounts_for(words: Iterable[str], said: Sequence[str]) -> bool:
    """Whether one of `words` is said, perhaps spelt out: `trq` as "torque"."""

    def abbreviates(short: str, word: str) -> bool:
        letters = iter(word[1:])
        return short[0] == word[0] and all(letter in letters for letter in short[1:])

    content = [word for word in said if word not in FUNCTION_WORDS]
    return any(stem(a) == stem(b) or abbreviates(a, b) for a in words for b in content)


def telling(header: str, headers: Collection[str]) -> list[str]:
    """The header's words that set it apart from another that shares some."""
    own = {word for word in header_words(header) if word not in FUNCTION_WORDS}
    unit = header_words(header)[-1:] if split_unit(header)[1] else ()
    others = [{*header_words(other)} - {*unit} for other in headers if other != header]
    return sorted({word for other in others if own & other for word in own - other - {*unit}})


def _faults(phrase: Phrase, column: Sampled, key: str, sheet: Sheet) -> Iterator[str]:
    own = own_words(column.header)
    if phrase.is_yes_no != (column.kind == Kind.YES_NO):
        yield "it is for another kind of value"
    for clause in phrase.clauses[: 1 if phrase.is_yes_no else None]:
        yield from _additions(clause.text, column, own)
        added = {w for w in said_words(clause.text) if not accounts_for(own, [w])} - FUNCTION_WORDS
        if copied := added & _words_of_some_cells(key, sheet):
            yield f"it says {min(copied)!r}, which is only some rows' value"
    if phrase.is_yes_no and not _negates(*(clause.text for clause in phrase.clauses)):
        yield "its no is not the negation of its yes"
    if phrase.is_yes_no and (_NEGATIONS | {"non"}) & {*own} - {*said_words(phrase.clauses[0].text)}:
        yield "it drops the header's negation"
    if column.kind == Kind.YEAR and f" on {VALUE}" in phrase.clauses[0].text:
        yield "a year is no day"
    if column.kind == Kind.YEAR and f"the {VALUE} year" in phrase.clauses[0].text:
        yield "a year needs no noun"
    numbers = {word for word in own if word.isdigit()}
    if unsaid := numbers - {*re.findall(r"\d+", phrase.clauses[0].text)}:
        if numbers & {*telling(column.header, [c.header for c in sheet.columns.values()])}:
            yield f"it drops {min(unsaid)!r}, which tells the column from another"


def _additions(text: str, column: Sampled, own: Sequence[str]) -> Iterator[str]:
    for symbol, after in _BESIDE_THE_VALUE.findall(text):
        unit = unit_name(symbol or after)
        if unit not in FUNCTION_WORDS and (is_known_unit(unit) or _MEASURING.fullmatch(unit)):
            is_age = unit == "years" and "age" in own
            named = unit_name(split_unit(column.header)[1] or "")
            if not (is_age or unit == named or accounts_for(own, [unit, *words_of(after)])):
                yield f"it adds the unit {unit!r}"
            elif not any(map(str.isdigit, column.cell)):
                yield f"it gives a word the unit {unit!r}"
    for word in said_words(text):
        is_claim = word in _GENDERED or word in _NEGATIONS or word in _NUMBERS
        if (is_claim and word not in own) or (word.isdigit() and word not in column.header):
            yield f"it adds {word!r}"
    if len(text) > _LONGEST or re.search(r"[.!?] |https?:|www\.", text):
        yield "it is more than one short sentence"
    if symbol := re.search(r"[^\w\s{}.,:'’()/%°$£€¥₹-]", text.replace(f'"{VALUE}"', VALUE)):
        yield f"it adds {symbol[0]!r}"


def _words_of_some_cells(key: str, sheet: Sheet) -> set[str]:
    """The words of the column's short cells, and of the cells that the model saw."""
    cells = [cell for row in sheet.rows if (cell := row[key]) and len(cell.split()) == 1]
    seen = (c.cell for c in sheet.columns.values() if c.cell[:1].isupper() and len(c.cell) < 30)
    headers = " ".join([sheet.table, *(label_of(c.header) for c in sheet.columns.values())])
    return {*words_of(" ".join([*cells, *seen]))} - {*words_of(headers)}


def _negates(yes: str, no: str) -> bool:
    def claim(text: str) -> list[str]:
        words = (plural_verb(word) for word in words_of(text.replace("cannot", "can not")))
        return [stem(word) for word in words if word not in FUNCTION_WORDS | _NEGATIONS | {"any"}]

    return bool(_NEGATIONS & {*words_of(no)}) and claim(yes) == claim(no)
