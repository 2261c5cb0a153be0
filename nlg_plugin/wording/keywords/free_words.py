"""The words that the model may write by itself: neutral ones, and those that an example lends."""

from collections.abc import Sequence, Set

from nlg_plugin.english.grammar import NEGATIONS, PREPOSITIONS
from nlg_plugin.models.keywords.template import FINITE_TAGS, NAME_TAGS, PosTemplate

PARTICLES = PREPOSITIONS | {"down", "back"}

NEGATING = NEGATIONS | {"n't"}

# All that the model may add by itself. "Every", "before" or "must" would be a claim, and a bot
# knows nobody's gender.
_NEUTRAL = {
    "DT": "a the this that",
    "IN": "in on at for of to by with from",
    "TO": "to",
    "CC": "and",
    "MD": "will would can could shall",
    "PRP": "i we you it me us",
    "PRP$": "your our",
    "POS": "'s",
    "EX": "there",
    "UH": "please",
    "WP": "what who",
    "WDT": "which what",
    "WRB": "when where how",
    "VB": "be have",
    "VBZ": "is has does",
    "VBP": "are am have do",
    "VBD": "was were did",
    "VBN": "been",
    "VBG": "being",
    ".": ".",
    ",": ",",
    ":": ":",
    "HYPH": "-",
}
NEUTRAL = frozenset(" ".join([*_NEUTRAL.values(), "an had"]).split()) - {"please"}
HEDGES = frozenset(
    "probably possibly perhaps maybe almost nearly approximately roughly partly usually typically "
    "normally often sometimes".split()
)
# Nouns, verbs, adjectives and adverbs that an example may lend, since they state no fact.
LIGHT = HEDGES | frozenset(
    "be is are am was were been being 's 're 'm have has had having 've do does did get got like "
    "want wants wanted need needs needed expect good news let know forget remember try tried "
    "trying help make sure able unable afraid sorry thank thanks please unfortunately "
    "successfully now just still already yet currently again also else here there so very too no "
    "longer not n't never many much more least most anything something how long really less few "
    "several".split()
)
# The bank has these only for a rule that gives them as keywords.
ON_REQUEST = NEGATING | {"please", "sorry", "thank"}
OBJECTS = ("me", "us")
_ARTICLES = ("a", "the")
_LOOSE_PREPOSITIONS = ("in", "on", "at", "for", "of", "with", "to", "from")
_LOCATIVES = {"in", "on", "at"}
VALUE_TAGS = ("CD", "ADD", *NAME_TAGS)

# Added to a choice's log-probability.
_EXAMPLES_WORD = 6.5
_KINDRED_WORD = 2.5  # "in" for "on", which changes no role
_OFFER = 10.0  # "would you like to": the network expects a keyword for a verb


def free_words(template: PosTemplate, at: int, is_own: bool, units: Set[str]) -> dict[str, float]:
    """Those that the model may put in a place by itself."""
    tag, shown = template.tags[at], template.example[at] if template.example else ""
    if not shown:
        neutral: Sequence[str] = _NEUTRAL.get(tag, "").split()
        if not is_own:
            neutral = ["in", "on", "at", "for", "to", "from"] * (tag == "IN")
        if tag == "VB" and template.ending == "?" and template.tags[at + 1 : at + 2] == ("TO",):
            return {"like" if "MD" in template.tags else "want": _OFFER}
        if tag == "JJ" and template.tags[:at] == ("WRB",):
            neutral = ["many" if template.tags[at + 1 : at + 2] == ("NNS",) else "much"]
        if template.tags[:3] == ("VB", "PRP", "VB") and at < 2:
            neutral = OBJECTS if at else ["let"]
        return {w: 0.0 for w in neutral if not (w in OBJECTS and is_subject(template, at))}
    shown = "a" if shown == "an" else shown
    if not is_lent(template, at, units) or (shown in ON_REQUEST and not is_own):
        return {}
    if not is_own:
        return {shown: 0.0}
    others: Sequence[str] = _ARTICLES if shown in _ARTICLES else ()
    if tag == "IN" and shown in _LOOSE_PREPOSITIONS:
        others = _LOOSE_PREPOSITIONS
    bonuses = {word: _KINDRED_WORD * ({word, shown} <= _LOCATIVES) for word in others}
    return bonuses | {shown: _EXAMPLES_WORD}


def is_lent(template: PosTemplate, at: int, units: Set[str]) -> bool:
    """Whether the example's word there states no fact of its own."""
    tag, shown = template.tags[at], template.example[at]
    is_content = tag[0] in "NVJ" or tag.startswith("RB") or tag in (*VALUE_TAGS, "FW", "XX")
    is_unit = shown in units and template.tags[at - 1 : at] == ("CD",)
    return not is_content or is_unit or shown in LIGHT or shown in PARTICLES


def is_subject(template: PosTemplate, at: int) -> bool:
    return any(tag in FINITE_TAGS for tag in template.tags[at + 1 : at + 2])
