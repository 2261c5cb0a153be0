"""Makes a query of what the trained reader believes, or says what stands in the way."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from nlg_plugin.english.grammar import content_stems, stem
from nlg_plugin.english.spoken import in_figures
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.models.reader import encoding
from nlg_plugin.models.reader.beliefs import Beliefs, ReaderModel
from nlg_plugin.models.reader.encoding import Column
from nlg_plugin.models.reader.marks import Aim, Mark
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import TOTAL, Aggregate, Condition, Operator, Query, Sort
from nlg_plugin.reading.assignment import Fit
from nlg_plugin.reading.claims import Claim
from nlg_plugin.reading.linking import Linker, Piece, conditions_of
from nlg_plugin.reading.mentions import Mention, masked
from nlg_plugin.reading.negation import NEGATOR
from nlg_plugin.reading.reading import Objection, Obstacle, Reading
from nlg_plugin.reading.references import read_reference

_LONGEST_QUESTION, _MOST_RANKED, _MOST_ASKED = 2000, 20, 5
_LIKELY, _WORTH_OFFERING, _CERTAIN = 0.5, 0.15, 0.9
_AGGREGATES = {Aim.SUM: Aggregate.SUM, Aim.AVERAGE: Aggregate.AVERAGE}
_COLUMNS: WeakKeyDictionary[Samples, list[Column]] = WeakKeyDictionary()


class _Stop(Exception):
    def __init__(self, obstacle: Obstacle, words: str = "", columns: Sequence[str] = ()) -> None:
        self.objection = Objection(obstacle, words, tuple(columns))


class TrainedReader:
    """`is_word` tells a word of the language from a name or a typo."""

    def __init__(
        self, rows: ScopedRows, samples: Samples, model: ReaderModel, is_word: Callable[[str], bool]
    ) -> None:
        self._rows, self._samples, self._model = rows, samples, model
        self._linker = Linker(rows, samples, is_word)
        if samples not in _COLUMNS:
            _COLUMNS[samples] = encoding.columns_of(samples, rows.scope.columns)
        self._columns = _COLUMNS[samples]

    def prepare(self) -> None:
        self._model.prepare(self._columns)

    def read(self, text: str) -> Reading:
        hints, spans = self._samples.hints, encoding.spans_of(text[: _LONGEST_QUESTION + 1])
        if not 0 < len(spans) <= encoding.MOST_WORDS or len(text) > _LONGEST_QUESTION:
            unread = Reading(Query(), (), text[:_LONGEST_QUESTION], None, (), Fit(False, 0, 0))
            return replace(unread, aim=Aim.OTHER, objection=Objection(Obstacle.UNCLEAR))
        beliefs = self._model.read(text, hints.shown_name, self._columns, self._linker.index)
        pieces = self._linker.pieces(beliefs)
        rest = masked(text, [piece.span for piece in pieces])
        nouns = content_stems(f"{hints.noun} {hints.column_label(self._rows.profile.subject)}")
        mentions = (Mention(*p.span, text[slice(*p.span)], (p.column,)) for p in pieces)
        builder = _Builder(beliefs, pieces, self._rows, self._samples, self._model.threshold)
        objection = builder.build()
        query, unknown = builder.query, builder.unknown
        return Reading(
            query,
            tuple(mentions),
            rest,
            read_reference(rest, nouns - {stem("name")}),
            unknown,
            Fit(not unknown and not objection, len(query.conditions), 0),
            aim=builder.aim,
            claim=builder.claim,
            objection=objection,
            sureness=builder.sureness,
        )


class _Builder:
    """Every part that the reader believes in goes into the query, or else stops the reading."""

    def __init__(
        self,
        beliefs: Beliefs,
        pieces: list[Piece],
        rows: ScopedRows,
        samples: Samples,
        threshold: float,
    ) -> None:
        self._beliefs, self._pieces, self._threshold = beliefs, pieces, threshold
        self._rows, self._samples, self._profile = rows, samples, rows.profile
        self._subject = rows.profile.subject
        self.aim = max(beliefs.aims, key=beliefs.aims.__getitem__)
        self.query, self.sureness = Query(conditions_of(pieces)), 1.0
        self.claim: Claim | None = None
        self.unknown: tuple[str, ...] = ()

    def build(self) -> Objection | None:
        try:
            if self.aim is Aim.OTHER:
                raise _Stop(Obstacle.OFF_TOPIC)
            self._check_beyond()
            self._add_values()
            self._add_ranking()
            self._add_asked()
            if self.sureness < self._threshold:
                raise _Stop(Obstacle.UNCLEAR)
        except _Stop as stop:
            return stop.objection
        return None

    def _weigh(self, belief: float) -> None:
        self.sureness = min(self.sureness, belief)

    def _marked(self, *marks: Mark) -> list[tuple[str | None, Mark, float]]:
        """Each column with its likeliest of the marks, where it likely has one."""
        beliefs, found = [self._beliefs.by_column(mark) for mark in marks], []
        for column in self._beliefs.columns:
            belief, mark = max((of[column], mark) for of, mark in zip(beliefs, marks, strict=True))
            self._weigh(max(belief, 1 - belief))
            found += [(column, mark, belief)] if belief > _LIKELY else []
        return sorted(found, key=lambda one: -one[2])

    def _check_beyond(self) -> None:
        if self._beliefs.by_column(Mark.BEYOND)[None] > 1 - self._threshold:
            raise _Stop(Obstacle.CANNOT_CHECK, self._beliefs.words(Mark.BEYOND, None))

    def _add_values(self) -> None:
        text, missing = self._beliefs.text, [p for p in self._pieces if not p.conditions]
        for piece in self._pieces:
            self._weigh(piece.sureness)
        if self.aim is Aim.IS and len(missing) == 1 < len(self._pieces):
            if missing[0].column != self._subject and self._subject in self.query.sought:
                self.query = replace(self.query, focus=missing[0].column)  # the fact says no
                missing = []
        self.unknown = tuple(text[slice(*self._whole_name(piece))] for piece in missing)
        flags = tuple(self._flags())
        self.query = replace(self.query, conditions=(*self.query.conditions, *flags))
        for one, other in zip(self._pieces, self._pieces[1:], strict=False):
            between = text[one.span[1] : other.span[0]].lower().split()
            is_list = self._profile.types[one.column].family is Family.LIST
            is_same = one.column == other.column
            if "or" in between and not is_same and len(between) < 3 and self.aim is not Aim.IS:
                raise _Stop(Obstacle.CANNOT_CHECK, text[one.span[0] : other.span[1]])
            if between == ["and"] and is_list and is_same and one.operator is Operator.IS:
                raise _Stop(Obstacle.CANNOT_CHECK, text[one.span[0] : other.span[1]])

    def _whole_name(self, missing: Piece) -> tuple[int, int]:
        """ "breakfast burrito", although the table has a breakfast."""
        start, end = missing.span
        near = [p.span for p in self._pieces if start - 1 <= p.span[1] and p.span[0] <= end + 1]
        return near[0][0], near[-1][1]

    def _flags(self) -> Iterator[Condition]:
        for column, mark, _ in self._marked(Mark.YES, Mark.NO):
            if column and any(piece.column == column for piece in self._pieces):
                continue
            truth = "yes" if mark is Mark.YES else "no"
            kind = self._profile.types[column] if column else None
            cells = {fact.value for fact in self._samples.column(column or "")}
            if column and kind and (kind.family is Family.YES_NO or {"yes", "no"} & cells):
                yield Condition(column, Operator.IS, (truth,))
            elif column and kind and kind.family is Family.NUMBER:  # "with no stops"
                yield Condition(column, Operator.ABOVE if mark is Mark.YES else Operator.IS, ("0",))
            elif column and self.aim is Aim.IS:
                self.query = replace(self.query, focus=column)
            else:
                raise _Stop(Obstacle.CANNOT_CHECK, self._beliefs.words(mark, column))

    def _add_ranking(self) -> None:
        ranks, groups = self._marked(Mark.GREATEST, Mark.LEAST), self._marked(Mark.GROUP)
        if len(ranks) > 1 or len(groups) > 1:
            raise _Stop(Obstacle.UNCLEAR)
        group = groups[0][0] if groups else None
        if not ranks:
            self.query = replace(self.query, group=group, sort=Sort(group) if group else None)
            return
        column, mark, _ = ranks[0]
        contested = [c for c, values in self.query.sought.items() if len(values) > 1]
        group = group or (contested[0] if column is None and len(contested) == 1 else None)
        if not group and column not in self._profile.measures:
            raise _Stop(Obstacle.CANNOT_CHECK, self._beliefs.words(mark, column))
        if group and self.aim not in _AGGREGATES:
            self.aim = Aim.SUM if column else Aim.COUNT
        place = self._number(Mark.PLACE)
        self.query = replace(
            self.query,
            group=group,
            focus=column if group else self.query.focus,
            sort=Sort(TOTAL if group else column or "", mark is Mark.GREATEST),
            limit=min(place or self._number(Mark.HOW_MANY) or 1, _MOST_RANKED),
        )

    def _number(self, mark: Mark) -> int | None:
        if self._beliefs.by_word([mark]).sum(1).max() < _LIKELY:
            return None
        words = self._beliefs.words(mark, None)
        if number := re.search(r"\d{1,4}", in_figures(words)):
            return int(number[0])
        return 2 if re.search("(?i)next|runner|couple", words) else 3

    def _add_asked(self) -> None:
        query, aim, beliefs = self.query, self.aim, self._beliefs.by_column(Mark.ASKED)
        if aim not in (Aim.ABOUT, Aim.AGAIN) and beliefs[None] > 1 - self._threshold:
            likely = [column for column in beliefs if column and column != self._subject]
            raise _Stop(Obstacle.LACKS_COLUMN, self._beliefs.words(Mark.ASKED, None), likely)
        asked = [column for column, belief in beliefs.items() if column and belief > _LIKELY]
        if aim in (Aim.GET, Aim.IS):
            self._weigh(
                self._beliefs.aims[Aim.GET]
                + self._beliefs.aims[Aim.IS]
                + self._beliefs.aims[Aim.ABOUT]
                + self._beliefs.aims[Aim.AGAIN]
            )
        elif aim not in (Aim.ABOUT, Aim.AGAIN) and not query.group:
            self._weigh(self._beliefs.aims[aim])
        if query.group and aim not in _AGGREGATES:
            counted = [column for column in asked if column not in (query.group, self._subject)]
            self.query = replace(query, counts=True, focus=next(iter(counted), None))
        elif aim is Aim.COUNT:
            self._count(asked)
        elif aim in _AGGREGATES:
            focus = query.focus or self._one_or_more([c for c in asked if c != query.group])[0]
            if query.sort and not query.group:
                raise _Stop(Obstacle.UNCLEAR)
            self.query = replace(query, focus=focus, aggregate=_AGGREGATES[aim])
        elif aim is Aim.IS and not query.sort and (query.focus or self._claims(asked)):
            return
        elif aim in (Aim.GET, Aim.IS) or query.sort:
            self._get(asked)
        else:
            self.query = replace(query, describes=True)

    def _count(self, asked: list[str]) -> None:
        counted = asked[0] if asked and asked[0] not in self.query.sought else None
        is_unique = counted == self._subject and not self._samples.repeats
        if self.query.sort or len(asked) > 1:
            raise _Stop(Obstacle.UNCLEAR)
        self.query = replace(self.query, counts=True, focus=None if is_unique else counted)

    def _claims(self, asked: list[str]) -> bool:
        """Takes the condition that picks no row for what a question of yes or no claims."""
        conditions, samples = self.query.conditions, self._samples
        if [column for column in asked if column not in {c.column for c in conditions}]:
            return False

        def breadth(condition: Condition) -> tuple[bool, bool, int]:
            is_flag = condition.values[0] in ("yes", "no")
            is_test = condition.operator is not Operator.IS or is_flag
            return condition.column in asked, is_test, -len(samples.column(condition.column))

        others = [condition for condition in conditions if condition.column != self._subject]
        if not others:
            return False
        claimed = max(others, key=breadth)
        tests = [c for c in conditions if breadth(c)[1] or c.column == claimed.column]
        is_plain = not NEGATOR.search(self._beliefs.text) and len(claimed.values) == 1
        self.claim = Claim(claimed, is_plain and len(tests) == 1 and self.sureness > _CERTAIN)
        self.query = replace(self.query, focus=claimed.column)
        return True

    def _get(self, asked: list[str]) -> None:
        query, beliefs = self.query, self._beliefs.by_column(Mark.ASKED)
        given = {c for c, values in query.sought.items() if self._profile.pins(c, values)}
        contested = [c for c, values in query.sought.items() if len(values) > 1 and query.sort]
        asked = [column for column in asked if column not in given]
        is_open = (
            max((b for c, b in beliefs.items() if c not in given), default=0) < _WORTH_OFFERING
        )
        if not asked and (query.sort or is_open) and query.selects:
            name = next(iter(contested), self._subject)
            if name in given and not query.sort:
                self.query = replace(query, describes=True)
            else:
                self.query = replace(
                    query, focus=query.sort.column if name in given and query.sort else name
                )
            return
        asked = self._one_or_more(asked, given)
        asked.sort(key=lambda column: self._beliefs.place(Mark.ASKED, column))
        self.query = replace(query, focus=asked[0], asked=tuple(asked) if len(asked) > 1 else ())

    def _one_or_more(self, asked: list[str], given: set[str] | None = None) -> list[str]:
        """The columns that are asked for, unless others are nearly as likely."""
        beliefs = self._beliefs.by_column(Mark.ASKED)
        offered = [
            c for c in beliefs if c and c not in (given or ()) and c in self._rows.scope.named
        ]
        if hidden := [column for column in asked if column not in offered]:
            raise _Stop(Obstacle.LACKS_COLUMN, self._beliefs.words(Mark.ASKED, hidden[0]), offered)
        sureness = min((beliefs[c] if c in asked else 1 - beliefs[c] for c in offered), default=0.0)
        if not asked or sureness < self._threshold:
            close = [column for column in offered if beliefs[column] > _WORTH_OFFERING]
            raise _Stop(Obstacle.WHICH_COLUMN, "", close if len(close) > 1 else offered[:4])
        self._weigh(sureness)
        return asked[:_MOST_ASKED]
