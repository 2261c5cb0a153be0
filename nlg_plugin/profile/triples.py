"""Triples as facts, and the order in which a reader walks their graph."""

import re
from collections.abc import Sequence

from nlg_plugin.profile.facts import Fact, Plan


def triple_fact(subject: str, predicate: str, value: str) -> Fact:
    """The predicate stays the key, and its words are the label."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", predicate).split()
    label = " ".join(word if word.isupper() else word.lower() for word in words)
    return Fact(predicate, label or predicate, value, about=subject)


def is_graph(facts: Sequence[Fact]) -> bool:
    return any(fact.about for fact in facts)


def graph_order(facts: Sequence[Fact]) -> Plan:
    """Depth first from the subjects that are no one's value. Siblings keep their order."""
    values = {fact.value for fact in facts}
    of_subject: dict[str, list[int]] = {}
    for index, fact in enumerate(facts):
        of_subject.setdefault(fact.about, []).append(index)
    order: list[int] = []
    for root in sorted(of_subject, key=lambda subject: subject in values):
        waiting = of_subject.pop(root, [])[::-1]
        while waiting:
            order.append(waiting.pop())
            waiting += of_subject.pop(facts[order[-1]].value, [])[::-1]
    return tuple(order)
