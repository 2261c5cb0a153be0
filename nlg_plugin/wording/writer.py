"""Words one sentence: approved wording, else checked model wording, the rule's text, or plain."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field

from nlg_plugin.facts import Content, Plan
from nlg_plugin.frame import Frame
from nlg_plugin.reply import Reply, Source
from nlg_plugin.wording.approved import ApprovedWording, Shape
from nlg_plugin.wording.drafting import MOST_FACTS, Draft, Drafter
from nlg_plugin.wording.plain import plain_frame, plain_plan

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A sentence to write. The models see `sample`, and the reply states `content`."""

    content: Content
    sample: Content
    table: str = ""
    plan: Plan | None = None
    variety: int = 1
    seed: int = 0
    template: Reply | None = None


@dataclass(frozen=True)
class Writer:
    drafter: Drafter | None = None
    approved: ApprovedWording = field(default_factory=ApprovedWording)

    def write(self, order: Order) -> Reply:
        content = order.content
        keys = [fact.key for fact in content.facts]
        if texts := self.approved.texts(Shape.of(order.table, content, order.plan)):
            text = texts[order.seed % min(order.variety, len(texts))]
            return _reply(Frame.parse(text, keys), content, "approved", ())
        notes: tuple[str, ...] = ("models: off",)
        if self.drafter:
            try:
                draft = self.drafter.draft(order.sample, order.plan, order.variety)
            except Exception:  # whatever a model does, the user still gets a true reply
                logger.exception("A model failed; serving the fallback.")
                notes = ("models: failed, see the log",)
            else:
                notes = tuple(_explain(draft, content))
                if draft.frames:
                    frame = draft.frames[order.seed % len(draft.frames)]
                    return _reply(frame, content, "generator", notes)
        if order.template:
            return Reply(order.template.text, "template", order.template.plan, explanation=notes)
        frame = plain_frame(content, order.plan or plain_plan(content))
        return _reply(frame, content, "plain", notes)


def _reply(frame: Frame, content: Content, source: Source, notes: tuple[str, ...]) -> Reply:
    return Reply(frame.fill(content.facts), source, content.keys(frame.plan), explanation=notes)


def _explain(draft: Draft, content: Content) -> Iterator[str]:
    if not draft.candidates:
        yield f"models: not used for more than {MOST_FACTS} facts"
    plan = None
    for candidate in draft.candidates:
        if candidate.plan != plan:
            plan = candidate.plan
            yield f"candidates for plan {', '.join(content.keys(plan))}:"
        text = candidate.frame.join(lambda i: f"{{{content.facts[i].key if i >= 0 else '?'}}}")
        verdict = (
            f"dropped: {candidate.refusal}"
            if candidate.refusal
            else f"passed, score {candidate.score:.2f}"
        )
        yield f"  {text}  [{verdict}]"
