"""Measures the selector: of the drafts to which it gives some odds of being false, how many are?"""

import bisect
from collections import defaultdict
from collections.abc import Sequence

from nlg_plugin.evaluation.wording_scores import Scores
from nlg_plugin.training.selector import LabelledTable, offered, sample_of
from nlg_plugin.wording.phrase_drafting import PhraseDrafter

_BOUNDS = (0.02, 0.05, 0.1, 0.3, 1.0)


def evaluate(tables: Sequence[LabelledTable], drafter: PhraseDrafter) -> Scores:
    scores, bands = Scores(), defaultdict(list)
    for table, key, offer in offered(tables, drafter.model, drafter.selector.attested):
        if label := table.labels.get(key, {}).get(offer.text):
            false = drafter.selector.odds(offer.features).false
            bands[_BOUNDS[bisect.bisect_left(_BOUNDS, false)]].append((false, label))
            continue
        sheet = table.sheet
        scores.unlabelled[f"{sheet.table} {key} {offer.text}"] = {
            "table": table.name,
            "column": key,
            "draft": offer.text,
            "sample": sample_of(offer, key, sheet),
        }
    for bound, band in sorted(bands.items()):
        scores.report[f"odds up to {bound}"] = {
            "drafts": len(band),
            "expected false": round(sum(false for false, _ in band) / len(band), 3),
            "false": round(sum(label == "F" for _, label in band) / len(band), 3),
        }
    return scores
