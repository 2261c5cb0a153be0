"""Shows the rules, says what a changed one would reply, and saves it."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel
from ruamel.yaml.comments import CommentedMap

from nlg_plugin.assembly import writer_for
from nlg_plugin.errors import NlgError
from nlg_plugin.planning.shapes import likely_requests
from nlg_plugin.rules.rule import Rule, RuleSet
from nlg_plugin.rules.specs import RulesFile, RuleSpec
from nlg_plugin.rules.yaml_file import block
from nlg_plugin.wording.approved import approved_in
from nlg_plugin.wording.request import SentenceRequest
from nlg_plugin.wording.writer import Writer
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.documents import child, put, unshared
from nlg_plugin.workbench.sampling import sample_of
from nlg_plugin.workbench.survey import MOST_SAMPLES, of_other_rows, samples_of
from nlg_plugin.workbench.teaching import Lesson, Trigger, examples_of, lesson


class Form(BaseModel):
    """The keys of a rule that the page edits. `where` has only columns that one entity fills.

    `examples` are no key of it, but the messages from which Rasa learns its first intent.
    """

    intent: list[str] = []
    response: str
    table: str
    where: dict[str, str] = {}
    focus: str | None = None
    answer: Literal["first", "last"] | None = None
    say: list[str] = []
    plan: list[str] = []
    keywords: list[str] = []
    pos: list[str] = []
    examples: list[str] = []

    @property
    def trigger(self) -> Trigger:
        return Trigger(self.intent, self.response, list(self.where.values()))


def listed(bench: Bench) -> list[Json]:
    """Each rule of the file, with what a conversation needs to reach it."""
    rules, found = iter(bench.rules.rules), []
    for spec in bench.rules_file.node.read(RulesFile).rules:
        own = list(itertools.islice(rules, _width(spec)))
        rule = own[0]
        named = {
            f"{h.name}:{h.role}" if h.role else h.name: h for h in rule.holes if h.takes_entity
        }
        intent = next(iter(rule.intents), None)
        outside = rule.outside_values(rule.stated) if rule.brief else []
        found.append(
            {
                "response": rule.response,
                "intent": intent,
                "flow": next(iter(rule.flows), None),
                "tables": [one.table for one in own if one.table],
                "entities": [*named, *outside],
                "slots": [h.slot for h in rule.holes if h.slot and not h.takes_entity],
                "takesQuestions": rule.reads_question and not rule.is_settled,
                "kind": (kind := _kind(spec)),
                "form": _form(spec, examples_of(bench, intent)).model_dump()
                if kind == "sentence"
                else None,
                "otherConditions": [column for column in spec.where if column not in _holes(spec)],
                "prefersText": spec.prefer_text,
            }
        )
    return found


def preview(bench: Bench, at: int | None, form: Form) -> Json:
    """What the rule would say of a few rows. Nothing is saved."""
    with bench.current():
        before, written = bench.rules, bench.rules_file.node
        place = _place(written.value.get("rules", []), form) if at is None else at
        earlier = written.read(RulesFile).rules[:place]
        data, _ = bench.rules_file.edited(lambda rules: _apply(rules, at, form))
        rules, approved = bench.rules_from(data), approved_in(bench.wording_file.node)
        rule = rules.rules[sum(map(_width, earlier))]
        _check_reached(before, rules)
        alone = replace(rules, rules=(rule,))
        requests = list(_requests(bench, alone, rule))
    writer = writer_for(alone, None) if bench.use_models else Writer()
    replies = [replace(writer, approved=approved).write(request) for request in requests]
    refusals = (one.refusal for reply in replies[:1] for one in reply.trace.attempts)
    return {
        "readings": _readings(writer, requests[0]) if requests and rule.brief else [],
        "samples": [
            sample_of(reply.text, request.content) | {"source": reply.source, "plan": reply.plan}
            for request, reply in zip(requests, replies, strict=True)
        ],
        "refusal": next(filter(None, refusals), None),
    }


def save_rule(bench: Bench, at: int | None, form: Form) -> None:
    before, name = bench.rules, next(iter(form.intent), form.response)
    taught = _lesson(bench, at, form)
    bench.save(
        f"{'Added' if at is None else 'Changed'} the rule for {name}",
        rules=lambda rules: _apply(rules, at, form),
        domain=taught.domain,
        training=taught.training,
        check=lambda rules: _check_reached(before, rules),
    )


def remove_rule(bench: Bench, at: int) -> None:
    def change(rules: CommentedMap) -> None:
        _rule_at(rules, at)
        del rules["rules"][at]

    bench.save("Removed a rule", rules=change, training=_lesson(bench, at, None).training)


def _lesson(bench: Bench, at: int | None, form: Form | None) -> Lesson:
    specs = bench.rules_file.node.read(RulesFile).rules
    triggers = dict(enumerate(Trigger(s.intent, s.response, [*_holes(s).values()]) for s in specs))
    old = None if at is None else triggers.pop(at, None)
    if form is None:
        return lesson(bench, list(triggers.values()), old, None)
    _check_response(form)
    return lesson(bench, list(triggers.values()), old, form.trigger, form.examples)


def _check_response(form: Form) -> None:
    if not form.response.strip():
        raise NlgError("the response is empty; name the one that Rasa asks for")


def _readings(writer: Writer, request: SentenceRequest) -> list[str]:
    """What the keywords could mean, where they leave that open."""
    draft = writer.draft(request)
    return [frame.fill(request.content.facts) for frame in draft.readings] if draft else []


def _width(spec: RuleSpec) -> int:
    """A rule is read as one for each of its `tables`."""
    return len({*spec.tables}) or 1


def _kind(spec: RuleSpec) -> str:
    kinds = {
        "tables": spec.tables,
        "more": spec.more,
        "no table": not spec.table,
        "summary": spec.count or spec.aggregate,
        "description": spec.describe,
        "list": len(spec.focus) > 1,
    }
    return next((kind for kind, holds in kinds.items() if holds), "sentence")


def _holes(spec: RuleSpec) -> dict[str, str]:
    plain = ((c, one) for c, one in spec.where.items() if one.model_fields_set == {"entity"})
    return {column: one.entity for column, one in plain if one.entity}


def _form(spec: RuleSpec, examples: list[str]) -> Form:
    fields = spec.model_dump(
        include={"response", "table", "intent", "answer", "say", "plan", "pos"}
    )
    focus = next(iter(spec.focus), None)
    return Form(
        **fields, where=_holes(spec), focus=focus, keywords=spec.keywords or [], examples=examples
    )


def _rule_at(rules: CommentedMap, at: int) -> CommentedMap:
    if not 0 <= at < len(rules.get("rules", ())):
        raise NlgError("that rule is no longer there; reload the page")
    return unshared(rules["rules"][at])


def _place(rules: list[CommentedMap], form: Form) -> int:
    """A new rule goes before the one that takes all of its response's intents."""
    takes_all = (
        at
        for at, rule in enumerate(rules)
        if form.intent
        and rule["response"] == form.response
        and not rule.keys() & {"intent", "flow"}
    )
    return next(takes_all, len(rules))


def _apply(rules: CommentedMap, at: int | None, form: Form) -> None:
    """Only the keys that differ are touched."""
    _check_response(form)
    if at is None:
        rule, items = CommentedMap(), block(rules, "rules")
        old = Form(response="", table="", examples=form.examples)
        items.insert(_place(items, form), rule)
    else:
        rule = _rule_at(rules, at)
        old = _form(RuleSpec.model_validate(rule), form.examples)
    for key, value in form:
        if value == getattr(old, key):
            continue
        if key == "where":
            _put_holes(rule, old.where, form.where)
        else:
            is_single = key in ("intent", "pos") and len(value) == 1
            put(rule, key, value[0] if is_single else value)
    if (form.pos, bool(form.keywords)) != (old.pos, bool(old.keywords)):
        put(rule, "like", None)


def _put_holes(rule: CommentedMap, old: dict[str, str], new: dict[str, str]) -> None:
    where = child(rule, "where", on_one_line=True)
    for key in list(where):
        if str(key) in old and old[str(key)] != new.get(str(key)):
            del where[key]
    where.update({column: name for column, name in new.items() if old.get(column) != name})
    if not where:
        del rule["where"]


def _check_reached(before: RuleSet, after: RuleSet) -> None:
    def unreached(rules: RuleSet) -> list[Rule]:
        pairs = itertools.combinations(rules.rules, 2)
        return [later for earlier, later in pairs if earlier.shadows(later)]

    if len(shadowed := unreached(after)) > len(unreached(before)):
        raise NlgError(f"another rule has this intent and {shadowed[0].response}; change either")


def _requests(bench: Bench, alone: RuleSet, rule: Rule) -> Iterator[SentenceRequest]:
    """The fullest sentence for a few rows, or with no focus one for each of a few columns."""
    with bench.kb.snapshot() as kb:
        requests, samples = likely_requests(kb, alone), samples_of(kb, alone, rule)
    single = [one for one in requests if not one.content.of_several] or requests
    if rule.is_settled and single:
        fullest = max(single, key=lambda one: len(one.content.facts))
        yield from of_other_rows(fullest, samples, rule.focus or fullest.content.facts[0].key)
        return
    by_focus: dict[str, SentenceRequest] = {}
    for one in single:
        by_focus.setdefault(one.content.facts[one.content.focus or 0].key, one)
    others = [one for focus, one in by_focus.items() if focus != samples.subject]
    yield from (others or single)[:MOST_SAMPLES]
