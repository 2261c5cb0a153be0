"""Asks which column or row was meant, and offers the choices as buttons."""

from collections.abc import Sequence
from dataclasses import replace

from nlg_plugin.dialogue import buttons, flow_choices
from nlg_plugin.dialogue.access import Access
from nlg_plugin.dialogue.flow_choices import Choice
from nlg_plugin.dialogue.lookup import Given
from nlg_plugin.dialogue.namesakes import namesakes
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.grammar import join_list
from nlg_plugin.planning import no_answer
from nlg_plugin.planning.found import Found
from nlg_plugin.planning.items import quantity_in
from nlg_plugin.planning.message import Line, Message, line
from nlg_plugin.query.query import Query, overlaid, seeking

_MOST_OPTIONS = 8
_MOST_NAMESAKE_ROWS = 300


class AskingBack:
    def __init__(self, access: Access, turn: Turn) -> None:
        self._access, self._turn = access, turn
        self._rule, self._scope, self._profile = access.rule, access.rows.scope, access.rows.profile

    def which_column(self, given: Given, likely: Sequence[str]) -> Message:
        query, known = given.query, Query(overlaid(given.context, given.query.conditions)).sought
        about = {column: values[0] for column, values in known.items() if len(values) == 1}
        hints, is_whole = self._profile.hints, len(about) == len(known) and not query.ranged
        choices = [
            Choice(no_answer.noun(hints, column), about, column)
            for column in (likely[:_MOST_OPTIONS] if is_whole else ())
        ]
        asking = no_answer.which_column(hints, likely)
        return self._offering(
            replace(asking, memory={"about": [{**given.referent, **about}]}), choices
        )

    def which_row(self, given: Given, found: Found) -> Message | Given | None:
        """None if it is clear. A narrower look-up if an earlier reply shows which is meant."""
        return (
            self._which_spelling(found) or self._which_name(found) or self._which_one(given, found)
        )

    def _which_spelling(self, found: Found) -> Message | None:
        """A typo that is as near to one value as to another."""
        for column, _, near in found.lacking if not found.rows else ():
            if 1 < len(near) <= _MOST_OPTIONS and column in found.query.sought:
                question = line("which_spelling", values=join_list(near, "or"))
                return replace(self._asking(question, found.query, column, near), case="no_row")
        return None

    def _which_name(self, found: Found) -> Message | None:
        """Part of a name that several rows have, where one row's facts are wanted."""
        query, subject = found.query, self._profile.subject
        is_of_all = query.counts or query.aggregate or query.sort or query.focus == subject
        if subject not in query.parts or is_of_all or found.total < 2:
            return None
        alike = Query(query.conditions, (subject,), distinct=True, limit=_MOST_OPTIONS)
        result = self._access.rows.run(alike)
        if result.total < 2:
            return None
        names = [row[subject] or "" for row in result.rows]
        more = [f"one of {result.total - len(names):,} more"] if result.total > len(names) else []
        question = line("which_spelling", values=join_list([*names, *more], "or"))
        return self._asking(question, query, subject, names)

    def _which_one(self, given: Given, found: Found) -> Message | Given | None:
        query, subject = found.query, self._profile.subject
        # A button brings back only the row, so the rule itself must say what to total.
        is_merged = any(merged.column == subject for merged in found.namesakes)
        is_merged = is_merged and self._rule.summarises and not query.comparisons
        is_of_all = (query.counts or query.aggregate or query.sort) and not is_merged
        is_search = self._rule.reads_question and query.comparisons
        if found.total < 2 or len(query.sought.get(subject, ())) != 1 or is_of_all or is_search:
            return None
        is_lines = quantity_in(query, self._profile) and query.focus not in self._profile.many
        if subject in self._profile.parents or is_lines:
            return None
        samples, hints, scope = self._access.samples, self._profile.hints, self._scope
        telling = (scope.named - self._profile.personal - self._profile.many) | {subject}
        columns = tuple(column for column in scope.columns if column in telling)
        alike = Query(
            query.conditions, columns, distinct=True, limit=_MOST_NAMESAKE_ROWS, totalled=False
        )
        rows = self._access.rows.run(alike).rows
        known = {c: cell for c, cell in given.referent.items() if c not in query.sought}
        meant = namesakes(rows, subject, set(columns) - set(known), samples)
        if meant and known[meant.column] in meant.options:
            narrower = query.narrowed(seeking({meant.column: [known[meant.column]]}))
            return Given(narrower, referent=given.referent)
        if not (apart := namesakes(rows, subject, [query.focus or ""], samples)):
            return None
        name, label = rows[0][subject] or "", no_answer.noun(hints, apart.column)
        shown = [samples.hints.fact(apart.column, c).value for c in apart.options[:_MOST_OPTIONS]]
        if more := len(apart.options) - len(shown):
            shown.append(f"one of {more:,} more")
        question = line("which_namesake", name=name, column=label, values=join_list(shown, "or"))
        return self._asking(
            question, query.narrowed(seeking({subject: [name]})), apart.column, apart.options
        )

    def _asking(self, question: Line, query: Query, column: str, cells: Sequence[str]) -> Message:
        bound = {condition.column for condition in self._access.bound}
        fixed = {c: v[0] for c, v in query.sought.items() if len(v) == 1 and c not in bound}
        read_focus = None if self._rule.focus else query.focus
        options = [{**fixed, column: cell} for cell in cells[:_MOST_OPTIONS]]
        titles = [self._access.samples.hints.fact(column, row[column]).value for row in options]
        asking = Message(
            (question,),
            case="several",
            values={"total": f"{len(cells):,}", "answers": join_list(titles, "or")},
            memory={"about": options, "pending": query.focus or ""},
        )
        pairs = zip(titles, options, strict=True)
        return self._offering(asking, [Choice(title, row, read_focus) for title, row in pairs])

    def _offering(self, asking: Message, choices: Sequence[Choice]) -> Message:
        return replace(
            asking,
            buttons=tuple(buttons.choice(*choice, self._access, self._turn) for choice in choices),
            memory={**asking.memory, **flow_choices.record(choices, self._turn)},
        )
