"""Makes one reply of those to each group of entities."""

from collections.abc import Sequence
from typing import Any

from nlg_plugin.dialogue.flow_choices import CHOICES_KEY


def joined(bodies: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A later turn may speak of all their rows, unless one of them has asked back."""
    records = [body["nlg"] for body in bodies]
    main = max(records, key=lambda record: (bool(record.get("plan")), record["source"] != "domain"))
    asking = [record for record in records if "pending" in record]
    about = [row for r in asking or records for row in r.get("about") or r.get("rows", ())]
    rows = [row for record in records for row in record.get("rows", ())]
    first = {key: value for record in reversed(records) for key, value in record.items()}
    record = {**first, "source": main["source"], "plan": main.get("plan", []), "rows": rows}
    record.pop("about", None)
    if choices := [choice for one in records for choice in one.get(CHOICES_KEY, ())]:
        record[CHOICES_KEY] = choices
    buttons: list[Any] = []
    for button in (button for body in bodies for button in body.get("buttons", ())):
        buttons += [] if button in buttons else [button]
    return {
        **{key: value for body in reversed(bodies) for key, value in body.items()},
        "text": " ".join(dict.fromkeys(body["text"] for body in bodies if body.get("text"))),
        **({"buttons": buttons} if buttons else {}),
        "nlg": record if about == rows else {**record, "about": about},
    }
