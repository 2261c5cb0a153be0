"""The sentences that the rules can need of one table, and rows to show them with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.planning.shapes import Need, needed
from nlg_plugin.profile.facts import Fact, Kind
from nlg_plugin.profile.samples import Samples, stand_in
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.rules.offering import constant_scope
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.wording.approved import Shape
from nlg_plugin.wording.request import SentenceRequest

MOST_SAMPLES = 3


class Survey:
    """`stating` has the needs by column, and by whether they are of whole rows. Plainest first."""

    def __init__(self, kb: Snapshot, rules: RuleSet, table: str) -> None:
        self.rules, self.table, own = rules, table, rules.on(table)
        self.profile = kb.view((own[0] if own else Rule("", table)).view, rules.hints)
        self.needs = needed(kb, replace(rules, rules=tuple(own)))
        self.samples = {rule: samples_of(kb, rules, rule) for rule in {n.rule for n in self.needs}}
        self.stating: dict[tuple[bool, str], list[Need]] = defaultdict(list)
        self.sheets: dict[bool, Sheet] = {}
        for need in self.needs:
            is_whole = bool(need.request.sample.varying)
            for fact in need.request.content.facts if need.request.sheet else ():
                self.stating[is_whole, fact.key].append(need)
            if need.request.sheet:
                self.sheets.setdefault(is_whole, need.request.sheet)
        self.stating = {
            key: sorted(some, key=lambda need: _intricacy(need, key[1]))
            for key, some in self.stating.items()
        }

    @property
    def requests(self) -> list[tuple[Shape, SentenceRequest]]:
        return [(need.shape, need.request) for need in self.needs]


def samples_of(kb: Snapshot, rules: RuleSet, rule: Rule) -> Samples:
    profile = kb.view(rule.view, rules.hints)
    rows = kb.within(profile, constant_scope(rule, rules, profile))
    return rows.samples(are_private=profile.is_private)


def sample_facts(samples: Samples, keys: Sequence[str], varied: str) -> list[tuple[Fact, ...]]:
    """From a few rows that differ in `varied`, and in all they can. Private ones are made up."""
    whole = map(samples.hints.facts, samples.having(keys))
    rows = [tuple(map(stand_in, facts) if samples.are_private else facts) for facts in whole]
    found: list[tuple[Fact, ...]] = []
    seen: set[Fact] = set()
    while rows and len(found) < MOST_SAMPLES:
        found.append(max(rows, key=lambda facts: len({*facts} - seen)))
        seen.update(found[-1])
        rows = [facts for facts in rows if facts[keys.index(varied)] not in seen]
    return found


def of_other_rows(
    request: SentenceRequest, samples: Samples, varied: str
) -> Iterator[SentenceRequest]:
    """The same sentence for a few rows. A yes/no column is shown with both answers."""
    own = request.content.facts
    keys = [fact.key for fact in own]
    is_listed = request.content.of_several
    rows = ([] if is_listed else sample_facts(samples, keys, varied)) or [own]
    if len(rows) == 1 and own[keys.index(varied)].kind is Kind.YES_NO:
        rows = [
            tuple(replace(fact, value=answer) if fact.key == varied else fact for fact in rows[0])
            for answer in ("yes", "no")
        ]
    for facts in rows:
        content = request.content.with_facts(facts)
        yield replace(request, content=content, sample=samples.like(content))


def _intricacy(need: Need, column: str) -> tuple[object, ...]:
    content = need.request.content
    is_asked = content.focus is not None and content.facts[content.focus].key == column
    is_usual = not content.of_several and not content.optional and content.pin != "first"
    return not is_asked, not is_usual, content.subject is None, len(content.facts)
