"""What the user is told, and the record of how it came about."""

from dataclasses import dataclass, field
from typing import Any, Literal

Source = Literal["approved", "generator", "keywords", "template", "plain", "domain"]


@dataclass(frozen=True)
class Reply:
    """`plan` lists the columns in the order said, and is empty when no facts are stated."""

    text: str
    source: Source
    plan: tuple[str, ...] = ()
    rows: tuple[dict[str, str | None], ...] = ()
    explanation: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def to_rasa(self) -> dict[str, Any]:
        record = {"source": self.source, "plan": list(self.plan), "rows": list(self.rows)}
        return {"text": self.text, "nlg": record}
