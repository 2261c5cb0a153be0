"""Turns a user's sentences, or their approved wording, into frames that the models can learn."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nlg_plugin.kb.snapshot import Snapshot
from nlg_plugin.models.text_generator.delexicalize import delexicalize
from nlg_plugin.planning.shapes import needed
from nlg_plugin.profile.facts import Content, Fact, Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.triples import is_graph
from nlg_plugin.rules.rule import RuleSet
from nlg_plugin.training.corpus import Example
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.wording.approved import Shape, read_approved
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.screen import refusal
from nlg_plugin.wording.writer import Writer, by_grammar

logger = logging.getLogger(__name__)

MOST_FACTS = 5


def from_pairs(entries: Iterable[Entry]) -> list[Example]:
    """Each text, with the facts that it states word for word."""
    return _servable((e.place, _example(e, r.text, r.given)) for e in entries for r in e.references)


def from_approved(path: Path, kb: Snapshot, rules: RuleSet) -> list[Example]:
    approved = read_approved(path)

    def frames(shape: Shape, request: SentenceRequest) -> list[Frame]:
        if texts := approved.texts(shape):
            return [Frame.parse(text, _keys(request.sample)) for text in texts]
        writer = Writer(approved=approved)
        is_approved = (reply := writer.settled(request)) and reply.source == "approved"
        first = by_grammar(writer.with_approved_words(request)).frames[0]
        return [first] if is_approved and not first.silent else []

    return _servable(
        (f"{path}: {frame.show(request.sample.facts)!r}", _stated(request.sample, frame))
        for shape, rule, request in needed(kb, rules)
        if not rule.brief
        for frame in frames(shape, request)
    )


def refilled(example: Example, examples: Sequence[Example], rng: random.Random) -> Example:
    """With the values of other examples, so that a wording is not tied to its row."""

    def other(fact: Fact) -> Fact:
        facts = (f for content, _ in examples for f in content.facts)
        return rng.choice([fact, *(f for f in facts if (f.key, f.kind) == (fact.key, fact.kind))])

    content, frame = example
    return content.with_facts(tuple(map(other, content.facts))), frame


def _keys(content: Content) -> list[str]:
    return [fact.key for fact in content.facts]


def _example(entry: Entry, text: str, given: Sequence[int] | None) -> Example | str:
    facts = entry.content.facts
    if is_graph(facts):
        return "it has triples, which need a free-text `input`"
    # A yes/no value never stands in a text, and a stray "no" is not one.
    sought = [at for at in given or range(len(facts)) if facts[at].kind is not Kind.YES_NO]
    frame = delexicalize(text, [f.value if at in sought else "" for at, f in enumerate(facts)])
    if len(set(frame.plan)) < min(2, len(facts)) or (given and frame.plan != tuple(given)):
        return "it does not state its values as the facts spell them"
    return _stated(entry.content, frame)


def _stated(content: Content, frame: Frame) -> Example | str:
    if len(set(frame.plan)) < len(frame.plan):
        return "it states a value twice"
    if len(frame.plan) > MOST_FACTS:
        return f"it states more than {MOST_FACTS} facts"
    kept = sorted(frame.plan)
    places = {index: at for at, index in enumerate(kept)}
    content = Content(
        tuple(content.facts[index] for index in kept),
        content.table,
        answer=content.answer,
        focus=None if content.focus is None else places.get(content.focus),
        subject=None if content.subject is None else places.get(content.subject),
    )
    frame = Frame(frame.words, tuple(places[index] for index in frame.plan))
    if content.pin and (not content.keeps_pin(frame.plan) or refusal(frame, content, frame.plan)):
        content = replace(content, focus=None, answer=None)
    fault = refusal(frame, content, frame.plan)
    return f"it might not hold for other rows ({fault})" if fault else (content, frame)


def _servable(results: Iterator[tuple[str, Example | str]]) -> list[Example]:
    examples = []
    for place, result in results:
        if isinstance(result, str):
            logger.warning("%s: left out, since %s.", place, result)
        else:
            examples.append(result)
    return list(dict.fromkeys(examples))
