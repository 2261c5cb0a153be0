"""Turns a cell into a fact, with its value as people write it. docs/values.md lists the formats."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from nlg_plugin.english.dates import MONTHS
from nlg_plugin.english.grammar import is_plural, join_list, singular
from nlg_plugin.english.headers import header_words, label_of, split_unit
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.phrase import Phrase

FORMATS = ("auto", "verbatim", "number", "year", "date", "money", "yes/no", "list")
DATE_STYLES = ("month-first", "day-first")

_LONGEST_KEPT = 200  # characters of a cell whose fact is remembered
_MONTH = "(?:" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + ")"
_NUMBER = re.compile(r"(-?)(\d{1,3}(?:,\d{3})+|0|[1-9]\d*)(\.\d+)?")
_DIGIT = re.compile(r"\d")
_CURRENCIES = tuple("$£€¥₹")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_LETTER_TRUTH = {"y": True, "t": True, "n": False, "f": False}
_DIGIT_TRUTH = {"1": True, "1.0": True, "0": False, "0.0": False}
_ANY_TRUTH = _TRUTH | _LETTER_TRUTH | _DIGIT_TRUTH
_QUESTION_WORDS = frozenset("is has can was allows accepts requires".split())
_YEAR_WORDS = frozenset(
    "year yr founded established built released opened born died vintage season published since "
    "completed joined discovered".split()
)
_QUANTITY_WORDS = frozenset(
    "population pop price cost amount amt total salary revenue budget income sales count votes "
    "quantity qty attendance capacity area distance mileage balance gross profit fee views "
    "visitors employees followers downloads elevation rent".split()
)
_WHOLE_WORDS = frozenset(
    "floor floors age rank bedrooms beds rooms seats doors units pages days zone".split()
)
_STATE_ENDINGS = ("able", "ible", "ed", "active", "flag")
_NAMING_WORDS = frozenset("id code no zip postcode phone name title key ref".split())


@dataclass(frozen=True)
class ColumnHint:
    """What a rules file may say about a column."""

    label: str | None = None
    unit: str | None = None
    currency: str | None = None
    format: str = "auto"
    date_style: str | None = None
    decimal: str | None = None
    unknown: tuple[str, ...] = ()
    hidden: bool | None = None
    says: Phrase | None = None
    separators: str = ",;|"
    looks_listed: bool = False  # by its cells, and not by `format`
    header: str | None = None  # in its own table, if it is a linked column

    def under(self, other: "ColumnHint") -> "ColumnHint":
        """With whatever `other` says."""
        said = {k: value for k, value in vars(other).items() if value != getattr(NO_HINT, k)}
        return replace(self, **said)


NO_HINT = ColumnHint()


def fact_of(column: str, cell: str, hint: ColumnHint = NO_HINT) -> Fact:
    read = _remembered_fact if len(cell) <= _LONGEST_KEPT else _fact
    fact = read(hint.header or column, cell, hint)
    return Fact(column, fact.label, fact.value, fact.kind) if hint.header else fact


def _fact(column: str, cell: str, hint: ColumnHint) -> Fact:
    label = hint.label or label_of(column)
    if may_be_answer(cell) and (truth := _truth(header_words(column), cell, hint)) is not None:
        return Fact(column, label, "yes" if truth else "no", Kind.YES_NO)
    # With its commas, "Smith, John" reads rightly whether it is a list or not.
    if hint.format == "list" or (
        hint.looks_listed and not (hint.separators == "," and ", " in cell)
    ):
        items = list_items(cell, hint.separators)
        if len(items) > 1:
            return Fact(column, label, join_list(items), Kind.LIST)
    if not _DIGIT.search(cell):
        return Fact(column, label, cell)
    if number := _NUMBER.fullmatch(cell):
        if hint.decimal == "comma" and not cell.isdigit():
            return Fact(column, label, cell, Kind.NUMBER)
        return _number_fact(column, number, hint)
    if hint.format in ("auto", "date") and (day := _iso_date(cell)):
        month = MONTHS[day.month - 1]
        if hint.date_style == "day-first":
            return Fact(column, label, f"{day.day} {month} {day.year}", Kind.DATE)
        return Fact(column, label, f"{month} {day.day}, {day.year}", Kind.DATE)
    return Fact(column, label, cell, _kind_of_text(cell))


_remembered_fact = lru_cache(maxsize=8192)(_fact)


def list_items(cell: str, separators: str) -> list[str]:
    return [item for part in re.split(f"[{separators}]", cell) if (item := part.strip())]


def list_fact(facts: Sequence[Fact], total: int) -> Fact:
    """Several rows' values of one column as one fact. `total` counts those left out too."""
    values = [fact.value for fact in facts]
    if total > len(values):
        values.append(f"{total - len(values):,} more")
    return Fact(facts[0].key, facts[0].label, join_list(values), Kind.LIST)


def may_be_answer(cell: str) -> bool:
    """Whether it is a yes or a no under some header."""
    return len(cell) <= len("false") and cell.lower() in _ANY_TRUTH


def names_a_state(column: str) -> bool:
    """`approved` or `fraud_flag`, but not `games_played`, which counts."""
    words = header_words(column)
    return bool(words) and words[-1].endswith(_STATE_ENDINGS) and not any(map(is_plural, words))


def names_a_year(column: str) -> bool:
    words = set(header_words(column))
    return bool(words & _YEAR_WORDS) and not words & (_QUANTITY_WORDS | {"per"})


def is_naming(column: str) -> bool:
    """Whether its numbers name things, as an ID does, and measure nothing."""
    words = set(header_words(column))
    return bool(words & _NAMING_WORDS) and "of" not in words


def _truth(words: Sequence[str], cell: str, hint: ColumnHint) -> bool | None:
    is_declared = hint.format == "yes/no" or (hint.says is not None and hint.says.is_yes_no)
    asks = is_declared or (len(words) > 1 and words[0] in _QUESTION_WORDS)
    if hint.format not in ("auto", "yes/no"):
        return None
    if asks:
        return _ANY_TRUTH.get(cell.lower())
    # Under `completed` a 1 may be a count, but a Y can only be a yes.
    if words and words[-1].endswith(_STATE_ENDINGS):
        return (_TRUTH | _LETTER_TRUTH).get(cell.lower())
    # "Yes" is also a band, "No" a film and "NO" Norway.
    named = {"artist", "band", "song", "album", "film", "movie", "country", "symbol", "word"}
    return None if (_NAMING_WORDS | named) & set(words[-1:]) else _TRUTH.get(cell.lower())


def _number_fact(column: str, number: re.Match[str], hint: ColumnHint) -> Fact:
    cell, (sign, whole, fraction) = number[0], number.groups("")
    words = set(header_words(column))
    label, unit = (label_of(column), None) if hint.format == "verbatim" else split_unit(column)
    label, unit = hint.label or label, hint.currency or hint.unit or unit
    is_whole = not fraction.strip(".0")
    looks_like_year = re.fullmatch(r"1\d{3}|2[01]\d\d", sign + whole) and is_whole and not unit
    if (hint.format == "year" and is_whole) or (looks_like_year and names_a_year(column)):
        return Fact(column, label, cell if hint.format == "verbatim" else sign + whole, Kind.YEAR)
    names = hint.format == "auto" and is_naming(column)
    if fraction and hint.format != "verbatim" and not names:
        whole, fraction = _rounded(whole, fraction, is_money=hint.format == "money")
    is_counted = len(whole) > 3 or words & (_QUANTITY_WORDS | _WHOLE_WORDS)
    if fraction == ".0" and is_counted and hint.format == "auto" and not names:
        fraction = ""  # as a data frame writes whole numbers
    if hint.format in ("number", "money") or (hint.format == "auto" and not names):
        asked = hint.format != "auto"
        if len(whole) < 30 and (asked or (len(whole) > 4 and (unit or words & _QUANTITY_WORDS))):
            whole = f"{int(whole.replace(',', '')):,}"
        if (hint.format == "money" or hint.currency or unit in _CURRENCIES) and len(fraction) == 2:
            fraction += "0"
    if unit:
        return Fact(column, label, _with_unit(sign, whole + fraction, unit), Kind.AMOUNT)
    kind = Kind.TEXT if names else Kind.ONE if sign + whole + fraction == "1" else Kind.NUMBER
    return Fact(column, label, sign + whole + fraction, kind)


def _rounded(whole: str, fraction: str, *, is_money: bool) -> tuple[str, str]:
    """Money to the cent, and any number without the last digits that binary arithmetic left."""
    exact = Decimal(whole.replace(",", "") + fraction)
    if len(whole) > 20:
        return whole, fraction
    if is_money and len(fraction) > 3:
        # A price of a fraction of a cent keeps its first three digits.
        step = Decimal(10) ** (-2 if exact >= Decimal("0.1") else max(exact.adjusted() - 2, -20))
        text = f"{exact.quantize(step, ROUND_HALF_UP):f}"
        text = re.sub(r"(\.\d\d\d*?)0+$", r"\1", text)
    elif len(exact.as_tuple().digits) in (16, 17) and re.search(r"(0{6}|9{6})\d\d?$", fraction):
        text = f"{Decimal(f'{exact:.14g}').normalize():f}"
    else:
        return whole, fraction
    whole, point, digits = text.partition(".")
    return whole, point + digits


def _with_unit(sign: str, digits: str, unit: str) -> str:
    if unit.endswith(_CURRENCIES):
        return sign + unit + digits
    if unit[0] in "%°":
        return sign + digits + unit
    if digits == "1":
        head, per, tail = unit.partition(" per ")
        unit = " ".join(w if w[0].isupper() else singular(w) for w in head.split()) + per + tail
    return f"{sign}{digits} {unit}"


def _iso_date(cell: str) -> date | None:
    match = re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?)?", cell)
    try:
        return date.fromisoformat(match[1]) if match else None
    except ValueError:
        return None


def _kind_of_text(cell: str) -> Kind:
    if re.fullmatch(r"\d{1,2}:\d\d(:\d\d)? ?([ap]m)?|\d{1,2} ?[ap]m", cell, re.IGNORECASE):
        return Kind.TIME
    if re.fullmatch(rf"(\d\d? {_MONTH}|{_MONTH} \d\d?)(,? \d{{4}})?|\d\d?/\d\d?/\d{{4}}", cell):
        return Kind.DATE
    if re.fullmatch(r"-?[$£€¥₹][\d.,]+ ?[A-Za-z]{0,7}|-?[\d.,]+ ?%", cell):
        return Kind.AMOUNT
    return Kind.TEXT
