"""Scores outputs and plans on a data-to-text corpus. docs/benchmarks.md defines each figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from nlg_plugin.planning.text_plan import plan_of_text
from nlg_plugin.training.datasets.entry import Entry
from nlg_plugin.training.metrics import bootstrap, meteor
from nlg_plugin.training.metrics.bleu import (
    bleu_counts,
    bleu_of,
    corpus_bleu,
    totto_tokens,
    webnlg_tokens,
)
from nlg_plugin.training.metrics.diversity import ibleu, self_bleu
from nlg_plugin.training.metrics.parent import Parent, parent
from nlg_plugin.training.metrics.plans import Keys, bleu_2, plan_bleu

Figures = dict[str, Any]


@dataclass(frozen=True)
class Convention:
    tokens: Callable[[str], str]
    pad: str
    description: str


WEBNLG = Convention(webnlg_tokens, "", "lower case, no accents, split at non-word characters")
TOTTO = Convention(totto_tokens, "<null>", "lower case, 13a tokens")


def text_scores(entries: Sequence[Entry], outputs: Sequence[str], how: Convention) -> Figures:
    texts, wanted = list(map(how.tokens, outputs)), _references(entries, how)
    parents = [_parent(*row, how) for row in zip(entries, texts, wanted, strict=True)]

    counts, parts = bleu_counts(texts, wanted, how.pad), _groups(entries).items()
    return {
        "bleu": {name: round(bleu_of(counts[part].sum(0)), 2) for name, part in parts},
        "bleu_interval": {
            name: _shown(bootstrap.interval(counts[part], bleu_of)) for name, part in parts
        },
        "meteor": {
            name: round(meteor.meteor([texts[at] for at in part], [wanted[at] for at in part]), 2)
            for name, part in parts
        },
        "parent_precision": _means(entries, [100 * score.precision for score in parents]),
        "parent_recall": _means(entries, [100 * score.recall for score in parents]),
        "parent": _means(entries, [100 * score.f for score in parents]),
        "s_bleu": _means(entries, list(map(_structure, entries, outputs))),
        "settings": f"{how.description}; 3 references for BLEU; METEOR is {meteor.VARIANT}",
    }


def adherence(entries: Sequence[Entry], outputs: Sequence[str], plans: Sequence[Keys]) -> Figures:
    """How well the texts keep to the plans that they were written from."""
    planned = [entry for entry, plan in zip(entries, plans, strict=True) if len(plan) > 1]
    pairs = _found_and_planned(entries, outputs, plans)
    return {
        "adherence_bleu": _means(planned, [100 * plan_bleu(*pair) for pair in pairs]),
        "adherence_exact": _means(planned, [ours == theirs for ours, theirs in pairs], 3),
    }


def gains(
    entries: Sequence[Entry],
    runs: tuple[Sequence[str], Sequence[str]],
    plans: Sequence[Keys] | None,
    how: Convention,
) -> Figures:
    """Intervals for what the first run gains on the second. Both were written from `plans`."""
    wanted = _references(entries, how)
    ours, theirs = (bleu_counts([*map(how.tokens, run)], wanted, how.pad) for run in runs)
    figures = {"bleu": _shown(bootstrap.gain_interval(ours, theirs, bleu_of))}
    if plans and any(len(plan) > 1 for plan in plans):
        kept = (_found_and_planned(entries, run, plans) for run in runs)
        ours, theirs = (_hits([found == plan for found, plan in pairs]) for pairs in kept)
        gain = bootstrap.gain_interval(ours, theirs, bootstrap.share)
        figures["adherence_exact"] = _shown(gain, 3)
    return {"gain_interval": figures}


def plan_scores(entries: Sequence[Entry], plans: Sequence[Keys]) -> Figures:
    """Only inputs of two or more facts count. People's plans are used where the corpus has any."""
    by_people = any(reference.given for entry in entries for reference in entry.references)
    counted, exact, bigrams = [], [], []
    for entry, plan in zip(entries, plans, strict=True):
        if len(entry.content.facts) > 1:
            references = [r for r in entry.references if r.given or not by_people]
            wanted = [entry.content.keys(entry.plan(reference)) for reference in references]
            counted.append(entry)
            exact.append(plan in wanted)
            bigrams.append(100 * bleu_2(plan, wanted))
    return {
        "plan_accuracy": _means(counted, exact, 3),
        "plan_accuracy_interval": {
            name: _shown(bootstrap.interval(_hits(exact)[part], bootstrap.share), 3)
            for name, part in _groups(counted).items()
        },
        "plan_bleu_2": _means(counted, bigrams),
        "reference_plans": "given" if by_people else "delexicalized",
    }


def diversity(entries: Sequence[Entry], runs: Sequence[Sequence[str]], how: Convention) -> Figures:
    tokenized, wanted = [list(map(how.tokens, run)) for run in runs], _references(entries, how)
    bleu, same = fmean(corpus_bleu(run, wanted, how.pad) for run in tokenized), self_bleu(tokenized)
    figures = {"bleu": bleu, "self_bleu": same, "ibleu": ibleu(bleu, same)}
    return {"diversity": {name: round(figure, 2) for name, figure in figures.items()}}


def _references(entries: Sequence[Entry], how: Convention) -> list[list[str]]:
    return [[how.tokens(reference.text) for reference in entry.references] for entry in entries]


def _parent(entry: Entry, text: str, references: list[str], how: Convention) -> Parent:
    facts = entry.content.facts
    values = [how.tokens(f"{fact.about} {fact.value}").split() for fact in facts]
    allowed = {*how.tokens(" ".join(entry.background)).split()}.union(*values)
    return parent(text.split(), [reference.split() for reference in references], allowed, values)


def _found(entry: Entry, text: str) -> Keys:
    return entry.content.keys(plan_of_text(entry.content.facts, text))


def _found_and_planned(
    entries: Sequence[Entry], outputs: Sequence[str], plans: Sequence[Keys]
) -> list[tuple[Keys, Keys]]:
    rows = zip(entries, outputs, plans, strict=True)
    return [(_found(entry, text), plan) for entry, text, plan in rows if len(plan) > 1]


def _hits(outcomes: Sequence[bool]) -> bootstrap.Sums:
    return np.array([[outcome, 1] for outcome in outcomes], float)


def _shown(interval: tuple[float, float], places: int = 2) -> list[float]:
    return [round(end, places) for end in interval]


def _structure(entry: Entry, text: str) -> float:
    """S-BLEU: the output's order against that of its nearest reference."""
    found = _found(entry, text)
    return 100 * max(plan_bleu(found, entry.content.keys(entry.plan(r))) for r in entry.references)


def _groups(entries: Sequence[Entry]) -> dict[str, list[int]]:
    names = sorted({entry.group for entry in entries} - {""})
    parts = {name: [at for at, e in enumerate(entries) if e.group == name] for name in names}
    return parts | {"all": list(range(len(entries)))} if entries else {}


def _means(entries: Sequence[Entry], scores: Sequence[float], places: int = 2) -> dict[str, float]:
    parts = _groups(entries).items()
    return {name: round(fmean(scores[at] for at in part), places) for name, part in parts}
