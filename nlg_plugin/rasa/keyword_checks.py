"""Finds the keyword rules that give no sentence, and says how to mend each."""

from collections.abc import Sequence

from nlg_plugin.planning.shapes import Need
from nlg_plugin.rasa.domain import Domain
from nlg_plugin.rasa.validation import Problem
from nlg_plugin.wording.writer import Writer

_MOST_READINGS = 4


def keyword_problems(needs: Sequence[Need], writer: Writer, domain: Domain | None) -> list[Problem]:
    """An error where a rule has nothing to fall back on. `needs` are not yet approved."""
    problems: dict[str, Problem] = {}
    for _, rule, request in needs:
        if rule.origin in problems or not request.is_draftable:
            continue
        draft = writer.draft(request)
        has_fallback = bool(
            rule.table or rule.text or (domain and domain.always_has(rule.response))
        )
        if draft.frames if draft else has_fallback:
            continue
        if draft is None:
            fault = "has no sentence without the models; approve one after `wording draft`"
        elif draft.readings:
            facts = request.content.facts
            shown = (f'"{frame.show(facts)}"' for frame in draft.readings[:_MOST_READINGS])
            fault = (
                f"could mean {' or '.join(shown)}; give the one that you "
                "mean as `like`, or approve it after `wording draft`"
            )
        else:
            fault = (
                "has no sentence that says all of its keywords and nothing more; give a `like` "
                "with a place for each keyword, and a keyword for each of its nouns and verbs"
            )
        outcome = "Its fallback is served" if has_fallback else "It has no `text` to fall back on"
        message = f"{rule.origin}: {rule.response} {fault}. {outcome}."
        problems[rule.origin] = Problem(message, not has_fallback)
    return list(problems.values())
