"""Plans and words a graph of triples, over as many sentences as it takes."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from nlg_plugin.english.grammar import FUNCTION_WORDS
from nlg_plugin.planning.text_plan import plan_of_text, tokens_of
from nlg_plugin.profile.facts import Content, Fact, Plan
from nlg_plugin.profile.triples import graph_order
from nlg_plugin.profile.values import fact_of
from nlg_plugin.query.trace import Attempt, Trace
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.request import SentenceRequest, request_for
from nlg_plugin.wording.screen import REFUSED
from nlg_plugin.wording.writer import Writer

logger = logging.getLogger(__name__)

_TRIPLES_A_SENTENCE = 3
_CANDIDATES = 5


@runtime_checkable
class FreeText(Protocol):
    def texts(self, inputs: Sequence[tuple[Content, Plan]], beam: int) -> list[list[str]]: ...


def write_graph(writer: Writer, content: Content, plan: Plan | None) -> Reply:
    """A free-text generator writes it whole. Otherwise each subject gets its own sentences."""
    drafter, dropped = writer.drafter, list[Attempt]()
    try:
        plan = plan or (plan_graph(drafter, content) if drafter else None)
        if plan and drafter and isinstance(drafter.generator, FreeText):
            said = content.with_facts(tuple(content.facts[index] for index in sorted(plan)))
            order = tuple(map(sorted(plan).index, plan))
            for text in drafter.generator.texts([(said, order)], _CANDIDATES)[0]:
                if not (fault := next(_faults(text, said, order), None)):
                    return Reply(
                        text, "generator", content.keys(plan), trace=Trace(attempts=tuple(dropped))
                    )
                dropped.append(Attempt((), text, 0.0, fault))
    except Exception:  # whatever a model does, the user still gets a true reply
        logger.exception("A model failed; serving the fallback.")
    plan = plan or tuple(range(len(content.facts)))
    replies = [writer.write(request) for request in _sentences(content, plan)]
    generated = all(reply.source == "generator" for reply in replies)
    return Reply(
        " ".join(reply.text for reply in replies),
        "generator" if generated else "plain",
        content.keys(plan),
        trace=Trace(attempts=(*dropped, *(a for reply in replies for a in reply.trace.attempts))),
    )


def plan_graph(drafter: Drafter, content: Content) -> Plan:
    """A planner that learnt from tables orders each subject's triples as it would a row."""
    walk, most = graph_order(content.facts), drafter.planner.max_facts
    groups = [walk]
    if not (whole := getattr(drafter.planner, "reads_graphs", False)):
        subjects = dict.fromkeys(content.facts[index].about for index in walk)
        groups = [tuple(i for i in walk if content.facts[i].about == s) for s in subjects]
        most -= 1
    plan: list[int] = []
    for part in (group[at : at + most] for group in groups for at in range(0, len(group), most)):
        facts = tuple(content.facts[index] for index in part)
        if whole:
            [order] = drafter.plans(Content(facts), range(len(facts)), 1)
        else:
            row = Content(_row(facts), focus=0, answer="first", subject=0)
            order = tuple(at - 1 for at in drafter.plans(row, range(len(row.facts)), 1)[0][1:])
        plan += [part[at] for at in order]
    return tuple(plan)


def _row(facts: Sequence[Fact]) -> tuple[Fact, ...]:
    return Fact("name", "name", facts[0].about), *(fact_of(f.key, f.value) for f in facts)


def _sentences(content: Content, plan: Plan) -> Iterator[SentenceRequest]:
    runs: list[list[Fact]] = []
    for fact in (content.facts[index] for index in plan):
        if not runs or runs[-1][0].about != fact.about or len(runs[-1]) == _TRIPLES_A_SENTENCE:
            runs.append([])
        runs[-1].append(fact)
    for run in runs:
        row = Content(_row(run), subject=0)
        yield request_for(row, tuple(range(len(row.facts))))


def _faults(text: str, content: Content, plan: Plan) -> Iterator[str]:
    """What rules can see. They cannot see a wrong relation between the right names."""
    facts, words = content.facts, tokens_of(text)
    found = plan_of_text(facts, text, exact=True)
    if [facts[index].value for index in found] != [facts[index].value for index in plan]:
        yield "a value is missing, altered or out of order"
    if any(f" {' '.join(tokens_of(f.about))} " not in f" {' '.join(words)} " for f in facts):
        yield "a subject is missing or altered"
    given = set(tokens_of(" ".join(f"{f.about} {f.label} {f.value}" for f in facts)))
    for fault, refused in REFUSED.items():
        for word in sorted({*refused.split()} & {*words} - given):
            yield f"adds {fault}: {word!r}"
    for number in (word for word in words if word[0].isdigit() and word not in given):
        yield f"adds a number: {number!r}"
    for name in re.findall(r"(?<!^)(?<![.!?] )\b[A-Z]\w*", text):
        if not {*tokens_of(name)} <= given | FUNCTION_WORDS:
            yield f"adds a name: {name!r}"
