"""Drafts a table's words: the row's noun and name, and each column's label and phrase."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from nlg_plugin.errors import NlgError
from nlg_plugin.models.phrases.encoding import Sampled, Wording
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.samples import Samples, stand_in
from nlg_plugin.wording.phrase_checks import refusal


class Model(Protocol):
    threshold: float

    def rows(self, table: str, columns: Sequence[Sampled]) -> list[tuple[str, str]]: ...

    def wordings(
        self, table: str, columns: Sequence[Sampled], at: int
    ) -> list[tuple[Wording, float]]: ...


@dataclass(frozen=True)
class Drafted:
    """`belief` is the probability of all the candidates with this phrase."""

    label: str
    phrase: Phrase
    belief: float


class TableDrafter:
    """The model sees only `columns`, and of a private table no cell."""

    def __init__(self, model: Model, samples: Samples, columns: Sequence[str]) -> None:
        self._model, self._samples, self._table = model, samples, samples.hints.shown_name
        self._columns = [self._sampled(column) for column in columns]
        self._headers = list(columns)
        self._taken = {
            hint.says.clauses[0].text for hint in samples.hints.columns.values() if hint.says
        }

    def row(self) -> tuple[str | None, str | None]:
        """A noun, and the likeliest name that no row leaves empty and that tells rows apart."""
        drawn, rows = self._model.rows(self._table, self._columns), self._samples.cells
        different = len({tuple(row.values()) for row in rows})
        for noun, name in drawn:
            names = [tuple(row[c] for c in re.findall(r"\{([^{}]+)\}", name)) for row in rows]
            if all(map(all, names)) and len(set(names)) >= 0.9 * different:
                return noun, name
        return drawn[0][0] if drawn else None, None

    def column(self, header: str) -> Drafted | None:
        """The likeliest phrase, if it passes the checks, is trusted, and is no other column's."""
        best = max(self._candidates(header), key=lambda drafted: drafted.belief, default=None)
        if best is None or best.belief < self._model.threshold:
            return None
        self._taken.add(best.phrase.clauses[0].text)
        return best

    def _candidates(self, header: str) -> Iterator[Drafted]:
        at = self._headers.index(header)
        drawn = self._model.wordings(self._table, self._columns, at)
        is_yes_no = self._columns[at].kind == Kind.YES_NO
        for wording, _ in drawn:
            # A sentence that opens with the value is where roles get swapped, so none is kept.
            says = ["|".join(wording.says)] if is_yes_no else list(wording.says[:1])
            try:
                phrase = Phrase.parse(says or [""])
            except NlgError:
                continue
            is_free = phrase.clauses[0].text not in self._taken
            if is_free and not refusal(phrase, self._columns[at], self._headers):
                alike = (p for other, p in drawn if other.says[:1] == wording.says[:1])
                yield Drafted(wording.label, phrase, sum(alike))

    def _sampled(self, header: str) -> Sampled:
        cell = next((cell for row in self._samples.cells if (cell := row[header])), "")
        fact = self._samples.hints.fact(header, cell)
        if self._samples.are_private:
            cell = stand_in(fact).value
        return Sampled(header, Kind.NUMBER if fact.kind is Kind.ONE else fact.kind, cell)
