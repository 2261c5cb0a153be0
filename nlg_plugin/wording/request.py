"""A sentence to write, and what the models make of it."""

from dataclasses import dataclass

from nlg_plugin.profile.facts import Content, Kind, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.profile.words import NO_WORDS, Words
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording.reply import Reply, Source


@dataclass(frozen=True)
class SentenceRequest:
    """The models see `sample` and `sheet`, and the reply states `content`.

    `words` are a person's own. `template` is the rule's `text`, which may come first.
    """

    content: Content
    sample: Content
    table: str = ""
    plan: Plan | None = None
    variety: int = 1
    seed: int = 0
    template: Reply | None = None
    prefers_template: bool = False
    brief: Brief | None = None
    words: Words = NO_WORDS
    sheet: Sheet | None = None

    @property
    def model(self) -> Source:
        return "keywords" if self.brief else "generator"

    @property
    def shape(self) -> tuple[object, ...]:
        """All that the models are told, and so all that their wording depends on."""
        return self.sample, self.plan, self.variety, self.brief, self.words, self.sheet

    @property
    def is_keywords_alone(self) -> bool:
        """Without a table, the grammar has nothing to build a sentence from."""
        return self.brief is not None and not self.table

    @property
    def is_draftable(self) -> bool:
        """A POS template has no place for an empty cell, nor for "not"."""
        if not self.brief:
            return True
        sayable = {fact.key for fact in self.content.facts if fact.kind is not Kind.YES_NO}
        return sayable == set(self.brief.values) and not self.brief.lacks


def request_for(content: Content, plan: Plan | None) -> SentenceRequest:
    """For facts that a developer supplies, which are their own sample."""
    sheet = Sheet.of_facts(content.table, content.facts)
    return SentenceRequest(content, content, plan=plan, sheet=sheet)


@dataclass(frozen=True)
class Candidate:
    frame: Frame
    refusal: str | None
    score: float = 0.0


@dataclass(frozen=True)
class Draft:
    """`frames` are the wordings to serve, best first. `candidates` are all that were weighed.

    It `is_by_label` when no phrase for any of its facts was trusted. `readings` are what
    keywords could mean, where they leave that open.
    """

    frames: tuple[Frame, ...]
    candidates: tuple[Candidate, ...]
    is_by_label: bool = False
    readings: tuple[Frame, ...] = ()
