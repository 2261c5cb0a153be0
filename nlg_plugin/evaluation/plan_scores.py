"""Measures the planner against the model answers of held-out tables."""

from pathlib import Path

from nlg_plugin.training.answers import read_answers
from nlg_plugin.training.corpus import Split
from nlg_plugin.wording.drafting import Planner


def evaluate(answers: Path, split: Split, planner: Planner) -> dict[str, object]:
    """Only answers that leave a choice count. The baseline pins the focus too."""
    examples = [(c, f.plan) for c, f in read_answers(answers, split) if len(c.facts) > 2]
    planned = unplanned = 0
    for content, plan in examples:
        planned += planner.plans(content, plan, 1) == [plan]
        free = [index for index in plan if not content.pin or index != content.focus]
        unplanned += free == sorted(free)
    shares = {"plan_accuracy": planned, "plan_accuracy_of_table_order": unplanned}
    return {
        "split": split,
        "plans": len(examples),
        **{name: round(count / max(1, len(examples)), 4) for name, count in shares.items()},
    }
