"""The kinds of value that a keyword in braces can stand for. No model sees a value."""

import re
from enum import Enum

from nlg_plugin.english import dates
from nlg_plugin.english.classes import class_of
from nlg_plugin.english.grammar import is_plural, singular, words_of
from nlg_plugin.models.keywords.vocabulary import Keyword


class ValueKind(Enum):
    """The word and tag that the network sees, and two values for the language model to read."""

    DAY = "monday", "NNP", ("Monday", "Friday")
    MONTH = "october", "NNP", ("October", "March")
    YEAR = "2013", "CD", ("2013", "2019")
    TIME = "2:30", "CD", ("7pm", "9pm")
    DURATION = "hour", "CD", ("two hours", "ten minutes")
    MONEY = "dollar", "CD", ("$25", "$40")
    MEASURE = "percent", "CD", ("20%", "35%")
    COUNT = "three", "CD", ("4", "6")
    CODE = "number", "CD", ("482", "917")
    CONTACT = "mail", "NNP", ("ann@example.com", "bob@example.com")
    PLACE = "boston", "NNP", ("Boston", "Denver")
    STREET = "boston", "NNP", ("Main Street", "Park Avenue")
    VENUE = "boston", "NNP", ("Hilton", "Marriott")
    PERSON = "tom", "NNP", ("Alex", "Maria")
    THING = "thing", "NNP", ("Nova", "Atlas")
    UNKNOWN = "", "NNP", ("Nova", "Atlas")

    def __init__(self, lemma: str, tag: str, samples: tuple[str, str]) -> None:
        self.lemma, self.tag, self.samples = lemma, tag, samples

    def placeholder(self, name: str) -> Keyword:
        return Keyword(self.lemma, self.tag, f"{{{name}}}", verbatim=True)


# The nouns whose class gives no kind, or too broad a one.
_HEADS = {
    ValueKind.DAY: "day date weekday deadline birthday dob expiry due checkin checkout when",
    ValueKind.MONTH: "month",
    ValueKind.YEAR: "year",
    ValueKind.TIME: "time hour eta slot",
    ValueKind.DURATION: "duration wait delay period term runtime",
    ValueKind.MONEY: "amount price total balance fee cost fare charge limit refund deposit salary "
    "budget premium rent fine tip payment credit bill sum subtotal money value",
    ValueKind.MEASURE: "percent percentage discount rate weight distance temperature speed usage "
    "height length width data",
    ValueKind.COUNT: "count quantity qty n num party people age score rating population stock",
    ValueKind.CODE: "id number no code reference ref pin otp digit gate room seat platform floor "
    "row screen version position extension order ticket invoice flight terminal table postcode zip "
    "suite cabin berth zone ward bay plot flat apartment court chapter episode part",
    ValueKind.CONTACT: "email phone url link website mobile",
    ValueKind.PLACE: "city town village suburb district county province country location place "
    "origin destination region station airport port area capital state",
    ValueKind.STREET: "address street road avenue",
    ValueKind.PERSON: "name first last full username interviewer sender caller payee host winner "
    "courier",
    ValueKind.THING: "plan title event model service project task topic subject package account "
    "game",
}
_KINDS = {head: kind for kind, heads in _HEADS.items() for head in heads.split()}
_CLASS_KINDS = {
    "person": ValueKind.PERSON,
    "place": ValueKind.VENUE,
    "product": ValueKind.THING,
    "work": ValueKind.THING,
}
MONTHS = "|".join(dates.MONTHS).lower()
_SPELLINGS = {
    ValueKind.DAY: rf"(mon|tues|wednes|thurs|fri|satur|sun)day|({MONTHS}) \d.*|\d.* ({MONTHS})",
    ValueKind.MONTH: MONTHS,
    ValueKind.YEAR: r"(19|20)\d\d",
    ValueKind.TIME: r"\d\d?([:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midnight",
    ValueKind.MONEY: r"[$£€] ?[\d.,]+",
    ValueKind.MEASURE: r"[\d.]+ ?%",
    ValueKind.CONTACT: r"\S+@\S+|\S+\.(com|org|net)\S*|\d{3}-[\d-]{4,}",
    ValueKind.COUNT: r"\d\d?|[\d,]+,\d{3}|one|two|three|four|five|six|seven|eight|nine|ten",
    ValueKind.CODE: r"#? ?\S*\d\S*",
}


def kind_by_name(name: str) -> ValueKind:
    """Of a slot or column such as "start_date", "hotel name" or "nights"."""
    words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    if len(words) > 1 and words[-1] == "name":
        owner = _kind_of(words[-2])
        return owner if owner.tag == "NNP" else ValueKind.UNKNOWN
    if {*words} & {"phone", "email"}:
        return ValueKind.CONTACT
    if words[:2] == ["number", "of"] or words[:1] in (["num"], ["n"]):
        return ValueKind.COUNT
    for word in reversed(words):
        if is_plural(word):
            return ValueKind.CODE if singular(word) == "digit" else ValueKind.COUNT
        if (kind := _kind_of(word)) is not ValueKind.UNKNOWN:
            return kind
    return ValueKind.UNKNOWN


def _kind_of(noun: str) -> ValueKind:
    return _KINDS.get(noun) or _CLASS_KINDS.get(class_of(noun) or "", ValueKind.UNKNOWN)


def kind_by_spelling(text: str) -> ValueKind:
    """Of a name or number in an example sentence."""
    spelt = (k for k, pattern in _SPELLINGS.items() if re.fullmatch(pattern, text, re.IGNORECASE))
    return next(spelt, ValueKind.UNKNOWN)
