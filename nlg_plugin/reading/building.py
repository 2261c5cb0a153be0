"""Makes a query of the reader's beliefs. Every part goes into it, or else stops the reading."""

import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from nlg_plugin.english.grammar import content_stems, words_of
from nlg_plugin.english.spoken import in_figures
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.models.reader.beliefs import Beliefs
from nlg_plugin.models.reader.marks import VALUES, Aim, Mark
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import TOTAL, Aggregate, Condition, Incomparable, Operator, Query, Sort
from nlg_plugin.reading import cues
from nlg_plugin.reading.claims import Claim
from nlg_plugin.reading.judging import Choice, Option, choices
from nlg_plugin.reading.linking import Linked, Piece, conditions_of
from nlg_plugin.reading.mentions import masked
from nlg_plugin.reading.negation import NEGATOR
from nlg_plugin.reading.reading import Objection, Obstacle

_MOST_RANKED, _MOST_ASKED = 20, 5
_LIKELY, _CLOSE, _CERTAIN = 0.5, 0.15, 0.9
_IN_A_SEARCH, _STRAY, _FAINT = 0.4, 0.4, 0.2
_RANKS = (Mark.GREATEST, Mark.LEAST)
_AGGREGATES = {Aim.SUM: Aggregate.SUM, Aim.AVERAGE: Aggregate.AVERAGE}
_TESTS = (Mark.YES, Mark.NO, Mark.GREATEST, Mark.LEAST, Mark.GROUP, Mark.BEYOND)
_TELLING = (Aim.GET, Aim.IS, Aim.ABOUT, Aim.AGAIN)  # whichever is taken, the same facts are told


class _Stop(Exception):
    def __init__(self, obstacle: Obstacle, words: str = "", columns: Sequence[str] = ()) -> None:
        self.objection = Objection(obstacle, words, tuple(columns))


class Builder:
    """`sureness` is the least belief in any step. Below `threshold`, nothing is answered."""

    def __init__(
        self, beliefs: Beliefs, linked: Linked, rows: ScopedRows, samples: Samples, threshold: float
    ) -> None:
        self._beliefs, self._pieces, self._threshold = beliefs, linked.pieces, threshold
        self._scope, self._samples, self._profile = rows.scope, samples, rows.profile
        self._subject = rows.profile.subject
        self.aim = max(beliefs.aims, key=beliefs.aims.__getitem__)
        self.query, self.sureness = Query(conditions_of(linked.pieces)), linked.sureness
        self._rows, self._used = rows, [piece.span for piece in linked.pieces]
        self.claim: Claim | None = None
        self.unknown: tuple[str, ...] = ()

    def build(self) -> Objection | None:
        try:
            if self.aim is Aim.OTHER:
                raise _Stop(Obstacle.OFF_TOPIC)
            self._check_values()
            self._add_tests()
            self._add_asked()
            if not self._is_of_one and not self.query.describes:
                self._check_words()
        except _Stop as stop:
            is_only_of_column = stop.objection.obstacle is Obstacle.WHICH_COLUMN
            if not is_only_of_column or self.sureness >= self._threshold:
                return stop.objection
        return Objection(Obstacle.UNCLEAR) if self.sureness < self._threshold else None

    @cached_property
    def _is_of_one(self) -> bool:
        """Whether the values name one thing, beside which stray words can change little."""
        if not (conditions := conditions_of(self._pieces)) or self.query.ranged:
            return False
        if self._profile.pins(self._subject, self.query.sought.get(self._subject, ())):
            return bool(self._samples.subject) or self._count_rows(conditions) < 2
        return self._count_rows(conditions) < 2

    def _count_rows(self, conditions: tuple[Condition, ...]) -> int:
        try:
            return self._rows.run(
                Query(conditions, (conditions[0].column,), limit=2, totalled=False)
            ).total
        except Incomparable:
            return 0  # the look-up will say so

    def _check_words(self) -> None:
        """In a search, a word that is passed over would widen the answer."""
        beliefs, query, label = self._beliefs, self.query, self._samples.hints.column_label
        used = {*query.sought, *query.ranged, *query.asked, query.focus, query.group, self._subject}
        known = content_stems(
            " ".join([self._samples.hints.shown_name, *map(label, filter(None, used))])
        )
        flags = (c for c in self._scope.columns if self._profile.types[c].family is Family.YES_NO)
        testable = content_stems(" ".join(map(label, flags))) - known
        doubts = beliefs.by_word([*VALUES, *_TESTS]).sum(1)
        for (start, end), doubt in zip(beliefs.spans, doubts.tolist(), strict=True):
            word = beliefs.text[start:end]
            if any(a <= start < b for a, b in self._used) or not word[0].isalnum():
                continue
            stems = content_stems(word) - known
            is_number = word[0].isdigit() and not (query.limit and query.limit > 1)
            if is_number or stems & testable or (stems and doubt > _STRAY):
                raise _Stop(Obstacle.CANNOT_CHECK, word)

    def _weigh(self, belief: float) -> None:
        self.sureness = min(self.sureness, belief)

    def _words(self, choice: Choice) -> str:
        return self._beliefs.text[slice(*choice.span)]

    def _check_values(self) -> None:
        text, missing = self._beliefs.text, [p for p in self._pieces if not p.conditions]
        if self.aim is Aim.IS and len(missing) == 1 and self._subject in self.query.sought:
            if missing[0].column != self._subject and missing[0].operator is Operator.IS:
                self.query, missing = replace(self.query, focus=missing[0].column), []
        self.unknown = tuple(text[slice(*self._whole_name(piece))] for piece in missing)
        for one, other in itertools.pairwise(self._pieces):
            between = text[one.span[1] : other.span[0]].lower().split()
            is_same, kind = one.column == other.column, self._profile.types[one.column]
            # A look-up takes any of one column's values, and all of the columns.
            is_either = between[:1] == ["or"] and len(between) < 3 and not is_same
            is_both = between == ["and"] and is_same and kind.family is Family.LIST
            if (is_either or is_both) and one.operator is Operator.IS:
                raise _Stop(Obstacle.CANNOT_CHECK, text[one.span[0] : other.span[1]])

    def _whole_name(self, missing: Piece) -> tuple[int, int]:
        """ "breakfast burrito", although the table has a breakfast."""
        start, end = missing.span
        near = [p.span for p in self._pieces if start - 1 <= p.span[1] and p.span[0] <= end + 1]
        return near[0][0], near[-1][1]

    def _add_tests(self) -> None:
        """Conditions on yes and no, a ranking and a grouping."""
        ranks, groups = list[Choice](), list[Choice]()
        for choice in map(self._directed, self._tests()):
            mark, column, _ = choice.best
            is_rank = mark in _RANKS
            if not is_rank and any(piece.column == column for piece in self._pieces):
                continue
            if choice.is_meant < (_LIKELY if self._is_of_one else _IN_A_SEARCH):
                continue
            self._used.append(choice.span)
            if mark is Mark.BEYOND or not (column or is_rank):
                raise _Stop(Obstacle.CANNOT_CHECK, self._words(choice))
            self._weigh(choice.lead)
            if is_rank or mark is Mark.GROUP:
                (ranks if is_rank else groups).append(choice)
            else:
                self._add_flag(column or "", choice)
        if len(ranks) > 1 or len(groups) > 1:
            raise _Stop(Obstacle.UNCLEAR)
        group = groups[0].best.column if groups else None
        self.query = replace(self.query, group=group, sort=Sort(group) if group else None)
        if ranks:
            self._add_ranking(ranks[0])

    def _tests(self) -> list[Choice]:
        """In a search, a superlative is meant, whatever the reader believes."""
        found = choices(self._beliefs, _TESTS)
        word = cues.SUPERLATIVE.search(masked(self._beliefs.text, self._used))
        if not word or self._is_of_one:
            return found
        for at, choice in enumerate(found):
            if choice.best.mark in _RANKS or choice.span[0] <= word.start() < choice.span[1]:
                found[at] = choice._replace(in_words=1.0)
                self._used.append(word.span())
                return found
        raise _Stop(Obstacle.CANNOT_CHECK, word[0])

    def _directed(self, choice: Choice) -> Choice:
        """Where the adjective settles which end is meant, only the column is in doubt."""
        words, merged = words_of(self._words(choice)), dict[tuple[Mark, str | None], float]()
        for mark, column, belief in choice.options:
            measure = self._profile.measures.get(column or "", "number")
            ways = {way for word in words if (way := cues.direction(word, measure))}
            is_plain = len(ways) == 1 and (len(words) == 1 or not {"most", "least"} & {*words})
            if mark in _RANKS and is_plain:
                mark = Mark.GREATEST if "above" in ways else Mark.LEAST
            elif mark is Mark.NO and self.aim is Aim.IS and (Mark.YES, column) in merged:
                mark = Mark.YES  # the same fact is told
            merged[mark, column] = 1 - (1 - merged.get((mark, column), 0)) * (1 - belief)
        options = (Option(*key, belief) for key, belief in merged.items())
        return choice._replace(options=sorted(options, key=lambda option: -option.belief))

    def _add_flag(self, column: str, choice: Choice) -> None:
        family, is_yes = self._profile.types[column].family, choice.best.mark is Mark.YES
        cells = {fact.value for fact in self._samples.column(column)}
        if family is Family.YES_NO or {"yes", "no"} & cells:
            test = Condition(column, Operator.IS, ("yes" if is_yes else "no",))
        elif family is Family.NUMBER and "0" in cells:  # "with no stops"
            test = Condition(column, Operator.ABOVE if is_yes else Operator.IS, ("0",))
        elif self.aim is Aim.IS:
            self.query = replace(self.query, focus=column)
            return
        else:
            raise _Stop(Obstacle.CANNOT_CHECK, self._words(choice))
        self.query = replace(self.query, conditions=(*self.query.conditions, test))

    def _add_ranking(self, choice: Choice) -> None:
        (mark, column, _), group = choice.best, self.query.group
        if column is None and not group:  # "who has won more, A or B"
            asked = self._beliefs.by_column(Mark.ASKED).items()
            likely = [c for c, belief in asked if c and belief > _LIKELY and self._repeats(c)]
            group = next(iter([*self._contested, *likely]), None)
        if not (column in self._profile.measures or (group and column is None)):
            raise _Stop(Obstacle.CANNOT_CHECK, self._words(choice))
        if group and self.aim not in _AGGREGATES:
            self.aim = Aim.SUM if column else Aim.COUNT
        place = self._number(Mark.PLACE)
        self.query = replace(
            self.query,
            wants_last=bool(place),
            group=group,
            focus=column if group else self.query.focus,
            sort=Sort(TOTAL if group else column or "", mark is Mark.GREATEST),
            limit=min(place or self._number(Mark.HOW_MANY) or 1, _MOST_RANKED),
        )

    def _repeats(self, column: str) -> bool:
        cells = [cell for row in self._samples.cells if (cell := row.get(column))]
        return len(set(cells)) < len(cells)

    @property
    def _contested(self) -> list[str]:
        query = self.query
        return [c for c, values in query.sought.items() if len(values) > 1 and c not in query.parts]

    def _number(self, mark: Mark) -> int | None:
        if self._beliefs.by_word([mark]).sum(1).max() < _LIKELY:
            return None
        words = self._beliefs.words(mark, None)
        if number := re.search(r"\d{1,4}", in_figures(words)):
            return int(number[0])
        return 2 if re.search("(?i)next|runner|couple", words) else 3

    def _add_asked(self) -> None:
        query, aim, aims = self.query, self.aim, self._beliefs.aims
        if said := self._aim_said():
            aim = self.aim = said
        elif not query.group:
            self._weigh(sum(aims[one] for one in _TELLING) if aim in _TELLING else aims[aim])
        if aim in (Aim.ABOUT, Aim.AGAIN) and not query.sort:
            self.query = replace(query, describes=True)
            return
        given = {c for c, values in query.sought.items() if self._profile.pins(c, values)}
        found = choices(self._beliefs, [Mark.ASKED], given | {query.group or ""})
        if aim in _AGGREGATES:
            if query.sort and not query.group:
                raise _Stop(Obstacle.UNCLEAR)
            [focus, *_] = [query.focus] if query.focus else self._columns(found[:1], given)
            self.query = replace(query, focus=focus, aggregate=_AGGREGATES[aim])
        elif aim is Aim.COUNT or query.group:
            self._count(found, given)
        elif aim is Aim.IS and not query.sort and (query.focus or self._claims(found)):
            return
        else:
            self._get(found, given)

    def _aim_said(self) -> Aim | None:
        """Over the reader's own: an amount of one row, or "average" or "altogether" of several."""
        best, belief = next(iter(self._beliefs.by_column(Mark.ASKED).items()))
        if self._profile.measures.get(best or "") != "number" or self.query.sort:
            return None
        if self._is_of_one:
            return Aim.GET if self.aim in (Aim.COUNT, *_AGGREGATES) and belief > _CLOSE else None
        said = cues.aim_in(masked(self._beliefs.text, self._used))
        own = cues.aim_in(self._samples.hints.column_label(best or ""))
        return said if said is not own and self.aim in (Aim.GET, Aim.COUNT) else None

    def _count(self, found: list[Choice], given: Collection[str]) -> None:
        is_meant = found and found[0].is_meant > _LIKELY
        counted = self._columns(found[:1], given)[0] if is_meant else None
        if (self.query.sort and not self.query.group) or self._is_amount(counted):
            raise _Stop(Obstacle.UNCLEAR)
        names_rows = counted == self._subject and not self._samples.repeats
        self.query = replace(self.query, counts=True, focus=None if names_rows else counted)

    def _is_amount(self, column: str | None) -> bool:
        is_number = self._profile.measures.get(column or "") == "number"
        return is_number and not re.search(r"(?i)different|distinct|unique", self._beliefs.text)

    def _claims(self, found: list[Choice]) -> bool:
        """Takes the condition that picks no row for what a question of yes or no claims."""
        conditions = self.query.conditions
        tested = {c.column for c in conditions}
        if any(one.is_meant > _LIKELY and one.best.column not in tested for one in found):
            return False

        def is_test(condition: Condition) -> bool:
            return condition.operator is not Operator.IS or condition.values[0] in ("yes", "no")

        def breadth(condition: Condition) -> tuple[bool, int]:
            return is_test(condition), -len(self._samples.column(condition.column))

        if not (others := [one for one in conditions if one.column != self._subject]):
            return False
        claimed = max(others, key=breadth)
        tests = [one for one in conditions if is_test(one) or one.column == claimed.column]
        is_plain = not NEGATOR.search(self._beliefs.text) and len(claimed.values) == 1
        self.claim = Claim(claimed, is_plain and len(tests) == 1 and self.sureness > _CERTAIN)
        self.query = replace(self.query, focus=claimed.column)
        return True

    def _get(self, found: list[Choice], given: Collection[str]) -> None:
        query = self.query
        is_search = query.sort or (query.conditions and not self._is_of_one)
        if is_search and (not found or found[0].is_meant < _LIKELY or self._names(found[0])):
            # "Which flights" may be answered with their ids or their numbers.
            name = self._naming(given)
            others = self._columns([c for c in found[1:] if c.is_meant > _CERTAIN], given)
            asked = [name, *(column for column in others if column != name)]
        elif not found and query.conditions and self.aim is Aim.GET:
            self.query = replace(query, describes=True)
            return
        else:
            asked = self._columns(found[:1] + [c for c in found[1:] if self._is_meant(c)], given)
            if not asked:
                raise _Stop(Obstacle.WHICH_COLUMN, "", self._offered(given))
        asked = asked[:_MOST_ASKED]
        self.query = replace(query, focus=asked[0], asked=tuple(asked) if len(asked) > 1 else ())

    def _is_meant(self, choice: Choice) -> bool:
        return choice.is_meant > _LIKELY

    def _names(self, choice: Choice) -> bool:
        """Whether the words ask which rows."""
        naming = [self._subject, *self._contested]
        return any(
            one.column in naming and one.belief > choice.best.belief / 2 for one in choice.options
        )

    def _naming(self, given: Collection[str]) -> str:
        """The column by which to tell which rows."""
        if self._contested and self.query.sort:
            return self._contested[0]
        beliefs, types = self._beliefs.by_column(Mark.ASKED), self._profile.types
        offered = self._offered(given)
        if offered and (beliefs[offered[0]] > _LIKELY or self._subject not in offered):
            return next(
                (c for c in offered if beliefs[c] > _LIKELY or types[c].is_wordy), offered[0]
            )
        return self._subject

    def _offered(self, given: Collection[str]) -> list[str]:
        """Likeliest first."""
        named = self._scope.named - {*given}
        return [c for c in self._beliefs.by_column(Mark.ASKED) if c and c in named]

    def _columns(self, found: Sequence[Choice], given: Collection[str]) -> list[str]:
        """The one that each choice asks for, in the question's order."""
        offered, columns = self._offered(given), []
        for choice in sorted(found, key=lambda choice: choice.span):
            column = choice.best.column
            if column is None or column not in offered:
                raise _Stop(Obstacle.LACKS_COLUMN, self._words(choice), offered)
            self._used.append(choice.span)
            if choice.lead < self._threshold or choice.best.belief < _FAINT:
                raise _Stop(Obstacle.WHICH_COLUMN, "", _close(choice.options, offered))
            self._weigh(choice.lead)
            columns.append(column)
        if not columns and self.aim in _AGGREGATES:
            raise _Stop(Obstacle.UNCLEAR)
        return columns


def _close(options: Sequence[Option], offered: Sequence[str]) -> list[str]:
    close = [one.column for one in options if one.column in offered and one.belief > _CLOSE]
    return [column for column in close if column] if len(close) > 1 else [*offered[:3]]
