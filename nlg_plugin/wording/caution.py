"""How far a wording strays from the plain one, which is stiff but invents nothing."""

import itertools
import re

from nlg_plugin.english.grammar import content_stems
from nlg_plugin.profile.facts import Content
from nlg_plugin.profile.frame import Frame

# Off the judge's score. Chosen on the development half of training/wording_eval.
_UNLIKE_PLAIN = 0.5
_LABEL_UNSAID = 0.15


def risk(frame: Frame, plain: Frame, content: Content) -> float:
    ours, theirs = _pieces(frame), _pieces(plain)
    likeness = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    said = content_stems(" ".join(frame.words) + " name")
    labels = (content.facts[index].label for index in frame.plan if index != content.subject)
    unsaid = sum(bool(content_stems(label) - said) for label in labels)
    return _UNLIKE_PLAIN * (1 - likeness) + _LABEL_UNSAID * unsaid


def _pieces(frame: Frame) -> set[object]:
    """Its words and pairs of words."""
    tokens = re.findall(r"\w+|[,.]", frame.join(lambda index: f" value_{index} ").lower())
    return {*tokens, *itertools.pairwise(tokens)}
