"""Words facts that the caller supplies, with no table and no rule."""

from collections.abc import Sequence

from nlg_plugin.errors import NlgError
from nlg_plugin.planning.graph_text import write_graph
from nlg_plugin.planning.supplied import Facts, content_of, plan_of
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.triples import is_graph
from nlg_plugin.wording.reply import Reply
from nlg_plugin.wording.request import request_for
from nlg_plugin.wording.writer import Writer


def realize(
    writer: Writer,
    facts: Facts,
    plan: Sequence[str] | None = None,
    *,
    table: str = "",
    required: Sequence[str] | None = None,
) -> Reply:
    if not isinstance(table, str):
        raise NlgError('`table` must be text, such as "elements"')
    content = content_of(facts, TableHints(table))
    fixed = None if plan is None else plan_of(plan, content, "plan")
    if fixed is None and required is not None and writer.drafter and not is_graph(content.facts):
        plans = writer.drafter.plans(content, plan_of(required, content, "required"), 1)
        fixed = plans[0] if plans else None
    return write(writer, content, fixed)


def write(writer: Writer, content: Content, plan: Plan | None) -> Reply:
    if is_graph(content.facts):
        return write_graph(writer, content, plan)
    return writer.write(request_for(content, plan))
