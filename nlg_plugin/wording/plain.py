"""Plain wording, built from column names alone. It needs no model and guesses at nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nlg_plugin.english.grammar import capitalize, join_list, plural, row_noun, singular
from nlg_plugin.profile.facts import Content, Fact, Kind, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.wording.phrases import VALUE, Phrases, phrases_of

_KINDS_OF_NAME = frozenset(
    "full first last middle given family display common unique primary short long official legal "
    "original local scientific latin preferred internal external".split()
)
PEOPLE = frozenset(
    "person employee customer member student patient player actor author artist user passenger "
    "contact teacher doctor driver candidate subscriber client guest athlete nominee manager "
    "officer volunteer applicant director singer coach agent donor tenant".split()
)


def plain_plan(content: Content) -> Plan:
    """The order that plain wording reads best in: the row's name early, the focus pinned."""
    focus, subject = content.focus, content.subject

    def place(index: int) -> tuple[bool, bool, int]:
        weight = 0 if focus is None else _weight(phrases_of(content.facts[index], ""))
        return index != subject, index == focus, weight

    order = sorted(range(len(content.facts)), key=place)
    if focus is None or content.pin is None:
        return tuple(order)
    order.remove(focus)
    return (focus, *order) if content.pin == "first" else (*order, focus)


def plain_frame(content: Content, plan: Plan) -> Frame:
    words = _sentence(content, plan).removesuffix(",").split(VALUE)
    return Frame((capitalize(words[0]), *words[1:-1], words[-1] + "."), plan)


def listed_frame(words: Sequence[str], content: Content) -> Frame:
    """ "Table, book: {day}." Keywords without a table give nothing to build a sentence from."""
    count = len(content.facts)
    head = capitalize(", ".join(words)) + (": " if words and count else "")
    between = [head, *[", "] * (count - 1), "."] if count else [head + "."]
    return Frame(tuple(between), tuple(range(count)))


def described(noun: str, facts: Sequence[Fact], *, several: bool) -> str:
    """ "shops in Oslo whose owner is Ann"."""
    said = sorted(enumerate(phrases_of(fact, "") for fact in facts), key=lambda p: _weight(p[1]))
    phrases = [phrases for _, phrases in said]
    text = _described(noun.replace(VALUE, ""), _of_several(phrases) if several else phrases)
    return Frame(tuple(text.split(VALUE)), tuple(at for at, _ in said)).fill(facts)


def _weight(phrases: Phrases) -> int:
    """ "in Oslo" comes before "that has wifi", and that before "whose owner is Ann"."""
    return {"that": 1, "whose": 2}.get(phrases.qualifier.split()[0], 0)


def _sentence(content: Content, plan: Plan) -> str:
    noun = row_noun(content.table)
    said = [phrases_of(content.facts[index], noun) for index in plan]
    if content.subject not in plan:
        first = content.pin == "first"
        main, others = (said[0].opening, said[1:]) if first else (said[-1].closing, said[:-1])
        row = _described(f"the {noun}", others)
        if not first and said[-1].noun and " whose " in row:  # two "is" would meet
            return f"for {row}, {re.sub(r' (of|for) [{][}]', '', main)}"
        return _about(main, row)

    at = plan.index(content.subject)
    subject, before, after = content.facts[plan[at]], said[:at], said[at + 1 :]
    is_answer, several = content.focus == content.subject, subject.kind is Kind.LIST
    who = "who" if {noun, *subject.label.split()} & PEOPLE else "which"
    noun, verb = _subject_noun(subject), "are" if several else "is"
    if several:
        before, after = _of_several(before), _of_several(after)
    the_row = f"the {plural(noun) if several else noun}"
    if not after and (is_answer or not before):
        if not before and content.pin == "first":
            return f"{VALUE} {verb} {the_row}"
        return f"{_described(the_row, before)} {verb} {VALUE}"

    coded = re.search(r"\b(number|ID|code)$", subject.label) and not is_answer
    row = f"{subject.label} {VALUE}" if coded else VALUE
    if not before:
        if (content.pin == "last" and after[-1].noun) or (len(after) == 1 and not is_answer):
            return _about(after[-1].closing, _aside(row, after[:-1], who))
        if is_answer and any(phrases.qualifier.startswith("whose ") for phrases in after):
            return f"{row} {verb} {_described(the_row, after)}"
        predicates = [phrases.predicate for phrases in after]
        if all(p.noun and p.predicate.startswith("has ") for p in after):
            predicates[1:] = [predicate.removeprefix("has ") for predicate in predicates[1:]]
        return f"{row} {join_list(predicates)}"
    if content.facts[plan[0]].kind is Kind.YES_NO:  # "is" or "is not" cannot open a sentence
        known = f"{_described(the_row, before)}, namely {row},"
        return (
            f"{known} {join_list([phrases.predicate for phrases in after])}"
            if after
            else (f"{_described(the_row, before)} {verb} {row}")
        )
    row = _aside(row, after, who)
    if len(before) == 1:
        return _about(before[0].opening, row)
    if all(phrases.noun for phrases in before):
        heads = [re.sub(r" (of|for) \{\}$", "", phrases.opening) for phrases in before]
        return f"{join_list(heads)} for {row}"
    return _about(before[0].opening, f"{_described('the entry', before[1:])}, namely {row}")


def _about(phrase: str, row: str) -> str:
    return phrase.replace("{}", row, 1)


def _described(row: str, facts: Sequence[Phrases]) -> str:
    """ "the shop in Oslo whose owner is Ann and whose size is 4"."""
    clauses: list[str] = []
    for phrases in facts:
        if clauses or phrases.qualifier.startswith(("whose ", "that ")):
            is_clause = phrases.qualifier.startswith("whose ")
            clauses.append(phrases.qualifier if is_clause else f"that {phrases.predicate}")
        else:
            row += f" {phrases.qualifier}"
    return f"{row} {join_list(clauses)}".rstrip()


def _aside(name: str, facts: Sequence[Phrases], who: str) -> str:
    """ "Iron, whose symbol is Fe,". A name needs no narrowing, so commas set the facts off."""
    if all(phrases.qualifier.startswith("in ") for phrases in facts):
        return _described(name, facts)
    clauses = [
        p.qualifier if p.qualifier.startswith("whose ") else f"{who} {p.predicate}" for p in facts
    ]
    return f"{name}, {join_list(clauses)},"


def _of_several(facts: Sequence[Phrases]) -> list[Phrases]:
    changed = []
    for phrases in facts:
        predicate = _plural(phrases.predicate)
        if not phrases.noun:
            phrases = replace(phrases, qualifier=f"that {predicate}", closing=f"{{}} {predicate}")
        changed.append(replace(phrases, predicate=predicate))
    return changed


def _plural(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    forms = {"is": "are", "was": "were", "has": "have", "does": "do"}
    return f"{forms.get(verb, singular(verb))} {rest}"


def _subject_noun(subject: Fact) -> str:
    """Not the table's noun: a name in `awards` is not an award's."""
    noun = re.sub(r"(^| )(name|title|ID|key)$", "", subject.label)
    return "one" if not noun or noun in _KINDS_OF_NAME else noun
