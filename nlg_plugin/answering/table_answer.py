"""Answers one turn from one table: gathers the values, settles the focus, and looks up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from nlg_plugin.answering import buttons, no_answer
from nlg_plugin.answering.context import Context
from nlg_plugin.answering.lookup import Finder, Found, Given
from nlg_plugin.answering.namesakes import namesakes
from nlg_plugin.answering.outline import Outline
from nlg_plugin.answering.sentences import outline
from nlg_plugin.answering.turn_values import missing_value, outside_facts, placed
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.grammar import join_list
from nlg_plugin.english.user_text import quoted
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.schema import Row
from nlg_plugin.kb.selection import Selection
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.models.focus.model import Focus, FocusModel
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import examine
from nlg_plugin.reading.question import QuestionReader, Reading
from nlg_plugin.rules.rule import Rule

_MOST_OPTIONS = 8
_MOST_NAMESAKE_ROWS = 300
_NO_RULE = Rule("", "")


class TableAnswer:
    def __init__(self, kb: Snapshot, hints: TableHints, turn: Turn, model: FocusModel) -> None:
        self._kb, self._turn, self._model = kb, turn, model
        self.table, self._samples = examine(kb, hints)
        self._hints = self._samples.hints
        self._subject = hints.subject_among(self.table.columns)
        self._finder = Finder(kb, self.table, self._samples)
        self._rule = _NO_RULE

    @cached_property
    def reader(self) -> QuestionReader:
        return QuestionReader(self._kb, self.table, self._samples, self._model)

    @cached_property
    def reading(self) -> Reading:
        return self.reader.read(self._turn.question, {t.column for t in self._rule.inputs})

    def focus(self, given: Sequence[str]) -> Focus:
        return self.reader.focus(self._turn.question, self.reading, given)

    def follow(self, rule: Rule) -> Outline:
        if lost := rule.columns() - set(self.table.columns):
            raise NlgError(
                f"{rule.origin}: table {self.table.name!r} no longer has the column "
                f"{min(lost)!r}; load it again, or change the rule"
            )
        self._rule = rule
        context = Context(
            rule, self._turn, self.table, self._hints, lambda: self.reader, lambda: self.reading
        )
        answer = given = context.given()
        if isinstance(given, Given):
            if (
                not rule.is_settled
                and not rule.inputs
                and (claim := self.reader.claim(self.reading))
            ):
                # "Is Zen in Oslo?" is answered by saying where Zen is.
                rule, given = replace(rule, focus=claim[0]), Given(Selection(claim[1]))
            settled = self._settled(rule, given, context)
            answer = settled if isinstance(settled, Outline) else self._look_up(settled, given)
        assert isinstance(answer, Outline)
        # Asking back changes no subject, so "it" still means what it did.
        keeps_topic = answer.case in (None, "missing") and not answer.rows and not answer.memory
        if keeps_topic or "table" in answer.memory:
            return answer
        return replace(answer, memory={"table": self.table.name, **answer.memory})

    def _settled(self, rule: Rule, given: Given, context: Context) -> Rule | Outline:
        """Takes from the question what the rule leaves open."""
        if not rule.inputs and not self._turn.picked_row and not rule.sort:
            rule = replace(rule, limit=self.reading.limit or rule.limit)
        if rule.is_settled:
            return rule
        if self._turn.picked_column in self.table.columns:
            return replace(rule, focus=self._turn.picked_column)
        if given.again and given.again.focus in (*self.table.columns, None):
            focus_again = given.again.focus or (None if given.again.count else self._subject)
            if focus_again not in given.selection.where:
                return replace(rule, focus=focus_again, count=given.again.count)
        if (counted := self.reader.counted(self.reading)) is not None:
            return replace(rule, count=True, focus=counted or None)
        where = {**given.context.where, **given.selection.where}
        focus, spoken = self.focus(list(where)), context.spoken
        others = [column for column in self.table.columns if column not in where]
        if spoken and spoken.pending in self.table.columns and focus.belief < 0.9:
            if given.referent or self.reading.selection.where.keys() < where.keys():
                return replace(rule, focus=spoken.pending)
        if focus.column or rule.say or rule.text or not others:
            return replace(rule, focus=focus.column)
        about = {column: values[0] for column, values in where.items() if len(values) == 1}
        offered = (
            focus.likely if len(focus.likely) > 1 else [*dict.fromkeys([*focus.likely, *others])]
        )
        titles = {column: no_answer.noun(self._hints, column) for column in offered[:_MOST_OPTIONS]}
        is_whole = len(about) == len(where) and not given.selection.ranged()
        choices = [
            buttons.choice(t, about, c, rule, self._turn) for c, t in titles.items() if is_whole
        ]
        asking = no_answer.which_column(self._hints, offered)
        return replace(
            asking, buttons=tuple(choices), memory={"about": [{**given.referent, **about}]}
        )

    def _look_up(self, rule: Rule, given: Given) -> Outline:
        if asking := missing_value(rule, self.table.columns, self._turn):
            return asking
        rule = placed(rule, self._turn)
        found = self._finder.look_up(rule, given)
        where = found.selection.where
        answer = self._which_spelling(rule, found) or self._which_one(rule, given, found)
        if answer is None:
            outside = outside_facts(rule, self.table.columns, self._turn)
            seed = self._turn.seed if rule.variety > 1 else 0
            answer = self._with_asides(
                outline(self.table, rule, found, self._samples, seed, outside), rule, found
            )
        memory = {"table": self.table.name, **answer.memory} if answer.rows else {**answer.memory}
        if not rule.inputs and "pending" not in answer.memory:
            tests = [[column, "is", value] for column, cells in where.items() for value in cells]
            tests += [[c.column, c.operator, c.value] for c in found.selection.comparisons]
            memory["search"] = {"tests": tests, "focus": rule.focus, "count": rule.count}
        names = {test.operand.name: test.column for test in rule.inputs} | {c: c for c in where}
        values = {
            name: join_list(where[column]) for name, column in names.items() if column in where
        }
        notes = (
            f"rule: {rule.origin}",
            f"table: {self.table.name}",
            f"where: {dict(where)}",
            f"focus: {rule.focus}" + ("" if rule.plan else f", answer {rule.answer}"),
            f"rows: {found.total}",
            *(f"  {row}" for row in found.rows),
        )
        values |= answer.values
        return replace(answer, values=values, memory=memory, notes=answer.notes or notes)

    def _with_asides(self, answer: Outline, rule: Rule, found: Found) -> Outline:
        """No value is passed over or replaced in silence."""
        if not answer.rows or not (found.corrected or found.lacking or rule.buttons):
            return answer
        named = {cell for row in answer.rows for cell in row.values()} if not rule.text else set()
        for typed, used in found.corrected.items():
            if used not in named:
                answer = answer.after(f"I took {quoted(typed)} to mean {used}.")
        if found.lacking:
            answer = answer.after(no_answer.unknown_names([v for _, v, _ in found.lacking]).lead)

        def widen(row: Row, columns: list[str]) -> Row | None:
            return self._finder.widened(found.selection, row, columns)

        return replace(
            answer, buttons=tuple(buttons.of_rule(rule, self.table.columns, answer.rows, widen))
        )

    def _which_spelling(self, rule: Rule, found: Found) -> Outline | None:
        """A typo that is as near to one value as to another."""
        for column, _, near in found.lacking if not found.rows else ():
            if 1 < len(near) <= _MOST_OPTIONS:
                text = f"Did you mean {join_list(near, 'or')}?"
                return replace(
                    self._asking(text, rule, found.selection, column, near), case="no_row"
                )
        return None

    def _which_one(self, rule: Rule, given: Given, found: Found) -> Outline | None:
        selection, subject = found.selection, self._subject
        if (
            found.total < 2
            or len(selection.where.get(subject, ())) != 1
            or rule.count
            or selection.sort
        ):
            return None
        rows, _ = self._finder.select(selection, self.table.columns, _MOST_NAMESAKE_ROWS)
        known = {c: cell for c, cell in given.referent.items() if c not in selection.where}
        meant = namesakes(rows, subject, set(self.table.columns) - set(known), self._samples)
        if meant and known[meant.column] in meant.options:
            narrower = replace(
                selection, where={**selection.where, meant.column: [known[meant.column]]}
            )
            return self._look_up(rule, Given(narrower, referent=given.referent))
        if not (apart := namesakes(rows, subject, [rule.focus or ""], self._samples)):
            return None
        name, label = rows[0][subject], no_answer.noun(self._hints, apart.column)
        shown = [
            self._hints.fact(apart.column, cell).value for cell in apart.options[:_MOST_OPTIONS]
        ]
        if more := len(apart.options) - len(shown):
            shown.append(f"one of {more:,} more")
        text = f"Which {name} do you mean: the one with the {label} {join_list(shown, 'or')}?"
        selection = replace(selection, where={**selection.where, subject: [name or ""]})
        return self._asking(text, rule, selection, apart.column, apart.options)

    def _asking(
        self, text: str, rule: Rule, selection: Selection, column: str, cells: Sequence[str]
    ) -> Outline:
        fixed = {c: values[0] for c, values in selection.where.items() if len(values) == 1}
        read_focus = None if self._rule.focus else rule.focus
        options = [{**fixed, column: cell} for cell in cells]
        titles = [self._hints.fact(column, cell).value for cell in cells[:_MOST_OPTIONS]]
        return Outline(
            text,
            case="several",
            values={"total": f"{len(cells):,}", "answers": join_list(titles, "or")},
            buttons=tuple(
                buttons.choice(t, o, read_focus, rule, self._turn)
                for t, o in zip(titles, options, strict=False)
            ),
            memory={"about": options[:_MOST_OPTIONS], "pending": rule.focus or ""},
        )
