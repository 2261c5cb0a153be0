"""Lists the sentences that a set of rules can need."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.planning.found import stated_columns, tellable
from nlg_plugin.planning.items import is_itemised
from nlg_plugin.planning.sentences import may_list
from nlg_plugin.planning.voice import Voice, sheets_of
from nlg_plugin.profile.facts import Fact, Kind, Position
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import SAMPLE_ROWS, Samples, stand_in
from nlg_plugin.profile.types import TRUTHS
from nlg_plugin.profile.values import fact_of, list_fact
from nlg_plugin.query.query import Query, Row, seeking
from nlg_plugin.query.scope import Scope
from nlg_plugin.rules.offering import constant_scope
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.wording.approved import Shape
from nlg_plugin.wording.request import SentenceRequest

_ANSWERS = frozenset(answer for answer in TRUTHS if answer.isalpha())


class Need(NamedTuple):
    """A sentence that a rule can need, with a sample. Several may have one `shape`."""

    shape: Shape
    rule: Rule
    request: SentenceRequest


def needed(kb: Snapshot, rules: RuleSet) -> list[Need]:
    needs: dict[object, Need] = {}
    for rule, request in _requests(kb, rules, None):
        need = Need(Shape.of_request(request), rule, request)
        content = request.content
        key = need.shape, content.given, content.varying, request.prefers_template, request.brief
        if key not in needs or needs[key].request.variety < request.variety:
            needs[key] = need
    return list(needs.values())


def likely_requests(kb: Snapshot, rules: RuleSet) -> list[SentenceRequest]:
    """What to word ahead of any request, going by the tables' first rows. Commonest first."""
    requests = [request for _, request in _requests(kb, rules, SAMPLE_ROWS)]
    distinct = {request.shape: request for request in requests}.values()

    def rarity(request: SentenceRequest) -> tuple[bool, bool]:
        facts, focus = request.content.facts, request.content.focus or 0
        opens_with_no_name = request.content.pin == "first" and facts[focus].kind is not Kind.TEXT
        return any(fact.kind is Kind.LIST for fact in facts), opens_with_no_name

    return sorted(distinct, key=rarity)


def _requests(
    kb: Snapshot, rules: RuleSet, most_rows: int | None
) -> Iterator[tuple[Rule, SentenceRequest]]:
    for rule in (rule for rule in rules.rules if rule.brief and not rule.table):
        named = [fact_of(name, name) for name in rule.outside_values(())]
        for answer in _answers(rule):
            voice = Voice(rule, Samples.without_rows(), None, answer, named)
            yield rule, voice.sentence([], Query(focus=rule.focus), {})
    patterns: dict[tuple[Profile, Scope], list[Row]] = {}
    for rule in (rule for rule in rules.rules if rule.table and not rule.summarises):
        profile = kb.view(rule.view, rules.hints)
        scope = constant_scope(rule, rules, profile)
        if is_itemised(Query(asked=rule.asked), profile) and not (rule.text or rule.plan):
            continue
        reader = kb.within(profile, scope)
        samples = reader.samples(are_private=profile.is_private)
        if (profile, scope) not in patterns:
            patterns[profile, scope] = _one_of_each_pattern(reader.each(most_rows))
        outside = [fact_of(name, name) for name in rule.outside_values(profile.columns)]
        for focus, answer in itertools.product(_focuses(rule, scope), _answers(rule)):
            voice = Voice(rule, samples, sheets_of(kb, rules, rule), answer, outside)
            for given in _givens(rule, focus, scope, profile.subject):
                sought = [c for c in given if not rule.sort or c != rule.sort.column]
                query = Query(
                    seeking(dict.fromkeys(sought, ())), focus=focus, describes=rule.describes
                )
                told = tellable(query, scope, samples) if rule.describes else ()
                stated = [*given, *told, *profile.hints.naming]
                columns = stated_columns(rule, focus, stated, scope.columns)
                for facts in _fact_sets(patterns[profile, scope], columns, focus, given, samples):
                    said = list(map(stand_in, facts)) if samples.are_private else facts
                    is_listed = any(f.key == focus and f.kind is Kind.LIST for f in facts)
                    yield rule, voice.sentence(said, query, of_several=is_listed)


def _answers(rule: Rule) -> list[Position]:
    return [rule.answer] if rule.answer else ["last", "first"]


def _one_of_each_pattern(rows: Iterable[Row]) -> list[Row]:
    """The first row for each pattern of empty cells, and of those that are a yes or a no."""
    firsts: dict[tuple[bool | None, ...], Row] = {}
    for row in rows:
        pattern = (None if cell is None else cell.lower() in _ANSWERS for cell in row.values())
        firsts.setdefault(tuple(pattern), row)
    return list(firsts.values())


def _focuses(rule: Rule, scope: Scope) -> list[str | None]:
    if rule.is_settled:
        return [rule.focus]
    given = {hole.column for hole in rule.holes}
    columns = [column for column in scope.columns if column in scope.named - given - rule.reached]
    return [*columns, None] if given and (rule.say or rule.text) else [*columns]


def _givens(rule: Rule, focus: str | None, scope: Scope, subject: str) -> Iterator[list[str]]:
    """The columns that are stated because they chose the row."""
    holes = [c for c in dict.fromkeys(hole.column for hole in rule.holes) if c in scope.columns]
    always = [constant.column for constant in rule.constants]
    if rule.sort and rule.limit:
        always.append(rule.sort.column)
    if rule.compares or (rule.sort and rule.limit):
        always.append(subject)
    always = [column for column in always if column in scope.columns]
    givens: list[Sequence[str]] = [
        columns
        for count in range(len(holes), 0, -1)
        for columns in itertools.combinations(holes, count)
    ]
    if not rule.holes:
        # A question can give any columns. Cover those that pair the row's name with one other.
        others = ([column] for column in scope.columns if column not in (subject, *rule.reached))
        givens = [*others] if focus == subject else [[subject]]
    if not holes and (always or rule.holes):
        givens.append(())
    return ([*given, *always] for given in givens)


def _fact_sets(
    rows: list[Row],
    columns: Sequence[str],
    focus: str | None,
    given: Sequence[str],
    samples: Samples,
) -> Iterator[list[Fact]]:
    """A row for each pattern of empty cells in the table, and one with several answers."""
    needs = [column for column in (focus, *given) if column in samples.profile.columns]
    usable = ({c: row[c] for c in columns} for row in rows if all(row.get(c) for c in needs))
    for row in _one_of_each_pattern(usable):
        facts = samples.hints.facts(row)
        if facts:
            yield facts
        answers = [fact for fact in facts if fact.key == focus and fact.kind is not Kind.YES_NO]
        if answers and may_list(samples, focus, given):
            yield _with_several(facts, answers[0], samples)


def _with_several(facts: list[Fact], answer: Fact, samples: Samples) -> list[Fact]:
    """Two rows that differ only in the answer. Failing those, stand-ins: nothing false is said."""
    keys = [fact.key for fact in facts]
    others, hints = [key for key in keys if key != answer.key], samples.hints
    firsts: dict[tuple[str | None, ...], str] = {}
    for row in samples.having(keys):
        cell = row[answer.key] or ""
        if (first := firsts.setdefault(tuple(map(row.get, others)), cell)) != cell:
            two = [hints.fact(answer.key, first), hints.fact(answer.key, cell)]
            if two[0] != two[1]:
                return [list_fact(two, 2) if f.key == answer.key else f for f in hints.facts(row)]
    return [stand_in(list_fact([fact], 1) if fact is answer else fact) for fact in facts]
