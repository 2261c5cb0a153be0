"""Gathers a look-up's values: from this turn first, and from earlier ones only as context."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nlg_plugin.answering import no_answer
from nlg_plugin.answering.lookup import Given
from nlg_plugin.answering.outline import Outline
from nlg_plugin.dialogue.history import Spoken
from nlg_plugin.dialogue.turn import Turn, texts_of
from nlg_plugin.english.folding import fold
from nlg_plugin.english.grammar import words_of
from nlg_plugin.kb.schema import Table
from nlg_plugin.kb.selection import OPERATORS, Selection
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.reading.question import QuestionReader, Reading
from nlg_plugin.rules.rule import Operand, Rule, Test, selection_of

_ASKING = re.compile(r"\b(who|whom|whose|what|which|when|where|how)\b|\?", re.IGNORECASE)
_ELLIPSIS = re.compile(
    r"(ok )?(and|(and )?(what|how) about)( (the|in|from|to|for|at|on|by|of|then))*"
)
_TOPIC = re.compile(
    r"\b(?:of|about|for|is|was|did|does|[a-z]+(?:ed|s)|wrote|made)\s+(?:the )?([a-z]+)"
)


@dataclass(frozen=True)
class Context:
    rule: Rule
    turn: Turn
    table: Table
    hints: TableHints
    # The question is read only if the rule's values need it.
    reader: Callable[[], QuestionReader]
    reading: Callable[[], Reading]

    def given(self) -> Given | Outline:
        """An outline when there is nothing safe to look up."""
        rule, turn = self.rule, self.turn
        fixed, values = (
            rule.fixed,
            {test.operand: self._fresh(test.operand) for test in rule.inputs},
        )
        picked = {c: [cell] for c, cell in turn.picked_row.items() if c in self.table.columns}
        fresh = selection_of(rule.inputs, values.__getitem__).joined(Selection(picked))
        if picked or (values and all(values.values())):
            context = Selection() if picked else selection_of(rule.inputs, self._remembered)
            return Given(fresh.joined(fixed), context)
        if rule.inputs and self._slots_are_this_turns():
            return Given(fresh.joined(fixed), selection_of(rule.inputs, self._remembered))
        given = self._with_inputs(fresh) if rule.inputs else self._from_question()
        if isinstance(given, Outline):
            return given
        if not (given.selection or given.context or (not rule.inputs and (fixed or rule.count))):
            return self._which_value()
        return replace(given, selection=given.selection.joined(fixed))

    @property
    def spoken(self) -> Spoken | None:
        spoken = self.turn.history.spoken
        return spoken if spoken and spoken.table in (None, self.table.name) else None

    def _fresh(self, operand: Operand) -> tuple[str, ...]:
        return self.turn.fresh(operand.name, operand.role)

    def _remembered(self, operand: Operand) -> tuple[str, ...]:
        return self.turn.remembered(operand.slot) if operand.slot else ()

    def _slots_are_this_turns(self) -> bool:
        """A form or an action has just run, so the user's last words are not the question."""
        slots = {test.operand.slot for test in self.rule.inputs if not self._fresh(test.operand)}
        new = self.turn.history.new_slots
        by_action = any(texts_of(self.turn.arguments.get(t.operand.name)) for t in self.rule.inputs)
        return "requested_slot" in new or by_action or slots <= new

    def _with_inputs(self, fresh: Selection) -> Given | Outline:
        """NLU missed a value, or the user left it out. The words tell which."""
        reading = self.reading()
        open_columns = {t.column for t in self.rule.inputs if t.operator == "is"} - {*fresh.where}
        taken = {fold(text) for texts in fresh.where.values() for text in texts}
        seen = {
            column: untaken
            for column, values in reading.selection.where.items()
            if column in open_columns and (untaken := [v for v in values if fold(v) not in taken])
        }
        # Beside a value that was understood, other entities are other matters.
        entities = (
            [text for v in self.turn.entities.values() for text in texts_of(v)] if fresh else []
        )
        strange = [n for n in reading.unknown if not any(fold(n) in fold(e) for e in entities)]
        fresh = fresh.joined(Selection(seen))
        if strange and open_columns - {*seen}:
            return no_answer.unknown_names(strange)
        if referred := self._referred(reading, fresh):
            return referred
        if not fresh and not reading.reference and self._has_new_topic(reading):
            return self._which_value()
        return Given(fresh, selection_of(self.rule.inputs, self._remembered))

    def _from_question(self) -> Given | Outline:
        rule, reading = self.rule, self.reading()
        ranks_itself = rule.sort or any(test.operator != "is" for test in rule.where)
        if reading.unsupported and not ranks_itself:
            return no_answer.unsupported(reading.unsupported)
        if reading.unknown:
            return no_answer.unknown_names(reading.unknown)
        selection = replace(reading.selection, sort=None) if rule.sort else reading.selection
        given = self._continued(reading, selection) or self._referred(reading, selection)
        return given or Given(selection)

    def _continued(self, reading: Reading, fresh: Selection) -> Given | None:
        """ "Which of those ...?" narrows the last search. "And in Oslo?" repeats it."""
        search = self.spoken.search if self.spoken else None
        if not search:
            return None
        tests = [
            Test(column, operator, Operand(constant=(value,)))
            for column, operator, value in search.tests
            if column in self.table.columns and operator in (*OPERATORS, "not", "is")
        ]
        earlier = selection_of(tests, lambda operand: operand.constant)
        if reading.reference and reading.reference.kind == "among":
            is_bare = not fresh and len(words_of(reading.rest)) < 3
            return Given(
                earlier.joined(fresh), again=replace(search, count=False) if is_bare else None
            )
        if fresh.where and _ELLIPSIS.fullmatch(" ".join(words_of(reading.rest))):
            context = Selection() if self.reader().subject in fresh.where else earlier
            return Given(fresh, context, again=search)
        return None

    def _referred(self, reading: Reading, fresh: Selection) -> Given | Outline | None:
        """The row of an earlier reply that the question is about, if it is about one."""
        spoken, reference = self.spoken, reading.reference
        if spoken and spoken.pending is not None and (chosen := _chosen(spoken, fresh)):
            return Given(Selection({column: [cell] for column, cell in chosen.items()}))
        if self.reader().subject in fresh.where:
            return None
        by_place = reference is not None and reference.kind == "place"
        if not spoken or not spoken.rows:
            # After "I couldn't find ...", the slots do not hold what "it" means either.
            lost = spoken and reference and not fresh and not self._later_slots()
            return self._which_value() if by_place or lost else None
        rows = list(spoken.rows)
        if reference and by_place:
            if reference.place >= len(rows):
                return replace(no_answer.only(len(rows)), memory=_carried(spoken))
            rows = [rows[reference.place]]
        elif self._later_slots() or (not reference and (fresh or self._has_new_topic(reading))):
            return None
        elif not reference and not self.rule.inputs and self._stands_alone(reading):
            return None
        columns = self._identifying(rows[0], reference.kind if reference else "thing", fresh)
        where = {c: list(dict.fromkeys(row[c] for row in rows if c in row)) for c in columns}
        if any(len(v) > 1 for v in where.values()) and not (
            reference and reference.kind in ("several", "among")
        ):
            return replace(self._which_value(), memory=_carried(spoken))
        agreed = {c: cell for c, cell in rows[0].items() if all(r.get(c) == cell for r in rows)}
        return Given(Selection(where).joined(fresh), referent=agreed) if where else None

    def _identifying(self, row: Mapping[str, str], kind: str, fresh: Selection) -> list[str]:
        """ "It" is the row's name. "He" is whichever other column the rule looks for."""
        subject = self.reader().subject
        columns = [c for c in row if c in self.table.columns and c not in fresh.where]
        sought = [c for c in columns if any(test.column == c for test in self.rule.inputs)]
        others = [column for column in sought if column != subject]
        if not self.reader().names_rows and not sought:
            return columns
        if subject in columns and self.rule.focus != subject and (kind != "person" or not others):
            return [subject] if subject in sought or not others else others
        return others or [column for column in columns if column != self.rule.focus]

    def _later_slots(self) -> bool:
        later = self.turn.history.later_slots
        return any(
            t.operand.slot in later and self._remembered(t.operand) for t in self.rule.inputs
        )

    def _stands_alone(self, reading: Reading) -> bool:
        counts = self.reader().counted(reading) is not None
        return bool(counts or self.rule.where or self.rule.sort or self.rule.count)

    def _has_new_topic(self, reading: Reading) -> bool:
        """Whether words are left that may be a name: in lower case, nothing else shows one."""
        scanner, rest = self.reader().scanner, reading.rest
        if reading.mentions or scanner.unknown_names(rest, rare_words=True):
            return True
        objects = [match[1] for at in range(len(rest)) if (match := _TOPIC.match(rest.lower(), at))]
        ending = words_of(rest)[-1:]
        is_new = any(not scanner.is_ordinary(word) for word in [*objects, *ending])
        return bool(_ASKING.search(rest)) and is_new

    def _which_value(self) -> Outline:
        columns = [test.column for test in self.rule.inputs] or [self.reader().subject]
        return no_answer.which_value(self.hints, columns)


def _chosen(spoken: Spoken, fresh: Selection) -> Mapping[str, str] | None:
    """The option that a typed "1984" or "the one in Oregon" picks."""
    fitting = [
        row
        for row in spoken.rows
        if fresh.where and all(fold(row.get(c, "")) == fold(v[0]) for c, v in fresh.where.items())
    ]
    return fitting[0] if len(fitting) == 1 else None


def _carried(spoken: Spoken) -> dict[str, object]:
    pending = {} if spoken.pending is None else {"pending": spoken.pending}
    return {"about": list(spoken.rows), **pending}
