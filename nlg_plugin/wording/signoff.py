"""Lists the wordings that a set of rules can need, and drafts them for a team to approve."""

import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from nlg_plugin.answering.lookup import stated_columns
from nlg_plugin.answering.sentences import may_list, order_for, tableless_order
from nlg_plugin.errors import NlgError
from nlg_plugin.kb.schema import Row, Table
from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.facts import Fact, Kind, Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.samples import SAMPLE_ROWS, Samples, examine
from nlg_plugin.profile.values import fact_of, list_fact
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.rules.yaml_file import read_yaml
from nlg_plugin.wording.approved import FORMAT_VERSION, Shape, read_entries
from nlg_plugin.wording.writer import SentenceRequest, Writer

_NEW_FILE = f"""\
# Read each text, edit it if you like, and set `approved: true` on those that the bot may say.
# Keep every {{placeholder}}. Drafting again only adds entries.
version: {FORMAT_VERSION}
wordings: []
"""


def needed(kb: Snapshot, rules: RuleSet) -> dict[Shape, tuple[Rule, SentenceRequest]]:
    """Each shape of sentence, with the first rule that needs it and a sample."""
    shapes: dict[Shape, tuple[Rule, SentenceRequest]] = {}
    for rule, request in _requests(kb, rules, None):
        shape = Shape.of(rule.table, request.content, request.plan)
        if shape not in shapes or shapes[shape][1].variety < request.variety:
            shapes[shape] = (rule, request)
    return shapes


def likely_requests(kb: Snapshot, rules: RuleSet) -> list[SentenceRequest]:
    """What to word ahead of any request, going by the tables' first rows. Commonest first."""
    requests = [request for _, request in _requests(kb, rules, SAMPLE_ROWS)]
    for rule in (rule for rule in rules.rules if rule.brief and not rule.table):
        facts = [fact_of(name, name) for name in rule.outside_values(())]
        requests.append(tableless_order(replace(rule, answer=rule.answer or "last"), facts, 0))
    distinct = {request.shape: request for request in requests}.values()

    def rarity(request: SentenceRequest) -> tuple[bool, bool]:
        content = request.content
        is_list = any(fact.kind is Kind.LIST for fact in content.facts)
        return is_list, content.pin == "first" and content.facts[
            content.focus or 0
        ].kind is not Kind.TEXT

    return sorted(distinct, key=rarity)


def _requests(
    kb: Snapshot, rules: RuleSet, most_rows: int | None
) -> Iterator[tuple[Rule, SentenceRequest]]:
    rows: dict[str, list[Row]] = {}
    for rule in (rule for rule in rules.rules if rule.table and not rule.count):
        table, samples = examine(kb, rules.hints(rule.table))
        if table.name not in rows:
            rows[table.name] = _one_of_each_pattern(kb.rows(table, most_rows))
        outside = [fact_of(name, name) for name in rule.outside_values(table.columns)]
        for settled, given in _questions(rule, table, samples.hints):
            for facts in _fact_sets(rows[table.name], table, settled, given, samples):
                yield rule, order_for(table, settled, [*facts, *outside], samples)


def _one_of_each_pattern(rows: Iterable[Row]) -> list[Row]:
    """The first row for each pattern of empty cells."""
    firsts: dict[tuple[bool, ...], Row] = {}
    for row in rows:
        firsts.setdefault(tuple(cell is None for cell in row.values()), row)
    return list(firsts.values())


def _questions(rule: Rule, table: Table, hints: TableHints) -> Iterator[tuple[Rule, Sequence[str]]]:
    """The rule with its focus and position settled, and the columns that the asker gives."""
    subject = hints.subject_among(table.columns)
    inputs = [*dict.fromkeys(test.column for test in rule.inputs)]
    always = [test.column for test in rule.where if test.operand.constant]
    if rule.sort and rule.limit:
        always.append(rule.sort.column)
    if any(test.operator != "is" for test in rule.where) or (rule.sort and rule.limit):
        always.append(subject)
    focuses: Sequence[str | None] = [rule.focus]
    if not rule.is_settled:
        focuses = [column for column in table.columns if column not in inputs]
        if inputs and (rule.say or rule.text):
            focuses = [*focuses, None]
    answers: list[Position] = [rule.answer] if rule.answer else ["last", "first"]
    for focus, answer in itertools.product(focuses, answers):
        givens: list[Sequence[str]] = [
            columns
            for count in range(len(inputs), 0, -1)
            for columns in itertools.combinations(inputs, count)
        ]
        if not inputs:
            # A question can give any columns. Cover those that pair the row's name with one other.
            others = [column for column in table.columns if column != subject]
            givens = [[column] for column in others] if focus == subject else [[subject]]
        for given in [*givens, *([()] if always and not inputs else [])]:
            yield replace(rule, focus=focus, answer=answer), [*given, *always]


def _fact_sets(
    rows: list[Row], table: Table, rule: Rule, given: Sequence[str], samples: Samples
) -> Iterator[list[Fact]]:
    """A row for each pattern of empty cells in the table, and one with several answers."""
    columns, hints = stated_columns(rule, given, table), samples.hints
    needs = [column for column in (rule.focus, *given) if column in table.columns]
    usable = ({c: row[c] for c in columns} for row in rows if all(row[c] for c in needs))
    for row in _one_of_each_pattern(usable):
        facts = hints.facts(row)
        if facts:
            yield facts
        if rule.focus and may_list(table, samples, rule, given):
            two = samples.column(rule.focus)[:2]
            if len(two) == 2 and two[0].kind is not Kind.YES_NO:
                yield [list_fact(two, 2) if fact.key == rule.focus else fact for fact in facts]


def draft(path: Path, shapes: dict[Shape, tuple[Rule, SentenceRequest]], writer: Writer) -> int:
    """Add an entry for each shape that the file lacks, and return how many. Edits stay."""
    yaml = YAML()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    if path.exists():
        existing = read_yaml(path)
        known, document = {shape for shape, _ in read_entries(existing)}, existing.value
    else:
        known, document = set(), yaml.load(_NEW_FILE)
    new = [shape for shape in shapes if shape not in known]
    if not new and path.exists():
        return 0
    document["wordings"].fa.set_block_style()
    document["wordings"].extend(_entry(shape, shapes[shape][1], writer) for shape in new)
    text = io.StringIO()
    yaml.dump(document, text)
    partial = path.with_name(path.name + ".part")
    try:
        partial.write_text(text.getvalue(), encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise NlgError(f"cannot write {path} ({error.strerror}); pass another --wording") from error
    return len(new)


def _entry(shape: Shape, request: SentenceRequest, writer: Writer) -> CommentedMap:
    content = request.content
    drafted = writer.draft(request)
    authors = dict.fromkeys(drafted.frames if drafted else (), request.model)
    authors.setdefault(request.plain(), "plain")
    entry = CommentedMap({key: _inline(value) for key, value in shape.fields().items()})
    entry["options"] = [_option(frame, content.facts, by) for frame, by in authors.items()]
    return entry


def _option(frame: Frame, facts: Sequence[Fact], author: str) -> dict[str, object]:
    """The sample shows both answers of a yes/no column, since both will be served."""
    both = (
        frame.fill([replace(f, value=answer) if f.kind is Kind.YES_NO else f for f in facts])
        for answer in ("yes", "no")
    )
    sample = " / ".join(dict.fromkeys(both))
    return {"text": frame.show(facts), "sample": sample, "drafted_by": author, "approved": False}


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value
