"""Words one sentence: approved wording, own phrases, a model's, the rule's text, or plain."""

import logging
from dataclasses import dataclass, field, replace

from nlg_plugin.profile.facts import Content, Kind, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.query.trace import Attempt, Trace
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording.approved import ApprovedWording, Shape
from nlg_plugin.wording.composing import Composed
from nlg_plugin.wording.drafting import Candidate, Draft, Drafter
from nlg_plugin.wording.keyword_drafting import KeywordDrafter
from nlg_plugin.wording.plain import listed_frame, plain_frame, plain_plan
from nlg_plugin.wording.reply import Reply, Source

logger = logging.getLogger(__name__)

_MODELS_OFF, _NO_CANDIDATES = Trace(models="off"), Trace(models="no candidates for these facts")


@dataclass(frozen=True)
class SentenceRequest:
    """A sentence to write. The models see `sample`, and the reply states `content`."""

    content: Content
    sample: Content
    table: str = ""
    plan: Plan | None = None
    variety: int = 1
    seed: int = 0
    template: Reply | None = None
    brief: Brief | None = None
    composed: tuple[Composed, ...] = ()  # from the developer's own phrases

    @property
    def model(self) -> Source:
        return "keywords" if self.brief else "generator"

    @property
    def shape(self) -> tuple[object, ...]:
        """All that the models are told, and so all that their wording depends on."""
        return self.sample, self.plan, self.variety, self.brief

    @property
    def is_draftable(self) -> bool:
        """A POS template has no place for an empty cell, nor for "not"."""
        sayable = {fact.key for fact in self.content.facts if fact.kind is not Kind.YES_NO}
        return not self.brief or (sayable == set(self.brief.values) and not self.brief.lacks)

    def plain(self) -> Frame:
        if self.brief and not self.table:
            return listed_frame(self.brief.words, self.content)
        return plain_frame(self.content, self.plan or plain_plan(self.content))


@dataclass(frozen=True)
class Writer:
    drafter: Drafter | None = None
    approved: ApprovedWording = field(default_factory=ApprovedWording)
    keywords: KeywordDrafter | None = None

    def draft(self, request: SentenceRequest) -> Draft | None:
        """None when the model that the request needs is off."""
        if self.drafter and not request.brief:
            return self.drafter.draft(request.sample, request.plan, request.variety)
        if self.keywords and request.brief and request.is_draftable:
            return self.keywords.draft(request.brief, request.sample, request.variety)
        return None

    def approved_texts(self, request: SentenceRequest) -> tuple[str, ...]:
        if not self.approved.by_shape:
            return ()
        return self.approved.texts(Shape.of(request.table, request.content, request.plan))

    def write(self, request: SentenceRequest) -> Reply:
        content = request.content
        if texts := self.approved_texts(request):
            keys = [fact.key for fact in content.facts]
            text = texts[request.seed % min(request.variety, len(texts))]
            return _reply(Frame.parse(text, keys), content, "approved", Trace())
        if request.composed:
            own = request.composed[request.seed % min(request.variety, len(request.composed))]
            return Reply(
                own.text, "template", content.keys(own.plan), trace=Trace(models="not needed")
            )
        trace = _MODELS_OFF
        try:
            draft = self.draft(request)
        except Exception:  # whatever a model does, the user still gets a true reply
            logger.exception("A model failed; serving the fallback.")
            draft, trace = None, Trace(models="failed, see the log")
        if draft:
            trace = _NO_CANDIDATES
            if draft.candidates:
                trace = Trace(attempts=tuple(_attempt(c, content) for c in draft.candidates))
            if draft.frames:
                frame = draft.frames[request.seed % len(draft.frames)]
                return _reply(frame, content, request.model, trace)
        if request.template:
            return replace(request.template, trace=trace)
        return _reply(request.plain(), content, "plain", trace)


def _reply(frame: Frame, content: Content, source: Source, trace: Trace) -> Reply:
    return Reply(frame.fill(content.facts), source, content.keys(frame.plan), trace=trace)


def _attempt(candidate: Candidate, content: Content) -> Attempt:
    text = candidate.frame.join(lambda i: f"{{{content.facts[i].key if i >= 0 else '?'}}}")
    return Attempt(content.keys(candidate.plan), text, candidate.score, candidate.refusal)
