"""What the user is told, and the record of how it came about."""

from dataclasses import dataclass, field
from typing import Any, Literal

from nlg_plugin.query.trace import Trace

Source = Literal["approved", "generator", "keywords", "template", "plain", "domain"]
Cells = dict[str, str | None]


@dataclass(frozen=True)
class Reply:
    """`plan` lists the columns in the order said, and is empty when no facts are stated.

    `memory` is what a later turn needs besides `rows`. Rasa sends it back with every request.
    """

    text: str
    source: Source
    plan: tuple[str, ...] = ()
    rows: tuple[Cells, ...] = ()
    trace: Trace = field(default=Trace(), compare=False, repr=False)
    buttons: tuple[dict[str, str], ...] = ()
    memory: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def explanation(self) -> tuple[str, ...]:
        return (*self.trace.lines(), f"plan: {', '.join(self.plan) or 'none'}")

    def to_rasa(self) -> dict[str, Any]:
        record = {"source": self.source, "plan": list(self.plan), "rows": list(self.rows)}
        buttons = {"buttons": list(self.buttons)} if self.buttons else {}
        return {"text": self.text, **buttons, "nlg": record | self.memory}
