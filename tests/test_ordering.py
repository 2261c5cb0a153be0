"""The planner's search, against brute force under pytorch-crf's own scores."""

import itertools
import random

import pytest
import torch
from torchcrf import CRF

from nlg_plugin.models.planner.ordering import Scores, best_plans, labels_of, plan_of


@pytest.mark.parametrize("seed", range(60))
def test_search_equals_brute_force(seed):
    rng = random.Random(seed)
    torch.manual_seed(seed)
    keys, labels = rng.randint(1, 5), 7
    crf = CRF(labels, batch_first=True).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    emissions = torch.randn(keys, labels)
    required = rng.sample(range(keys), rng.randint(0, keys))
    focus = rng.choice([None, *range(keys)])
    pin = rng.choice([None, "first", "last"])

    valid = [
        plan
        for length in range(1, keys + 1)
        for plan in itertools.permutations(range(keys), length)
        if {*required, focus} - {None} <= set(plan)
        and (focus is None or pin is None or plan[0 if pin == "first" else -1] == focus)
    ]
    tags = torch.tensor([labels_of(plan, keys) for plan in valid])
    likelihoods = crf(emissions.expand(len(valid), -1, -1), tags, reduction="none")
    expected = [valid[at] for at in likelihoods.argsort(descending=True)[:4]]

    parts = (emissions, crf.transitions, crf.start_transitions, crf.end_transitions)
    scores = Scores(*(part.tolist() for part in parts))
    assert best_plans(scores, required=required, focus=focus, pin=pin, count=4) == expected


def test_the_papers_example():
    keys = ["Year", "Name", "Role", "Notes", "Title"]
    assert [keys[i] for i in plan_of([3, 1, 2, 0, 4])] == ["Name", "Role", "Year", "Title"]
