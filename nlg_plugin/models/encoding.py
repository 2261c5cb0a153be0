"""How every model is shown a text or a fact."""

from nlg_plugin.profile.facts import Fact, Kind


def inert(text: str, limit: int) -> str:
    """Short text that no tokenizer can take for a marker, a separator or a special token."""
    printable = "".join(c if c.isprintable() and c not in "<>[]|" else " " for c in text[:200])
    return " ".join(printable.split())[:limit]


def fact_text(fact: Fact) -> str:
    # The wording must fit both answers, so the models do not see which one this row has.
    value = "yes or no" if fact.kind is Kind.YES_NO else inert(fact.value, 40)
    return f"{inert(fact.label, 60)}{' (several)' if fact.kind is Kind.LIST else ''}: {value}"
