"""A rule, once it has been read and checked."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from nlg_plugin.kb.selection import Comparison, Selection, Sort
from nlg_plugin.profile.facts import Position
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.rules.brief import Brief

CASES = ("no_row", "several", "unknown", "missing")  # the default replies that a rule can replace


@dataclass(frozen=True)
class Operand:
    """A constant, or the name of the argument, entity or slot that holds a value."""

    name: str = ""
    role: str | None = None
    slot: str | None = None
    constant: tuple[str, ...] = ()


@dataclass(frozen=True)
class Test:
    """`operator` is one of `selection.OPERATORS`, "not", or "is"."""

    column: str
    operator: str
    operand: Operand


def selection_of(tests: Sequence[Test], values: Callable[[Operand], tuple[str, ...]]) -> Selection:
    where: dict[str, tuple[str, ...]] = {}
    comparisons = []
    for test in tests:
        texts = values(test.operand)
        if test.operator != "is":
            comparisons += [Comparison(test.column, test.operator, text) for text in texts]
        elif texts:
            where[test.column] = (*where.get(test.column, ()), *texts)
    return Selection(where, tuple(comparisons))


@dataclass(frozen=True)
class Rule:
    """Without a table, it has keywords, or the `own_columns` of rows that an action supplies."""

    response: str
    table: str
    intents: tuple[str, ...] = ()
    where: tuple[Test, ...] = ()
    focus: str | None = None
    answer: Position | None = None
    say: tuple[str, ...] = ()
    plan: tuple[str, ...] = ()
    text: str | None = None
    variety: int = 1
    brief: Brief | None = None
    sort: Sort | None = None
    limit: int | None = None
    count: bool = False
    buttons: tuple[tuple[str, str], ...] = ()
    otherwise: Mapping[str, str] = field(default_factory=dict)
    own_columns: tuple[str, ...] = ()
    origin: str = "the defaults"

    def columns(self) -> set[str]:
        focus = [self.focus] if self.focus and not self.brief else []
        sort = [self.sort.column] if self.sort else []
        return {*(test.column for test in self.where), *self.say, *self.plan, *focus, *sort}

    @cached_property
    def inputs(self) -> list[Test]:
        """The tests whose value comes from the conversation."""
        return [test for test in self.where if not test.operand.constant]

    @cached_property
    def fixed(self) -> Selection:
        """What it selects whatever the conversation says."""
        constants = [test for test in self.where if test.operand.constant]
        return replace(selection_of(constants, lambda operand: operand.constant), sort=self.sort)

    @cached_property
    def answering(self) -> dict[Position, "Rule"]:
        """This rule with each `answer`. Copying it for every request would be felt."""
        return {position: replace(self, answer=position) for position in ("first", "last")}

    @property
    def is_settled(self) -> bool:
        """Whether it says what to state. If not, the question must."""
        return bool(self.focus or self.plan or self.brief or self.count)

    def outside_values(self, columns: Collection[str]) -> list[str]:
        """The keywords in braces that the conversation must supply."""
        return [name for name in (self.brief.values if self.brief else ()) if name not in columns]

    def shadows(self, later: "Rule") -> bool:
        covers = not self.intents or (later.intents and {*later.intents} <= {*self.intents})
        return self.response == later.response and bool(covers)


@dataclass(frozen=True)
class RuleSet:
    rules: tuple[Rule, ...] = ()
    tables: Mapping[str, TableHints] = field(default_factory=dict)

    def match(self, response: str, intent: str | None) -> Rule | None:
        for rule in self.rules:
            if rule.response == response and (not rule.intents or intent in rule.intents):
                return rule
        return None

    def for_focus(self, table: str, focus: str) -> Rule | None:
        """One that only words an answer, and adds no condition of its own to the question's."""
        for rule in self.rules:
            plain = all(t.operator == "is" and not t.operand.constant for t in rule.where)
            if (
                (rule.table, rule.focus) == (table, focus)
                and plain
                and not (rule.count or rule.sort)
            ):
                return rule
        return None

    def hints(self, table: str) -> TableHints:
        return self.tables.get(table) or TableHints(table)
