"""Reads the wording file that a team edits and approves. docs/sign-off.md describes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nlg_plugin.profile.facts import Content, Kind, Plan
from nlg_plugin.profile.phrase import Phrase
from nlg_plugin.profile.words import Words
from nlg_plugin.rules.columns import read_frame
from nlg_plugin.rules.yaml_file import Node, read_yaml
from nlg_plugin.wording.naming import columns_in
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.specs import OptionSpec, RowSpec, WordingFile


@dataclass(frozen=True)
class Shape:
    """What one wording covers. `states` is sorted, unless a rule's plan fixes the order."""

    table: str
    states: tuple[str, ...]
    fixed: bool = False
    focus: str | None = None
    answer: str | None = None
    several: tuple[str, ...] = ()
    yes_no: tuple[str, ...] = ()
    response: str | None = None
    keywords: tuple[str, ...] = ()

    @classmethod
    def of_request(cls, request: SentenceRequest) -> "Shape":
        """Two keyword rules may say different things of the same values."""
        if not (brief := request.brief):
            return cls.of(request.table, request.content, request.plan)
        shape = cls.of(request.table, request.sample, request.plan)
        return replace(shape, response=brief.response, keywords=tuple(sorted(brief.words)))

    @classmethod
    def of(cls, table: str, content: Content, plan: Plan | None) -> "Shape":
        def keys(*kinds: Kind) -> tuple[str, ...]:
            return tuple(sorted(fact.key for fact in content.facts if fact.kind in kinds))

        if plan:
            return cls(
                table, content.keys(plan), True, None, None, keys(Kind.LIST), keys(Kind.YES_NO)
            )
        focus = None if content.focus is None else content.facts[content.focus].key
        return cls(
            table, keys(*Kind), False, focus, content.pin, keys(Kind.LIST), keys(Kind.YES_NO)
        )

    def of_any_rule(self) -> "Shape":
        return replace(self, response=None, keywords=())

    def fields(self) -> dict[str, object]:
        """As the file spells it."""
        fields = {
            "response": self.response,
            "keywords": list(self.keywords),
            "table": self.table,
            "plan" if self.fixed else "states": list(self.states),
            "focus": self.focus,
            "answer": self.answer,
            "several": list(self.several),
            "yes_no": list(self.yes_no),
        }
        return {key: value for key, value in fields.items() if value}

    def __str__(self) -> str:
        return ", ".join(
            f"{key}: [{', '.join(value)}]" if isinstance(value, list) else f"{key}: {value}"
            for key, value in self.fields().items()
        )


@dataclass(frozen=True)
class Group:
    """A table's approved phrases. Those for `whole_rows` say what varies within a subject."""

    table: str
    whole_rows: bool
    words: Words


@dataclass(frozen=True)
class ApprovedWording:
    by_shape: Mapping[Shape, tuple[str, ...]] = field(default_factory=dict)
    groups: tuple[Group, ...] = ()

    def texts(self, shape: Shape) -> tuple[str, ...]:
        """An entry that names no response covers every rule that states its columns."""
        return self.by_shape.get(shape) or self.by_shape.get(shape.of_any_rule(), ())

    def words(self, table: str, content: Content) -> Words | None:
        for group in self.groups:
            if (group.table, group.whole_rows) == (table, bool(content.varying)):
                keys = [fact.key for fact in content.facts]
                naming = {
                    column for name in group.words.drafted_names for column in columns_in(name)
                }
                if not group.whole_rows or (naming and naming <= {*keys}):
                    return group.words.among(keys)
        return None


def read_approved(path: Path) -> ApprovedWording:
    return approved_in(read_yaml(path))


def approved_in(document: Node) -> ApprovedWording:
    by_shape: dict[Shape, tuple[str, ...]] = {}
    for shape, texts in read_entries(document):
        by_shape[shape] = (*by_shape.get(shape, ()), *texts)
    return ApprovedWording(by_shape, read_groups(document))


def read_groups(document: Node, *, every: bool = False) -> tuple[Group, ...]:
    """With what is approved, or with `every` line as if it were."""
    groups = []
    for at, group in enumerate(document.read(WordingFile).phrases):
        lines = {key: line for key, line in group.columns.items() if every or line.approved}
        row = group.row if group.row and (every or group.row.approved) else RowSpec()
        if row.name:
            node = document.at("phrases", at, "row")
            naming = read_frame(row.name, node, columns_in(row.name)).plan
            if not naming or len(set(naming)) < len(naming):
                raise node.error('`name` has each of its columns once, in braces: "order {id}"')
        words = Words(
            row.noun,
            None,
            (row.name,) if row.name else (),
            {key: line.label for key, line in lines.items() if line.label},
            {key: Phrase.parse(line.says) for key, line in lines.items()},
        )
        groups.append(Group(group.table, group.whole_rows, words))
    return tuple(groups)


def read_entries(document: Node) -> Iterator[tuple[Shape, Iterator[str]]]:
    """Each entry's shape and its approved texts, which are checked as they are read."""
    for at, entry in enumerate(document.read(WordingFile).wordings):
        shape = Shape(
            entry.table,
            tuple(entry.plan or sorted(entry.states)),
            bool(entry.plan),
            entry.focus,
            entry.answer,
            tuple(sorted(entry.several)),
            tuple(sorted(entry.yes_no)),
            entry.response,
            tuple(sorted(entry.keywords)),
        )
        yield shape, _approved_texts(shape, entry.options, document.at("wordings", at, "options"))


def _approved_texts(shape: Shape, options: list[OptionSpec], node: Node) -> Iterator[str]:
    for place, option in enumerate(options):
        if option.approved:
            written = node.at(place, "text")
            plan = read_frame(option.text, written, shape.states).plan
            if unsaid := [key for at, key in enumerate(shape.states) if at not in plan]:
                raise written.error(f"this wording does not state {{{unsaid[0]}}}; add it")
            yield option.text
