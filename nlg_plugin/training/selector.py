"""Fits the selector to labelled drafts. training/drafts/README.md has the format."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from nlg_plugin.english.grammar import content_stems
from nlg_plugin.errors import NlgError
from nlg_plugin.models.phrases.encoding import Wording
from nlg_plugin.models.phrases.selector import Attested, Features, Selector
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.phrase import IT, VALUE, Clause
from nlg_plugin.profile.sheet import Sampled, Sheet
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.wording.phrase_drafting import Model
from nlg_plugin.wording.phrase_features import head_key, header_key, pattern_of
from nlg_plugin.wording.phrase_offers import Offer, Offers
from nlg_plugin.wording.statements import fitted

_FEWEST_TABLES = 2
_FEWEST_USES = 5  # of a feature
_PENALTY = 1.5  # on each squared weight, against the summed loss


@dataclass(frozen=True)
class LabelledTable:
    """`labels` has, for a column and a candidate's text, F, S or N."""

    name: str
    sheet: Sheet
    labels: Mapping[str, Mapping[str, str]]


def read_labelled(path: Path) -> list[LabelledTable]:
    def table(record: dict[str, Any]) -> LabelledTable:
        columns = record["columns"]
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        hints = TableHints(record["table"]).with_evidence(rows)
        return LabelledTable(
            hints.name, Sheet.of(hints, list(columns), rows), record.get("labels", {})
        )

    return read_records(path, table)


def attested_in(columns: Sequence[tuple[Sampled, Wording]]) -> Attested:
    tallies = [defaultdict[str, Counter[str]](Counter) for _ in range(4)]
    beside, phrases, by_label, by_head = tallies
    for column, wording in columns:
        label, key = wording.label.lower(), header_key(column.header)
        said = [Clause.parse(text).text.lower() for text in wording.says[:1]]
        phrases[key].update(["", label, *said])
        by_label[label].update(["", *said])
        patterns = filter(None, (pattern_of(text, label) for text in said if VALUE in text))
        by_head[head_key(label, column.kind)].update(["", *patterns])
        roots = content_stems(key)
        for root in roots:
            beside[root].update(["", *content_stems(" ".join([label, *said])) - roots])
    return Attested(*map(_without_lone, tallies))


def _without_lone(counts: Mapping[str, Counter[str]]) -> dict[str, dict[str, int]]:
    return {key: dict(some) for key, some in counts.items() if some[""] >= _FEWEST_TABLES}


def offered(
    tables: Sequence[LabelledTable], model: Model, attested: Attested
) -> Iterator[tuple[LabelledTable, str, Offer]]:
    for table in tqdm(tables, desc="tables", mininterval=5):
        drawn = model.drawn(table.sheet)
        for key in table.sheet.columns:
            yield from ((table, key, offer) for offer in Offers(key, table.sheet, drawn, attested))


def sample_of(offer: Offer, key: str, sheet: Sheet) -> str:
    """As a labeller reads it, with X for the row."""
    fact = sheet.facts[key]
    if offer.phrase.is_yes_no:
        return " / ".join(f"{clause.text}." for clause in offer.phrase.clauses).replace(IT, "X")
    text = fitted(offer.phrase.clauses[0], fact).text.replace(IT, "X")
    frame = Frame(tuple(f"{text}.".split(VALUE)), (0,))
    answers = ("yes", "no") if fact.kind is Kind.YES_NO else (fact.value,)
    return " / ".join(frame.fill([replace(fact, value=answer)]) for answer in answers)


def fit(labelled: Sequence[tuple[Features, str]], attested: Attested) -> Selector:
    if not labelled:
        raise NlgError("no draft has a label; label those that `evaluate drafts` lists")
    false = _regression([(features, label == "F") for features, label in labelled])
    natural = _regression(
        [(features, label == "N") for features, label in labelled if label != "F"]
    )
    return Selector(natural, false, attested)


def _regression(examples: Sequence[tuple[Features, bool]]) -> dict[str, float]:
    uses = Counter(name for features, _ in examples for name in features)
    names = sorted(name for name, count in uses.items() if count >= _FEWEST_USES)
    inputs = torch.tensor([[float(f.get(name, 0)) for name in names] for f, _ in examples])
    targets = torch.tensor([float(target) for _, target in examples])
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        weights.grad = None
        logistic = torch.nn.functional.binary_cross_entropy_with_logits
        value = logistic(inputs @ weights, targets, reduction="sum")
        value = value + _PENALTY * weights.square().sum()
        torch.autograd.backward(value)
        return value

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {name: round(weight, 4) for name, weight in zip(names, weights.tolist(), strict=True)}
