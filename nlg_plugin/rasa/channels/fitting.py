"""Fits a rule's reply to its channel: its buttons, its markup and its length."""

import logging
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from nlg_plugin.dialogue import choices
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.english.grammar import join_list
from nlg_plugin.planning.message import Button, line
from nlg_plugin.rasa.channels import markup
from nlg_plugin.rasa.channels.cutting import cut, without_unsaid
from nlg_plugin.rasa.channels.limits import LIMITS, Limits, clipped, length
from nlg_plugin.rules.rule import Rule

logger = logging.getLogger(__name__)

_MOST_LISTED, _LONGEST_LISTED = 8, 60


class _Offer(NamedTuple):
    """What is sent as `buttons`, what is `written` under the text, and what the `nlg` key keeps."""

    buttons: Sequence[Button] = ()
    written: str = ""
    kept: Mapping[str, Any] | None = None


def fitted(
    body: dict[str, Any],
    rule: Rule,
    turn: Turn,
    asking: Sequence[Button],
    sentences: Mapping[str, str],
) -> dict[str, Any]:
    """`asking` are the buttons that answer a question of ours, and are not the developer's."""
    if not (limits := LIMITS.get(turn.channel or "")) or not isinstance(body.get("text"), str):
        return body
    text, record, buttons = body["text"], body["nlg"], body.get("buttons", [])
    if record["source"] == "domain" and not (buttons and all(b in asking for b in buttons)):
        return body
    if turn.channel == markup.SLACK and record["source"] != "domain":
        own = [rule.text or "", *rule.otherwise.values()] if record["source"] == "template" else []
        text = markup.escaped_within(text, own)
    if isinstance(added := turn.arguments.get("buttons"), list):  # Rasa appends an action's own
        limits = limits._replace(buttons=max(0, limits.buttons - len(added)))
    if buttons and all(button in asking for button in buttons):
        offer = _to_click(buttons, limits) or _to_type(buttons, turn, sentences)
    else:
        offer = _of_rule(buttons, limits, rule, sentences)
    written = markup.escaped(offer.written) if turn.channel == markup.SLACK else offer.written
    most = limits.text_with_buttons if offer.buttons or (added and limits.payload) else limits.text
    written = clipped(written, most // 2)
    said = cut(text, most - length(written), line("cut_short").text(sentences))
    record = record if said == text else without_unsaid(record, text, said)
    others = {key: value for key, value in body.items() if key != "buttons"}
    return {
        **others,
        "text": said + written,
        **({"buttons": list(offer.buttons)} if offer.buttons else {}),
        "nlg": {**record, **({"choices": offer.kept} if offer.kept else {})},
    }


def _to_click(buttons: Sequence[Button], limits: Limits) -> _Offer | None:
    """None unless all can be sent, and told apart."""
    titles = [clipped(button["title"], limits.title) for button in buttons]
    if len(buttons) > limits.buttons or len({*titles}) < len({b["title"] for b in buttons}):
        return None
    sent, kept = [], []
    for title, button in zip(titles, buttons, strict=True):
        payload = button["payload"]
        if len(payload.encode()) > limits.payload:
            if not (short := choices.shortened(payload, limits.payload)):
                return None
            key, payload = short
            kept.append([key, title, button["payload"]])
        sent.append({"title": title, "payload": payload})
    return _Offer(sent, kept={"options": kept} if kept else None)


def _to_type(buttons: Sequence[Button], turn: Turn, sentences: Mapping[str, str]) -> _Offer:
    """By number; or by letter, where a number could also be an option's own name."""
    buttons = buttons[:_MOST_LISTED]
    keys, kind = [str(at + 1) for at in range(len(buttons))], "type_number"
    if any(button["title"] in keys for button in buttons):
        keys, kind = [*ascii_uppercase[: len(buttons)]], "type_letter"
    options = [[key, b["title"], b["payload"]] for key, b in zip(keys, buttons, strict=True)]
    lines = [f"{key}. {clipped(title, _LONGEST_LISTED)}" for key, title, _ in options]
    written = "\n".join(["", *lines, line(kind).text(sentences)])
    return _Offer((), written, {"options": options, "typed": True, **choices.asked_by(turn)})


def _of_rule(
    buttons: Sequence[Button], limits: Limits, rule: Rule, sentences: Mapping[str, str]
) -> _Offer:
    """Rasa acts on these payloads, so they go whole or not at all. The others' titles are named."""
    fitting = [button for button in buttons if len(button["payload"].encode()) <= limits.payload]
    if limits.payload and len(fitting) < len(buttons):
        logger.warning(
            "%s: left out a button whose payload is over the channel's %d bytes; shorten it.",
            *(rule.origin, limits.payload),
        )
    sent = fitting[: limits.buttons]
    rest = [
        clipped(" ".join(b["title"].split()), _LONGEST_LISTED) for b in buttons if b not in sent
    ]
    options = join_list(rest[:_MOST_LISTED], "or") if rest else ""
    written = f"\n{line('type_option', options=options).text(sentences)}" if rest else ""
    return _Offer([{**b, "title": clipped(b["title"], limits.title)} for b in sent], written)
