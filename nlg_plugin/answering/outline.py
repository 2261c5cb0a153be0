"""What a reply will say, settled within one database transaction, before any model runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from nlg_plugin.kb.schema import Row
from nlg_plugin.wording.writer import SentenceRequest


@dataclass(frozen=True)
class Outline:
    """Fixed words that come first, then the sentences to write.

    `case` names the default reply that this is, which a rule may replace using `values`.
    """

    lead: str = ""
    orders: tuple[SentenceRequest, ...] = ()
    rows: tuple[Row, ...] = ()
    plan: tuple[str, ...] = ()  # the columns that `lead` states
    case: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    buttons: tuple[dict[str, str], ...] = ()
    memory: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def after(self, words: str) -> "Outline":
        return replace(self, lead=f"{words} {self.lead}".strip())
