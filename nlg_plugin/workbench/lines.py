"""What there is to approve of a table: its drafts, under the wording file, under its hints."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from nlg_plugin.english.grammar import capitalize
from nlg_plugin.errors import NlgError
from nlg_plugin.profile.profile import Profile
from nlg_plugin.rules.yaml_file import Node
from nlg_plugin.wording import signoff
from nlg_plugin.wording.approved import Shape, read_entries
from nlg_plugin.wording.naming import columns_in
from nlg_plugin.wording.specs import EntrySpec, GroupSpec, RowSpec, WordingFile
from nlg_plugin.wording.writer import Writer
from nlg_plugin.workbench.drafts import Drafted, Rated
from nlg_plugin.workbench.survey import Survey

_UNRATED = 1.0


class State(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    OWN = "own"  # a hint of the rules file, which needs no approval
    NAMING = "naming"  # it is said as the row's name
    UNSAID = "unsaid"  # no rule's sentence states it
    HIDDEN = "hidden"


@dataclass(frozen=True)
class RowLine:
    whole_rows: bool
    state: State
    label: str  # the noun
    text: str  # the name

    @property
    def id(self) -> str:
        return row_id(self.whole_rows)


@dataclass(frozen=True)
class ColumnLine:
    """`more` are the phrase's other sentences, which are kept as they are."""

    whole_rows: bool
    state: State
    column: str
    label: str
    text: str = ""
    more: tuple[str, ...] = ()
    offers: tuple[Rated, ...] = ()
    rating: Rated | None = None

    @property
    def id(self) -> str:
        return column_id(self.whole_rows, self.column)


@dataclass(frozen=True)
class SentenceLine:
    """`text` is that of the option `at`."""

    shape: Shape
    state: State
    entry: EntrySpec
    at: int
    text: str
    label: str = ""

    @property
    def id(self) -> str:
        return sentence_id(self.shape)


Line = RowLine | ColumnLine | SentenceLine


def row_id(whole_rows: bool) -> str:
    return f"row {whole_rows:d}"


def column_id(whole_rows: bool, column: str) -> str:
    return f"column {whole_rows:d} {column}"


def sentence_id(shape: Shape) -> str:
    return f"sentence {shape}"


class Lines:
    """In `all`, what is waiting comes first, and of that the least trusted."""

    def __init__(self, survey: Survey, drafted: Drafted, wording: Node) -> None:
        self.survey, self._drafted = survey, drafted
        merged = _merged(survey.table, drafted.file, wording)
        signoff.add_drafts(merged, survey.requests, Writer(), by_phrase=True)
        file = merged.read(WordingFile)
        self._groups = {g.whole_rows: g for g in file.phrases if g.whole_rows in survey.sheets}
        shapes = {need.shape for need in survey.needs}
        entries = zip((shape for shape, _ in read_entries(merged)), file.wordings, strict=True)
        sentences = [_sentence(*pair) for pair in entries if pair[0] in shapes and pair[1].options]
        self.rows = {is_whole: self._row(is_whole) for is_whole in sorted(survey.sheets)}
        lines: list[Line] = [*self.rows.values(), *self._columns(), *sentences]
        self.all = {line.id: line for line in sorted(lines, key=_urgency)}

    def __getitem__(self, line_id: str) -> Line:
        if line_id not in self.all:
            raise NlgError("no rule needs this wording any more; reload the page")
        return self.all[line_id]

    @property
    def waiting(self) -> list[Line]:
        return [line for line in self.all.values() if line.state is State.WAITING]

    @property
    def digest(self) -> str:
        """Of what "approve all" would approve."""
        seen = [(line.id, line.label, line.text) for line in self.waiting]
        return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]

    def _row(self, whole_rows: bool) -> RowLine:
        hints, group = self.survey.profile.hints, self._groups.get(whole_rows)
        row = (group and group.row) or RowSpec()
        state = State.APPROVED if row.approved else State.WAITING
        if not group or (hints.row and hints.row_name):
            state = State.OWN
        name = hints.row_name or row.name or ""
        is_sayable = self.survey.profile.never_said.isdisjoint(columns_in(name))
        return RowLine(whole_rows, state, hints.row or row.noun or "", name * is_sayable)

    def _columns(self) -> Iterator[ColumnLine]:
        survey, stated = self.survey, {column for _, column in self.survey.stating}
        places = {column: at for at, column in enumerate(survey.profile.columns)}
        naming: dict[str, ColumnLine] = {}
        phrased = set()
        for key in sorted(survey.stating, key=lambda key: places.get(key[1], len(places))):
            if (line := self._column(*key)).state is State.NAMING:
                naming[line.column] = line
            elif line.state is not State.OWN or line.column not in phrased:
                phrased.add(line.column)
                yield line
        yield from (line for column, line in naming.items() if column not in phrased)
        for column in survey.profile.own_columns:
            if column not in stated:
                state = State.HIDDEN if _is_hidden(survey.profile, column) else State.UNSAID
                yield ColumnLine(False, state, column, survey.profile.hints.column_label(column))

    def _column(self, whole_rows: bool, column: str) -> ColumnLine:
        key, group = (whole_rows, column), self._groups.get(whole_rows)
        hints = self.survey.samples[self.survey.stating[key][0].rule].hints
        hint, spec = hints.column(column), group and group.columns.get(column)
        label = hint.label or (spec and spec.label) or hints.column_label(column)
        if hint.says:
            state, (text, *more) = State.OWN, hint.says.sentences
        elif spec:
            state, (text, *more) = State.APPROVED if spec.approved else State.WAITING, spec.says
        else:
            return ColumnLine(whole_rows, State.NAMING, column, label)
        offers = tuple(self._drafted.offers.get(key, ()))
        rating = next((offer for offer in offers if offer.says == capitalize(text)), None)
        drafts = (g.columns.get(column) for g in self._drafted.file.phrases)
        # A draft that is no trusted offer is the label's plain form.
        is_trusted = rating and not rating.is_doubtful
        if not is_trusted and any(draft and draft.says[0] == text for draft in drafts):
            rating = next((offer for offer in offers if offer.is_plain), None)
        return ColumnLine(whole_rows, state, column, label, text, tuple(more), offers, rating)


def _is_hidden(profile: Profile, column: str) -> bool:
    return column in profile.never_said or column in profile.secrets


def _sentence(shape: Shape, entry: EntrySpec) -> SentenceLine:
    at = next((at for at, option in enumerate(entry.options) if option.approved), 0)
    state = State.APPROVED if entry.options[at].approved else State.WAITING
    return SentenceLine(shape, state, entry, at, entry.options[at].text)


def _urgency(line: Line) -> tuple[int, int, float]:
    rating = line.rating if isinstance(line, ColumnLine) else None
    trust = rating.natural - rating.is_doubtful if rating else _UNRATED
    kinds: list[type] = [RowLine, ColumnLine, SentenceLine]
    return list(State).index(line.state), kinds.index(type(line)), trust


def _merged(table: str, drafts: WordingFile, wording: Node) -> Node:
    """The table's part of the file, with the drafts that it lacks."""
    file, groups = wording.read(WordingFile), {g.whole_rows: g for g in drafts.phrases}
    for own in (group for group in reversed(file.phrases) if group.table == table):
        draft = groups.get(own.whole_rows) or GroupSpec(table=table)
        both = {"row": own.row or draft.row, "columns": draft.columns | own.columns}
        groups[own.whole_rows] = own.model_copy(update=both)
    entries: dict[str, EntrySpec] = {}
    for entry in (entry for entry in (*file.wordings, *drafts.wordings) if entry.table == table):
        entries.setdefault(entry.model_dump_json(exclude={"options"}), entry)
    value = CommentedMap(version=WordingFile.VERSION)
    for key, specs in (("phrases", groups.values()), ("wordings", entries.values())):
        value[key] = CommentedSeq(spec.model_dump(exclude_defaults=True) for spec in specs)
    return replace(wording, value=value)
