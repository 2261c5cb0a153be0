"""Scores the keyword model as Mishra et al. do, on pairs of a source and a reference sentence."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import sacrebleu
from rapidfuzz.distance import LCSseq
from tqdm import tqdm

from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.composition import MOST_KEYWORDS, compose, in_order
from nlg_plugin.models.keywords.model import KeywordModel
from nlg_plugin.models.keywords.tagger import Token, tag_words
from nlg_plugin.models.keywords.template import MOST_WORDS, PosTemplate
from nlg_plugin.training.json_lines import read_records
from nlg_plugin.training.metrics.meteor import meteor

SETTINGS = (
    "corpus BLEU-4 on lower-cased tokens; NLTK's METEOR with stems and no synonyms; ROUGE-L F1; "
    "POS match is the share of places with the template's tag when the output is tagged again"
)


def evaluate(pairs: Path, model: KeywordModel, beam: int, exact_only: bool) -> dict[str, object]:
    texts = read_records(pairs, lambda r: (r["source"].split(), r["reference"].split()))
    if not texts or not all(source and reference for source, reference in texts):
        raise NlgError(f"{pairs} needs a `source` and a `reference` sentence on every line")
    sources, references = (list(tag_words(side)) for side in zip(*texts, strict=True))
    templates = [PosTemplate(tuple(t.tag for t in tokens[:MOST_WORDS])) for tokens in references]
    figures: dict[str, object] = {"pairs": len(texts), "beam": beam, "settings": SETTINGS}
    for origin, tagged in (("reference", references), ("source", sources)):
        keywords = [in_order(map(model.vocabulary.keyword, _lemmas(t))) for t in tagged]
        for name, given in (("exact_template", templates), ("no_template", [None] * len(texts))):
            setting = f"{origin}_keywords_{name}"
            asked = tqdm(zip(keywords, given, strict=True), setting, len(texts), mininterval=5)
            found = [compose(model, *pair, beam) for pair in asked]
            outputs = [" ".join(f[0].tokens()).lower().split() if f else [] for f in found]
            figures[setting] = _scores(outputs, references)
            if exact_only:
                return figures
    return figures


def _lemmas(tokens: Sequence[Token]) -> list[str]:
    """A sentence without a content word gives "be", since the model needs one keyword."""
    return [token.lemma for token in tokens if token.lemma][:MOST_KEYWORDS] or ["be"]


def _scores(outputs: list[list[str]], references: list[list[Token]]) -> dict[str, float]:
    wanted = [[token.text.lower() for token in tokens] for tokens in references]
    pairs = list(zip(outputs, wanted, strict=True))
    lines, answers = ([" ".join(words) for words in side] for side in (outputs, wanted))
    matches = (
        sum(a.tag == b.tag for a, b in zip(ours, theirs, strict=False))
        / max(len(ours), len(theirs))
        for ours, theirs in zip(tag_words(outputs), references, strict=True)
    )
    scores = {
        "bleu": sacrebleu.corpus_bleu(lines, [answers], tokenize="none", force=True).score / 100,
        "meteor": meteor(lines, [[answer] for answer in answers]) / 100,
        "rouge_l": fmean(2 * LCSseq.similarity(a, b) / (len(a) + len(b)) for a, b in pairs),
        "pos_match": fmean(matches),
    }
    return {name: round(100 * score, 2) for name, score in scores.items()}
