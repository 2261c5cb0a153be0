"""Answers tried messages through the server's service, each with how its reply came about."""

from starlette.concurrency import run_in_threadpool

from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.planning.message import Message
from nlg_plugin.query.query import Condition, Query
from nlg_plugin.query.trace import Linked
from nlg_plugin.rules.rule import Rule
from nlg_plugin.server.service import Answer
from nlg_plugin.wording.approved import Shape
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.conversation import Conversation
from nlg_plugin.workbench.lines import column_id, row_id, sentence_id
from nlg_plugin.workbench.specs import Step


async def say(bench: Bench, events: list[Json], steps: list[Step]) -> Json:
    """`events` are the tracker so far, which the page keeps."""
    service = await run_in_threadpool(bench.services.current)
    conversation, replies = Conversation(service.files.pipeline, events), []
    for step in steps:
        answer = await service.answer(turn := conversation.say(step))
        conversation.hear(turn, answer.body)
        replies.append(_reply(turn, answer))
    return {"events": conversation.events, "replies": replies}


def _reply(turn: Turn, answer: Answer) -> Json:
    body, rule, message = answer
    record, parts = body.get("nlg", {}), (message.parts or (message,)) if message else ()
    table = next((part.trace.table for part in parts if part.trace), rule and rule.table)
    keys = [line.key for part in parts for line in (*part.lines, *part.closing)]
    keys += ["yes" if part.verdict else "no" for part in parts if part.verdict is not None]
    return {
        "text": body.get("text", ""),
        "buttons": body.get("buttons", []),
        "source": record.get("source"),
        "plan": record.get("plan", []),
        "response": turn.response,
        "rule": rule and rule.origin.rpartition("/")[2],
        "table": table,
        "sentences": list(dict.fromkeys(keys)),
        "isFixed": bool(parts) and not any(part.sentences for part in parts),
        "lines": list(
            dict.fromkeys(i for p in parts for i in _line_ids(p, record.get("plan", ())))
        ),
        "lookups": [_lookup(turn, rule, part) for part in parts if rule and part.trace],
    }


def _line_ids(message: Message, plan: list[str]) -> list[str]:
    """Of the wording that the message may have used."""
    ids = [column_id(False, column) for column in message.plan]
    for request in message.sentences:
        is_whole, content = bool(request.sample.varying), request.content
        said = (
            f.key
            for at, f in enumerate(content.facts)
            if at not in content.optional or f.key in plan
        )
        ids.append(sentence_id(Shape.of(request.table, content, request.plan)))
        ids += [*(column_id(is_whole, column) for column in said), row_id(is_whole)]
    return ids


def _lookup(turn: Turn, rule: Rule, message: Message) -> Json:
    trace = message.trace
    assert trace is not None
    query, result = trace.query or Query(), trace.result
    entities = [
        Linked(value, hole.column)
        for hole in rule.holes
        for value in (turn.entity(hole.name, hole.role) if hole.takes_entity else ())
    ]
    asked = query.asked or ([query.focus] if query.focus else [])
    aim = "count" if query.counts or rule.count else "describe" if query.describes else "get"
    sort = query.sort and {"column": query.sort.column or "total", "down": query.sort.descending}
    return {
        "table": trace.table,
        "linked": [one._asdict() for one in entities or trace.linked],
        "sureness": trace.sureness,
        "aim": query.aggregate or aim,
        "asked": asked,
        "group": query.group,
        "sort": sort,
        "conditions": [
            _condition(one, is_binding=one in trace.scope)
            for one in dict.fromkeys([*trace.scope, *query.conditions])
        ],
        "total": result.total if result else 0,
        "rows": list(result.rows) if result else [],
    }


def _condition(condition: Condition, *, is_binding: bool) -> Json:
    column, operator, values, _, _ = condition
    return {"column": column, "operator": operator, "values": values, "binds": is_binding}
