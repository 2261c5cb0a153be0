"""Reads comparisons ("under 20") and superlatives ("the three cheapest") in a question."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from nlg_plugin.english.dates import MONTHS
from nlg_plugin.english.grammar import NUMBER_WORDS, content_stems, words_of
from nlg_plugin.english.numbers import UNIT_PATTERN
from nlg_plugin.english.periods import RELATIVE
from nlg_plugin.query.query import Aggregate, Condition, Operator, Sort
from nlg_plugin.reading.mentions import Span

# Each adjective's comparative and superlative, with the question that finds its column.
_SCALES = {
    "above": "more/most/ greater/greatest/ higher/highest/ larger/largest/big bigger/biggest/big "
    "longer/longest/long taller/tallest/tall heavier/heaviest/heavy faster/fastest/fast "
    "older/oldest/old later/latest/ newer/newest/old better/best/good pricier/priciest/expensive",
    "below": "less/least/ fewer/fewest/ lower/lowest/ smaller/smallest/big lesser// "
    "shorter/shortest/long lighter/lightest/heavy slower/slowest/fast cheaper/cheapest/expensive "
    "younger/youngest/old earlier/earliest/ worse/worst/good",
}
ADJECTIVES = {
    form: (operator, entry.split("/")[2])
    for operator, entries in _SCALES.items()
    for entry in entries.split()
    for form in entry.split("/")[:2]
    if form
}
OPERATORS = {"over": "above", "above": "above", "after": "above", "under": "below"}
OPERATORS |= {"below": "below", "before": "below", "at least": "at_least", "since": "at_least"}
OPERATORS |= {
    "prior to": "below",
    "at most": "at_most",
    "up to": "at_most",
    ">": "above",
    "<": "below",
}
OPERATORS |= {"on or after": "at_least", "in or after": "at_least", "until": "at_most"}
OPERATORS |= {"on or before": "at_most", "in or before": "at_most"}
OPPOSITES = {"above": "at_most", "below": "at_least", "at_least": "below", "at_most": "above"}
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_AMOUNT = (
    r"-?[$£€¥₹]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)"
    r"(?: (?:million|billion|thousand|lakh|crore)\b|(?-i:[kKMB]|bn)\b)?"
)
_BOUND = (
    rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|(?:\d\d? )?(?:{_MONTH})(?: \d\d?)?,? \d{{4}}"
    r"|\d\d?(?::\d\d)? ?[ap]m\b|\d\d?:\d\d(?::\d\d)?|\d+ ?h \d+ ?m(?:in)?\b"
    rf"|(?:{RELATIVE})\b|{_AMOUNT}(?:%| ?(?:{UNIT_PATTERN})\b)?"
    rf"|(?:{'|'.join(NUMBER_WORDS)})\b(?![ -](?:hundred|thousand|million|and a))"
)
_COMPARISON = re.compile(
    rf"(?<!\w)(?P<negated>not? )?(?:(?P<word>{'|'.join(OPERATORS)})|"
    rf"(?P<adjective>{'|'.join(ADJECTIVES)})(?: [a-z]+){{0,2}}? tha[nt])"
    rf" ?(?P<bound>{_BOUND})(?![\w.]?\d)",
    re.IGNORECASE,
)
_OR_BEYOND = re.compile(
    rf"(?<![\w.])(?P<bound>{_BOUND})(?: (?P<noun>[a-z]+s))?"
    r"(?: (?:or|and) (?:(?P<word>over|above|up|under|below)|"
    rf"(?P<adjective>{'|'.join(ADJECTIVES)}))\b(?! ?(?:than|[$£€]?\d))|\+(?!\w))",
    re.IGNORECASE,
)
_HOW_MANY = rf"\d\d?|{'|'.join(NUMBER_WORDS[2:])}"
_SUPERLATIVE = re.compile(
    rf"\b(?:(?:top )?(?P<count>{_HOW_MANY}) )?(?P<adjective>[a-z]+st|top)\b"
    rf"(?: (?P<after>{_HOW_MANY})\b)?",
    re.IGNORECASE,
)
_IN_TIME: tuple[str, ...] = (
    "prior to",
    "on or after",
    "on or before",
    "in or after",
    "in or before",
)
_IN_TIME += (*"after before since until later earlier latest earliest newer newest".split(),)
_MONEY = content_stems("price cost budget revenue salary value gross sales profit population")
_ONE_PERIOD = (
    rf"{RELATIVE}|\d{{4}}-\d\d(?:-\d\d)?|(?:\d\d? )?(?:{_MONTH})(?: \d\d?)?(?:,? \d{{4}})?"
)
_PERIOD = re.compile(
    rf"\b(?:(?:between|from) (?:{_ONE_PERIOD}|\d{{4}}) (?:and|to|until) (?:{_ONE_PERIOD}|\d{{4}})"
    rf"|(?:(?:in|on|during) )?(?:{RELATIVE})|(?:in|on|during) (?:{_ONE_PERIOD}))\b",
    re.IGNORECASE,
)
_COMPARATIVE = re.compile(
    r"\b(?P<adjective>[a-z]+er|more|less|worse)\b(?P<count>)(?P<after>)", re.I
)
_AGGREGATE = re.compile(r"(?i)\b(?:(total|sum of|combined)|average|mean)(?: the| all)* ")
_MERITS = content_stems("rating score stars")


@dataclass(frozen=True)
class Measures:
    """The columns that hold numbers, dates or times, with their labels and that kind."""

    labels: Mapping[str, str]
    kinds: Mapping[str, str]
    ask: Callable[[str], str | None]  # the column that a question asks for
    takes: Callable[[str, str], bool]  # whether a column can be compared with a value


def comparisons(text: str, measures: Measures) -> list[tuple[Span, Condition | None]]:
    """One whose column is unclear has no condition."""
    matches = [*_COMPARISON.finditer(text), *_OR_BEYOND.finditer(text)]
    return [(match.span(), _comparison(match, measures)) for match in matches]


def _comparison(match: re.Match[str], measures: Measures) -> Condition | None:
    text, bound = match.string, match["bound"]
    word = (match["word"] or match["adjective"] or "").lower()
    operator, quality = ADJECTIVES.get(word, (OPERATORS.get(word, "above"), ""))
    if bound.lower() in NUMBER_WORDS:
        bound = str(NUMBER_WORDS.index(bound.lower()))
    if bound[0] in "$£€¥₹":
        quality = "expensive"
    fitting = [column for column in measures.kinds if measures.takes(column, bound)]
    around = text[: match.start()], text[match.start() : match.start("bound")], text[match.end() :]
    if match.re is _OR_BEYOND and match["noun"]:
        around = around[0], f"of {match['noun']}", around[2]
    if not (column := _column(word, quality, around, fitting, measures)):
        return None
    if re.fullmatch(r"[\d.]+m", bound) and _MONEY & content_stems(measures.labels[column]):
        bound = f"{bound[:-1]} million"
    operator = for_measure(operator, word, measures.kinds[column])
    if match.re is _OR_BEYOND:
        operator = "at_least" if operator == "above" else "at_most"
    elif match["negated"]:
        operator = OPPOSITES[operator]
    return Condition(column, Operator(operator), (bound,))


def periods(text: str, measures: Measures) -> Iterator[tuple[Span, Condition]]:
    """ "last month", "between March and May"."""
    dated = [column for column, kind in measures.kinds.items() if kind == "date"]
    for match in _PERIOD.finditer(text):
        fitting = [column for column in dated if measures.takes(column, match[0])]
        around = text[: match.start()], "", text[match.end() :]
        if fitting and (column := _column("since", "", around, fitting, measures)):
            yield match.span(), Condition(column, Operator.IS, (match[0],))


def aggregate(text: str, measures: Measures) -> tuple[Span, str, Aggregate] | None:
    """ "the total price", unless that is a column's own label."""
    for match in _AGGREGATE.finditer(text):
        labels = {c: content_stems(measures.labels[c]) for c in measures.kinds}
        if any(content_stems(match[0]) & own for own in labels.values()):
            continue
        said = content_stems(" ".join(words_of(text[match.end() :])[:3]))
        named = [
            c for c, own in labels.items() if own and own <= said and measures.kinds[c] == "number"
        ]
        if len(named) == 1:
            return match.span(), named[0], Aggregate.SUM if match[1] else Aggregate.AVERAGE
    return None


def superlative(text: str, measures: Measures, *, of_named: bool) -> tuple[Span, Sort, int] | None:
    """With the number of rows that are wanted. Among named rows, "cheaper" is one too."""
    for match in (*_SUPERLATIVE.finditer(text), *(_COMPARATIVE.finditer(text) if of_named else ())):
        word = match["adjective"].lower()
        operator, quality = ADJECTIVES.get("best" if word == "top" else word, ("", ""))
        following = text[match.end() :]
        if word in ("most", "least", "more", "less") and following.split()[:1] in (
            ["expensive"],
            ["popular"],
        ):
            quality = following.split()[0]
        around = "", "", following
        if operator and (column := _column(word, quality, around, list(measures.kinds), measures)):
            if word in ("best", "worst", "top", "better", "worse") and not _MERITS & content_stems(
                measures.labels[column]
            ):
                continue  # the best rank is the lowest
            count = (match["count"] or match["after"] or "1").lower()
            limit = int(count) if count.isdigit() else NUMBER_WORDS.index(count)
            descending = for_measure(operator, word, measures.kinds[column]) == "above"
            return match.span(), Sort(column, descending), max(1, min(limit, 20))
    return None


def _column(
    word: str, quality: str, around: tuple[str, str, str], fitting: list[str], measures: Measures
) -> str | None:
    """The column named next to the phrase, else the one that its adjective is about."""
    before, within, after = map(words_of, around)
    clause = words_of(re.split(r"[,;\0]|\band\b|\d", around[0])[-1])
    timed = [c for c in fitting if measures.kinds[c] in ("year", "date", "time")]
    fitting = timed if word in _IN_TIME and timed else fitting
    # "at least 4 stars and cost under $200": the second has words of its own.
    may_look_back = clause and not (quality and re.search(r"\d", around[0]))
    stretches = [
        within[1:],
        clause[-1:],
        after[:1] if not clause else [],
        clause[-3:],
        after[:2],
        before[-6:] if may_look_back else [],
    ]
    for stretch in stretches:
        said = content_stems(" ".join(stretch))
        near = content_stems(" ".join([*clause[-6:], *after[:3]]))
        labels = {c: content_stems(measures.labels[c]) for c in fitting}
        shares = {
            c: (len(own & near | own & said), -len(own)) for c, own in labels.items() if own & said
        }
        best = [column for column in shares if shares[column] == max(shares.values())]
        if best:
            return best[0] if len(best) == 1 else None
    if word in _IN_TIME:
        return timed[0] if len(timed) == 1 else None
    verb = (
        f"how much does it {clause[-1]}"
        if clause and clause[-1].startswith(("cost", "weigh"))
        else ""
    )
    if question := (f"how {quality} is it" if quality else verb):
        return column if (column := measures.ask(question)) in fitting else None
    return None


def for_measure(operator: str, word: str, kind: str) -> str:
    """The oldest has the highest age, but the earliest date."""
    dated = kind in ("year", "date")
    if (word.startswith(("old", "young")) and dated) or (word.startswith("new") and not dated):
        return "below" if operator == "above" else "above"
    return operator
