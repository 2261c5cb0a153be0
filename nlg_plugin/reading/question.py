"""Puts together what a question says: its conditions, what it refers to, and what it asks for."""

import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from nlg_plugin.english.grammar import content_stems, stem
from nlg_plugin.kb.scoped import ScopedRows
from nlg_plugin.models.focus.encoding import Column, query_of
from nlg_plugin.models.focus.model import Focus, FocusModel
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.types import Family
from nlg_plugin.query.query import Condition, Operator, Query, Sought, seeking
from nlg_plugin.reading import about, ranges
from nlg_plugin.reading.assignment import YES_OR_NO, Assigner
from nlg_plugin.reading.claims import Claim, read_claim
from nlg_plugin.reading.counting import Counting
from nlg_plugin.reading.mentions import Mention, Scanner, Span, masked
from nlg_plugin.reading.negation import NEGATOR, denials
from nlg_plugin.reading.reading import LONGEST_QUESTION, Reading
from nlg_plugin.reading.references import read_reference

# A look-up that ignored one of these would answer another question.
_RANKING = re.compile(
    r"\b(than|between|average|cheapest|most|least|highest|lowest|best|worst|largest|biggest"
    r"|smallest|longest|shortest|oldest|newest|latest|earliest|youngest"
    r"|(?:over|under|above|below|before|after|until|since)(?= [\d$£€\0]))\b",
    re.IGNORECASE,
)
_CODE_WORD = re.compile(r"\b(id|ids|number|code|zip)\b", re.IGNORECASE)
_ENOUGH_ROWS = 1000  # to tell which of two readings finds more


@dataclass(frozen=True)
class _Terms:
    """What depends on the table alone. `nouns` are the roots of what a row may be called."""

    labels: dict[str, str]
    nouns: frozenset[str]
    columns: list[Column]
    assigner: Assigner


_TERMS: WeakKeyDictionary[Samples, _Terms] = WeakKeyDictionary()


def _terms(samples: Samples, names: Sequence[str]) -> _Terms:
    hints, subject = samples.hints, samples.profile.subject
    labels = {name: hints.column_label(name) for name in names}
    nouns = content_stems(f"{hints.shown_name} {hints.column_label(subject)}") - {stem("name")}
    columns = [
        Column(name, label, next(samples.each(name), None), name == subject)
        for name, label in labels.items()
    ]
    flags = [c.name for c in columns if c.sample and c.sample.kind is Kind.YES_NO]
    return _Terms(labels, nouns, columns, Assigner(labels, subject, nouns, flags))


def asks_who(text: str) -> bool:
    asking = re.search(r"\b(who|whom|whose|what|which|when|where|how)\b", text, re.IGNORECASE)
    return asking is not None and asking[1].lower().startswith("who")


class QuestionReader:
    def __init__(self, rows: ScopedRows, samples: Samples, model: FocusModel) -> None:
        self._rows, self._samples, self._model = rows, samples, model
        self.scanner = Scanner(rows.values, rows.scope.columns, samples, model.knows)
        self.subject, self._name = rows.profile.subject, samples.hints.shown_name
        self.names_rows = samples.subject is not None
        terms = _TERMS.get(samples) or _TERMS.setdefault(
            samples, _terms(samples, rows.scope.columns)
        )
        self._labels, self._nouns, self._columns = terms.labels, terms.nouns, terms.columns
        self._assigner = terms.assigner
        self._counting = Counting(samples, terms.labels, terms.nouns)
        self._measures = {c: kind for c, kind in rows.profile.measures.items() if c in terms.labels}

    def read(self, text: str, preferred: Collection[str] = ()) -> Reading:
        """A value that several columns hold goes to a `preferred` one, if it can."""
        text = text[:LONGEST_QUESTION]
        headers = [span for span, _ in self.scanner.numbered_headers(text)]
        mentions = self.scanner.mentions(text)
        # "2009" may be a header and a value too, but the 2 of "team 2" is only the header's.
        mentions = [
            m
            for m in mentions
            if not any(a <= m.start and m.end <= b and b - a > m.end - m.start for a, b in headers)
        ]
        # Only a value of several words can hide a phrase: "Over the Top", and not "over 40".
        wordy = (m for m in mentions if m.columns[0] not in self._measures)
        phrases = masked(text, [(m.start, m.end) for m in wordy if not _is_bare(text, m)])
        # "The longest track" is not the one with the highest track ID.
        types, names_a_code = self._rows.profile.types, _CODE_WORD.search(text)
        kinds = {
            c: kind for c, kind in self._measures.items() if names_a_code or not types[c].is_code
        }
        measures = ranges.Measures(
            self._labels, kinds, self._asked_by, lambda c, value: types[c].bound(value) is not None
        )
        attempted = ranges.comparisons(phrases, measures)
        compared = [condition for _, condition in attempted if condition]
        unplaced = [text[start:end] for (start, end), condition in attempted if not condition]
        taken = [span for span, condition in attempted if condition]
        names = sum(self.subject in mention.columns for mention in mentions)
        for span, condition in (
            ranges.periods(masked(phrases, taken), measures) if not names else ()
        ):
            compared.append(condition)
            taken.append(span)
        extreme = ranges.superlative(masked(phrases, taken), measures, of_named=names > 1)
        taken += [extreme[0]] if extreme else []
        summed = ranges.aggregate(masked(phrases, taken), measures) if names != 1 else None
        taken += [summed[0]] if summed else []
        mentions = [m for m in mentions if all(m.end <= a or b <= m.start for a, b in taken)]
        mentions = [m for m in mentions if not self._is_stray(text, m)]

        rest = masked(text, [*taken, *((m.start, m.end) for m in mentions)])
        reference = read_reference(rest, self._nouns)
        unknown = self.scanner.unknown_names(
            masked(rest, [*headers, *([reference.span] if reference else [])])
        )
        chosen, where, fit = self._assigner.assign(
            text, rest, mentions, preferred, reference, self._count
        )
        ruled_out, negators = self._ruled_out(text, chosen, where)
        if self.subject not in where and any(c.column == self.subject for c in ruled_out):
            where = self._assigner.flags(rest) | where
        flags = (column for column in where if all(column != m.columns[0] for m in chosen))
        negators += filter(None, (self._assigner.denial(rest, column) for column in flags))
        # Of one row, "its best lap" ranks nothing.
        one_row = len(where.get(self.subject, ())) == 1 and not self._samples.repeats
        rankings = (w for w in _RANKING.findall(rest) if not (one_row and w.lower().endswith("st")))
        rankings = (w for w in rankings if not (extreme and names > 1 and w.lower() == "than"))
        rest = masked(rest, negators)
        negations = [word[0] for word in NEGATOR.finditer(rest)]
        if any(
            one.columns == other.columns
            and types[one.columns[0]].family is Family.LIST
            and text[one.end : other.start] == " and "
            for one, other in itertools.pairwise(chosen)
        ):
            negations.append("and")  # a look-up takes any of a column's values, and this wants both
        query = Query(
            (*seeking(where), *ruled_out, *compared),
            sort=extreme[1] if extreme else None,
            limit=extreme[2] if extreme else None,
            focus=summed[1] if summed else None,
            aggregate=summed[2] if summed else None,
        )
        return Reading(
            query,
            chosen,
            rest,
            reference,
            tuple(text[start:end] for start, end in unknown),
            fit._replace(finds_rows=fit.finds_rows and not unknown),
            next((word for word in negations if not self.scanner.is_own(word)), None),
            next((w for w in (*rankings, *unplaced) if not self.scanner.is_own(w)), None),
        )

    def _ruled_out(
        self, text: str, mentions: Sequence[Mention], where: dict[str, list[str]]
    ) -> tuple[list[Condition], list[Span]]:
        """Takes the negated values out of `where`. Also gives the words that negate them."""
        values = [
            ((m.start, m.end), self._labels[m.columns[0]], m.columns[0] == self.subject)
            for m in mentions
        ]
        denied, unwanted = denials(text, values), dict[str, list[str]]()
        # "Is Zen not in Oslo?" is about Zen, wherever it is.
        if self.subject in where and YES_OR_NO.match(text):
            return [], []
        for mention in (m for m in mentions if (m.start, m.end) in denied):
            [column] = mention.columns
            unwanted.setdefault(column, []).append(mention.value)
            where[column].remove(mention.value)
            if not where[column]:
                del where[column]
        conditions = [Condition(c, Operator.NOT, tuple(texts)) for c, texts in unwanted.items()]
        return conditions, list(denied.values())

    def _count(self, where: Sought) -> int:
        query = Query(seeking(where), tuple(where)[:1], limit=_ENOUGH_ROWS, totalled=False)
        return self._rows.run(query).total

    def focus(self, text: str, reading: Reading, given: Collection[str]) -> Focus:
        """`given` are the columns whose values are known, from the question or from before."""
        names, parts, at = list(self._labels), list[str | int](), 0
        for mention in reading.mentions:
            parts += [text[at : mention.start], names.index(mention.columns[0])]
            at = mention.end
        comparisons = reading.query.comparisons
        excepts = [
            c for c in comparisons if c.column == self.subject and c.operator is Operator.NOT
        ]
        closed = {*given, *(c.column for c in comparisons if c not in excepts)}
        if reading.query.sort and len(reading.query.sought.get(self.subject, ())) > 1:
            return Focus(self.subject)  # "which is cheaper, A or B"
        may_name = self.subject not in closed and self.subject in self._rows.scope.named
        searches = may_name and bool(self._nouns & content_stems(reading.rest))
        if excepts and searches:
            return Focus(self.subject)  # "which hotels, except Astor, ..."
        if reading.query.sort and may_name:
            closed.add(reading.query.sort.column)
            searches = True
        if (topic := about.topic(reading.rest)) and len(named := self._named(topic, closed)) == 1:
            return Focus(named[0], belief=1.0)
        numbered = {column for _, column in self.scanner.numbered_headers(reading.rest)} - closed
        numbered &= self._rows.scope.named
        if len(numbered) == 1:  # the model reads no digits
            return Focus(numbered.pop(), belief=1.0)
        closed |= set(names) - self._rows.scope.named
        shut = frozenset(at for at, column in enumerate(names) if column in closed)
        focus = self._model.focus(query_of([*parts, text[at:]], self._name, self._columns, shut))
        if focus.column or not searches:
            return focus
        is_named = any(
            content_stems(self._labels[c]) & content_stems(reading.rest)
            for c in focus.likely
            if c != self.subject
        )
        return focus if is_named else Focus(self.subject)

    def _named(self, roots: frozenset[str], closed: Collection[str]) -> list[str]:
        """The offered columns whose whole label these are."""
        offered = self._rows.scope.named - {*closed}
        return [c for c in self._labels if c in offered and content_stems(self._labels[c]) == roots]

    def counted(self, reading: Reading) -> str | None:
        """What "how many" counts: the different values of a column, or rows ("")."""
        return self._counting.counted(reading)

    def counts_all(self, reading: Reading) -> bool:
        return self._counting.is_of_all(reading)

    def asks_about(self, reading: Reading) -> bool:
        """ "Tell me about Heat" asks for no column in particular."""
        labels = " ".join(self._labels[column] for column in reading.query.sought)
        topic = about.topic(reading.rest)
        return topic is not None and topic <= self._nouns | content_stems(labels)

    def claim(self, text: str, reading: Reading, picking: Collection[str]) -> Claim | None:
        """What a question of yes or no says of the row that the `picking` columns find."""
        others = [c for c in reading.query.conditions if c.column not in picking]
        nouns = self._nouns | content_stems(" ".join(self._labels.get(c, "") for c in picking))
        flags = [c.name for c in self._columns if c.sample and c.sample.kind is Kind.YES_NO]
        return read_claim(text, reading.rest, others, self._labels, flags, nouns)

    def _is_stray(self, text: str, mention: Mention) -> bool:
        """The 4 of "a table for 4" is no rating, since nothing beside it says so."""
        if not re.fullmatch(r"\d\d?", mention.value) or self.subject in mention.columns:
            return False
        said = content_stems(text)
        labels = (content_stems(self._labels[column]) for column in mention.columns)
        return bool(re.search(r"\bfor $", text[: mention.start])) and not any(
            said & own for own in labels
        )

    def _asked_by(self, question: str) -> str | None:
        given = frozenset(at for at, column in enumerate(self._labels) if column == self.subject)
        return self._model.focus(query_of([question], self._name, self._columns, given)).column


def _is_bare(text: str, mention: Mention) -> bool:
    phrase = text[mention.start : mention.end]
    return (
        phrase[0].isdigit()
        or (phrase[-1].isdigit() and "," in phrase)
        or not re.search("[A-Za-z]", phrase)
    )
