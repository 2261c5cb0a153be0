"""Turns a row's facts into the request for a sentence, as one rule and one turn would have it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.profile.facts import Content, Fact, Position
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.sheet import Sheet, Sheets
from nlg_plugin.profile.values import fact_of
from nlg_plugin.query.query import Query, Row
from nlg_plugin.rules.offering import rule_for_asking, table_scope
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.wording.describing import is_internal
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.request import SentenceRequest


def sheets_of(kb: Snapshot, rules: RuleSet, rule: Rule) -> Sheets:
    """What the phrase drafter may see: no hidden column, and no row of a private table."""
    whole = rule_for_asking(rules, rule.table).view
    profile = kb.view(whole._replace(as_ids=whole.as_ids | rule.as_ids), rules.hints)
    scope = table_scope(rules, profile)
    if profile.is_private or not scope.columns:
        return _without_rows(profile, scope.columns)
    return kb.within(profile, scope).samples(are_private=False).sheets


@lru_cache(maxsize=256)
def _without_rows(profile: Profile, columns: tuple[str, ...]) -> Sheets:
    return Sheets(Sheet.without_rows(profile, columns))


@dataclass(frozen=True)
class Voice:
    """`outside` are values that the turn gave to the rule's keywords."""

    rule: Rule
    samples: Samples
    sheets: Sheets | None
    answer: Position
    outside: Sequence[Fact] = ()
    seed: int = 0

    def sentence(
        self,
        facts: Sequence[Fact],
        query: Query,
        for_text: Row | None = None,
        *,
        of_several: bool = False,
    ) -> SentenceRequest:
        """With a fixed plan, `facts` are in its order already, and it places the answer."""
        rule, samples = self.rule, self.samples
        content = self._content([*facts, *self.outside], query, of_several)
        plan = tuple(range(len(content.facts))) if rule.plan else None
        if plan and not content.keeps_pin(plan):
            content = replace(content, answer=None)
        sample, words = samples.like(content), samples.hints.words
        if words.phrases:
            words = words.among([fact.key for fact in facts])
        sheet = None
        if rule.brief:
            sample = self._by_names_alone(sample)
        else:
            sheet = self.sheets.of(content) if self.sheets else Sheet.of_facts("", sample.facts)
        return SentenceRequest(
            content,
            sample,
            rule.table,
            plan,
            rule.variety,
            self.seed,
            self._template(for_text),
            rule.prefers_text,
            rule.brief,
            words,
            sheet,
        )

    def _by_names_alone(self, sample: Content) -> Content:
        """What `check` finds of a keyword rule then holds for every value that a turn gives."""
        names = self.rule.outside_values(self.samples.profile.columns if self.rule.table else ())
        facts = (fact_of(f.key, f.key) if f.key in names else f for f in sample.facts)
        return sample.with_facts(tuple(facts))

    def _content(self, facts: list[Fact], query: Query, of_several: bool) -> Content:
        samples, sought, focus = self.samples, query.sought, query.focus
        kept = {*sought, *self.rule.stated, *query.ranged}
        if query.describes:
            kept |= {
                f.key for f in facts if f.key == samples.subject and not (sought and is_internal(f))
            }
            facts = [fact for fact in facts if fact.key in kept or not is_internal(fact)]
        keys = [fact.key for fact in facts]
        given = tuple(at for at, key in enumerate(keys) if key in sought and key != focus)
        varying = tuple(at for at, key in enumerate(keys) if key in samples.repeats)
        # In a cast list, an actor and a role belong to each other, and not to the film.
        is_linked = len(varying) > 1 and {*varying}.isdisjoint(given)
        subject = None if is_linked else samples.subject
        return Content(
            tuple(facts),
            samples.hints.shown_name,
            keys.index(focus) if focus in keys else None,
            self.answer if focus in keys else None,
            keys.index(subject) if subject in keys else None,
            given,
            varying,
            tuple(at for at, key in enumerate(keys) if query.describes and key not in kept),
            of_several,
        )

    def _template(self, row: Row | None) -> Reply | None:
        """The rule's `text`, when the row has a value for each of its placeholders."""
        if not self.rule.text or row is None:
            return None
        cells = (self.samples.hints.fact(column, cell or "") for column, cell in row.items())
        facts = [*cells, *self.outside]
        frame = Frame.parse(self.rule.text, [fact.key for fact in facts])
        if not all(facts[index].value for index in frame.plan):
            return None
        return Reply(frame.fill(facts), "template", tuple(facts[index].key for index in frame.plan))
