"""Adds to a draft its conditions on yes and no, its ranking and its grouping."""

import re

from nlg_plugin.english.grammar import AUXILIARIES, content_stems, words_of
from nlg_plugin.english.spoken import in_figures
from nlg_plugin.models.reader.marks import Aim, Mark
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import TOTAL, Condition, Operator, Sort
from nlg_plugin.reading import cues
from nlg_plugin.reading.draft import FAINT, LIKELY, Draft, Stop
from nlg_plugin.reading.judging import Choice, Option
from nlg_plugin.reading.mentions import masked
from nlg_plugin.reading.negation import denied_flag
from nlg_plugin.reading.reading import Obstacle

TESTS = (Mark.YES, Mark.NO, Mark.GREATEST, Mark.LEAST, Mark.GROUP, Mark.BEYOND)

_RANKS = (Mark.GREATEST, Mark.LEAST)
_OF_FLAGS, _THOUGHT_OF = (Mark.YES, Mark.NO, Mark.ASKED), 0.08
_IDLE = AUXILIARIES | {*"a an the in of at by on to for with".split()}  # these test nothing alone
_IN_A_SEARCH = 0.4  # the belief from which a test is taken to be meant
_MOST_RANKED, _MOST_OF_A_LABEL = 20, 0.6


def restrict(draft: Draft) -> None:
    ranks, groups = list[Choice](), list[Choice]()
    if draft.aim is Aim.IS or not draft.is_of_one:
        _add_spelt_flags(draft)
    for choice in _meant(draft):
        mark, column, belief = choice.best
        draft.used.append(choice.span)
        if mark not in _RANKS and _is_of_a_value(draft, choice):
            continue
        least = LIKELY if mark in _OF_FLAGS and draft.aim is not Aim.IS else FAINT
        if mark is Mark.BEYOND or not (column or mark in _RANKS) or belief < least:
            raise Stop(Obstacle.CANNOT_CHECK, draft.words(choice))
        draft.weigh(choice.lead)
        if mark in _RANKS or mark is Mark.GROUP:
            (ranks if mark in _RANKS else groups).append(choice)
        else:
            _add_flag(draft, column or "", choice)
    if len(ranks) > 1 or len(groups) > 1:
        raise Stop(Obstacle.UNCLEAR)
    group = groups[0].best.column if groups else None
    if group and not ranks and not cues.EACH.search(draft.text):  # "how many regions are there"
        draft.change(focus=group)
        return
    draft.change(group=group, sort=Sort(group) if group else None)
    if ranks:
        _add_ranking(draft, ranks[0])


def _add_spelt_flags(draft: Draft) -> None:
    """A yes/no column whose own label is in a search or a claim is a condition."""
    flags = [c for c in draft.spelt if draft.profile.types[c].family is Family.YES_NO]
    labels, rest = [draft.label(column) for column in flags], draft.rest
    if re.search(r"(?i)\bor\b", rest) or cues.EACH.search(rest):
        return
    for column, label in zip(flags, labels, strict=True):
        is_thought_of = any(
            draft.beliefs.by_column(mark)[column] > _THOUGHT_OF for mark in _OF_FLAGS
        )
        if draft.spelt[column] > _MOST_OF_A_LABEL and is_thought_of:
            negator = denied_flag(rest, label, labels)
            test = Condition(column, Operator.IS, ("no" if negator else "yes",))
            draft.change(conditions=(*draft.query.conditions, test))
            own = (
                w for w in re.finditer(r"\w+", rest) if content_stems(w[0]) & content_stems(label)
            )
            draft.used += [word.span() for word in own] + [*filter(None, [negator])]


def _meant(draft: Draft) -> list[Choice]:
    """In a search, a superlative is meant, whatever the reader believes."""
    found = [_directed(draft, choice) for choice in draft.choices(TESTS)]
    if not draft.is_of_one and (word := cues.SUPERLATIVE.search(draft.rest)):
        ranking = (
            c for c in found if c.best.mark in _RANKS or c.span[0] <= word.start() < c.span[1]
        )
        if not (choice := next(ranking, None)):
            raise Stop(Obstacle.CANNOT_CHECK, word[0])
        found[found.index(choice)] = choice._replace(in_words=1.0)
        draft.used.append(word.span())
    least = LIKELY if draft.is_of_one else _IN_A_SEARCH
    return [choice for choice in found if choice.is_meant >= least and not _is_idle(draft, choice)]


def _is_idle(draft: Draft, choice: Choice) -> bool:
    return _IDLE.issuperset(draft.words(choice).lower().split())


def _is_of_a_value(draft: Draft, choice: Choice) -> bool:
    """Whether the words only go with a value, as "address" does in "a SW address"."""
    columns = {condition.column for condition in draft.query.conditions}
    start, end = choice.span
    outside = masked(draft.text, draft.linked)[start:end]
    is_label = choice.best.belief < LIKELY and content_stems(outside) <= content_stems(
        " ".join(map(draft.label, columns))
    )
    return choice.best.column in columns or (
        choice.best.mark is Mark.BEYOND and is_label and not re.search(r"\d", outside)
    )


def _directed(draft: Draft, choice: Choice) -> Choice:
    """Where the adjective settles which end is meant, only the column is in doubt."""
    words, merged = words_of(draft.words(choice)), dict[tuple[Mark, str | None], float]()
    has_groups = draft.contested or _group_asked(draft) or draft.choices([Mark.GROUP])
    for mark, column, belief in choice.options:
        measure = draft.profile.measures.get(column or "", "number")
        ways = {way for word in words if (way := cues.direction(word, measure))}
        is_plain = len(ways) == 1 and (len(words) == 1 or not {"most", "least"} & {*words})
        if mark in _RANKS and not column and not has_groups:
            mark = Mark.BEYOND
        elif mark in _RANKS and is_plain:
            mark = Mark.GREATEST if "above" in ways else Mark.LEAST
        elif mark is Mark.NO and draft.aim is Aim.IS and (Mark.YES, column) in merged:
            mark = Mark.YES  # the same fact is told
        merged[mark, column] = 1 - (1 - merged.get((mark, column), 0)) * (1 - belief)
    options = (Option(*key, belief) for key, belief in merged.items())
    return choice._replace(options=sorted(options, key=lambda option: -option.belief))


def _add_flag(draft: Draft, column: str, choice: Choice) -> None:
    family, is_yes = draft.profile.types[column].family, choice.best.mark is Mark.YES
    cells = {fact.value for fact in draft.samples.column(column)}
    if family is Family.YES_NO or {"yes", "no"} & cells:
        test = Condition(column, Operator.IS, ("yes" if is_yes else "no",))
    elif family is Family.NUMBER and not draft.profile.types[column].is_code:  # "with no stops"
        test = Condition(column, Operator.ABOVE if is_yes else Operator.IS, ("0",))
    elif draft.aim is Aim.IS:
        return draft.change(focus=column)
    else:
        raise Stop(Obstacle.CANNOT_CHECK, draft.words(choice))
    return draft.change(conditions=(*draft.query.conditions, test))


def _add_ranking(draft: Draft, choice: Choice) -> None:
    (mark, column, _), group = choice.best, draft.query.group
    if column is None and not group:  # "who has won more, A or B"
        group = next(iter(draft.contested), None) or _group_asked(draft)
    if not (column in draft.profile.measures or (group and column is None)):
        raise Stop(Obstacle.CANNOT_CHECK, draft.words(choice))
    if not group:
        draft.aim = Aim.IS if draft.aim is Aim.IS else Aim.GET
    elif draft.aim not in (Aim.SUM, Aim.AVERAGE):
        draft.aim = Aim.SUM if column else Aim.COUNT
    place, count = _number(draft, Mark.PLACE), _number(draft, Mark.HOW_MANY)
    if said := cues.before_superlative(masked(draft.text, draft.linked)):
        span, count, is_place = said
        draft.used.append(span)
        place = count if is_place else None
    draft.change(
        group=group,
        focus=column if group else draft.query.focus,
        sort=Sort(TOTAL if group else column or "", mark is Mark.GREATEST),
        limit=min(place or count or 1, _MOST_RANKED),
        wants_last=bool(place),
    )


def _group_asked(draft: Draft) -> str | None:
    """The column that is asked for, if rows share its values."""
    column, belief = next(iter(draft.beliefs.by_column(Mark.ASKED).items()))
    cells = [cell for row in draft.samples.cells if (cell := row.get(column or ""))]
    return column if belief > FAINT and len(set(cells)) < 0.8 * len(cells) else None


def _number(draft: Draft, mark: Mark) -> int | None:
    if draft.beliefs.by_word([mark]).sum(1).max() < LIKELY:
        return None
    draft.used.append(draft.beliefs.place(mark, None))
    words = draft.beliefs.words(mark, None)
    if number := re.search(r"\d{1,4}", in_figures(words)):
        return int(number[0])
    return 2 if re.search("(?i)next|runner|couple", words) else 3
