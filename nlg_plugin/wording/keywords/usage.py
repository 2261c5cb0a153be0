"""Holds a sentence's keywords to what each of them takes, which the models do not know well."""

import re
from collections.abc import Iterator, Sequence

from nlg_plugin.english.grammar import singular
from nlg_plugin.english.valency import Usage, has_usage
from nlg_plugin.models.keywords.inflection import lemmas
from nlg_plugin.models.keywords.sentence import Sentence, Word
from nlg_plugin.models.keywords.template import FINITE_TAGS
from nlg_plugin.models.keywords.values import ValueKind
from nlg_plugin.models.keywords.vocabulary import Keyword
from nlg_plugin.wording.keywords.inputs import Inputs

_NOUNS = ("NN", "NNS")

_BE = "be been being am is are was were 'm 're".split()
_SYLLABLE = re.compile(r"[aeiouy]+(?!$)")
_OBJECT_TAGS = ("PRP", "PRP$", "DT", "NNP")
_NUMBERS = (ValueKind.COUNT, ValueKind.CODE)
_TIMES = (ValueKind.DAY, ValueKind.MONTH, ValueKind.TIME, ValueKind.DURATION)
_SPANS = "moment second minute hour day week month year morning afternoon evening while bit".split()


def is_misused(sentence: Sentence, inputs: Inputs) -> bool:
    """As in "it was failed", "Astor reviews 40", "an advice" and "convenientest"."""
    words = sentence.words
    return any(
        _has_wrong_passive(words, at, keyword)
        or _has_wrong_object(words, at, inputs)
        or _has_wrong_goal(words, at, inputs)
        or _lasts_wrongly(words, at)
        or _is_miscounted(words, at, keyword)
        or _has_wrong_degree(words[at], keyword)
        for at, keyword in _inflected(sentence, inputs)
    )


def _inflected(sentence: Sentence, inputs: Inputs) -> Iterator[tuple[int, Keyword]]:
    """The keywords that are English words, each with its place."""
    for at, word in enumerate(sentence.words):
        if word.keyword is not None and not word.verbatim:
            yield at, inputs.keywords[word.keyword]


def _verb(words: Sequence[Word], at: int) -> str:
    """The lemma of a verb or participle, or "". "Drop off" and "look into" are other verbs."""
    word, after = words[at], [one.tag for one in words[at + 1 : at + 3]]
    if not word.tag.startswith("VB") and not (word.tag == "JJ" and word.text.endswith("ed")):
        return ""
    lemma = lemmas(word.text).get("V", "")
    has_particle = after[:1] == ["RP"] or after == ["IN", "."]
    return "" if has_particle and lemma not in ("go", "come") else lemma


def _is_predicate(words: Sequence[Word], at: int) -> bool:
    """A participle or adjective that follows a form of "be", and is not before its noun."""
    verbs = [word.text for word in words[:at] if word.tag.startswith("VB")]
    if words[at].tag not in ("VBN", "VBD", "JJ") or not verbs or verbs[-1] not in _BE:
        return False
    return not any(word.tag in _NOUNS for word in words[at + 1 : at + 2])


def _has_wrong_passive(words: Sequence[Word], at: int, keyword: Keyword) -> bool:
    """ "Is expired" is for the developer to ask for, by giving that form."""
    verb = _verb(words, at)
    is_given = keyword.text == words[at].text != verb and words[at - 1].text in ("is", "are")
    return has_usage(verb, Usage.NO_PASSIVE) and _is_predicate(words, at) and not is_given


def _has_wrong_object(words: Sequence[Word], at: int, inputs: Inputs) -> bool:
    verb, rest = _verb(words, at), words[at + 1 :]
    if not words[at].tag.startswith("VB") or not rest:
        return False
    kind, tags = _kind(rest[:1], inputs), [word.tag for word in rest]
    if kind in _NUMBERS and not inputs.templates and tags[1:2] in (["."], ["IN"]):
        return not has_usage(verb, Usage.MEASURES)
    # "Wait a moment" and "it appears you are late" have no object.
    is_time = kind in _TIMES or any(singular(word.text) in _SPANS for word in rest[:3])
    is_clause = any(tag in FINITE_TAGS for tag in tags)
    has_object = tags[0] in _OBJECT_TAGS and not is_time and not is_clause
    return has_object and has_usage(verb, Usage.NO_OBJECT)


def _has_wrong_goal(words: Sequence[Word], at: int, inputs: Inputs) -> bool:
    """Nothing is "sent to $12". An example's own preposition stands."""
    after, verb = words[at + 1 : at + 3], _verb(words, at)
    is_directed = bool(verb and after) and after[0].text in ("to", "from")
    is_to_money = is_directed and _kind(after, inputs) is ValueKind.MONEY
    return (
        is_to_money
        and not any(one.example for one in inputs.templates)
        and not has_usage(verb, Usage.CHANGES)
    )


def _lasts_wrongly(words: Sequence[Word], at: int) -> bool:
    after = [singular(word.text) for word in words[at + 1 : at + 4]]
    is_span = after[:1] == ["for"] and after[-1] in _SPANS
    return is_span and has_usage(_verb(words, at), Usage.MOMENTARY)


def _is_miscounted(words: Sequence[Word], at: int, keyword: Keyword) -> bool:
    is_head = words[at].tag in _NOUNS and not any(w.tag in _NOUNS for w in words[at + 1 : at + 2])
    if not is_head or not has_usage(keyword.text, Usage.UNCOUNTED):
        return False
    before = (word.text for word in reversed(words[:at]) if word.tag not in ("JJ", "NN"))
    return words[at].text != keyword.text or next(before, "") == "a"


def _has_wrong_degree(word: Word, keyword: Keyword) -> bool:
    is_graded = word.tag in ("JJR", "JJS") and word.text != keyword.text
    return is_graded and len(_SYLLABLE.findall(keyword.lemma)) > 2


def _kind(words: Sequence[Word], inputs: Inputs) -> ValueKind | None:
    """Of the first value among them."""
    kinds = (inputs.kinds[word.keyword] for word in words if word.keyword in inputs.kinds)
    return next(kinds, None)
