"""Measures the planner and the generator on frame schemas that were held out of training."""

import random
from pathlib import Path

from tqdm import tqdm

from nlg_plugin.profile.facts import Kind
from nlg_plugin.training import corpus
from nlg_plugin.training.planner import shuffled
from nlg_plugin.wording.drafting import Drafter
from nlg_plugin.wording.request import request_for
from nlg_plugin.wording.writer import Writer

_MOST_FACTS = 5


def evaluate(
    frames: Path, split: corpus.Split, drafter: Drafter, limit: int | None
) -> dict[str, object]:
    """Each frame gives one plan, which the generator must follow. Its words are not used."""
    rng = random.Random(0)
    schemas = corpus.read_schemas(frames, split)
    examples = [e for e in corpus.examples(schemas, rng) if 1 < len(e[1].plan) <= _MOST_FACTS]
    rng.shuffle(examples)
    examples = examples[:limit]
    writer = Writer(drafter)
    assert drafter.generator
    ordered = stated = generated = planned = unplanned = 0
    for example in tqdm(examples, desc="plans", mininterval=5):
        content, plan = shuffled(corpus.with_focus(example, rng), rng, extra=False)
        [first] = drafter.generator.frames(content, plan, 1)
        reply = writer.write(request_for(content, plan))
        ordered += first.plan == plan
        values = [fact.value for fact in content.facts if fact.kind is not Kind.YES_NO]
        stated += reply.plan == content.keys(plan) and all(v in reply.text for v in values)
        generated += reply.source == "generator"
        planned += drafter.plans(content, plan, 1) == [plan]
        rest = [index for index in sorted(plan) if not content.pin or index != content.focus]
        unplanned += rest == [index for index in plan if index in rest]
    counts = {
        "first_choice_markers_in_order": ordered,
        "served_state_every_value": stated,
        "generator_share": generated,
        "plan_accuracy": planned,
        "plan_accuracy_of_input_order": unplanned,
    }
    shares = {name: round(count / len(examples), 4) for name, count in counts.items()}
    return {"split": split, "schemas": len(schemas), "plans": len(examples), **shares}
