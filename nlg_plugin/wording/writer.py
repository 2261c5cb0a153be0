"""Words one sentence: approved wording, own phrases, a model's, the rule's text, or plain."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame
from nlg_plugin.query.trace import Attempt, Trace
from nlg_plugin.rules.brief import Brief
from nlg_plugin.wording import describing
from nlg_plugin.wording.approved import ApprovedWording, Shape
from nlg_plugin.wording.composing import Composition, compose
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.reply import Reply, Source
from nlg_plugin.wording.request import Candidate, Draft, SentenceRequest

logger = logging.getLogger(__name__)

_MODELS_OFF, _NO_CANDIDATES = Trace(models="off"), Trace(models="no candidates for these facts")
_NOT_NEEDED = Trace(models="not needed")


class FromKeywords(Protocol):
    def draft(self, brief: Brief, content: Content, variety: int, /) -> Draft: ...


@dataclass(frozen=True)
class Writer:
    drafter: Drafter | None = None
    approved: ApprovedWording = field(default_factory=ApprovedWording)
    keywords: FromKeywords | None = None

    def draft(self, request: SentenceRequest) -> Draft | None:
        """None when the model that the request needs is off."""
        if self.drafter and not request.brief:
            return self.drafter.draft(request)
        if self.keywords and request.brief and request.is_draftable:
            return self.keywords.draft(request.brief, request.sample, request.variety)
        return None

    def settled(self, request: SentenceRequest) -> Reply | None:
        """The reply, if people have written or approved all of its words."""
        if request.prefers_template and request.template:
            return request.template
        if self.approved.by_shape and (texts := self.approved.texts(Shape.of_request(request))):
            keys = [fact.key for fact in request.content.facts]
            frames = [Frame.parse(text, keys) for text in texts]
            return _reply(frames, request, "approved", Trace())
        whole = self.with_approved_words(request)
        if request.brief or not (whole.words.phrases or whole.words.name):
            return None
        composition = by_grammar(whole)
        if composition.by_label:
            return None
        keys = [request.content.facts[index].key for index in composition.phrased]
        is_own = all(key in request.words.phrases for key in keys)
        return _reply(
            composition.frames, request, "template" if is_own else "approved", _NOT_NEEDED
        )

    def with_approved_words(self, request: SentenceRequest) -> SentenceRequest:
        if not (words := self.approved.words(request.table, request.content)):
            return request
        return replace(request, words=request.words.over(words))

    def write(self, request: SentenceRequest) -> Reply:
        settled = self.settled(request)
        if settled and not (request.content.optional and settled.trace is _NOT_NEEDED):
            return settled
        whole, trace = self.with_approved_words(request), _MODELS_OFF
        try:
            draft = self.draft(whole)
        except Exception:  # whatever a model does, the user still gets a true reply
            logger.exception("A model failed; serving the fallback.")
            draft, trace = None, Trace(models="failed, see the log")
        if draft:
            trace = _NO_CANDIDATES
            if draft.candidates:
                attempts = (_attempt(candidate, request.content) for candidate in draft.candidates)
                trace = Trace(attempts=tuple(attempts))
            if draft.frames and not (draft.is_by_label and request.template):
                return _reply(draft.frames, request, request.model, trace)
        return settled or _fallback(request, whole, trace)


def by_grammar(request: SentenceRequest) -> Composition:
    """With no model."""
    content, words = request.sample, request.words
    if content.optional:
        return compose(content, words, describing.in_table_order(content, words), False)
    said = request.plan or tuple(range(len(content.facts)))
    return compose(content, words, said, bool(request.plan))


def _fallback(request: SentenceRequest, whole: SentenceRequest, trace: Trace) -> Reply:
    own = request.words
    has_own = not request.brief and bool(own.phrases or own.name)
    if request.template and not (has_own and own.phrases):
        return replace(request.template, trace=trace)
    if request.is_keywords_alone:
        return Reply("", "plain", trace=trace)
    return _reply(by_grammar(whole).frames, request, "template" if has_own else "plain", trace)


def _reply(
    frames: Sequence[Frame], request: SentenceRequest, source: Source, trace: Trace
) -> Reply:
    content, frame = request.content, frames[request.seed % min(request.variety, len(frames))]
    return Reply(frame.fill(content.facts), source, content.keys(frame.plan), trace=trace)


def _attempt(candidate: Candidate, content: Content) -> Attempt:
    frame = candidate.frame
    text = frame.spoken().join(lambda i: f"{{{content.facts[i].key if i >= 0 else '?'}}}")
    return Attempt(content.keys(frame.plan), text, candidate.score, candidate.refusal)
